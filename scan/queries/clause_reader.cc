#include "scan/queries/clause_reader.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "scan/limits.h"
#include "scan/queries/clause_text.h"
#include "scan/values/collections.h"
#include "scan/words.h"

namespace dowser::scan {
namespace {

using Type = Clause::Type;

Value TextValue(std::string_view text) { return Only(Text{std::string(text)}); }

// The string, or the last name of a library's constant.
std::string_view WordOf(const Atom& atom) {
  if (const External* constant = As<External>(atom)) return LastPiece(constant->path, '/');
  const Text* text = As<Text>(atom);
  return text != nullptr && text->whole() ? std::string_view(text->text) : "";
}

// Empty if it is unknown.
std::string_view NameOf(const Atom& atom) {
  if (const Property* property = As<Property>(atom)) return property->name;
  if (As<External>(atom) && WordOf(atom) == "KEY_RESERVED_PROPERTY") return datastore::kKeyProperty;
  return As<Text>(atom) ? WordOf(atom) : "";
}

std::string_view Describe(Arg role) {
  switch (role) {
    case Arg::kKind:
      return "the kind";
    case Arg::kSorts:
      return "a sort order";
    case Arg::kProjection:
    case Arg::kDistinctOn:
    case Arg::kAggregated:
      return "a selected property";
    case Arg::kGql:
    case Arg::kGqlAfterKind:
      return "the GQL";
    case Arg::kQuery:
      return "the nested query";
    case Arg::kOptions:
      return "an option";
    default:
      return "a filter";
  }
}

bool IsTriple(const List& list) {
  if (list.items.size() != 3) return false;
  return std::ranges::any_of(list.items, [](const Item& item) {
    return std::ranges::any_of(item.value, [](const Choice& c) { return As<Text>(c.atom); });
  });
}

}  // namespace

void ClauseReader::ReadCall(const Verb& verb, const Invocation& call) {
  runs_ = verb.does == Does::kRun;
  if (verb.does == Does::kSet) change_.replaced.emplace_back(verb.arguments[0], kAlways);
  if (OperatorNamed(call.name)) operator_ = TextValue(call.name);
  size_t next = 0;
  for (size_t i = 0; i < verb.arguments.size() && verb.arguments[i] != Arg::kMore; ++i) {
    const Arg role = verb.arguments[i];
    const bool repeats = i + 1 < verb.arguments.size() && verb.arguments[i + 1] == Arg::kMore;
    if (next == call.positional.size()) ReadMissing(role, call.name);
    while (next < call.positional.size() && role != Arg::kEnd) {
      const bool is_rest = call.spread && next + 1 == call.positional.size();
      if (is_rest && !repeats) {
        const std::vector<Item> rest = ItemsOf(state_, call.positional[next]);
        Read(role, state_.NewUnknown(rest.empty() ? Doubt() : DoubtOf(rest.back().value)));
        break;
      }
      Read(role, call.positional[next++]);
      if (!repeats) break;
    }
  }
  for (const auto& [keyword, value] : call.named) ReadKeyword(keyword, value);
  if (call.other_names) Read(Arg::kOptions, state_.NewUnknown(*call.other_names));
}

void ClauseReader::ReadMissing(Arg role, std::string_view call_name) {
  if (role == Arg::kKeysOnly || role == Arg::kDistinct || role == Arg::kCounted) {
    Read(role, Only(true));
  }
  if (role == Arg::kDescending && call_name == "desc") descending_ = kAlways;
}

void ClauseReader::ReadKeyword(std::string_view keyword, const Value& value, Guard guard) {
  const Arg role = library_.MeaningOf(keyword);
  if (role == Arg::kIgnored) return;
  Guard given = guard;
  for (const Choice& choice : state_.Narrow(value)) {
    if (As<Null>(choice.atom)) given = state_.Without(given, choice.guard);
  }
  if (role != Arg::kFilters) change_.replaced.emplace_back(role, given);
  if (state_.CanHold(given)) Read(role, value, given);
}

void ClauseReader::Read(Arg role, const Value& value, Guard guard) {
  const auto truth = [&] { return state_.And(guard, state_.Truth(value)); };
  switch (role) {
    case Arg::kIgnored:
      return;
    case Arg::kProperty:
      property_ = value;
      return;
    case Arg::kKeyValue:
      property_ = TextValue(datastore::kKeyProperty);
      return;
    case Arg::kOperator:
      operator_ = value;
      return;
    case Arg::kSorts:
      sorts_.emplace_back(value, guard);
      return;
    case Arg::kKeyDescending:
      sorts_.emplace_back(TextValue(datastore::kKeyProperty), guard);
      return ReadDirection(value, guard);
    case Arg::kDescending:
      return ReadDirection(value, guard);
    case Arg::kOnServer:
      on_server_ = truth();
      return;
    case Arg::kDistinct:
      return AddFlag(role, Type::kDistinct, truth());
    case Arg::kKeysOnly:
      return AddFlag(role, Type::kKeysOnly, truth());
    case Arg::kCounted:
      return AddFlag(role, Type::kCounted, guard);
    default:
      return ReadChoices(role, value, guard);
  }
}

void ClauseReader::ReadChoices(Arg role, const Value& value, Guard guard) {
  const Value choices = state_.Refine(value);
  const bool has_known = std::ranges::any_of(choices, [](const Choice& choice) {
    return !As<Unknown>(choice.atom) && !As<Null>(choice.atom);
  });
  for (const Choice& choice : choices) {
    const Guard both = state_.And(guard, choice.guard);
    if (!state_.CanHold(both)) continue;
    ReadChoice({role, choice.atom, both, has_known && choices.size() > 1});
  }
}

void ClauseReader::ReadChoice(const Given& given) {
  if (As<Null>(given.atom)) {
    // A library fails on a sort or condition that a lookup did not find.
    const bool required = given.role == Arg::kSorts || given.role == Arg::kCondition;
    if (required && given.has_others) state_.path = state_.Without(state_.path, given.guard);
    return;
  }
  if (given.role == Arg::kAncestor) return Add(given, {Type::kAncestor});
  if (const Clause* clause = Pointee<const Clause>(given.atom)) return Add(given, *clause);
  if (const List* list = Pointee<List>(given.atom)) return ReadList(given, *list);
  switch (given.role) {
    case Arg::kKind:
      return ReadKind(given);
    case Arg::kCondition:
      return ReadCondition(given);
    case Arg::kSorts:
      return AddSort(given);
    case Arg::kProjection:
      return AddNamed(given, Type::kProjection);
    case Arg::kDistinctOn:
      return AddNamed(given, Type::kDistinctOn);
    case Arg::kAggregated:
      return AddNamed(given, Type::kAggregated);
    case Arg::kOptions:
      return ReadOptions(given);
    case Arg::kGql:
    case Arg::kGqlAfterKind:
      return ReadGql(given);
    case Arg::kQuery:
      return ReadQuery(given);
    default:
      return AddUnknown(given);
  }
}

void ClauseReader::ReadList(const Given& given, const List& list) {
  if (given.role == Arg::kFilters && IsTriple(list)) {
    return AddFilters(list.items[0].value, list.items[1].value, given.guard);
  }
  if (++lists_read_ > limits::kItems) return AddUnknown(given);
  for (const Item& item : list.items) {
    const bool combines = given.role == Arg::kFilters;
    const Guard present = combines ? state_.AfterLoops(item.presence) : item.presence.guard;
    ReadChoices(given.role, item.value, state_.And(given.guard, present));
  }
}

void ClauseReader::ReadKind(const Given& given) {
  const Class* type = As<Class>(given.atom);
  if (const std::optional<Model> model = type ? find_model_(*type) : std::nullopt) {
    ReadChoices(Arg::kKind, model->kind, given.guard);
    if (!model->shares_kind) return;
    const Given filter{Arg::kIgnored, given.atom, given.guard, false};
    return Add(filter, {Type::kFilter, std::string(model->library->models.class_property)});
  }
  const bool is_kindless = given.atom == Atom(Text()) && !given.has_others;
  if (!is_kindless) AddNamed(given, Type::kKind);
}

void ClauseReader::ReadCondition(const Given& given) {
  const std::optional<Clause> filter = ParseCondition(NameOf(given.atom));
  if (!filter) return AddUnknown(given);
  Add(given, *filter);
}

void ClauseReader::ReadDirection(const Value& value, Guard guard) {
  for (const Choice& choice : state_.Narrow(value)) {
    Guard descends = state_.Truth(Only(choice.atom));
    if (As<External>(choice.atom))
      descends = WordOf(choice.atom) == "DESCENDING" ? kAlways : kNever;
    descending_ = state_.Or(descending_, state_.And(guard, state_.And(choice.guard, descends)));
  }
}

void ClauseReader::ReadOptions(const Given& given) {
  const Object* options = Pointee<Object>(given.atom);
  if (options == nullptr || options->other_fields || ++lists_read_ > limits::kItems) {
    // The options of a run are nearly always limits and cursors, so it is also listed without them.
    return AddUnknown({given.role, given.atom, state_.And(given.guard, state_.Fresh()), runs_});
  }
  for (const auto& [key, value] : options->fields) {
    ReadKeyword(WordOf(key), value, given.guard);
  }
}

void ClauseReader::ReadGql(const Given& given) {
  const Text* text = As<Text>(given.atom);
  if (text == nullptr) {
    if (given.role == Arg::kGql) AddUnknown({Arg::kKind, given.atom, given.guard, false});
    return AddUnknown(given);
  }
  for (Clause& clause : ParseGql(state_, *text, given.role == Arg::kGql)) {
    const Arg role = clause.type == Type::kProjection ? Arg::kProjection : Arg::kIgnored;
    clause.one_choice = given.has_others;
    Add({role, given.atom, given.guard, false}, std::move(clause));
  }
}

void ClauseReader::ReadQuery(const Given& given) {
  const Query* query = Pointee<Query>(given.atom);
  if (query == nullptr) {
    AddUnknown({Arg::kKind, given.atom, given.guard, false});
    return AddUnknown(given);
  }
  query->origin->used = true;
  for (const Part& part : query->parts) {
    const Guard guard = state_.And(given.guard, state_.AfterLoops(part.presence));
    Add({part.role, given.atom, guard, false}, *part.clause);
  }
}

void ClauseReader::AddSort(const Given& given) {
  Clause sort = ParseSort(NameOf(given.atom));
  if (sort.name.empty()) return AddUnknown(given);
  Add({given.role, given.atom, state_.Without(given.guard, descending_), false}, sort);
  sort.descending = true;
  Add({given.role, given.atom, state_.And(given.guard, descending_), false}, sort);
}

void ClauseReader::AddFilters(const Value& properties, const Value& operators, Guard guard) {
  const Value names = state_.Refine(properties);
  const Value words = state_.Refine(operators);
  for (const Choice& name : names) {
    for (const Choice& word : words) {
      const Guard all = state_.And(guard, state_.And(name.guard, word.guard));
      const std::optional<datastore::FilterOp> op = OperatorNamed(WordOf(word.atom));
      const Property* property = As<Property>(name.atom);
      const bool is_named = !NameOf(name.atom).empty() && !(property && property->structure);
      const Given given{Arg::kFilters, is_named ? word.atom : name.atom, all,
                        (is_named ? words : names).size() > 1};
      if (As<Null>(given.atom) && given.has_others) {
        state_.path = state_.Without(state_.path, all);
      } else if (WordOf(word.atom) == "HAS_ANCESTOR") {
        Add(given, {Type::kAncestor});
      } else if (is_named && op) {
        Add(given, {.type = Type::kFilter,
                    .name = std::string(NameOf(name.atom)),
                    .op = *op,
                    .on_server = on_server_ != kNever});
      } else {
        AddUnknown(given);
      }
    }
  }
}

void ClauseReader::AddNamed(const Given& given, Type type) {
  const std::string_view name = NameOf(given.atom);
  if (name.empty()) return AddUnknown(given);
  Add(given, {type, std::string(name)});
}

void ClauseReader::Add(const Given& given, Clause clause) {
  if (given.guard == kNever) return;
  change_.parts.push_back(state_.NewPart(std::move(clause), given.guard));
  change_.parts.back().role = given.role;
}

void ClauseReader::AddUnknown(const Given& given) {
  Add(given, {.type = given.role == Arg::kKind ? Type::kUnknownKind : Type::kUnknown,
              .name = absl::StrFormat("%s is not known until the code runs", Describe(given.role)),
              .doubt = DoubtOf(given.atom),
              .one_choice = given.has_others});
}

void ClauseReader::AddFlag(Arg role, Type type, Guard guard) {
  Add({role, Atom(), guard, false}, {type});
}

Change ClauseReader::Finish() {
  if (property_) AddFilters(*property_, operator_.value_or(TextValue("=")), kAlways);
  if (!property_ && operator_) change_.any_of = WordOf((*operator_)[0].atom) == "OR";
  for (const auto& [value, guard] : std::exchange(sorts_, {})) {
    ReadChoices(Arg::kSorts, value, guard);
  }
  return std::move(change_);
}

}  // namespace dowser::scan
