#pragma once

// Strings, built as the four languages build them. An unknown piece leaves a hole.

#include <optional>
#include <vector>

#include "scan/values/state.h"

namespace dowser::scan {

Value Concatenate(State& state, const Value& left, const Value& right);

// Fills in `%s` and its like, or `%(name)s`.
Value FormatWithPercents(State& state, const Text& pattern, const Invocation& values);
// Fills in `{}`, `{0}` or `{name}`.
Value FormatWithBraces(State& state, const Text& pattern, const Invocation& values);

// The result of a method such as `startswith` or `lower`, if it and its arguments are known.
std::optional<Atom> ComputeText(const Text& text, const Invocation& call);

Value JoinTexts(State& state, const std::vector<Item>& items, const Value& separator);

}  // namespace dowser::scan
