#pragma once

// What the analysis knows of a value: a few choices, each under the condition that it is the one.

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "scan/libraries/library.h"
#include "scan/program/module.h"
#include "scan/values/conditions.h"

namespace dowser::scan {

// Why something is unknown, which says how it may be found out.
struct Doubt {
  bool from_caller = false;       // It comes from a parameter of the routine being analysed.
  const Node* skipped = nullptr;  // It comes from this call, which was not followed.

  Doubt& operator|=(const Doubt& other) {
    from_caller = from_caller || other.from_caller;
    if (skipped == nullptr) skipped = other.skipped;
    return *this;
  }
  bool operator==(const Doubt&) const = default;
};

struct Unknown {
  int id = 0;  // The same for the same value, so that two tests of it agree.
  Doubt doubt;

  bool operator==(const Unknown&) const = default;
};

using Null = std::monostate;

struct Text {
  static constexpr char kHole = '\x01';  // Stands for an unknown piece.

  std::string text;
  Doubt doubt;

  bool whole() const { return text.find(kHole) == std::string::npos; }
  bool operator==(const Text&) const = default;
};

// Something from outside the app, such as "google/cloud/ndb/Model".
struct External {
  std::string path;
  const Library* library = nullptr;

  bool operator==(const External&) const = default;
};

// One of the app's modules.
struct Imported {
  std::string path;

  bool operator==(const Imported&) const = default;
};

struct Class {
  const Definition* definition = nullptr;
  bool or_heir = false;  // It may be any class that derives from this one.

  bool operator==(const Class&) const = default;
};

struct Property {
  std::string name;  // As it is stored; empty until its model names it.
  const Library* library = nullptr;
  const Definition* structure = nullptr;  // The model of a structured property.
  bool indexed = true;
  std::string method;  // Set if this is one of its methods, to be called later.

  bool operator==(const Property&) const = default;
};

struct Clause;
struct Closure;
struct List;
struct Object;
struct Query;

using Atom = std::variant<Null, Unknown, bool, int64_t, Text, External, Imported, Class, Property,
                          const Clause*, Closure*, List*, Object*, Query*>;

struct Choice {
  Guard guard = kAlways;
  Atom atom;
};

// No two of the guards hold together.
using Value = std::vector<Choice>;

inline Value Only(Atom atom) { return {{kAlways, std::move(atom)}}; }

// The object that `atom` is or points to, or null.
template <typename T>
const T* As(const Atom& atom) {
  return std::get_if<T>(&atom);
}
template <typename T>
T* Pointee(const Atom& atom) {
  T* const* pointer = std::get_if<T*>(&atom);
  return pointer == nullptr ? nullptr : *pointer;
}

inline bool IsQuery(const Atom& atom) { return Pointee<Query>(atom) != nullptr; }

inline Doubt DoubtOf(const Atom& atom) {
  if (const Unknown* unknown = As<Unknown>(atom)) return unknown->doubt;
  if (const Text* text = As<Text>(atom)) return text->doubt;
  return {};
}

inline Doubt DoubtOf(const Value& value) {
  Doubt doubt;
  for (const Choice& choice : value) doubt |= DoubtOf(choice.atom);
  return doubt;
}

inline constexpr int kNoLoop = -1;
inline constexpr int kUnseenLoop = -2;  // One in code that was not analysed.

// When something is in a list or query.
struct Presence {
  Guard guard = kAlways;
  int loop = kNoLoop;  // The loop that added it any number of times.
};

struct Item {
  Presence presence;
  Value value;
};

struct List {
  std::vector<Item> items;
  size_t loops = 0;  // How many were running when it was made.
};

// An instance of a class, or else a record.
struct Object {
  std::optional<Class> type;
  std::vector<std::pair<Atom, Value>> fields;  // A record's field is null where it is absent.
  std::optional<Doubt> other_fields;           // Set if it may have more.
  size_t loops = 0;                            // How many were running when it was made.
  bool typical = false;                        // It stands for any instance, in any state.
  std::optional<Atom> outer;                   // Of an inner class: the object that made it.
};

struct Place {
  const Module* module = nullptr;
  const Node* node = nullptr;

  auto operator<=>(const Place&) const = default;
};

// The calls that lead from a routine to some code, and then that code.
using Trail = std::vector<Place>;

struct Scope {
  Scope* parent = nullptr;
  std::map<std::string, Value, std::less<>> variables;
};

struct Closure {
  const Module* module = nullptr;
  std::string_view owner;
  std::string_view name;
  const Node* function = nullptr;
  std::optional<Atom> self;

  // Of one that was made inside a function.
  Scope* scope = nullptr;
  Trail trail;
  Guard made = kAlways;
  bool called = false;
};

struct Arguments {
  std::vector<Value> positional;
  bool spread = false;  // The last of those is a list of all the rest.
  std::vector<std::pair<std::string, Value>> named;
  std::optional<Doubt> other_names;  // Set if there may be more.
};

// A call, with its arguments evaluated.
struct Invocation : Arguments {
  const Node* node = nullptr;
  std::string_view name;

  int arity() const { return static_cast<int>(positional.size()); }

  template <typename Visit>
  void ForEachValue(Visit visit) const {
    for (const Value& value : positional) visit(value);
    for (const auto& [keyword, value] : named) visit(value);
  }

  template <typename Matches>
  bool HasArgument(Matches matches) const {
    bool found = false;
    ForEachValue([&](const Value& value) {
      found = found || std::ranges::any_of(value, matches, &Choice::atom);
    });
    return found;
  }

  const Value* Named(std::string_view keyword) const {
    for (const auto& [given, value] : named) {
      if (given == keyword) return &value;
    }
    return nullptr;
  }
};

}  // namespace dowser::scan
