#include "scan/values/collections.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "scan/limits.h"

namespace dowser::scan {
namespace {

Guard IsPresent(State& state, const Value& field) {
  Guard present = kAlways;
  for (const Choice& choice : state.Narrow(field)) {
    if (As<Null>(choice.atom)) present = state.Without(present, choice.guard);
  }
  return present;
}

Doubt DoubtOfItems(const List& list) {
  Doubt doubt;
  for (const Item& item : list.items) doubt |= DoubtOf(item.value);
  return doubt;
}

// Whether its items have known positions.
bool IsCountable(State& state, const List& list) {
  return list.loops >= state.running_loops() && std::ranges::none_of(list.items, IsRepeated);
}

// When there are 0, 1, 2, ... items so far.
class Counts {
 public:
  explicit Counts(State& state) : state_(state) {}

  const std::vector<Guard>& guards() const { return guards_; }

  void Add(Guard present) {
    guards_.push_back(kNever);
    for (size_t count = guards_.size(); count-- > 0;) {
      guards_[count] = state_.Without(guards_[count], present);
      if (count == 0) continue;
      guards_[count] = state_.Or(guards_[count], state_.And(guards_[count - 1], present));
    }
  }

 private:
  State& state_;
  std::vector<Guard> guards_{kAlways};
};

void VisitQueries(State& state, const Value& value, absl::FunctionRef<void(Query&)> visit,
                  absl::flat_hash_set<const void*>& seen) {
  for (const Choice& choice : value) {
    Query* query = Pointee<Query>(choice.atom);
    const List* list = Pointee<List>(choice.atom);
    const Object* object = Pointee<Object>(choice.atom);
    if ((!query && !list && !object) || seen.size() > limits::kChoices) continue;
    state.When(value.size() == 1 ? kAlways : choice.guard, [&] {
      if (query != nullptr) visit(*query);
      if (list != nullptr && seen.insert(list).second) {
        for (const Item& item : list->items) {
          state.When(item.presence.guard, [&] { VisitQueries(state, item.value, visit, seen); });
        }
      }
      if (object != nullptr && !object->typical && seen.insert(object).second) {
        for (const auto& [key, field] : object->fields) VisitQueries(state, field, visit, seen);
      }
    });
  }
}

}  // namespace

List* NewList(State& state, std::vector<Item> items) {
  if (items.size() > limits::kItems) items = {UnknownItems(state, {})};
  state.Charge(items.size());
  return state.New(List{std::move(items), state.running_loops()});
}

Object* NewRecord(State& state) { return state.New(Object{.loops = state.running_loops()}); }

Value NewPair(State& state, Value first, Value second) {
  return Only(NewList(state, {{{}, std::move(first)}, {{}, std::move(second)}}));
}

void Append(State& state, List& list, const Item& item) {
  if (list.items.size() > limits::kItems) return;
  Item added = list.items.size() == limits::kItems ? UnknownItems(state, {}) : item;
  const Presence presence = state.Added(added.presence.guard, list.loops);
  added.presence = {presence.guard, IsRepeated(added) ? added.presence.loop : presence.loop};
  list.items.push_back(std::move(added));
}

Item UnknownItems(State& state, Doubt doubt) {
  return {{state.Fresh(), kUnseenLoop}, state.NewUnknown(doubt)};
}

std::vector<Item> ItemsOf(State& state, const Value& value) {
  std::vector<Item> items;
  const auto add = [&](Item item, Guard guard) {
    item.presence.guard = state.And(item.presence.guard, guard);
    items.push_back(std::move(item));
  };
  for (const auto& [guard, atom] : state.Narrow(value)) {
    const Object* record = Pointee<Object>(atom);
    if (const List* list = Pointee<List>(atom)) {
      for (const Item& item : list->items) add(item, guard);
    } else if (record != nullptr && !record->type) {
      for (const auto& [key, field] : record->fields) {
        add({{IsPresent(state, field)}, Only(key)}, guard);
      }
      if (record->other_fields) add(UnknownItems(state, *record->other_fields), guard);
    } else if (!As<Null>(atom)) {
      add(UnknownItems(state, DoubtOf(atom)), guard);
    }
  }
  return items;
}

std::vector<Item> EntriesOf(State& state, const Atom& collection) {
  std::vector<Item> entries = ItemsOf(state, Only(collection));
  Object* record = Pointee<Object>(collection);
  for (Item& entry : entries) {
    const Value* field = record == nullptr ? nullptr : FindField(*record, entry.value[0].atom);
    const Value unknown = state.NewUnknown(DoubtOf(entry.value));
    entry.value = record == nullptr ? NewPair(state, unknown, entry.value)
                                    : NewPair(state, entry.value, field ? *field : unknown);
  }
  return entries;
}

Value ForEachItem(State& state, std::vector<Item> items,
                  absl::FunctionRef<void(const Item&, List& results)> round) {
  if (items.size() > limits::kUnrolledItems) {
    Value any = ItemAt(state, {std::move(items)}, state.NewUnknown());
    items = {{{kAlways, kUnseenLoop}, std::move(any)}};
  }
  List* results = NewList(state);
  for (const Item& item : items) {
    const auto run = [&] { round(item, *results); };
    state.When(item.presence.guard, [&] {
      if (IsRepeated(item)) return state.Repeat(run);
      run();
    });
  }
  return Only(results);
}

void ForEachQuery(State& state, const Value& value, absl::FunctionRef<void(Query&)> visit) {
  absl::flat_hash_set<const void*> seen;
  VisitQueries(state, value, visit, seen);
}

Value LengthOf(State& state, const List& list) {
  Value lengths;
  if (!IsCountable(state, list)) {
    Guard any = list.loops < state.running_loops() ? state.Fresh() : kNever;
    for (const Item& item : list.items) any = state.Or(any, item.presence.guard);
    state.Include(lengths, state.NewUnknown(DoubtOfItems(list)), any);
    state.Include(lengths, Only(int64_t{0}), state.Not(any));
    return lengths;
  }
  Counts counts(state);
  for (const Item& item : list.items) counts.Add(item.presence.guard);
  for (size_t count = 0; count < counts.guards().size(); ++count) {
    state.Include(lengths, Only(static_cast<int64_t>(count)), counts.guards()[count]);
  }
  return lengths;
}

Value ItemAt(State& state, const List& list, const Value& position) {
  const int64_t* wanted = position.size() == 1 ? As<int64_t>(position[0].atom) : nullptr;
  const bool exact =
      wanted != nullptr && *wanted >= 0 && std::ranges::none_of(list.items, IsRepeated);
  Value choices;
  Counts before(state);
  Guard none_yet = kAlways;
  for (const Item& item : list.items) {
    Guard guard = item.presence.guard;
    if (exact) {
      guard = state.And(guard,
                        *wanted < std::ssize(before.guards()) ? before.guards()[*wanted] : kNever);
      before.Add(item.presence.guard);
    } else {
      guard = state.And(state.And(guard, none_yet), state.Fresh());
      none_yet = state.Without(none_yet, guard);
    }
    state.Include(choices, item.value, guard);
  }
  return state.Join(choices);
}

Guard Contains(State& state, const Value& collection, const Value& value) {
  Guard found = kNever;
  const Value wanted = state.Narrow(value);
  for (const Item& item : ItemsOf(state, collection)) {
    for (const Choice& candidate : state.Narrow(item.value)) {
      const Guard present = state.And(item.presence.guard, candidate.guard);
      for (const Choice& choice : wanted) {
        const Guard equal = state.And(choice.guard, state.Equal(choice.atom, candidate.atom));
        found = state.Or(found, state.And(present, equal));
      }
    }
  }
  for (const Choice& choice : collection) {
    const List* list = Pointee<List>(choice.atom);
    const Object* record = Pointee<Object>(choice.atom);
    if (list == nullptr && record == nullptr) continue;
    // An earlier round of a running loop may have added to it.
    if ((list ? list->loops : record->loops) < state.running_loops()) {
      found = state.Or(found, state.Fresh());
    }
  }
  return found;
}

Value* FindField(Object& object, const Atom& key) {
  const auto found = std::ranges::find(object.fields, key, &std::pair<Atom, Value>::first);
  return found == object.fields.end() ? nullptr : &found->second;
}

void SetField(State& state, Object& object, const Atom& key, const Value& value) {
  Value* field = FindField(object, key);
  const Text* text = As<Text>(key);
  const bool vague = As<Unknown>(key) || (text && !text->whole());
  if (vague || object.fields.size() >= limits::kItems) {
    object.other_fields = object.other_fields.value_or(Doubt()) |= DoubtOf(key);
    return;
  }
  if (field == nullptr) {
    const bool exact = !object.type && !object.other_fields;
    field = &object.fields.emplace_back(key, exact ? Only(Null()) : state.NewUnknown()).second;
  }
  state.Store(*field, value);
}

void SetFields(State& state, Object& record, const Value& from) {
  for (const Choice& choice : state.Narrow(from)) {
    const Object* source = Pointee<Object>(choice.atom);
    if (source == &record || As<Null>(choice.atom)) continue;
    if (source == nullptr || source->type || source->other_fields) {
      record.other_fields = source ? source->other_fields.value_or(Doubt()) : DoubtOf(choice.atom);
    }
    if (source == nullptr) continue;
    for (const std::pair<Atom, Value>& field : source->fields) {
      state.When(state.And(choice.guard, IsPresent(state, field.second)),
                 [&] { SetField(state, record, field.first, field.second); });
    }
  }
}

Value LookUp(State& state, Object& record, const Value& key, const Value& otherwise) {
  return state.Map(key, [&](const Atom& wanted) {
    Value choices;
    Guard missing = kAlways;
    for (const auto& [name, field] : record.fields) {
      const Guard equal = state.And(missing, state.Equal(wanted, name));
      if (equal == kNever) continue;
      const Guard found = state.And(equal, IsPresent(state, field));
      state.Include(choices, field, found);
      missing = state.Without(missing, found);
    }
    if (!record.other_fields && !record.fields.empty()) {
      state.Include(choices, otherwise, missing);
    } else {
      const Doubt doubt = record.other_fields.value_or(Doubt());
      const Text* name = As<Text>(wanted);
      state.Include(
          choices, name ? state.UnknownMember(&record, name->text, doubt) : state.NewUnknown(doubt),
          missing);
    }
    return state.Join(choices);
  });
}

}  // namespace dowser::scan
