#pragma once

#include <rapidjson/fwd.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace dowser::dynamodb {

// A view of a parsed JSON value, or of none. A JSON null counts as none.
class Json {
 public:
  enum class Kind { kString, kInteger, kBool, kList, kObject };

  Json() = default;
  explicit Json(const rapidjson::Value& value);

  explicit operator bool() const { return value_ != nullptr; }

  // Fails with a SerializationException unless this is a value of that kind.
  absl::Status Expect(Kind kind) const;

  // Each REQUIRES the matching kind.
  std::string_view string() const;
  int64_t integer() const;
  bool boolean() const;

  // Of a list or an object; none has nothing.
  size_t size() const;
  Json operator[](size_t index) const;  // An element, or a member's value.
  std::string_view NameAt(size_t index) const;
  Json Find(std::string_view name) const;

  // What lies deeper than in any valid item is left out.
  std::string ToText() const;

 private:
  const rapidjson::Value* value_ = nullptr;
};

// Parses one document at a time, reusing its memory.
class JsonParser {
 public:
  JsonParser();
  ~JsonParser();

  // The object in `text`, which is parsed in place. It is valid for as long as `text` is, and
  // until the next call.
  absl::StatusOr<Json> ParseObject(std::string& text);

  // Gives back the memory of the last document.
  void Clear();

 private:
  struct Memory;
  std::unique_ptr<Memory> memory_;
};

}  // namespace dowser::dynamodb
