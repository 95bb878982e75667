#include "scan/queries/query_tracker.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_format.h"
#include "scan/limits.h"
#include "scan/values/collections.h"

namespace dowser::scan {
namespace {

bool HasKind(const Change& change) {
  return std::ranges::any_of(change.parts,
                             [](const Part& part) { return part.role == Arg::kKind; });
}

bool HasFilter(const Change& change) {
  return std::ranges::any_of(change.parts, [](const Part& part) {
    return part.role == Arg::kFilters && part.clause->type != Clause::Type::kUnknown;
  });
}

bool HasOnlyBareForms(const Gap& gap) {
  return !gap.forms.empty() && std::ranges::all_of(gap.forms, [](const auto& form) {
    return QueriedProperties(form).empty();
  });
}

bool IsFilterRole(Arg role) { return role == Arg::kFilters || role == Arg::kCondition; }

}  // namespace

Value QueryTracker::Call(const Library& library, const Verb& verb, const Atom* receiver,
                         const Invocation& call, const Trail& trail) {
  if (verb.does == Does::kEnter) return Only(External{std::string(call.name), &library});
  if (verb.does == Does::kName) {
    return call.positional.empty() ? state_.NewUnknown() : call.positional[0];
  }
  if (verb.does == Does::kRun) {
    for (const Value& argument : call.positional) {
      state_.Map(argument, [&](const Atom& atom) {
        if (Pointee<Object>(atom) == nullptr) {
          ForEachQuery(state_, Only(atom), [&](const Query& query) { Run(query, *call.node); });
        }
        return Only(Null());
      });
    }
    return state_.NewUnknown();
  }

  ClauseReader reader(state_, library, find_model_);
  if (verb.on == On::kModel) reader.Read(Arg::kKind, Only(*receiver));
  if (verb.on == On::kProperty) reader.Read(Arg::kProperty, Only(*receiver));
  reader.ReadCall(verb, call);
  Change change = reader.Finish();
  if (verb.does != Does::kStart) return Group(std::move(change), verb.does == Does::kAnyOf);
  const bool is_guess = verb.on == On::kModel ? As<Class>(*receiver) == nullptr
                                              : verb.on == On::kAnything && !HasKind(change);
  const bool tentative = is_guess && !HasFilter(change);
  return Start(library, std::move(change), trail, tentative);
}

Value QueryTracker::CallMethod(Query& query, const Invocation& call) {
  const Library& library = *query.origin->library;
  const Verb* verb = library.Find(On::kQuery, call.name, call.positional.size());
  if (verb == nullptr) {
    if (query.origin->tentative) query.origin->used = true;
    LoseSightOf(query, *call.node, absl::StrFormat("the scan does not know `%s`", call.name), {});
    return state_.NewUnknown();
  }
  if (verb->does == Does::kLookUp || verb->does == Does::kInspect) {
    query.origin->used |= verb->does == Does::kLookUp;
    return state_.NewUnknown();
  }
  ClauseReader reader(state_, library, find_model_);
  reader.ReadCall(*verb, call);
  const bool runs = verb->does == Does::kRun;
  Query& result = library.immutable || runs || verb->does == Does::kCopy ? *Copy(query) : query;
  Change change = reader.Finish();
  if (HasFilter(change)) query.origin->tentative = false;
  Apply(std::move(change), result);
  if (!runs) {
    query.superseded |= &result != &query;
    return Only(&result);
  }
  Run(result, *call.node);
  return state_.NewUnknown();
}

void QueryTracker::SetAttribute(Query& query, std::string_view name, const Value& value) {
  ClauseReader reader(state_, *query.origin->library, find_model_);
  reader.ReadKeyword(name, value);
  Apply(reader.Finish(), query);
}

Value QueryTracker::Compare(const Property& property, std::string_view op) {
  ClauseReader reader(state_, *property.library, find_model_);
  reader.Read(Arg::kProperty, Only(property));
  reader.Read(Arg::kOperator, Only(Text{std::string(op)}));
  return Group(reader.Finish(), /*any_of=*/false);
}

Value QueryTracker::Descending(const Property& property) {
  ClauseReader reader(state_, *property.library, find_model_);
  reader.Read(Arg::kSorts, Only(property));
  reader.Read(Arg::kDescending, Only(true));
  return Group(reader.Finish(), /*any_of=*/false);
}

void QueryTracker::Run(const Query& query, const Node& place) {
  query.origin->used = true;
  Outcome& outcome = Record(query);
  outcome.end = &place;
  // Many libraries have `all()`. A bare one needs no index, even if it is a query.
  const Node& start = *query.origin->trail.back().node;
  if (query.origin->tentative && start[0].text == "all")
    std::erase_if(outcome.gaps, HasOnlyBareForms);
}

void QueryTracker::LoseSightOf(Query& query, const Node& place, const std::string& reason,
                               Doubt doubt) {
  Query& lost = query.origin->library->immutable ? *Copy(query) : query;
  Apply({.parts = {state_.NewPart({.name = reason, .doubt = doubt})}}, lost);
  Run(lost, place);
  if (query.origin->tentative) outcomes_.back().gaps.clear();
}

void QueryTracker::Leave(const Query& query, bool for_others) {
  Outcome& outcome = Record(query);
  outcome.provisional |= for_others;
  outcome.kept = !query.origin->holders.empty();
  if (!query.origin->tentative) return;
  outcome.forms.clear();
  outcome.samples.clear();
  outcome.gaps.clear();
}

void QueryTracker::GiveUp(const Node& place) {
  std::map<const Origin*, std::set<std::string>> kinds;
  for (const Query& query : state_.All<Query>()) {
    std::set<std::string>& own = kinds[query.origin];
    for (const Part& part : query.parts) {
      if (part.clause->type == Clause::Type::kKind) own.insert(part.clause->name);
      if (part.clause->type == Clause::Type::kUnknownKind) own.insert("");
    }
  }
  for (const Origin& origin : state_.All<Origin>()) {
    if (origin.trail.size() > 1) continue;  // A helper's query is left as its own analysis has it.

    Outcome& outcome = outcomes_.emplace_back(Outcome{.trail = origin.trail, .end = &place});
    if (kinds[&origin].empty()) kinds[&origin].insert("");
    for (const std::string& kind : kinds[&origin])
      outcome.gaps.push_back({kind, std::string(kTooComplex)});
  }
}

Outcome& QueryTracker::Record(const Query& query) {
  Outcome outcome = Conclude(state_, query);
  if (state_.exhausted()) outcome = {.trail = query.origin->trail};
  return outcomes_.emplace_back(std::move(outcome));
}

Value QueryTracker::Start(const Library& library, Change change, Trail trail, bool tentative) {
  Origin* origin = state_.New(Origin{&library, std::move(trail), tentative});
  return Only(
      state_.New(Query{origin, std::move(change.parts), state_.running_loops(), state_.path}));
}

Value QueryTracker::Group(Change change, bool any_of) {
  const Clause* group = state_.New(
      Clause{.type = any_of || change.any_of ? Clause::Type::kAnyOf : Clause::Type::kAllOf,
             .parts = std::move(change.parts)});
  return Only(group);
}

Query* QueryTracker::Copy(const Query& query) {
  state_.Charge(query.parts.size());
  return state_.New(Query{query.origin, query.parts, query.loops, state_.path});
}

void QueryTracker::Apply(Change change, Query& query) {
  for (const auto& [role, guard] : change.replaced) {
    for (Part& part : query.parts) {
      if (part.role != role) continue;
      part.presence.guard = state_.Without(part.presence.guard, state_.And(state_.path, guard));
    }
  }
  for (Part& part : change.parts) {
    if (query.parts.size() > limits::kClauses) break;
    part.presence = state_.Added(part.presence.guard, query.loops);
    const bool accumulates = IsFilterRole(part.role) && change.replaced.empty();
    if (!accumulates) part.presence.loop = kNoLoop;
    query.parts.push_back(part);
  }
}

}  // namespace dowser::scan
