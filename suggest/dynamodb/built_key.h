#pragma once

// Fixes by keys that the app builds from a template, as single-table designs do.

#include <optional>
#include <string>

#include "suggest/dynamodb/index_plan.h"

namespace dowser::dynamodb {

// A Query that replaces a filtered read. The texts are templates; see key_template.h.
struct BuiltKey {
  IndexDefinition index;  // Has no name if it is the table.
  std::string partition;
  std::string sort;
  std::string sort_op;  // Empty if the Query has no condition on the sort key.
  Names taken;          // The attributes that no longer need a filter.
  bool sharded = false;
};

inline constexpr int kProposedShards = 10;

// By the keys that the read's type already writes, if they hold what its filter asks for.
std::optional<BuiltKey> PresentKeyFor(const TableReview& review, const FilteredRead& read);

// Whether an index on the attributes themselves would not do: the table is a single-table design,
// or the key would be a flag, or would have too few values.
bool NeedsBuiltKey(const TableReview& review, const FilteredRead& read);

// The templates for the read's type to write. It has no index yet.
BuiltKey NewKeyFor(const TableReview& review, const FilteredRead& read);

}  // namespace dowser::dynamodb
