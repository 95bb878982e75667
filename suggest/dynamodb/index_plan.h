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
  Names type_tests;  // The attributes that the filter tests only to pick out an entity type.

  bool is_scan() const { return pattern->kind == AccessKind::kScan; }
  Names types() const { return {pattern->types.begin(), pattern->types.end()}; }
};

FilteredRead Analyse(const TableReview& review, const AccessPattern& pattern,
                     const PatternStats& stats);

// The attributes of the filter, but for its tests of the type.
Names FilteredOn(const FilteredRead& read);

// The key of the table or index that the read is made on.
const KeySchema& SourceKey(const TableReview& review, const AccessPattern& pattern);

// What the read needs from an index, or null for everything.
std::optional<Names> WantedFrom(const TableReview& review, const FilteredRead& read);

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

// The table or an index that exists, if its key's own attributes serve the read.
std::optional<IndexDefinition> ExistingIndexFor(const TableReview& review,
                                                const FilteredRead& read);

// As few new indexes as serve all the reads with the same items as before.
std::vector<IndexPlan> PlanReads(const TableReview& review, std::vector<FilteredRead> reads);

}  // namespace dowser::dynamodb
