#pragma once

// Reads the arguments of a library's call as clauses.

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "scan/values/state.h"

namespace dowser::scan {

struct Model {
  const Library* library = nullptr;
  Value kind;
  bool shares_kind = false;  // With its base, so that its queries filter by class.
};

using ModelFinder = std::function<std::optional<Model>(const Class&)>;

// What a call does to a query.
struct Change {
  std::vector<Part> parts;
  std::vector<std::pair<Arg, Guard>> replaced;  // The roles of older parts that go, and when.
  bool any_of = false;                          // An operator among the arguments said OR.
};

class ClauseReader {
 public:
  ClauseReader(State& state, const Library& library, const ModelFinder& find_model)
      : state_(state), library_(library), find_model_(find_model) {}

  void ReadCall(const Verb& verb, const Invocation& call);
  void ReadKeyword(std::string_view keyword, const Value& value, Guard guard = kAlways);
  void Read(Arg role, const Value& value, Guard guard = kAlways);

  Change Finish();

 private:
  // An argument that is one choice of a value.
  struct Given {
    Arg role;
    const Atom& atom;
    Guard guard;
    bool has_others;  // The value has other choices.
  };

  void ReadMissing(Arg role, std::string_view call_name);
  void ReadChoices(Arg role, const Value& value, Guard guard);
  void ReadChoice(const Given& given);
  void ReadList(const Given& given, const List& list);
  void ReadKind(const Given& given);
  void ReadCondition(const Given& given);
  void ReadDirection(const Value& value, Guard guard);
  void ReadOptions(const Given& given);
  void ReadGql(const Given& given);
  void ReadQuery(const Given& given);
  void AddSort(const Given& given);
  void AddFilters(const Value& properties, const Value& operators, Guard guard);
  void AddNamed(const Given& given, Clause::Type type);
  void Add(const Given& given, Clause clause);
  void AddUnknown(const Given& given);
  void AddFlag(Arg role, Clause::Type type, Guard guard);

  State& state_;
  const Library& library_;
  const ModelFinder& find_model_;
  Change change_;
  bool runs_ = false;
  size_t lists_read_ = 0;  // A list may hold itself.

  // Arguments that make a clause together.
  std::optional<Value> property_;
  std::optional<Value> operator_;
  std::vector<std::pair<Value, Guard>> sorts_;
  Guard descending_ = kNever;
  Guard on_server_ = kNever;
};

}  // namespace dowser::scan
