#pragma once

// What the logged workload would cost with an index that may not exist.

#include <set>
#include <string>

#include "suggest/dynamodb/workload.h"

namespace dowser::dynamodb {

using Names = std::set<std::string>;

struct IndexModel {
  IndexDefinition index;
  // A sparse index may hold only the items that have this attribute, or only those that lack it.
  std::string only_with;
  std::string only_without;
  double extra_bytes = 0;  // In each entry, for an attribute that is yet to be written.
  Names types;             // If there are any, it holds only the items of these entity types.
};

// The table itself, as an index of everything.
IndexModel ModelOfTable(const TableDefinition& table);

double PredictWriteUnits(const TableWorkload& table, const IndexModel& model);

// For the reads of `stats`, if each read `surplus` entries for every one that it returned.
double PredictReadUnits(const TableWorkload& table, const IndexModel& model,
                        const AccessPattern& read, const PatternStats& stats, double surplus);

// Over the items written that the index would hold; 0 if there were none.
double MeanEntryBytes(const TableWorkload& table, const IndexModel& model);
double MeanAttributeBytes(const TableWorkload& table, const std::string& attribute);

// The units that the log has for writes to an index that exists.
double MeasuredWriteUnits(const TableWorkload& table, const std::string& index);

// Whether every item written with all of `present` also had all of `others`. If there are `types`,
// only their items count.
bool AlwaysWith(const TableWorkload& table, const Names& present, const Names& others,
                const Names& types = {});

// For an eventually consistent read of so many bytes.
double EventualReadUnits(double bytes);

Names NamesOf(std::span<const KeyAttribute> key);

// A read's pages count as one.
double ReadCount(const PatternStats& stats);

// Whether a projection of entries this small is worth an index of its own.
inline bool IsMuchSmaller(double bytes, double than) { return bytes > 0 && 3 * bytes <= 2 * than; }

// 0 if the divisor is.
inline double Ratio(double dividend, double divisor) {
  return divisor > 0 ? dividend / divisor : 0;
}

}  // namespace dowser::dynamodb
