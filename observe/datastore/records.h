#pragma once

// Datastore's records in the shape log. record.h says how to read these declarations.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "observe/askers.h"
#include "observe/record.h"
#include "suggest/datastore/workload.h"

namespace dowser::observe {

template <>
struct Layout<datastore::FilterOp> {
  static constexpr auto kLast = datastore::FilterOp::kNotIn;
  static std::string_view Spelling(datastore::FilterOp op) { return Symbol(op); }
};

template <>
struct Layout<datastore::Direction> {
  static constexpr auto kLast = datastore::Direction::kDescending;
  static std::string_view Spelling(datastore::Direction direction) {
    return direction == datastore::Direction::kDescending ? "desc" : "asc";
  }
};

template <>
struct Layout<datastore::FilterShape> {
  static void Members(auto& member, auto& filter) {
    member("name", filter.property);
    member("op", filter.op);
  }
};

template <>
struct Layout<datastore::Sort> {
  static void Members(auto& member, auto& sort) {
    member("name", sort.property);
    member("direction", sort.direction);
  }
};

struct QueryRecord {
  static constexpr std::string_view kType = "datastore.query";
  using Shape = datastore::QueryShape;
  struct Counts : datastore::QueryStats {
    CounterFamily named_databases;  // The rest of `count` is in the default database.
    Askers askers;
  };

  static void Members(auto& member, auto& shape) {
    member("kind", shape.kind);
    member.Optional("ancestor", shape.ancestor);
    member.Optional("branches", shape.branches, Shape().branches);
    member.Optional("sorts", shape.sorts);
    member.Optional("projection", shape.projection);
    member.Optional("distinct_on", shape.distinct_on);
    member.Optional("aggregated", shape.aggregated);
    member.Optional("range_order", shape.range_order);
    member.Optional("keys_only", shape.keys_only);
    member.Optional("counted", shape.counted);
    member.Optional("vector_property", shape.vector_property);
    member.Optional("vector_dimension", shape.vector_dimension);
    member.Require(!shape.branches.empty());
    for (const auto& branch : shape.branches)
      member.Require(branch.size() <= datastore::kMaxBranchFilters);
    member.Require(shape.vector_property.empty() == (shape.vector_dimension <= 0));
  }

  static void Counters(auto&& counter, auto&... c) {
    counter("count", c.count...);
    counter("refused", c.refused...);
    counter("entries_read", c.entries_read...);
    counter("results", c.results...);
    counter("billed_reads", c.billed_reads...);
    counter("database:", c.named_databases...);
    counter("max_offset", c.max_offset...);
    counter("last_seen", c.last_seen...);
    Askers::Counters(counter, c.askers...);
  }
};

struct KindRecord {
  static constexpr std::string_view kType = "datastore.kind";
  using Shape = std::string;
  struct Counts {
    int64_t writes = 0;
    int64_t max_path_length = 0;
    datastore::Trend key_trend;
    Askers writers;
  };

  static void Members(auto& member, auto& kind) { member("kind", kind); }

  static void Counters(auto&& counter, auto&... c) {
    counter("writes", c.writes...);
    counter("max_path_length", c.max_path_length...);
    counter("rises", c.key_trend.rises...);
    counter("falls", c.key_trend.falls...);
    Askers::Counters(counter, c.writers...);
  }
};

struct PropertyRecord {
  static constexpr std::string_view kType = "datastore.property";
  struct Shape {
    std::string kind;
    std::string name;

    auto operator<=>(const Shape&) const = default;
  };
  using Counts = datastore::PropertyStats;

  static void Members(auto& member, auto& shape) {
    member("kind", shape.kind);
    member("name", shape.name);
  }

  static void Counters(auto&& counter, auto&... c) {
    counter("indexed", c.indexed...);
    counter("excluded", c.excluded...);
    counter("values", c.values...);
    counter("rises", c.trend.rises...);
    counter("falls", c.trend.falls...);
    const TypeNames& names = TypeCounters();
    for (size_t type = 0; type < names.size(); ++type) counter(names[type], c.types[type]...);
  }

  // "type_integer" and so on.
  using TypeNames = std::array<std::string, datastore::kValueTypeNames.size()>;
  static const TypeNames& TypeCounters();
};

// Properties that had several indexed values in one entity.
struct ArraysRecord {
  static constexpr std::string_view kType = "datastore.arrays";
  struct Shape {
    std::string kind;
    std::vector<std::string> names;

    auto operator<=>(const Shape&) const = default;
  };
  struct Counts {
    CounterFamily max_lengths;  // By the name's position, in decimal.
  };

  static void Members(auto& member, auto& shape) {
    member("kind", shape.kind);
    member("names", shape.names);
  }

  static void Counters(auto&& counter, auto&... c) { counter("max_", c.max_lengths...); }
};

}  // namespace dowser::observe
