#pragma once

// The two visitors of a record's Members(): one writes a shape as JSON, and one reads it back. Each
// takes `member(name, value)`, `member.Optional(name, value)` for one that is left out when it is
// empty, false or 0, and `member.Require(condition)` for what a valid shape must satisfy.

#include <concepts>
#include <string>
#include <type_traits>
#include <vector>

#include "base/json_reader.h"
#include "base/json_text.h"
#include "observe/record.h"

namespace dowser::observe {

class ShapeWriter {
 public:
  static constexpr bool kReads = false;

  void operator()(const char* name, const auto& value) { members_.emplace_back(name, Json(value)); }

  template <typename Value>
  void Optional(const char* name, const Value& value, const Value& usual = {}) {
    if (value != usual) (*this)(name, value);
  }

  void Require(bool /*condition*/) {}

  JsonText Object() const { return JsonText::Object(members_); }

 private:
  template <typename Value>
  static JsonText Json(const Value& value) {
    if constexpr (std::is_same_v<Value, char>) {
      return std::string(1, value);
    } else if constexpr (std::is_enum_v<Value>) {
      return Layout<Value>::Spelling(value);
    } else if constexpr (std::convertible_to<Value, JsonText>) {
      return value;
    } else if constexpr (requires { value.begin(); }) {
      return JsonText::Array(value, [](const auto& element) { return Json(element); });
    } else {
      ShapeWriter inner;
      Layout<Value>::Members(inner, value);
      return inner.Object();
    }
  }

  JsonText::Members members_;
};

// Leaves a member that is absent as it is. Anything malformed fails `reader`.
class ShapeReader {
 public:
  static constexpr bool kReads = true;

  ShapeReader(JsonReader& reader, const rapidjson::Value& object)
      : reader_(reader), object_(object) {}

  void operator()(const char* name, auto& value) {
    const auto found = object_.FindMember(name);
    if (found != object_.MemberEnd()) Read(found->value, value);
  }

  template <typename Value>
  void Optional(const char* name, Value& value, const Value& usual = {}) {
    value = usual;
    (*this)(name, value);
  }

  void Require(bool condition) {
    if (!condition) reader_.Fail();
  }

 private:
  void Read(const rapidjson::Value& json, std::string& value) { value = reader_.String(json); }

  void Read(const rapidjson::Value& json, char& value) {
    const std::string text = reader_.String(json);
    Require(text.size() == 1);
    value = text[0];
  }

  void Read(const rapidjson::Value& json, bool& value) {
    Require(json.IsBool());
    value = json.IsTrue();
  }

  void Read(const rapidjson::Value& json, int& value) {
    Require(json.IsInt());
    value = json.IsInt() ? json.GetInt() : 0;
  }

  template <typename Element>
  void Read(const rapidjson::Value& json, std::vector<Element>& list) {
    list.clear();
    for (const rapidjson::Value& element : reader_.Array(json)) Read(element, list.emplace_back());
  }

  template <typename Value>
  void Read(const rapidjson::Value& json, Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      value = reader_.Choice(json, Layout<Value>::kLast, Layout<Value>::Spelling);
    } else if (json.IsObject()) {
      ShapeReader inner(reader_, json);
      Layout<Value>::Members(inner, value);
    } else {
      reader_.Fail();
    }
  }

  JsonReader& reader_;
  const rapidjson::Value& object_;
};

}  // namespace dowser::observe
