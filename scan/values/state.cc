#include "scan/values/state.h"

#include <algorithm>
#include <map>

#include "scan/limits.h"

namespace dowser::scan {
namespace {

// Beyond so many, telling unknown choices apart is not worth its cost.
constexpr int kDistinctUnknowns = 3;

bool AreVersions(const Atom& a, const Atom& b) {
  const Query* first = Pointee<Query>(a);
  const Query* second = Pointee<Query>(b);
  return first != nullptr && second != nullptr && first->origin == second->origin &&
         first->origin->library->immutable;
}

}  // namespace

Part State::NewPart(Clause clause, Guard guard) {
  return {++parts_, {guard}, New(std::move(clause))};
}

Value State::Narrow(const Value& value) {
  if (value.size() == 1) return Only(value[0].atom);
  Value possible;
  for (const Choice& choice : value) {
    if (CanHold(choice.guard)) possible.push_back(choice);
  }
  if (possible.empty()) return NewUnknown();
  // A variable has no choice for the paths on which it was not set. Working code does not read it
  // there, so any choice will do.
  Guard others = kNever;
  for (size_t i = 0; i + 1 < possible.size(); ++i) others = Or(others, possible[i].guard);
  possible.back().guard = Not(others);
  return possible;
}

void State::Include(Value& choices, const Value& value, Guard guard) {
  for (const Choice& choice : value) {
    const Guard both = value.size() == 1 ? guard : And(guard, choice.guard);
    if (both != kNever) choices.push_back({both, choice.atom});
  }
}

Value State::Join(const Value& choices) {
  const auto is_unknown = [](const Choice& choice) { return As<Unknown>(choice.atom) != nullptr; };
  if (choices.empty() || choices.size() > limits::kChoices) return NewUnknown(DoubtOf(choices));
  std::optional<Atom> one_unknown;
  if (std::ranges::count_if(choices, is_unknown) > kDistinctUnknowns) {
    one_unknown = NewUnknown(DoubtOf(choices))[0].atom;
  }
  Value joined;
  for (const Choice& choice : choices) {
    const Atom& atom = one_unknown && is_unknown(choice) ? *one_unknown : choice.atom;
    const auto like = std::ranges::find_if(joined, [&](const Choice& other) {
      return other.atom == atom || AreVersions(other.atom, atom);
    });
    if (like == joined.end()) {
      joined.push_back({choice.guard, atom});
      continue;
    }
    if (like->atom != atom) like->atom = Merge(*like, choice);
    like->guard = Or(like->guard, choice.guard);
  }
  return joined;
}

// This is what keeps a query with n optional filters from becoming 2^n choices.
Query* State::Merge(const Choice& a, const Choice& b) {
  const Query& first = *Pointee<Query>(a.atom);
  Query merged{.origin = first.origin, .loops = first.loops, .made = kNever};
  std::map<int, Part> parts;
  for (const Choice* choice : {&a, &b}) {
    Query& version = *Pointee<Query>(choice->atom);
    version.superseded = true;
    merged.made = Or(merged.made, And(choice->guard, version.made));
    for (Part part : version.parts) {
      part.presence.guard = And(part.presence.guard, choice->guard);
      const auto [known, is_new] = parts.try_emplace(part.order, part);
      Guard& guard = known->second.presence.guard;
      if (!is_new) guard = Or(guard, part.presence.guard);
    }
  }
  for (const auto& [order, part] : parts) merged.parts.push_back(part);
  Charge(parts.size());
  return New(std::move(merged));
}

void State::Store(Value& variable, const Value& value) {
  Value choices;
  Include(choices, value, path);
  Include(choices, variable, Not(path));
  variable = Join(choices);
}

Presence State::Added(Guard guard, size_t loops) {
  return {And(path, guard), loops < running_loops_.size() ? running_loops_[loops] : kNoLoop};
}

Guard State::AfterLoops(const Presence& presence) {
  const bool ended = presence.loop >= 0 && std::ranges::count(running_loops_, presence.loop) == 0;
  if (!ended || !CanHold(presence.guard)) return presence.guard;
  return Or(presence.guard, And(loop_entries_[presence.loop], Fresh()));
}

}  // namespace dowser::scan
