#pragma once

// What has been read of production's exports, and a reader for each kind of record. Nothing that is
// kept or said holds a value or key of the user's.

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "emulator/dynamodb/expressions/parser.h"
#include "persistence/production/record_stream.h"
#include "suggest/datastore/production.h"
#include "suggest/datastore/query_shape.h"
#include "suggest/dynamodb/access_pattern.h"
#include "suggest/dynamodb/table_definition.h"

namespace dowser::persistence {

struct Occurrences {
  int64_t count = 0;
  int64_t last_seen = 0;
};

struct ExportedTable {
  dynamodb::TableDefinition definition;  // Without a name unless the table was described.
  double items = 0;
  double bytes = 0;
  // Capacity units a second, by global index; the table's own are under the empty name.
  std::map<std::string, double> reads;
  std::map<std::string, double> writes;
  absl::flat_hash_map<dynamodb::AccessPattern, Occurrences> patterns;
  std::map<std::string, Provenance> sources;  // By `what`.
};

struct Exports {
  Provenance file;  // The one being read, as of its last change.

  datastore::Deployments deployments;
  std::map<std::string, datastore::IndexUsage> usage;  // By the index's id.
  std::map<std::array<std::string, 3>, datastore::IndexUsage>
      built_in_usage;  // By kind, property and mode.
  absl::flat_hash_map<datastore::QueryShape, Occurrences> queries;
  Provenance audit_log;
  std::map<std::string, ExportedTable> tables;
  dynamodb::ExpressionCache expressions;

  Provenance Source(std::string what, int64_t as_of = 0) const {
    return {std::move(what), file.file, as_of == 0 ? file.as_of : as_of};
  }
};

enum class Reading {
  kOther,  // It is not this reader's kind of record.
  kTaken,
  kNothing,  // It is, but holds nothing of use.
};

Reading ReadListedIndex(Part record, Exports& exports);
Reading ReadTerraformState(Part record, Exports& exports);
Reading ReadStatistics(Part record, Exports& exports);
Reading ReadAuditEntry(Part record, Exports& exports);
Reading ReadTableDescription(Part record, Exports& exports);
Reading ReadMetrics(Part record, Exports& exports);
Reading ReadTrailEvent(Part record, Exports& exports);

}  // namespace dowser::persistence
