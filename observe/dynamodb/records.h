#pragma once

// DynamoDB's records in the shape log. record.h says how to read these declarations.

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "observe/askers.h"
#include "observe/dynamodb/layouts.h"
#include "observe/record.h"

namespace dowser::observe {

// Counters are whole numbers.
inline int64_t HalfUnits(double units) { return static_cast<int64_t>(2 * units); }

// `units`, rounded down by less than an eighth once they pass 16, so that there are few classes.
inline int SizeClass(double units) {
  const auto whole = static_cast<int>(units);
  int step = 1;
  while (whole > 16 * step) step *= 2;
  return whole - whole % step;
}

// Reads by the SizeClass of their results, in decimal.
struct Histogram {
  CounterFamily reads;
  CounterFamily items;
  CounterFamily bytes;
};

struct TableRecord {
  static constexpr std::string_view kType = "dynamodb.table";
  using Shape = dynamodb::TableDefinition;
  struct Counts {
    int64_t last_seen = 0;
    int64_t last_defined = 0;  // In microseconds.
    int64_t max_read_capacity = 0;
    int64_t max_write_capacity = 0;
    CounterFamily names;  // Of a family's tables, with when each was defined.

    // Two names are enough to show that there are several.
    void Trim() {
      while (names.size() > 2) {
        names.erase(std::ranges::min_element(names, {}, &CounterFamily::value_type::second));
      }
    }
  };

  static void Members(auto& member, auto& shape) {
    member("table", shape.name);
    member("on_demand", shape.on_demand);
    Layout<dynamodb::KeySchema>::Members(member, shape.key);
    member("indexes", shape.indexes);
  }

  static void Counters(auto&& counter, auto&... c) {
    counter("last_seen", c.last_seen...);
    counter("last_defined", c.last_defined...);
    counter("last_named:", c.names...);
    counter("max_read_capacity", c.max_read_capacity...);
    counter("max_write_capacity", c.max_write_capacity...);
  }
};

// The resource of a CloudFormation template that a table came from.
struct ResourceRecord {
  static constexpr std::string_view kType = "dynamodb.resource";
  struct Shape {
    std::string table;
    std::string logical_id;
    std::string type;

    auto operator<=>(const Shape&) const = default;
  };
  struct Counts {
    int64_t last_defined = 0;  // In microseconds.
  };

  static void Members(auto& member, auto& shape) {
    member("table", shape.table);
    member("logical_id", shape.logical_id);
    member("type", shape.type);
  }

  static void Counters(auto&& counter, auto&... c) { counter("last_defined", c.last_defined...); }
};

// Where a table was made: by a line of code, or from a line of a file.
struct CreationRecord {
  static constexpr std::string_view kType = "dynamodb.creation";
  using Shape = std::string;
  struct Counts {
    Askers writers;
  };

  static void Members(auto& member, auto& table) { member("table", table); }
  static void Counters(auto&& counter, auto&... c) { Askers::Counters(counter, c.writers...); }
};

struct AccessRecord {
  static constexpr std::string_view kType = "dynamodb.access";
  using Shape = dynamodb::AccessPattern;
  struct Counts {
    int64_t count = 0;
    int64_t last_seen = 0;
    int64_t items_read = 0;
    int64_t max_items_read = 0;
    int64_t items_returned = 0;
    int64_t bytes = 0;
    int64_t failed_conditions = 0;
    int64_t overwrites = 0;   // Writes to an item that was there.
    int64_t short_pages = 0;  // With more to come, and with items that the filter took out.
    int64_t later_pages = 0;
    int64_t half_units = 0;
    CounterFamily index_half_units;  // By index.
    Histogram results;
    Histogram selections;
    int64_t watched_items = 0;
    int64_t collections = 0;
    int64_t collection_bytes = 0;
    int64_t collection_half_units = 0;
    CounterFamily repeats;  // These three are by the attribute that a filter tests.
    CounterFamily value_writes;
    CounterFamily value_half_units;
    Askers askers;
  };

