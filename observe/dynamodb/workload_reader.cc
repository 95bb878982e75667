#include "observe/dynamodb/workload_reader.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/json_reader.h"
#include "observe/dynamodb/records.h"

namespace dowser::observe {
namespace {

using dynamodb::AccessKind;
using dynamodb::AccessPattern;
using dynamodb::TableWorkload;
using Json = rapidjson::Value;

// Reads one record into a workload.
class DynamoDbRecordReader {
 public:
  DynamoDbRecordReader(const LogRecord& record, dynamodb::Workload& workload)
      : record_(record), workload_(workload) {}

  // Whether the shape was well formed.
  bool Read(std::string_view type, const Json& shape) {
    if (type == kSequenceRecord) ReadSequence(shape);
    if (type == kAccessRecord) ReadAccess(shape);
    if (type == kTableRecord) ReadTable(shape);
    if (type == kAttributeRecord) ReadAttribute(shape);
    if (type == kWriteRecord) ReadWrite(shape);
    if (type == kPartitionRecord) ReadPartition(shape);
    if (type == kMoveRecord) ReadMove(shape);
    return json_.ok();
  }

 private:
  double Get(std::string_view counter) const {
    return static_cast<double>(std::max<int64_t>(record_.Get(counter), 0));
  }

  // What follows `prefix` in the names of counters.
  std::vector<std::string> Suffixes(std::string_view prefix) const {
    std::vector<std::string> suffixes;
    for (const auto& [name, value] : record_.counters) {
      if (name.starts_with(prefix) && value > 0) suffixes.push_back(name.substr(prefix.size()));
    }
    return suffixes;
  }

  std::vector<dynamodb::ResultClass> Histogram(const std::string& name) const {
    std::vector<dynamodb::ResultClass> classes;
    for (const std::string& size : Suffixes(name + "s:")) {
      const auto get = [&](const char* what) { return Get(absl::StrCat(name, what, size)); };
      classes.push_back({get("s:"), get("_items:"), get("_bytes:")});
    }
    return classes;
  }

  TableWorkload& TableOf(const Json& shape) { return workload_[json_.String(shape, "table")]; }

  dynamodb::KeySchema Key(const Json& shape) {
    dynamodb::KeySchema key{.partition_count = json_.Array(shape, "partition_key").Size()};
    if (key.partition_count == 0) json_.Fail();
    for (const char* part : {"partition_key", "sort_key"}) {
      for (const Json& attribute : json_.Array(shape, part)) {
        const std::string type = json_.String(attribute, "type");
        if (type != "S" && type != "N" && type != "B") json_.Fail();
        key.attributes.push_back({json_.String(attribute, "name"), type[0]});
      }
    }
    return key;
  }

  std::vector<dynamodb::AttributeUse> Uses(const Json& shape, const char* member) {
    std::vector<dynamodb::AttributeUse> uses;
    for (const Json& use : json_.Array(shape, member)) {
      uses.push_back({json_.String(use, "attribute"), json_.String(use, "op"),
                      json_.Boolean(use, "nested"), json_.Boolean(use, "optional"),
                      json_.Boolean(use, "relative")});
    }
    return uses;
  }

  AccessPattern Pattern(const Json& shape) {
    return {.operation = json_.String(shape, "operation"),
            .kind = json_.Choice(shape, "kind", AccessKind::kCheck, dynamodb::AccessKindName),
            .table = json_.String(shape, "table"),
            .index = json_.String(shape, "index"),
            .key = Uses(shape, "key"),
            .filter = Uses(shape, "filter"),
            .update = Uses(shape, "update"),
            .projection = json_.Strings(shape, "projection"),
            .consistent = json_.Boolean(shape, "consistent"),
            .descending = json_.Boolean(shape, "descending"),
            .limited = json_.Boolean(shape, "limited"),
            .count_only = json_.Boolean(shape, "count_only"),
            .fetches = json_.Boolean(shape, "fetches"),
            .names_withheld = json_.Boolean(shape, "names_withheld")};
  }

  void ReadTable(const Json& shape) {
    dynamodb::TableDefinition definition{.name = json_.String(shape, "table"),
                                         .key = Key(shape),
                                         .on_demand = json_.Boolean(shape, "on_demand")};
    for (const Json& index : json_.Array(shape, "indexes")) {
      definition.indexes.push_back(
          {json_.String(index, "name"), json_.Boolean(index, "global"), Key(index),
           json_.Choice(index, "projection", dynamodb::ProjectionType::kKeysOnly,
                        dynamodb::ProjectionName),
           json_.Strings(index, "included")});
    }
    TableWorkload& table = TableOf(shape);
    table.exchanges += Get("exchanges");
    if (Get("last_defined") < table.defined_at) return;
    table.defined_at = Get("last_defined");
    table.definition = std::move(definition);
  }

