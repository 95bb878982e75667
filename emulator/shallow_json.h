#pragma once

// Include it only from .cc files.

#include <rapidjson/document.h>

namespace dowser {

// Far more than any request that production accepts.
inline constexpr int kRequestJsonNesting = 1000;

// A RapidJSON document that stops its reader past `Levels`, before the nesting has cost memory.
// It must be filled through Populate(), as Parse() does not see these methods.
template <typename Document, int Levels = kRequestJsonNesting>
class ShallowDocument : public Document {
 public:
  using Document::Document;

  bool too_deep() const { return depth_ > Levels; }

  bool StartObject() { return ++depth_ <= Levels && Document::StartObject(); }
  bool StartArray() { return ++depth_ <= Levels && Document::StartArray(); }

  bool EndObject(rapidjson::SizeType members) {
    --depth_;
    return Document::EndObject(members);
  }

  bool EndArray(rapidjson::SizeType elements) {
    --depth_;
    return Document::EndArray(elements);
  }

 private:
  int depth_ = 0;
};

}  // namespace dowser
