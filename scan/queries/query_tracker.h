#pragma once

// Follows each query from its start to its end, as the libraries' tables say.

#include <string>
#include <vector>

#include "scan/queries/clause_reader.h"
#include "scan/queries/outcome.h"
#include "scan/values/state.h"

namespace dowser::scan {

class QueryTracker {
 public:
  QueryTracker(State& state, ModelFinder find_model)
      : state_(state), find_model_(std::move(find_model)) {}

  // Carries out a verb that is not called on a query. `receiver` is the model or property that it
  // is called on, if any, and `trail` leads to the call.
  Value Call(const Library& library, const Verb& verb, const Atom* receiver, const Invocation& call,
             const Trail& trail);
  Value CallMethod(Query& query, const Invocation& call);
  void SetAttribute(Query& query, std::string_view name, const Value& value);

  // What an operator makes of a property.
  Value Compare(const Property& property, std::string_view op);
  Value Descending(const Property& property);

  void Run(const Query& query, const Node& place);
  // The query goes where it cannot be followed.
  void LoseSightOf(Query& query, const Node& place, const std::string& reason, Doubt doubt);
  // The routine returns or keeps it without running it.
  void Leave(const Query& query, bool for_others);
  // The analysis has ended at a limit, so any query that it has started may have more to it.
  void GiveUp(const Node& place);

  std::vector<Outcome>& outcomes() { return outcomes_; }

 private:
  Outcome& Record(const Query& query);
  Value Start(const Library& library, Change change, Trail trail, bool tentative);
  Value Group(Change change, bool any_of);
  Query* Copy(const Query& query);
  void Apply(Change change, Query& query);

  State& state_;
  ModelFinder find_model_;
  std::vector<Outcome> outcomes_;
};

}  // namespace dowser::scan
