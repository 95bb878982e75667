#pragma once

// Lists and records.

#include <vector>

#include "absl/functional/function_ref.h"
#include "scan/values/state.h"

namespace dowser::scan {

List* NewList(State& state, std::vector<Item> items = {});
Object* NewRecord(State& state);
Value NewPair(State& state, Value first, Value second);

// Adds to `list` on the present path.
void Append(State& state, List& list, const Item& item);
// Any number of unknown items.
Item UnknownItems(State& state, Doubt doubt);
// Whether an item stands for any number of them.
inline bool IsRepeated(const Item& item) { return item.presence.loop != kNoLoop; }

// A list's items or a record's keys. Of anything else but null, unknown items.
std::vector<Item> ItemsOf(State& state, const Value& value);
// Pairs of a position and an item, or of a key and its value.
std::vector<Item> EntriesOf(State& state, const Atom& collection);

// Runs `round` for each item, when it is there. Gives a list, to which the rounds may add.
Value ForEachItem(State& state, std::vector<Item> items,
                  absl::FunctionRef<void(const Item&, List& results)> round);
// Runs `visit` for each query in `value`, also inside lists and objects, when it is there.
void ForEachQuery(State& state, const Value& value, absl::FunctionRef<void(Query&)> visit);

Value LengthOf(State& state, const List& list);
Value ItemAt(State& state, const List& list, const Value& position);
// When `collection` has `value` among its items or keys.
Guard Contains(State& state, const Value& collection, const Value& value);

// The field with exactly this key, or null.
Value* FindField(Object& object, const Atom& key);
void SetField(State& state, Object& object, const Atom& key, const Value& value);
// Copies the fields of `from`, as a spread or an update does.
void SetFields(State& state, Object& record, const Value& from);
// What a record has under `key`, or else `otherwise`.
Value LookUp(State& state, Object& record, const Value& key, const Value& otherwise);

}  // namespace dowser::scan
