#pragma once

#include <array>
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

// The counters of one query shape in the log.
class QueryTally {
 public:
  explicit QueryTally(Tally& tally);

  void Asked(bool refused);
  void Answered(const datastore::QueryUsage& usage);

  Tally& tally() { return tally_; }

 private:
  Tally& tally_;
  int64_t& count_;
  int64_t& refused_;
  int64_t& last_seen_;
  int64_t& max_offset_;
  int64_t& entries_read_;
  int64_t& results_;
};

// Counts Datastore's queries and writes in the shape log; datastore_log.h reads them back.
class DatastoreRecorder {
 public:
  explicit DatastoreRecorder(Tallies& tallies) : tallies_(tallies) {}

  // For a shape's first query in this run.
  QueryTally TrackQuery(const datastore::QueryShape& shape);

  void RecordWrite(const datastore::WriteShape& entity);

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
  // Compares each value with the one before, which stays in memory only.
  class TrendTally {
   public:
    TrendTally(int64_t& rises, int64_t& falls) : rises_(rises), falls_(falls) {}
    void See(std::string_view value);

   private:
    int64_t& rises_;
    int64_t& falls_;
    std::string last_;
  };

  struct Property {
    explicit Property(Tally& record);

    Tally& tally;
    int64_t& indexed;
    int64_t& excluded;
    int64_t& values;
    std::array<int64_t*, datastore::kValueTypeNames.size()> types{};  // Filled in on first use.
    TrendTally trend;
    bool withheld = false;
  };

  struct Kind {
    Kind(std::string_view kind, Tally& tally);

    std::string name;
    int64_t& writes;
    int64_t& max_path_length;
    TrendTally key_trend;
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
  absl::node_hash_map<std::string, Kind> kinds_;
  // Scratch space for the write being recorded.
  std::vector<const datastore::PropertyShape*> arrays_;
  std::string array_names_;
};

}  // namespace dowser::observe
