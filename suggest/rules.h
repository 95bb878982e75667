#pragma once

// Every rule that the advisor has. docs/advisor.md has a section for each.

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
                                   "No logged query uses an index"};
inline constexpr Rule kUnqueriedProperty{"datastore", "unqueried-property", Severity::kNote,
                                         "No logged query uses an indexed property"};
inline constexpr Rule kSequentialHotspot{"datastore", "sequential-hotspot", Severity::kNote,
                                         "Keys or indexed values are written in sequence"};

}  // namespace datastore

inline constexpr std::array kRules = {
    &datastore::kMissingIndex,      &datastore::kIndexQuota,        &datastore::kUndeployableFile,
    &datastore::kUnindexedFilter,   &datastore::kMixedTypes,        &datastore::kExplodingIndex,
    &datastore::kRedundantIndex,    &datastore::kLargeOffset,       &datastore::kUnusedIndex,
    &datastore::kUnqueriedProperty, &datastore::kSequentialHotspot,
};

}  // namespace dowser