  void ReadAccess(const Json& shape) {
    dynamodb::PatternStats& stats = TableOf(shape).patterns[Pattern(shape)];
    stats.count = Get("count");
    stats.items_read = Get("items_read");
    stats.max_items_read = Get("max_items_read");
    stats.items_returned = Get("items_returned");
    stats.bytes = Get("bytes");
    stats.table_units = Get("half_units") / 2;
    stats.watched_items = Get("watched_items");
    stats.read_backs = Get("read_backs");
    stats.collections = Get("collections");
    stats.collection_bytes = Get("collection_bytes");
    stats.collection_units = Get("collection_half_units") / 2;
    for (const std::string& index : Suffixes("half_units:")) {
      stats.index_units[index] = Get("half_units:" + index) / 2;
    }
    stats.results = Histogram("result");
    stats.selections = Histogram("selection");
    for (const std::string& name : Suffixes("repeats:")) {
      stats.questions[name] = {Get("repeats:" + name), Get("value_writes:" + name),
                               Get("value_half_units:" + name) / 2};
    }
  }

  void ReadSequence(const Json& shape) {
    const Json& read = json_.Object(shape, "read");
    TableOf(read).patterns[Pattern(read)].follow_ups.push_back(
        {Pattern(json_.Object(shape, "then")), Get("reads"), Get("read_backs"), Get("items"),
         Get("half_units") / 2});
  }

  void ReadAttribute(const Json& shape) {
    TableOf(shape).attributes[json_.String(shape, "name")] = {
        Suffixes("max_type:"), Get("max_empty") > 0, Get("max_kilobytes"), Get("max_distinct")};
  }

  void ReadWrite(const Json& shape) {
    const double count = Get("count");
    if (count == 0) return;
    dynamodb::WriteShape write{count, Get("before") / count, Get("after") / count};
    for (const char* verb : {"added", "removed", "changed", "kept"}) {
      for (const std::string& name : json_.Strings(shape, verb)) {
        write.attributes[name] = {Get("before:" + name) / count, Get("after:" + name) / count,
                                  std::string_view(verb) != "kept"};
      }
    }
    TableWorkload& table = TableOf(shape);
    if (write.attributes.empty()) {
      table.shapeless_writes += count;
    } else {
      table.writes.push_back(std::move(write));
    }
  }

  void ReadPartition(const Json& shape) {
    TableOf(shape).partitions[json_.String(shape, "index")] = {
        Get("writes"),        Get("half_units") / 2, Get("max_distinct"),      Get("max_items"),
        Get("hottest_label"), Get("hottest_word"),   Get("hottest_identifier")};
  }

  void ReadMove(const Json& shape) {
    TableOf(shape).moves.push_back({json_.Strings(shape, "changed"), Get("count"), Get("repeats"),
                                    Get("transactions"), Get("half_units") / 2, Get("bytes")});
  }

  const LogRecord& record_;
  dynamodb::Workload& workload_;
  JsonReader json_;
};

bool FitsDefinition(const AccessPattern& pattern, const dynamodb::TableDefinition& table) {
  const dynamodb::IndexDefinition* index = table.FindIndex(pattern.index);
  if (index == nullptr && !pattern.index.empty()) return false;
  return (pattern.kind == AccessKind::kQuery) != pattern.key.empty() &&
         std::ranges::all_of(pattern.key, [&](const dynamodb::AttributeUse& use) {
           return (index ? index->key : table.key).Find(use.attribute) != nullptr;
         });
}

}  // namespace

absl::StatusOr<dynamodb::Workload> ReadDynamoDbWorkload(const LogRecords& records) {
  dynamodb::Workload workload;
  for (const auto& [id, record] : records) {
    if (!id.type.starts_with("dynamodb.")) continue;
    rapidjson::Document shape;
    if (!ParseJson("", 1, id.shape, shape).ok() ||
        !DynamoDbRecordReader(record, workload).Read(id.type, shape)) {
      return absl::InvalidArgumentError(
          absl::StrFormat("%s: not a valid %s record", record.origin, id.type));
    }
  }
  std::erase_if(workload, [](const auto& entry) { return entry.second.definition.name.empty(); });
  for (auto& named : workload) {
    TableWorkload& table = named.second;
    std::erase_if(table.patterns, [&](const auto& entry) {
      return entry.second.count == 0 || !FitsDefinition(entry.first, table.definition);
    });
  }
  return workload;
}

}  // namespace dowser::observe
