#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "emulator/datastore/entities/views.h"
#include "emulator/store/record.h"
#include "suggest/datastore/write_shape.h"

namespace dowser::datastore {

// Whether an encoded entity is so small that only a composite index could take it past a limit.
bool IsFarBelowLimits(std::string_view entity);

// A stored entity taken apart into the values that production would index. Its views point into
// the row and into itself. Reusing one for many rows saves allocations.
class EntityProfile {
 public:
  struct Value {
    std::string_view name;     // Dotted, if nested.
    std::string_view ordered;  // As an index holds it; empty if it is not indexed.
    ValueType type = ValueType::kNull;
    bool nested = false;
    bool excluded = false;
    size_t bytes = 0;  // As production counts them.
  };

  // By name, then by ordered value.
  static int Compare(const Value& a, const Value& b) {
    // An array's values share the very bytes of their name.
    const bool shared = a.name.data() == b.name.data() && a.name.size() == b.name.size();
    const int order = shared ? 0 : a.name.compare(b.name);
    return order != 0 ? order : a.ordered.compare(b.ordered);
  }

  // A shape that outlasts the profile's next Read(), but not the row.
  struct KeptShape {
    WriteShape shape;
    std::vector<char> text;
  };

  EntityProfile() = default;
  EntityProfile(EntityProfile&&) = default;
  EntityProfile& operator=(EntityProfile&&) = default;

  void Read(const store::Record& row, bool id_allocated = false);

  const WriteShape& shape() const { return shape_; }

  // Trades the shape for what `kept` had, whose memory the next Read() reuses.
  void HandOverShape(KeptShape& kept);

  // Refuses a key or an entity that is too large.
  absl::Status CheckSize() const;

  // In the order of Compare().
  std::span<const Value> values() const { return values_; }

  // The number of distinct indexed values.
  size_t indexed_values() const { return indexed_values_; }

 private:
  // A piece of text_, which moves as it grows.
  struct Span {
    size_t start = 0;
    size_t size = 0;
  };
  struct Offsets {
    Span name;
    Span ordered;
  };

  Span Keep(std::string_view text);
  std::string_view TextOf(Span span) const { return {text_.data() + span.start, span.size}; }

  // Both return the size of what they add. `hidden` is set under an excluded entity.
  size_t AddProperties(std::string_view entity, bool hidden);
  size_t AddValue(std::string_view name, const ValueView& value, bool hidden);
  void Summarise();

  WriteShape shape_;
  std::vector<Value> values_;
  size_t indexed_values_ = 0;
  std::vector<Offsets> offsets_;
  std::vector<char> text_;
  std::string name_;
  std::string scratch_;
};

}  // namespace dowser::datastore
