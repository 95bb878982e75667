#pragma once

// Reads items through bound expressions. An `item` may be none, which has no attributes.

#include <cstddef>
#include <span>
#include <string>

#include "emulator/dynamodb/expressions/expression.h"
#include "emulator/dynamodb/values/value.h"

namespace dowser::dynamodb {

// None if the item has nothing there.
Value ValueAt(const Path& path, Value item);

// An absent condition holds.
bool Holds(const Expression& condition, Value item);

// The parts of `item` at the paths of a kList, as an item made in `storage`.
Value Project(const Expression& list, Value item, std::string& storage);

// Removes and returns the leading members of a kList whose paths take the same step at `depth`.
// REQUIRES: there are members, and their paths are that long.
std::span<const Expression> TakeGroup(std::span<const Expression>& members, size_t depth);

}  // namespace dowser::dynamodb