  static void Members(auto& member, auto& shape) { Layout<Shape>::Members(member, shape); }

  static void Counters(auto&& counter, auto&... c) {
    counter("count", c.count...);
    counter("last_seen", c.last_seen...);
    counter("items_read", c.items_read...);
    counter("max_items_read", c.max_items_read...);
    counter("items_returned", c.items_returned...);
    counter("bytes", c.bytes...);
    counter("failed_conditions", c.failed_conditions...);
    counter("overwrites", c.overwrites...);
    counter("short_pages", c.short_pages...);
    counter("later_pages", c.later_pages...);
    counter("half_units", c.half_units...);
    counter("half_units:", c.index_half_units...);
    counter("results:", c.results.reads...);
    counter("result_items:", c.results.items...);
    counter("result_bytes:", c.results.bytes...);
    counter("selections:", c.selections.reads...);
    counter("selection_items:", c.selections.items...);
    counter("selection_bytes:", c.selections.bytes...);
    counter("watched_items", c.watched_items...);
    counter("collections", c.collections...);
    counter("collection_bytes", c.collection_bytes...);
    counter("collection_half_units", c.collection_half_units...);
    counter("repeats:", c.repeats...);
    counter("value_writes:", c.value_writes...);
    counter("value_half_units:", c.value_half_units...);
    Askers::Counters(counter, c.askers...);
  }
};

// What was done to a read's results just afterwards.
struct SequenceRecord {
  static constexpr std::string_view kType = "dynamodb.sequence";
  struct Shape {
    dynamodb::AccessPattern read;
    dynamodb::AccessPattern then;

    auto operator<=>(const Shape&) const = default;
  };
  struct Counts {
    int64_t reads = 0;
    int64_t results = 0;  // Of those reads.
    // Writes that look like a test's: it knew the key before, or read the index again to see the
    // change.
    int64_t doubts = 0;
    int64_t items = 0;
    int64_t half_units = 0;
    Askers askers;
  };

  static void Members(auto& member, auto& shape) {
    member("read", shape.read);
    member("then", shape.then);
  }

  static void Counters(auto&& counter, auto&... c) {
    counter("reads", c.reads...);
    counter("results", c.results...);
    counter("doubts", c.doubts...);
    counter("items", c.items...);
    counter("half_units", c.half_units...);
    Askers::Counters(counter, c.askers...);
  }
};

struct AttributeRecord {
  static constexpr std::string_view kType = "dynamodb.attribute";
  struct Shape {
    std::string table;
    std::string name;

    auto operator<=>(const Shape&) const = default;
  };
  struct Counts {
    CounterFamily types;  // 1 for each that was seen.
    int64_t max_empty = 0;
    int64_t max_constant = 0;  // 1 if a value looked like one that code spells out.
    int64_t max_kilobytes = 0;
    int64_t max_distinct = 0;
  };

  static void Members(auto& member, auto& shape) {
    member("table", shape.table);
    member("name", shape.name);
  }

  static void Counters(auto&& counter, auto&... c) {
    counter("max_type:", c.types...);
    counter("max_empty", c.max_empty...);
    counter("max_constant", c.max_constant...);
    counter("max_kilobytes", c.max_kilobytes...);
    counter("max_distinct", c.max_distinct...);
  }
};

// Writes that did the same to the same attributes. Past the limit of shapes it names none.
struct WriteRecord {
  static constexpr std::string_view kType = "dynamodb.write";
  struct Shape {
    std::string table;
    int kilobytes_before = 0;
    int kilobytes_after = 0;
    std::vector<std::string> added;
    std::vector<std::string> changed;
    std::vector<std::string> kept;
    std::vector<std::string> removed;
    std::string type;

    auto operator<=>(const Shape&) const = default;
  };
  struct Counts {
    int64_t count = 0;
    int64_t bytes_before = 0;
    int64_t bytes_after = 0;
    CounterFamily attribute_bytes_before;
    CounterFamily attribute_bytes_after;
    Askers askers;
  };

