#pragma once

// From filtered reads to the keys that would serve them.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "suggest/dynamodb/table_review.h"

namespace dowser::dynamodb {

// A Scan or Query with a filter, and what a key could take over of it.
struct FilteredRead {
  const AccessPattern* pattern;
  const PatternStats* stats;
  Names equalities;                           // Of its key condition too.
  std::map<std::string, std::string> ranges;  // The operator of each attribute.
  std::string order;                          // What to sort by after the equalities, if anything.
  std::string rare;     // An attribute that is tested for one rare value, or presence or absence.
  std::string rare_op;  // "=", "attribute_exists" or "attribute_not_exists".
  std::vector<std::string> obstacles;  // Why further attributes cannot be keys.
};

FilteredRead Analyse(const TableReview& review, const AccessPattern& pattern,
                     const PatternStats& stats);

// The attributes of `key` that the read's key condition would name.
Names KeyConditionOf(const FilteredRead& read, const KeySchema& key);

// The attributes that would still need a filter.
Names LeftToFilter(const FilteredRead& read, const KeySchema& key);

// About how many items the read would examine under `key`, in all.
double ItemsMatched(const TableReview& review, const FilteredRead& read, const KeySchema& key);

// Reads that one index serves.
struct IndexPlan {
  std::vector<FilteredRead> reads;
  IndexDefinition index;  // Has no name if it is the table.
  bool exists = false;
  std::optional<Names> wanted = Names();  // What a new index has yet to project.
  std::string obstacle;                   // If not empty, there is no index.
};

// As few new indexes as serve all the reads with the same items as before.
std::vector<IndexPlan> PlanReads(const TableReview& review, std::vector<FilteredRead> reads);

}  // namespace dowser::dynamodb
