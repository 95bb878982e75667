#pragma once

// What filtered reads cost as they are, and with a key that takes over from the filter.

#include <optional>
#include <span>

#include "suggest/dynamodb/index_plan.h"

namespace dowser::dynamodb {

struct ReadChange {
  std::span<const FilteredRead> reads;
  IndexModel model;  // Its key names the attributes that the reads ask for.
  bool exists = false;
  bool is_exact = false;  // None of the filter stays.
  int queries = 1;        // That replace each read: one for each shard.
};

// How many items production has where the read looks; 0 if that is not known.
double ItemsInProduction(const TableReview& review, const FilteredRead& read);

// At production's size if that is known, and else at the tests'.
bool ReadsMuch(const TableReview& review, const FilteredRead& read);

// The read units of all its requests, if each examined so many items.
double UnitsToExamine(const TableReview& review, const FilteredRead& read, double items);

// Adds the costs and the break-even point. Returns false if production's size is known, and the
// change would not pay there.
bool AddReadCosts(const TableReview& review, const ReadChange& change, Advice& advice);

}  // namespace dowser::dynamodb
