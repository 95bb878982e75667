// The part of State that says when a value is true, and when two are equal.

#include <algorithm>

#include "absl/strings/str_format.h"
#include "scan/values/state.h"

namespace dowser::scan {
namespace {

bool IsConstant(const Atom& atom) {
  const Text* text = As<Text>(atom);
  return As<Null>(atom) || As<bool>(atom) || As<int64_t>(atom) || (text && text->whole());
}

// Whether it may be equal to a constant, or to a value that is not the same.
bool IsUncertain(const Atom& atom) {
  const Text* text = As<Text>(atom);
  return As<Unknown>(atom) || As<External>(atom) || (text && !text->whole());
}

// A name for a value that stays the same while the state lasts, or else nothing.
std::string IdentityOf(const Atom& atom) {
  if (const Unknown* unknown = As<Unknown>(atom)) return std::to_string(unknown->id);
  if (const External* external = As<External>(atom)) return external->path;
  if (const Imported* module = As<Imported>(atom)) return module->path;
  if (const Class* type = As<Class>(atom)) return absl::StrFormat("%p", type->definition);
  if (const Object* object = Pointee<Object>(atom)) return absl::StrFormat("%p", object);
  return "";
}

}  // namespace

Value State::UnknownMember(const Atom& owner, std::string_view name, Doubt doubt) {
  const std::string identity = IdentityOf(owner);
  if (identity.empty()) return NewUnknown(doubt);
  const auto [member, is_new] = members_.try_emplace(Qualified(identity, name), unknowns_ + 1);
  return is_new ? NewUnknown(doubt) : Only(Unknown{member->second, doubt});
}

Value State::NewTest(Guard guard, Doubt doubt) {
  Value test = NewUnknown(doubt);
  const std::string identity = IdentityOf(test[0].atom);
  facts_[identity] = guard;
  comparisons_[identity].constants.push_back({kNever, Null()});
  return test;
}

Guard State::Fact(const std::string& statement) {
  const auto [fact, is_new] = facts_.try_emplace(statement);
  if (is_new) fact->second = Fresh();
  return fact->second;
}

Guard State::Truth(const Value& value) {
  Guard truth = kNever;
  for (const Choice& choice : Narrow(value))
    truth = Or(truth, And(choice.guard, Truth(choice.atom)));
  return truth;
}

Guard State::Truth(const Atom& atom) {
  if (As<Null>(atom)) return kNever;
  if (const bool* flag = As<bool>(atom)) return *flag ? kAlways : kNever;
  if (const int64_t* number = As<int64_t>(atom)) return *number != 0 ? kAlways : kNever;
  if (const Text* text = As<Text>(atom)) {
    if (text->text.find_first_not_of(Text::kHole) != std::string::npos) return kAlways;
    return text->text.empty() ? kNever : Fresh();
  }
  if (IsUncertain(atom)) {
    const Guard is_null = EqualsConstant(IdentityOf(atom), Null());
    return Without(Fact(IdentityOf(atom)), is_null);
  }
  if (const List* list = Pointee<List>(atom)) {
    // An earlier round of a running loop may have added to it.
    Guard any = list->loops < running_loops() ? Fresh() : kNever;
    for (const Item& item : list->items) any = Or(any, item.presence.guard);
    return any;
  }
  const Object* object = Pointee<Object>(atom);
  return object != nullptr && !object->type && object->fields.empty() ? Fresh() : kAlways;
}

Guard State::EqualsConstant(const std::string& unknown, const Atom& constant) {
  Comparisons& compared = comparisons_[unknown];
  const auto known = std::ranges::find(compared.constants, constant, &Choice::atom);
  if (known != compared.constants.end()) return known->guard;
  const Guard equal = And(compared.none, Fresh());
  compared.none = Without(compared.none, equal);
  compared.constants.push_back({equal, constant});
  return equal;
}

Guard State::Equal(const Atom& a, const Atom& b) {
  if (!IsUncertain(a)) {
    if (IsUncertain(b)) return Equal(b, a);
    const bool by_contents = Pointee<List>(a) || Pointee<Object>(a);
    if (by_contents && a.index() == b.index() && a != b) return Fresh();
    return a == b ? kAlways : kNever;
  }
  if (As<Text>(a)) return As<Null>(b) ? kNever : Fresh();
  if (const External* external = As<External>(a); external && external->library) {
    if (!As<Unknown>(b)) return a == b ? kAlways : kNever;
  }
  const std::string first = IdentityOf(a);
  if (IsConstant(b)) return EqualsConstant(first, b);
  const std::string second = IdentityOf(b);
  if (first == second) return kAlways;
  if (second.empty()) return Fresh();
  return Fact(std::min(first, second) + " == " + std::max(first, second));
}

Guard State::Related(const Atom& a, std::string_view test, const Atom& b) {
  const int64_t* number = As<int64_t>(b);
  const std::string first = IdentityOf(a);
  const std::string second = number ? absl::StrFormat("#%d", *number) : IdentityOf(b);
  if (first.empty() || second.empty()) return Fresh();
  return Fact(absl::StrFormat("%s %s %s", first, test, second));
}

Value State::Refine(const Value& value) {
  Value refined;
  for (const Choice& choice : Narrow(value)) {
    Value strings;
    Guard rest = choice.guard;
    if (As<Unknown>(choice.atom)) {
      for (const Choice& constant : comparisons_[IdentityOf(choice.atom)].constants) {
        if (!As<Text>(constant.atom)) continue;
        strings.push_back(constant);
        rest = Without(rest, constant.guard);
      }
    }
    Include(refined, CanHold(rest) ? Only(choice.atom) : strings, choice.guard);
  }
  return Narrow(refined);
}

}  // namespace dowser::scan
