#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <tuple>
#include <variant>

#include "observe/datastore/records.h"
#include "observe/dynamodb/records.h"
#include "observe/record.h"

namespace dowser::observe {

// The runs that logged anything.
struct RunRecord {
  static constexpr std::string_view kType = "run";
  using Shape = std::monostate;
  struct Counts {
    int64_t count = 0;
    int64_t last_seen = 0;  // In seconds since 1970.
  };

  static void Members(auto& /*member*/, auto& /*shape*/) {}
  static void Counters(auto&& counter, auto&... c) {
    counter("count", c.count...);
    counter("last_seen", c.last_seen...);
  }
};

// One of a later release, which is carried along.
struct UnknownRecord {
  struct Shape {
    std::string type;
    std::string json;

    auto operator<=>(const Shape&) const = default;
  };
  struct Counts {};

  static void Counters(auto&& /*counter*/, auto&... /*c*/) {}
};

template <typename Of>
struct RecordTable : std::map<typename Of::Shape, Tally<Of>> {
  using Record = Of;
};

// The contents of a shape log.
class LogRecords {
 public:
  template <typename Record>
  RecordTable<Record>& Of() {
    return std::get<RecordTable<Record>>(tables_);
  }
  template <typename Record>
  const RecordTable<Record>& Of() const {
    return std::get<RecordTable<Record>>(tables_);
  }

  void ForEachTable(const auto& visit) {
    std::apply([&](auto&... table) { (visit(table), ...); }, tables_);
  }
  void ForEachTable(const auto& visit) const {
    std::apply([&](const auto&... table) { (visit(table), ...); }, tables_);
  }

  size_t size() const;
  void Merge(const LogRecords& other);

  // Drops the records that only `run`'s tests had caused, and that they have not caused again. Of
  // the rest it keeps a few origins each.
  void Tidy(const TestsRun& run);

 private:
  template <typename... Records>
  using Tables = std::tuple<RecordTable<Records>...>;

  Tables<ArraysRecord, KindRecord, PropertyRecord, QueryRecord, AccessRecord, AttributeRecord,
         CreationRecord, KeyRecord, MoveRecord, PartitionRecord, ResourceRecord, SequenceRecord,
         TableRecord, WriteRecord, RunRecord, UnknownRecord>
      tables_;
};

}  // namespace dowser::observe
