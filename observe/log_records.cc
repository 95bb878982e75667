#include "observe/log_records.h"

#include <algorithm>
#include <limits>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/json_reader.h"
#include "base/status_macros.h"
#include "base/text.h"

namespace dowser::observe {
namespace {

constexpr int kLogVersion = 1;
// Leaves room to add and scale counters without overflow.
constexpr int64_t kMaxCounter = int64_t{1} << 53;

void MergeCounter(std::string_view name, int64_t value, Counters& counters) {
  int64_t& total = counters[std::string(name)];
  value = std::clamp<int64_t>(value, 0, kMaxCounter);
  const bool greatest = name.starts_with("max_") || name.starts_with("last_");
  total = greatest ? std::max(total, value) : std::min(total + value, kMaxCounter);
}

absl::Status MergeRecord(std::string_view file, int line, const rapidjson::Value& json,
                         LogRecords& records) {
  JsonReader reader;
  RecordId id{reader.String(json, "type"), CompactJson(reader.Object(json, "shape"))};
  const rapidjson::Value& counters = reader.Object(json, "counters");
  if (!reader.ok() || id.type.empty()) return ErrorAt(file, line, "not a shape log record");
  LogRecord& record = records[std::move(id)];
  if (record.origin.empty()) record.origin = absl::StrFormat("%s:%d", file, line);
  for (const auto& counter : counters.GetObject()) {
    if (!counter.value.IsInt64()) return ErrorAt(file, line, "a counter is not a whole number");
    MergeCounter(reader.String(counter.name), counter.value.GetInt64(), record.counters);
  }
  return absl::OkStatus();
}

}  // namespace

int64_t LogRecord::Get(std::string_view counter) const {
  const auto found = counters.find(counter);
  return found == counters.end() ? 0 : found->second;
}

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
      RETURN_IF_ERROR(MergeRecord(file, line.number, json, records));
    } else {
      return ErrorAt(file, line.number, "not a shape log");
    }
  }
  return absl::OkStatus();
}

void AppendLogLine(const RecordId& id, const Counters& counters, std::string& out) {
  absl::StrAppend(&out, "{\"type\":", DoubleQuoted(id.type), ",\"shape\":", id.shape,
                  ",\"counters\":{");
  for (const auto& [name, value] : counters) {
    if (value == 0) continue;
    absl::StrAppend(&out, out.back() == '{' ? "" : ",", DoubleQuoted(name), ":", value);
  }
  out += "}}\n";
}

}  // namespace dowser::observe
