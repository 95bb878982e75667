#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/time/time.h"
#include "base/byte_writer.h"
#include "emulator/dynamodb/values/value.h"

namespace dowser::dynamodb {

// Writes JSON, putting in the commas. Stored values are copied out without being examined again.
class JsonWriter {
 public:
  // `out` holds the text, and nothing else, once the writer is destroyed.
  explicit JsonWriter(std::string& out) : out_(out, /*expected_size=*/1024) {}

  JsonWriter& BeginObject() { return Raw("{"); }
  JsonWriter& EndObject() { return Put("}"); }
  JsonWriter& BeginList() { return Raw("["); }
  JsonWriter& EndList() { return Put("]"); }
  JsonWriter& Key(std::string_view name) { return String(name).Put(":"); }

  JsonWriter& String(std::string_view text);
  JsonWriter& Integer(int64_t number);
  JsonWriter& Number(double number);
  JsonWriter& Bool(bool truth) { return Raw(truth ? "true" : "false"); }
  JsonWriter& Time(absl::Time time);  // In seconds since 1970, to the millisecond.

  // `{"name":{"S":"..."},...}` for a map, and `{"S":"..."}` for any value.
  JsonWriter& Item(Value item);
  JsonWriter& TypedValue(Value value);

  // A value or members that are JSON already.
  [[gnu::always_inline]] JsonWriter& Raw(std::string_view json) {
    if (json.empty()) return *this;
    const char last = out_.size() == 0 ? '{' : out_.back();
    if (last != '{' && last != '[' && last != ':') Put(",");
    return Put(json);
  }

 private:
  // Inlined, so that a literal is copied without a call.
  [[gnu::always_inline]] JsonWriter& Put(std::string_view text) {
    out_.append(text);
    return *this;
  }

  JsonWriter& PutEscaped(std::string_view text);
  JsonWriter& PutScalar(Value value);

  ByteWriter out_;
};

// The text that `write(JsonWriter&)` writes.
template <typename Write>
std::string WriteJson(Write write) {
  std::string text;
  {
    JsonWriter out(text);
    write(out);
  }
  return text;
}

}  // namespace dowser::dynamodb
