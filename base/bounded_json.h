#pragma once

// Include it only from .cc files.

#include <rapidjson/document.h>
#include <rapidjson/error/en.h>

#include <cstddef>
#include <optional>
#include <string_view>

#include "base/json_runs.h"
#include "base/limits.h"

namespace dowser {

struct JsonError {
  size_t offset;
  std::string_view cause;
  bool past_limit = false;
};

// A RapidJSON document that stops its reader past the limits, before they have cost memory.
// RapidJSON 1.1 crashes on some exponents, so `AddNumber(text, document)` converts numbers.
template <auto AddNumber, int Levels = limits::kJsonNesting>
class BoundedDocument : public rapidjson::Document {
  using Document = rapidjson::Document;

 public:
  explicit BoundedDocument(rapidjson::MemoryPoolAllocator<>* pool = nullptr) : Document(pool) {}

  // In place of Parse(), which would not see the methods below.
  template <unsigned Flags, typename Stream>
  std::optional<JsonError> Read(Stream& stream) {
    rapidjson::GenericReader<Utf8InRuns, Utf8InRuns> reader;
    auto parse = [&](const rapidjson::Document& /*this*/) {
      return !reader.Parse<Flags | rapidjson::kParseNumbersAsStringsFlag>(stream, *this).IsError();
    };
    Populate(parse);
    if (!reader.HasParseError()) return std::nullopt;
    const size_t offset = reader.GetErrorOffset();
    if (depth_ > Levels) return JsonError{offset, "nested too deeply", true};
    if (values_ > limits::kJsonValues) return JsonError{offset, "too many values", true};
    return JsonError{offset, rapidjson::GetParseError_En(reader.GetParseErrorCode())};
  }

  bool Null() { return Admit() && Document::Null(); }
  bool Bool(bool truth) { return Admit() && Document::Bool(truth); }
  bool RawNumber(const char* text, rapidjson::SizeType length, bool /*copy*/) {
    return Admit() && AddNumber(std::string_view(text, length), *this);
  }
  bool String(const char* text, rapidjson::SizeType length, bool copy) {
    return Admit() && Document::String(text, length, copy);
  }
  bool Key(const char* text, rapidjson::SizeType length, bool copy) {
    return String(text, length, copy);
  }

  bool StartObject() { return Admit() && ++depth_ <= Levels && Document::StartObject(); }
  bool StartArray() { return Admit() && ++depth_ <= Levels && Document::StartArray(); }

  bool EndObject(rapidjson::SizeType members) {
    --depth_;
    return Document::EndObject(members);
  }

  bool EndArray(rapidjson::SizeType elements) {
    --depth_;
    return Document::EndArray(elements);
  }

 private:
  bool Admit() { return ++values_ <= limits::kJsonValues; }

  int depth_ = 0;
  size_t values_ = 0;
};

}  // namespace dowser
