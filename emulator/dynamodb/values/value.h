#pragma once

// Attribute values, flat. This is also how items are stored, so the grammar may only be extended.
//
//   value   := tag size payload
//   tag     := one byte: the Type, plus 0x80 on a string that JSON cannot quote as it stands
//   size    := the payload's length: one byte below FF | FF uint32 (little-endian)
//   payload := S: UTF-8    N: normal form (number.h)    B: bytes    BOOL: 00 | 01    NULL: nothing
//            | L: value*   M: (S-value value)*, in the bytewise order of the distinct names
//            | SS, NS, BS: value+, of the members' type, distinct and ascending
//
// Each value has exactly one encoding, so equal values are equal bytes. An item is an M value.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <forward_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace dowser::dynamodb {

static_assert(std::endian::native == std::endian::little, "sizes are copied as they lie in memory");

enum class Type : uint8_t {
  kString = 0,
  kNumber = 1,
  kBinary = 2,
  kBool = 3,
  kNull = 4,
  kList = 5,
  kMap = 6,
  kStringSet = 7,
  kNumberSet = 8,
  kBinarySet = 9,
};

// As the API spells it: "S", "BOOL", "NS"...
std::string_view TypeName(Type type);
std::optional<Type> TypeNamed(std::string_view name);

// The types that have an order, and that keys and sets can hold.
inline bool IsOrdered(Type type) { return type <= Type::kBinary; }
inline bool IsSet(Type type) { return type >= Type::kStringSet; }

// REQUIRES: IsOrdered(member), IsSet(set).
Type SetOf(Type member);
Type MemberOf(Type set);

template <typename Element>
class Sequence;
struct Attribute;

// A view of an encoded value, or of none.
class Value {
 public:
  static constexpr uint8_t kNeedsEscapes = 0x80;
  static constexpr uint8_t kLongSize = 0xFF;

  Value() = default;
  explicit Value(const char* encoded) : at_(encoded) {}

  explicit operator bool() const { return at_ != nullptr; }
  bool Is(Type wanted) const { return at_ != nullptr && type() == wanted; }
  bool operator==(Value other) const {
    return at_ == nullptr || other.at_ == nullptr ? at_ == other.at_ : encoded() == other.encoded();
  }

  // All that follow REQUIRE a value.
  Type type() const { return static_cast<Type>(at_[0] & ~kNeedsEscapes); }
  bool needs_escapes() const { return (at_[0] & kNeedsEscapes) != 0; }
  std::string_view encoded() const { return {at_, end()}; }
  // Every walk over an item calls it, and GCC stops inlining in a large unit.
  [[gnu::always_inline]] const char* end() const { return payload().data() + payload().size(); }

  [[gnu::always_inline]] std::string_view payload() const {
    const auto short_size = static_cast<uint8_t>(at_[1]);
    if (short_size != kLongSize) return {at_ + 2, short_size};
    uint32_t size;
    std::memcpy(&size, at_ + 2, sizeof size);
    return {at_ + 2 + sizeof size, size};
  }

  Sequence<Value> elements() const;        // Of a list or a set.
  Sequence<Attribute> attributes() const;  // Of a map.

  // No value if this is not a map or list, or is none, or has no such part.
  Value Find(std::string_view name) const;
  Value At(size_t index) const;

 private:
  const char* at_ = nullptr;
};

struct Attribute {
  [[gnu::always_inline]] explicit Attribute(const char* encoded)
      : label(encoded), value(label.end()) {}

  [[gnu::always_inline]] std::string_view name() const { return label.payload(); }
  std::string_view encoded() const { return {label.encoded().data(), end()}; }
  const char* end() const { return value.end(); }

  Value label;  // The name, as a string value.
  Value value;
};

// The values or attributes that lie one after another in a payload.
template <typename Element>
class Sequence {
 public:
  struct Iterator {
    Element operator*() const { return Element(at); }
    void operator++() { at = Element(at).end(); }
    bool operator==(const Iterator&) const = default;
    Element Take() { return Element(std::exchange(at, Element(at).end())); }

    const char* at;
  };

  explicit Sequence(std::string_view payload) : payload_(payload) {}

  Iterator begin() const { return {payload_.data()}; }
  Iterator end() const { return {payload_.data() + payload_.size()}; }

  size_t Count() const {
    size_t count = 0;
    for (Iterator at = begin(); at != end(); ++at) ++count;
    return count;
  }

 private:
  std::string_view payload_;
};

inline Sequence<Value> Value::elements() const { return Sequence<Value>(payload()); }
inline Sequence<Attribute> Value::attributes() const { return Sequence<Attribute>(payload()); }

// Negative, zero or positive. Most names differ in their first byte, which saves a call.
inline int CompareNames(std::string_view a, std::string_view b) {
  if (a.empty() || b.empty() || a[0] == b[0]) return a.compare(b);
  return static_cast<uint8_t>(a[0]) - static_cast<uint8_t>(b[0]);
}

// Finds attributes of a map, which are asked for in the order of their names, in one pass.
class AttributeFinder {
 public:
  // What is not a map has no attributes.
  explicit AttributeFinder(Value map) {
    if (!map.Is(Type::kMap)) return;
    next_ = map.payload().data();
    end_ = map.end();
  }

  Value Find(std::string_view name) {
    for (; next_ != end_; next_ = Attribute(next_).end()) {
      const Attribute attribute(next_);
      const int order = CompareNames(attribute.name(), name);
      if (order >= 0) return order == 0 ? attribute.value : Value();
    }
    return {};
  }

 private:
  const char* next_ = nullptr;
  const char* end_ = nullptr;
};

// Negative, zero or positive. REQUIRES: both have the same ordered type.
int Compare(Value a, Value b);

// The bytes that DynamoDB counts for a value, and for an item.
size_t SizeOf(Value value);
size_t SizeOfItem(Value item);

// One for a scalar or a set, and one more for each list or map around it.
size_t DepthOf(Value value);

// Whether JSON needs more than quotes around `text`.
bool NeedsEscapes(std::string_view text);

// Appends a value. REQUIRES: `payload` follows the grammar.
void AppendValue(Type type, std::string_view payload, std::string& out);

// Appends a list, map or set whose payload is appended between these two calls.
size_t OpenValue(Type type, std::string& out);
void CloseValue(size_t opened, std::string& out);

// Sorts `members` and appends them as a set, each once. Returns whether they were all distinct.
// REQUIRES: there are some, of one ordered type, and they do not lie in `out`.
bool AppendSet(std::span<Value> members, std::string& out);

// Sorts `attributes` and appends them as a map; of two with one name the later stands.
using NamedValue = std::pair<std::string_view, Value>;
void AppendMap(std::span<NamedValue> attributes, std::string& out);

// Owns the bytes that a request's views point into.
class Arena {
 public:
  std::string& NewString() { return strings_.emplace_front(); }

  Value NewValue(Type type, std::string_view payload) {
    std::string& bytes = NewString();
    AppendValue(type, payload, bytes);
    return Value(bytes.data());
  }

 private:
  std::forward_list<std::string> strings_;
};

}  // namespace dowser::dynamodb
