#pragma once

// Reading JSON files. Include it only from .cc files.

#include <rapidjson/document.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace dowser {

// `text` starts at `first_line` of `file`. An error reads "FILE:LINE: cause".
absl::Status ParseJson(std::string_view file, int first_line, std::string_view text,
                       rapidjson::Document& json);

std::string CompactJson(const rapidjson::Value& value);

// Gives an empty value for a member that is absent or of the wrong type, and remembers the latter,
// so that a caller reads everything and checks once.
class JsonReader {
 public:
  bool ok() const { return ok_; }
  void Fail() { ok_ = false; }

  std::string String(const rapidjson::Value& value);
  std::string String(const rapidjson::Value& object, const char* name);
  int Integer(const rapidjson::Value& object, const char* name);
  bool Boolean(const rapidjson::Value& object, const char* name);
  const rapidjson::Value& Object(const rapidjson::Value& object, const char* name);
  rapidjson::Value::ConstArray Array(const rapidjson::Value& value);
  rapidjson::Value::ConstArray Array(const rapidjson::Value& object, const char* name);
  std::vector<std::string> Strings(const rapidjson::Value& object, const char* name);

  // The enumerator up to `last` that `spell` writes as the value is written.
  template <typename Enum>
  Enum Choice(const rapidjson::Value& value, Enum last, std::string_view (*spell)(Enum)) {
    const std::string text = String(value);
    for (int i = 0; i <= static_cast<int>(last); ++i) {
      if (spell(static_cast<Enum>(i)) == text) return static_cast<Enum>(i);
    }
    Fail();
    return last;
  }

 private:
  using TypeTest = bool (rapidjson::Value::*)() const;

  const rapidjson::Value* Member(const rapidjson::Value& object, const char* name, TypeTest test);

  bool ok_ = true;
};

}  // namespace dowser
