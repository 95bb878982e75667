#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "emulator/dynamodb/expressions/expression.h"
#include "emulator/dynamodb/tables/rows.h"
#include "suggest/dynamodb/table_definition.h"

namespace dowser::dynamodb {

// A test of one attribute that a range of keys can answer.
struct KeyPredicate {
  std::string_view attribute;
  Op op;  // =, <, <=, >, >=, BETWEEN or begins_with.
  Value value;
  Value high;  // Of BETWEEN.
};

using KeyPredicates = absl::InlinedVector<KeyPredicate, 2>;

std::optional<KeyPredicate> AsKeyPredicate(const Expression& condition);

// The parts of a Query's key condition, or why it cannot be one.
absl::StatusOr<KeyPredicates> SplitKeyCondition(const Expression& condition);

// Checks that a Query can have these predicates.
absl::Status CheckKeyCondition(const KeySchema& schema, std::span<const KeyPredicate> predicates);

// Null if the attribute has no equality.
const KeyPredicate* FindEquality(std::span<const KeyPredicate> predicates,
                                 std::string_view attribute);

// The narrowest range that holds every key for which all the predicates are true.
// REQUIRES: each partition attribute has an equality, and each value its attribute's type.
KeyRange RangeOf(const KeySchema& schema, std::span<const KeyPredicate> predicates);

}  // namespace dowser::dynamodb
