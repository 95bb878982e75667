#pragma once

// The fixes for reads whose filter does a key's work. Each fills in a finding's fix and its costs,
// and returns false if production's size is known and the fix would not pay there.

#include "suggest/dynamodb/built_key.h"

namespace dowser::dynamodb {

// By an index on the attributes themselves.
bool FixByPlan(TableReview& review, const IndexPlan& plan, Advice& advice);

// By keys that the type writes already.
bool FixByPresentKey(const TableReview& review, const FilteredRead& read, const BuiltKey& key,
                     Advice& advice);

// By keys that it is to write, in a free slot or else in a new index.
bool FixByNewKey(TableReview& review, const FilteredRead& read, Advice& advice);

// What the fixes share.

struct Rewrite {
  const FilteredRead* read;
  std::string index;
  std::vector<std::pair<std::string, std::string>> conditions;  // Each attribute and its operator.
  Names still_filter;
  Names test_in_app;
  JsonText::Members values;         // The template of each attribute's value, if the key is built.
  std::vector<std::string> tokens;  // For each condition: the name of its placeholders.
};

// Each read as the request that replaces it, less the values.
void AddRewrites(const TableReview& review, const std::vector<Rewrite>& rewrites, Fix& fix);

// "seen = the value asked for".
std::string RareCondition(const FilteredRead& read);

}  // namespace dowser::dynamodb