  static void Members(auto& member, auto& shape) {
    member("table", shape.table);
    member("kilobytes_before", shape.kilobytes_before);
    member("kilobytes_after", shape.kilobytes_after);
    member.Optional("added", shape.added);
    member.Optional("changed", shape.changed);
    member.Optional("kept", shape.kept);
    member.Optional("removed", shape.removed);
    member.Optional("entity_type", shape.type);
  }

  static void Counters(auto&& counter, auto&... c) {
    counter("count", c.count...);
    counter("before", c.bytes_before...);
    counter("after", c.bytes_after...);
    counter("before:", c.attribute_bytes_before...);
    counter("after:", c.attribute_bytes_after...);
    Askers::Counters(counter, c.askers...);
  }
};

// How the items of one type build an overloaded key.
struct KeyRecord {
  static constexpr std::string_view kType = "dynamodb.key";
  struct Shape {
    std::string table;
    std::string type;
    std::string attribute;
    std::string text;  // See suggest/dynamodb/key_template.h.

    auto operator<=>(const Shape&) const = default;
  };
  struct Counts {
    int64_t items = 0;
    int64_t like_partition = 0;  // Those in which it has the values of the table's partition key.
    Askers askers;
  };

  static void Members(auto& member, auto& shape) {
    member("table", shape.table);
    member.Optional("entity_type", shape.type);
    member("attribute", shape.attribute);
    member("template", shape.text);
  }

  static void Counters(auto&& counter, auto&... c) {
    counter("items", c.items...);
    counter("like_partition", c.like_partition...);
    Askers::Counters(counter, c.askers...);
  }
};

// How the writes of one type spread over partition keys.
struct PartitionRecord {
  static constexpr std::string_view kType = "dynamodb.partition";
  struct Shape {
    std::string table;
    std::string index;  // Empty for the table itself.
    std::string type;
    // The KeyLook of a run's first key. A key that has been mended thus gets a record of its own,
    // and the old one can leave the log.
    int look = 0;

    auto operator<=>(const Shape&) const = default;
  };
  struct Counts {
    int64_t writes = 0;
    int64_t half_units = 0;
    int64_t max_distinct = 0;
    int64_t max_items = 0;      // Under the commonest key.
    int64_t hottest_label = 0;  // These three are its writes, by what it looks like.
    int64_t hottest_word = 0;
    int64_t hottest_identifier = 0;
    Askers askers;
  };

  static void Members(auto& member, auto& shape) {
    member("table", shape.table);
    member("index", shape.index);
    member.Optional("entity_type", shape.type);
    member.Optional("look", shape.look);
  }

  static void Counters(auto&& counter, auto&... c) {
    counter("writes", c.writes...);
    counter("half_units", c.half_units...);
    counter("max_distinct", c.max_distinct...);
    counter("max_items", c.max_items...);
    counter("hottest_label", c.hottest_label...);
    counter("hottest_word", c.hottest_word...);
    counter("hottest_identifier", c.hottest_identifier...);
    Askers::Counters(counter, c.askers...);
  }
};

// Deletes and puts that only gave an item a new key.
struct MoveRecord {
  static constexpr std::string_view kType = "dynamodb.move";
  struct Shape {
    std::string table;
    std::vector<std::string> changed;
    std::string type;

    auto operator<=>(const Shape&) const = default;
  };
  struct Counts {
    int64_t count = 0;
    int64_t certain = 0;  // Those that changed a state or a score, and no id.
    int64_t transactions = 0;
    int64_t half_units = 0;
    int64_t bytes = 0;
    Askers askers;
  };

  static void Members(auto& member, auto& shape) {
    member("table", shape.table);
    member("changed", shape.changed);
    member.Optional("entity_type", shape.type);
  }

  static void Counters(auto&& counter, auto&... c) {
    counter("count", c.count...);
    counter("certain", c.certain...);
    counter("transactions", c.transactions...);
    counter("half_units", c.half_units...);
    counter("bytes", c.bytes...);
    Askers::Counters(counter, c.askers...);
  }
};

}  // namespace dowser::observe
