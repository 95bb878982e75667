#include "emulator/dynamodb/values/value.h"

#include <algorithm>
#include <array>

#include "base/short_text.h"
#include "emulator/dynamodb/values/number.h"

namespace dowser::dynamodb {
namespace {

constexpr std::array<std::string_view, 10> kTypeNames = {"S", "N", "B",  "BOOL", "NULL",
                                                         "L", "M", "SS", "NS",   "BS"};
constexpr int kSetOffset = static_cast<int>(Type::kStringSet);
constexpr size_t kShortHeadBytes = 2;
constexpr size_t kContainerBytes = 3;

std::string_view BytesOf(const uint32_t& size) {
  return {reinterpret_cast<const char*>(&size), sizeof size};
}

// Whether any of the word's eight bytes is a control character, a quote, a backslash, or ED, with
// which the lone surrogates that JSON escapes can spell begin.
bool WordNeedsEscapes(uint64_t word) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  const auto below = [](uint64_t bytes, uint8_t limit) {
    return (bytes - kEachByte * limit) & ~bytes;
  };
  const auto equal = [&](uint8_t byte) { return below(word ^ (kEachByte * byte), 1); };
  return ((below(word, ' ') | equal('"') | equal('\\') | equal(0xED)) & (kEachByte * 0x80)) != 0;
}

}  // namespace

std::string_view TypeName(Type type) { return kTypeNames[static_cast<size_t>(type)]; }

std::optional<Type> TypeNamed(std::string_view name) {
  const auto* found = std::ranges::find(kTypeNames, name);
  if (found == kTypeNames.end()) return std::nullopt;
  return static_cast<Type>(found - kTypeNames.begin());
}

Type SetOf(Type member) { return static_cast<Type>(static_cast<int>(member) + kSetOffset); }
Type MemberOf(Type set) { return static_cast<Type>(static_cast<int>(set) - kSetOffset); }

Value Value::Find(std::string_view name) const {
  if (!Is(Type::kMap)) return {};
  for (const Attribute attribute : attributes()) {
    if (IsSameName(attribute.name(), name)) return attribute.value;
  }
  return {};
}

Value Value::At(size_t index) const {
  if (!Is(Type::kList)) return {};
  for (const Value element : elements()) {
    if (index-- == 0) return element;
  }
  return {};
}

int Compare(Value a, Value b) {
  if (a.type() == Type::kNumber) return CompareNumbers(a.payload(), b.payload());
  return a.payload().compare(b.payload());
}

size_t SizeOf(Value value) {
  size_t size = 0;
  switch (value.type()) {
    case Type::kString:
    case Type::kBinary:
      return value.payload().size();
    case Type::kNumber:
      return SizeOfNumber(value.payload());
    case Type::kBool:
    case Type::kNull:
      return 1;
    case Type::kMap:
      return kContainerBytes + value.attributes().Count() + SizeOfItem(value);
    case Type::kList:
      for (const Value element : value.elements()) size += 1 + SizeOf(element);
      return kContainerBytes + size;
    default:
      for (const Value member : value.elements()) size += SizeOf(member);
      return size;
  }
}

size_t SizeOfItem(Value item) {
  size_t size = 0;
  for (const Attribute attribute : item.attributes()) {
    size += attribute.name().size() + SizeOf(attribute.value);
  }
  return size;
}

size_t DepthOf(Value value) {
  size_t inner = 0;
  if (value.Is(Type::kList) || value.Is(Type::kMap)) {
    for (const Value part : value.elements()) inner = std::max(inner, DepthOf(part));
  }
  return 1 + inner;
}

bool NeedsEscapes(std::string_view text) {
  uint64_t word;
  for (; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    if (WordNeedsEscapes(word)) return true;
  }
  std::memset(&word, ' ', sizeof word);
  for (const char byte : text) word = word << 8 | static_cast<uint8_t>(byte);
  return WordNeedsEscapes(word);
}

void AppendValue(Type type, std::string_view payload, std::string& out) {
  const bool escapes = type == Type::kString && NeedsEscapes(payload);
  out.push_back(static_cast<char>(static_cast<int>(type) | (escapes ? Value::kNeedsEscapes : 0)));
  out.push_back(static_cast<char>(std::min<size_t>(payload.size(), Value::kLongSize)));
  if (payload.size() >= Value::kLongSize) out += BytesOf(static_cast<uint32_t>(payload.size()));
  out += payload;
}

size_t OpenValue(Type type, std::string& out) {
  out.push_back(static_cast<char>(type));
  out.push_back(0);
  return out.size() - kShortHeadBytes;
}

void CloseValue(size_t opened, std::string& out) {
  const auto size = static_cast<uint32_t>(out.size() - opened - kShortHeadBytes);
  out[opened + 1] = static_cast<char>(std::min<uint32_t>(size, Value::kLongSize));
  if (size >= Value::kLongSize) out.insert(opened + kShortHeadBytes, BytesOf(size));
}

bool AppendSet(std::span<Value> members, std::string& out) {
  std::ranges::sort(members, [](Value a, Value b) { return Compare(a, b) < 0; });
  const size_t opened = OpenValue(SetOf(members.front().type()), out);
  bool distinct = true;
  Value previous;
  for (const Value member : members) {
    if (member == previous) {
      distinct = false;
    } else {
      out += member.encoded();
    }
    previous = member;
  }
  CloseValue(opened, out);
  return distinct;
}

void AppendMap(std::span<NamedValue> attributes, std::string& out) {
  std::ranges::stable_sort(attributes, {}, &NamedValue::first);
  const size_t opened = OpenValue(Type::kMap, out);
  for (size_t i = 0; i < attributes.size(); ++i) {
    if (i + 1 < attributes.size() && attributes[i + 1].first == attributes[i].first) continue;
    AppendValue(Type::kString, attributes[i].first, out);
    out += attributes[i].second.encoded();
  }
  CloseValue(opened, out);
}

}  // namespace dowser::dynamodb
