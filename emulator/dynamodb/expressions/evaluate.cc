#include "emulator/dynamodb/expressions/evaluate.h"

#include <algorithm>
#include <optional>

namespace dowser::dynamodb {
namespace {

// What size() gives. A string's is in UTF-16 code units.
std::optional<size_t> LengthOf(Value value) {
  if (!value || value.Is(Type::kNumber) || value.Is(Type::kBool) || value.Is(Type::kNull)) {
    return std::nullopt;
  }
  if (value.Is(Type::kBinary)) return value.payload().size();
  if (value.Is(Type::kMap)) return value.attributes().Count();
  if (!value.Is(Type::kString)) return value.elements().Count();
  size_t units = 0;
  for (const char byte : value.payload()) {
    if ((byte & 0xC0) != 0x80) units += (byte & 0xF8) == 0xF0 ? 2 : 1;
  }
  return units;
}

// The operand's value, which a computed one keeps in `storage`.
Value Resolve(const Expression& operand, Value item, std::string& storage) {
  if (operand.op == Op::kValue) return operand.value;
  if (operand.op == Op::kPath) return ValueAt(operand.path, item);
  const std::optional<size_t> length = LengthOf(Resolve(operand.operands[0], item, storage));
  if (!length) return {};
  storage.clear();
  AppendValue(Type::kNumber, std::to_string(*length), storage);
  return Value(storage.data());
}

bool Contains(Value whole, Value part) {
  if (whole.Is(Type::kString) || whole.Is(Type::kBinary)) {
    return part.type() == whole.type() &&
           whole.payload().find(part.payload()) != std::string_view::npos;
  }
  if (!whole.Is(Type::kList) && !IsSet(whole.type())) return false;
  for (const Value element : whole.elements()) {
    if (element == part) return true;
  }
  return false;
}

bool Relates(Op op, Value a, Value b) {
  if (!a || !b) return op == Op::kNotEqual;
  if (op == Op::kEqual || op == Op::kNotEqual) return (a == b) == (op == Op::kEqual);
  if (op == Op::kContains) return Contains(a, b);
  if (op == Op::kHasType) return b.Is(Type::kString) && b.payload() == TypeName(a.type());
  if (a.type() != b.type() || !IsOrdered(a.type())) return false;
  if (op == Op::kBeginsWith) return !a.Is(Type::kNumber) && a.payload().starts_with(b.payload());
  const int order = Compare(a, b);
  if (order == 0) return op == Op::kLessOrEqual || op == Op::kGreaterOrEqual;
  return (order < 0) == (op == Op::kLess || op == Op::kLessOrEqual);
}

bool PredicateHolds(const Expression& predicate, Value item) {
  std::string subject_storage;
  std::string other_storage;
  const Value subject = Resolve(predicate.operands[0], item, subject_storage);
  const auto relates = [&](Op op, const Expression& other) {
    return Relates(op, subject, Resolve(other, item, other_storage));
  };
  const std::span<const Expression> others = std::span(predicate.operands).subspan(1);
  switch (predicate.op) {
    case Op::kExists:
      return static_cast<bool>(subject);
    case Op::kNotExists:
      return !subject;
    case Op::kBetween:
      return relates(Op::kGreaterOrEqual, others[0]) && relates(Op::kLessOrEqual, others[1]);
    case Op::kIn:
      return std::ranges::any_of(others, [&](const auto& one) { return relates(Op::kEqual, one); });
    default:
      return relates(predicate.op, others[0]);
  }
}

// Finds the parts of a map or list, which are asked for in order, in one pass.
class PartFinder {
 public:
  explicit PartFinder(Value container)
      : attributes_(container), elements_(container.Is(Type::kList) ? container.payload() : "") {}

  Value Find(const PathStep& step) {
    if (!step.name.empty()) return attributes_.Find(step.name);
    for (; next_ != elements_.end() && index_ < step.index; ++index_) ++next_;
    return next_ == elements_.end() ? Value() : *next_;
  }

 private:
  AttributeFinder attributes_;
  const Sequence<Value> elements_;
  Sequence<Value>::Iterator next_ = elements_.begin();
  uint32_t index_ = 0;
};

// Appends the parts of `container` that the paths reach, and returns whether there were any.
bool AppendParts(std::span<const Expression> members, size_t depth, Value container,
                 std::string& out) {
  const size_t opened = OpenValue(container.Is(Type::kList) ? Type::kList : Type::kMap, out);
  const size_t empty = out.size();
  PartFinder parts(container);
  while (!members.empty()) {
    const std::span<const Expression> group = TakeGroup(members, depth);
    const Path& path = group.front().path;
    const Value part = parts.Find(path[depth]);
    if (!part) continue;
    const size_t without = out.size();
    if (container.Is(Type::kMap)) AppendValue(Type::kString, path[depth].name, out);
    if (path.size() == depth + 1) {
      out += part.encoded();
    } else if (!AppendParts(group, depth + 1, part, out)) {
      out.resize(without);
    }
  }
  const bool any = out.size() > empty;
  CloseValue(opened, out);
  return any;
}

}  // namespace

Value ValueAt(const Path& path, Value item) {
  for (const PathStep& step : path) {
    item = step.name.empty() ? item.At(step.index) : item.Find(step.name);
  }
  return item;
}

bool Holds(const Expression& condition, Value item) {
  const auto holds = [item](const Expression& operand) { return Holds(operand, item); };
  switch (condition.op) {
    case Op::kNone:
      return true;
    case Op::kAnd:
      return std::ranges::all_of(condition.operands, holds);
    case Op::kOr:
      return std::ranges::any_of(condition.operands, holds);
    case Op::kNot:
      return !holds(condition.operands[0]);
    default:
      return PredicateHolds(condition, item);
  }
}

Value Project(const Expression& list, Value item, std::string& storage) {
  storage.clear();
  AppendParts(list.operands, 0, item, storage);
  return Value(storage.data());
}

std::span<const Expression> TakeGroup(std::span<const Expression>& members, size_t depth) {
  const PathStep& step = members.front().path[depth];
  const auto end = std::find_if(members.begin() + 1, members.end(),
                                [&](const Expression& next) { return next.path[depth] != step; });
  const std::span<const Expression> group(members.begin(), end);
  members = members.subspan(group.size());
  return group;
}

}  // namespace dowser::dynamodb
