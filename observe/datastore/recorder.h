#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "emulator/datastore/observer.h"
#include "observe/tallies.h"
#include "suggest/datastore/workload.h"

namespace dowser::observe {

// Counts Datastore's queries and writes; workload_reader.h reads them back.
class DatastoreRecorder final : public datastore::Observer {
 public:
  explicit DatastoreRecorder(Tallies& tallies) : tallies_(tallies) {}

  void QueryAsked(const datastore::QueryShape& shape, const datastore::QueryUsage& usage,
                  const Origin& origin) override;
  void EntityWritten(const datastore::WriteShape& entity, const Origin& origin) override;

  // Nested names are often user data, so they reach the log only once a query or index uses them.
  void AllowNames(const datastore::Index& index);

  // Of the entities written in this run.
  datastore::EntitySizes SizesOf(std::string_view kind) const;

  static constexpr size_t kMaxKinds = 10'000;
  // For each kind. Names that a query or index uses are not counted.
  static constexpr size_t kMaxNames = 500;
  static constexpr size_t kMaxNestedNames = 500;
  static constexpr size_t kMaxArraySets = 200;

 private:
  // The last value of a property or key stays in memory only, to tell a rise from a fall.
  struct Property {
    Tally<PropertyRecord>& tally;
    std::string last_value;
  };

  struct Kind {
    std::string name;
    Tally<KindRecord>& tally;
    std::string last_key;
    int64_t path_length = 1;
    size_t names = 0;
    size_t nested_names = 0;
    absl::node_hash_map<std::string, Property> properties;
    // Under their names, each followed by a NUL.
    absl::flat_hash_map<std::string, datastore::ArrayLengths> array_sets;
  };

  Kind* FindKind(std::string_view name);
  Property& AddProperty(Kind& kind, std::string_view name);
  Property* FindProperty(Kind& kind, const datastore::PropertyShape& shape);
  void AllowName(std::string_view kind_name, std::string_view name);
  void RecordArrays(Kind& kind);
  void LogArrays(const Kind& kind, const datastore::ArrayLengths& lengths);

  Tallies& tallies_;
  absl::flat_hash_map<datastore::QueryShape, Tally<QueryRecord>*> queries_;
  absl::node_hash_map<std::string, Kind> kinds_;
  // Scratch space for the write being recorded.
  std::vector<const datastore::PropertyShape*> arrays_;
  std::string array_names_;
};

}  // namespace dowser::observe
