#include "observe/log_text.h"

#include <type_traits>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/json_reader.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "base/views.h"
#include "observe/shape_json.h"

namespace dowser::observe {
namespace {

constexpr int kLogVersion = 1;

template <typename Record>
void MergeNamedCounter(const std::string& name, int64_t value, Tally<Record>& tally) {
  bool merged = false;
  const auto merge_if_named = [&]<typename Counter>(std::string_view own, Counter& counter) {
    constexpr bool kIsFamily = std::is_same_v<Counter, CounterFamily>;
    if (merged || !(kIsFamily ? name.starts_with(own) : name == own)) return;
    if constexpr (kIsFamily) {
      MergeCounter(name, value, counter[name.substr(own.size())]);
    } else {
      MergeCounter(name, value, counter);
    }
    merged = true;
  };
  Tally<Record>::ForEachCounter(merge_if_named, tally);
}

// Reads one line's record.
class RecordLine {
 public:
  explicit RecordLine(const rapidjson::Value& json)
      : type_(reader_.String(json, "type")),
        shape_(reader_.Object(json, "shape")),
        counters_(reader_.Object(json, "counters")) {}

  // Empty, or else what is wrong with it.
  std::string MergeInto(LogRecords& records) {
    if (!reader_.ok() || type_.empty()) return "not a shape log record";
    for (const auto& counter : counters_.GetObject()) {
      if (!counter.value.IsInt64()) return "a counter is not a whole number";
    }
    bool known = false;
    records.ForEachTable([&]<typename Record>(RecordTable<Record>& table) {
      if constexpr (std::is_same_v<Record, UnknownRecord>) {
        if (!known) MergeCounters(table[{type_, CompactJson(shape_)}]);
      } else if (type_ == Record::kType) {
        known = true;
        typename Record::Shape shape;
        ShapeReader members(reader_, shape_);
        Record::Members(members, shape);
        if (reader_.ok()) MergeCounters(table[std::move(shape)]);
      }
    });
    return reader_.ok() ? "" : absl::StrFormat("not a valid %s record", type_);
  }

 private:
  template <typename Record>
  void MergeCounters(Tally<Record>& tally) {
    for (const auto& counter : counters_.GetObject()) {
      MergeNamedCounter(reader_.String(counter.name), counter.value.GetInt64(), tally);
    }
  }

  JsonReader reader_;
  const std::string type_;
  const rapidjson::Value& shape_;
  const rapidjson::Value& counters_;
};

void AppendCounter(std::string_view name, int64_t value, std::string& out) {
  if (value == 0) return;
  if (out.back() != '{') out += ',';
  AppendDoubleQuoted(name, out);
  absl::StrAppend(&out, ":", value);
}

void AppendCounter(std::string_view prefix, const CounterFamily& family, std::string& out) {
  for (const auto& [key, value] : family)
    AppendCounter(absl::StrCat(Absl(prefix), key), value, out);
}

template <typename Record>
JsonText ShapeOf(const typename Record::Shape& shape) {
  ShapeWriter members;
  Record::Members(members, shape);
  return members.Object();
}

template <typename Record>
void AppendLine(std::string_view type, const std::string& shape, const Tally<Record>& tally,
                std::string& out) {
  absl::StrAppend(&out, "{\"type\":", DoubleQuoted(type), ",\"shape\":", shape, ",\"counters\":{");
  Tally<Record>::ForEachCounter(
      [&](std::string_view name, const auto& counter) { AppendCounter(name, counter, out); },
      tally);
  out += "}}\n";
}

}  // namespace

absl::Status ParseLog(std::string_view file, std::string_view text, LogRecords& records) {
  bool headed = false;
  for (const TextLine& line : SplitLines(text)) {
    if (line.content.empty()) continue;
    rapidjson::Document json;
    if (absl::Status parsed = ParseJson(file, line.number, WithoutBom(line.content), json);
        !parsed.ok()) {
      const bool cut_short =
          text[line.end - 1] != '\n' && (headed || kLogHeader.starts_with(line.content));
      if (cut_short) break;
      // One that was cut short, with another joined to it.
      if (headed && line.content.ends_with(kLogHeader.substr(0, kLogHeader.size() - 1))) continue;
      RETURN_IF_ERROR(CheckPlainText(file, text));
      return parsed;
    }
    JsonReader reader;
    if (reader.String(json, "format") == "dowser-shape-log") {
      const int version = reader.Integer(json, "version");
      if (version != kLogVersion) {
        return ErrorAt(file, line.number,
                       version > kLogVersion ? "this log is of a later version; upgrade Dowser"
                                             : "`version` must be a whole number above 0");
      }
      headed = true;
    } else if (headed) {
      const std::string fault = RecordLine(json).MergeInto(records);
      if (!fault.empty()) return ErrorAt(file, line.number, fault);
    } else {
      return ErrorAt(file, line.number, "not a shape log");
    }
  }
  return absl::OkStatus();
}

std::string LogLines(const LogRecords& records) {
  std::string lines;
  records.ForEachTable([&]<typename Record>(const RecordTable<Record>& table) {
    for (const auto& [shape, tally] : table) {
      if constexpr (std::is_same_v<Record, UnknownRecord>) {
        AppendLine(shape.type, shape.json, tally, lines);
      } else {
        AppendLine(Record::kType, ShapeOf<Record>(shape).text(), tally, lines);
      }
    }
  });
  return lines;
}

JsonText ShapeJson(const datastore::QueryShape& shape) { return ShapeOf<QueryRecord>(shape); }

JsonText ShapeJson(const dynamodb::AccessPattern& pattern) {
  return ShapeOf<AccessRecord>(pattern);
}

}  // namespace dowser::observe
