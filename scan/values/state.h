#pragma once

// The analysis takes both sides of every test in one pass. `path` says when the present code runs,
// and whatever that code stores or adds is guarded by it.

#include <deque>
#include <string>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "scan/values/conditions.h"
#include "scan/values/query.h"
#include "scan/values/value.h"

namespace dowser::scan {

class State : public Conditions {
 public:
  using Conditions::Conditions;

  Guard path = kAlways;

  bool CanHold(Guard guard) { return And(path, guard) != kNever; }

  // Lives as long as the state.
  template <typename T>
  T* New(T object) {
    return &All<T>().emplace_back(std::move(object));
  }
  template <typename T>
  std::deque<T>& All() {
    return std::get<std::deque<T>>(heap_);
  }

  Value NewUnknown(Doubt doubt = {}) { return Only(Unknown{++unknowns_, doubt}); }
  // The same unknown each time for the same owner and name.
  Value UnknownMember(const Atom& owner, std::string_view name, Doubt doubt);
  // Unknown, but true exactly when `guard` holds.
  Value NewTest(Guard guard, Doubt doubt);
  Part NewPart(Clause clause, Guard guard = kAlways);

  // The choices that the path allows. Their guards cover it, and do not repeat it.
  Value Narrow(const Value& value);
  // Adds the choices of `value` to `choices`, for when `guard` holds.
  void Include(Value& choices, const Value& value, Guard guard);
  // Makes one of equal choices, and of the versions of one query.
  Value Join(const Value& choices);
  void Store(Value& variable, const Value& value);

  // Runs `action` with the path narrowed by `guard`, if that can hold.
  template <typename Action>
  void When(Guard guard, Action action);
  // Joins what `function` gives for each choice, with the path narrowed to it.
  template <typename Function>
  Value Map(const Value& value, Function function);

  Guard Truth(const Value& value);
  Guard Equal(const Atom& a, const Atom& b);
  // When some other test, of which only the name is known, holds for two values.
  Guard Related(const Atom& a, std::string_view test, const Atom& b);
  // `value`, with each unknown replaced by strings if the path says that it equals one of them.
  Value Refine(const Value& value);

  // Runs `body` once, in place of any number of times, including none.
  template <typename Body>
  void Repeat(Body body);
  size_t running_loops() const { return running_loops_.size(); }
  // For what is now added, under `guard`, to something made when `loops` were running.
  Presence Added(Guard guard, size_t loops);
  // After a loop, what it added on different rounds may be there in any combination.
  Guard AfterLoops(const Presence& presence);

 private:
  // The constants that one unknown has been compared with; it can equal only one.
  struct Comparisons {
    std::vector<Choice> constants;
    Guard none = kAlways;
  };

  Guard Truth(const Atom& atom);
  Guard Fact(const std::string& statement);
  Guard EqualsConstant(const std::string& unknown, const Atom& constant);
  Query* Merge(const Choice& a, const Choice& b);

  std::tuple<std::deque<Clause>, std::deque<Closure>, std::deque<List>, std::deque<Object>,
             std::deque<Origin>, std::deque<Query>, std::deque<Scope>>
      heap_;
  int unknowns_ = 0;
  int parts_ = 0;
  absl::flat_hash_map<std::string, Guard> facts_;
  absl::flat_hash_map<std::string, Comparisons> comparisons_;
  absl::flat_hash_map<std::string, int> members_;
  std::vector<Guard> loop_entries_;  // The path at the start of each loop so far.
  std::vector<int> running_loops_;
};

template <typename Action>
void State::When(Guard guard, Action action) {
  const Guard before = path;
  const Guard narrowed = path = And(before, guard);
  if (narrowed != kNever) action();
  path = path == narrowed ? before : Or(path, Without(before, guard));
}

template <typename Function>
Value State::Map(const Value& value, Function function) {
  if (value.size() == 1) return function(value[0].atom);
  Value results;
  for (const Choice& choice : Narrow(value)) {
    When(choice.guard, [&] { Include(results, function(choice.atom), choice.guard); });
  }
  return Join(results);
}

template <typename Body>
void State::Repeat(Body body) {
  running_loops_.push_back(static_cast<int>(loop_entries_.size()));
  loop_entries_.push_back(path);
  When(Fresh(), body);
  running_loops_.pop_back();
}

}  // namespace dowser::scan
