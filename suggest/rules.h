#pragma once

// Every rule that the advisor has. docs/advisor.md or docs/dynamodb-advisor.md has a section for
// each.

#include <array>
#include <string_view>

namespace dowser {

enum class Severity {
  kNote,     // A test run cannot prove it.
  kWarning,  // Production answers wrongly, throttles or overcharges.
  kError,    // Production refuses it.
};

struct Rule {
  std::string_view api;
  std::string_view name;
  Severity severity;
  std::string_view summary;
};

namespace datastore {

inline constexpr Rule kMissingIndex{"datastore", "missing-index", Severity::kError,
                                    "A query lacks the index it needs"};
inline constexpr Rule kNotDeployed{"datastore", "not-deployed", Severity::kError,
                                   "A declared index is not ready in production"};
inline constexpr Rule kNotDeclared{"datastore", "not-declared", Severity::kWarning,
                                   "Production has an index that a cleanup would delete"};
inline constexpr Rule kIndexQuota{"datastore", "index-quota", Severity::kError,
                                  "There are more composite indexes than a database may have"};
inline constexpr Rule kUndeployableFile{"datastore", "undeployable-file", Severity::kError,
                                        "The index file would be refused on deployment"};
inline constexpr Rule kUnindexedFilter{"datastore", "unindexed-filter", Severity::kWarning,
                                       "A query uses a property that is written unindexed"};
inline constexpr Rule kMixedTypes{"datastore", "mixed-types", Severity::kWarning,
                                  "A queried property holds values of several types"};
inline constexpr Rule kExplodingIndex{"datastore", "exploding-index", Severity::kWarning,
                                      "An index has two or more multi-valued columns"};
inline constexpr Rule kRedundantIndex{"datastore", "redundant-index", Severity::kWarning,
                                      "Other indexes serve all the logged queries of an index"};
inline constexpr Rule kLargeOffset{"datastore", "large-offset", Severity::kWarning,
                                   "A query skips many results, and pays for them"};
inline constexpr Rule kUnusedIndex{"datastore", "unused-index", Severity::kNote,
                                   "No known query uses some of a kind's indexes"};
inline constexpr Rule kUnqueriedProperty{"datastore", "unqueried-property", Severity::kNote,
                                         "No query of the app uses an indexed property"};
inline constexpr Rule kSequentialHotspot{"datastore", "sequential-hotspot", Severity::kNote,
                                         "Keys or indexed values are written in sequence"};

}  // namespace datastore

namespace dynamodb {

inline constexpr Rule kNeedsIndex{"dynamodb", "needs-index", Severity::kWarning,
                                  "A filter does the work that a key should do"};
inline constexpr Rule kFullScan{"dynamodb", "full-scan", Severity::kWarning,
                                "The app reads a whole table or index"};
inline constexpr Rule kLimitBeforeFilter{
    "dynamodb", "limit-before-filter", Severity::kWarning,
    "A limit cuts a read short before its filter, and matches are lost"};
inline constexpr Rule kSparseIndex{"dynamodb", "sparse-index", Severity::kWarning,
                                   "A filter keeps asking for the same rare value"};
inline constexpr Rule kUnusedIndex{"dynamodb", "unused-index", Severity::kNote,
                                   "An index is written, but no logged request reads it"};
inline constexpr Rule kWideProjection{"dynamodb", "wide-projection", Severity::kWarning,
                                      "An index holds attributes that none of its reads wants"};
inline constexpr Rule kNarrowProjection{"dynamodb", "narrow-projection", Severity::kWarning,
                                        "Reads of an index go on to fetch the same items"};
inline constexpr Rule kReadIndexThenWrite{
    "dynamodb", "read-index-then-write", Severity::kWarning,
    "A write takes its key from an index, which may be stale"};
inline constexpr Rule kMutableKey{"dynamodb", "mutable-key", Severity::kWarning,
                                  "A delete and a put only move an item to a new key"};
inline constexpr Rule kHotPartition{"dynamodb", "hot-partition", Severity::kWarning,
                                    "All items of a type have the same few partition keys"};
inline constexpr Rule kIndexNotWorthIt{
    "dynamodb", "index-not-worth-it", Severity::kWarning,
    "A filter on a small item collection would cost less than an index"};
inline constexpr Rule kNeedsSearchEngine{
    "dynamodb", "needs-search-engine", Severity::kWarning,
    "Filters come in more combinations than indexes can serve"};

}  // namespace dynamodb

inline constexpr std::array kRules = {
    &datastore::kMissingIndex,      &datastore::kIndexQuota,        &datastore::kUndeployableFile,
    &datastore::kUnindexedFilter,   &datastore::kMixedTypes,        &datastore::kExplodingIndex,
    &datastore::kRedundantIndex,    &datastore::kLargeOffset,       &datastore::kUnusedIndex,
    &datastore::kUnqueriedProperty, &datastore::kSequentialHotspot, &dynamodb::kNeedsIndex,
    &dynamodb::kSparseIndex,        &dynamodb::kUnusedIndex,        &dynamodb::kWideProjection,
    &dynamodb::kNarrowProjection,   &dynamodb::kReadIndexThenWrite, &dynamodb::kMutableKey,
    &dynamodb::kHotPartition,       &dynamodb::kIndexNotWorthIt,    &dynamodb::kNeedsSearchEngine,
    &dynamodb::kFullScan,           &dynamodb::kLimitBeforeFilter,  &datastore::kNotDeployed,
    &datastore::kNotDeclared,
};

}  // namespace dowser
