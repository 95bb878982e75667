#include "scan/queries/outcome.h"

#include <algorithm>
#include <set>
#include <span>

#include "base/sorted.h"
#include "scan/limits.h"

namespace dowser::scan {
namespace {

using datastore::FilterOp;
using datastore::QueryShape;
using Branches = std::vector<std::vector<datastore::FilterShape>>;

// A query's clauses in a row, each group before its members.
struct Step {
  const Clause* clause;
  Guard guard;
  size_t end = 0;  // The position after its members.
  bool present = false;
};

// False if there are too many.
bool Flatten(State& state, const std::vector<Part>& parts, Guard outer, std::vector<Step>& steps) {
  for (const Part& part : parts) {
    const Guard guard = state.And(outer, state.AfterLoops(part.presence));
    if (!state.CanHold(guard)) continue;
    const size_t position = steps.size();
    steps.push_back({part.clause, guard});
    if (position == limits::kClauses || !Flatten(state, part.clause->parts, guard, steps)) {
      return false;
    }
    steps[position].end = steps.size();
  }
  return true;
}

class FormLister {
 public:
  FormLister(std::vector<Step> steps, bool splits) : steps_(std::move(steps)), splits_(splits) {}

  // Takes each combination of clauses that can be present when `guard` holds. False if there are
  // too many.
  bool List(const Conditions& conditions, Guard guard) {
    std::vector<Guard> guards;
    for (const Step& step : steps_) guards.push_back(step.guard);
    SortUnique(guards);
    const auto combinations = conditions.Combinations(guard, guards, limits::kForms);
    if (!combinations) return false;
    for (const std::vector<bool>& holds : *combinations) {
      for (Step& step : steps_)
        step.present = holds[std::ranges::lower_bound(guards, step.guard) - guards.begin()];
      if (!AddForms()) return false;
    }
    return true;
  }

  const std::set<QueryShape>& forms() const { return forms_; }

 private:
  bool AddForms() {
    QueryShape shape = ShapeWithoutFilters();
    Branches branches = BranchesOf(0, steps_.size(), /*any=*/false);
    if (branches.size() > limits::kBranches || forms_.size() > limits::kForms) return false;
    for (std::vector<datastore::FilterShape>& branch : branches) Normalise(branch);
    SortUnique(branches);
    if (!splits_) {
      if (branches[0].empty()) branches.resize(1);  // It holds for every entity.
      shape.branches = std::move(branches);
      forms_.insert(std::move(shape));
      return true;
    }
    for (std::vector<datastore::FilterShape>& branch : branches) {
      shape.branches = {std::move(branch)};
      forms_.insert(shape);
    }
    return true;
  }

  QueryShape ShapeWithoutFilters() const {
    using enum Clause::Type;
    QueryShape shape;
    bool distinct = false;
    std::vector<std::string> ranges;
    for (const Step& step : steps_) {
      if (!step.present) continue;
      const Clause& clause = *step.clause;
      if (clause.type == kKind) shape.kind = clause.name;
      if (clause.type == kProjection) shape.projection.push_back(clause.name);
      if (clause.type == kDistinctOn) shape.distinct_on.push_back(clause.name);
      if (clause.type == kAggregated) shape.aggregated.push_back(clause.name);
      if (clause.type == kFilter && IsInequality(clause.op)) ranges.push_back(clause.name);
      if (clause.type == kSort) {
        shape.sorts.push_back({clause.name, clause.descending ? datastore::Direction::kDescending
                                                              : datastore::Direction::kAscending});
      }
      shape.ancestor |= clause.type == kAncestor;
      shape.keys_only |= clause.type == kKeysOnly;
      shape.counted |= clause.type == kCounted;
      distinct |= clause.type == kDistinct;
    }
    shape.keys_only |= std::erase(shape.projection, datastore::kKeyProperty) > 0;
    if (!shape.projection.empty()) shape.keys_only = false;
    if (distinct) shape.distinct_on = shape.projection;
    for (auto* names : {&shape.projection, &shape.distinct_on, &shape.aggregated})
      SortUnique(*names);
    NoteRangeOrder(ranges, shape);
    return shape;
  }

  Branches BranchesOf(const Clause& filter) const {
    const bool split = splits_ && !filter.on_server;
    if (split && filter.op == FilterOp::kIn) return {{{filter.name, FilterOp::kEqual}}};
    if (split && filter.op == FilterOp::kNotEqual) {
      return {{{filter.name, FilterOp::kLess}}, {{filter.name, FilterOp::kGreater}}};
    }
    return {{{filter.name, filter.op}}};
  }

  // The filters among these steps, as an OR of ANDs. It stops growing once it is past the limit.
  Branches BranchesOf(size_t begin, size_t end, bool any) const {
    Branches result(any ? 0 : 1);
    for (size_t i = begin; i < end && result.size() <= limits::kBranches; i = steps_[i].end) {
      const Clause& clause = *steps_[i].clause;
      if (!steps_[i].present) continue;
      const Branches more =
          clause.type == Clause::Type::kFilter
              ? BranchesOf(clause)
              : BranchesOf(i + 1, steps_[i].end, clause.type == Clause::Type::kAnyOf);
      if (any) {
        result.insert(result.end(), more.begin(), more.end());
      } else {
        result = Product(result, more);
      }
      SortUnique(result);
    }
    return result.empty() ? Branches(1) : result;
  }

  static Branches Product(const Branches& firsts, const Branches& seconds) {
    Branches product;
    for (const auto& first : firsts) {
      for (const auto& second : seconds) {
        auto& both = product.emplace_back(first);
        both.insert(both.end(), second.begin(), second.end());
      }
    }
    return product;
  }

  std::vector<Step> steps_;
  bool splits_;

  std::set<QueryShape> forms_;
};

// One for each kind that the query can have when `guard` holds.
void AddGaps(State& state, std::span<const Step> steps, Guard guard, const std::string& reason,
             Outcome& outcome) {
  for (const Step& step : steps) {
    if (step.clause->type != Clause::Type::kKind) continue;
    if (state.CanHold(state.And(guard, step.guard)))
      outcome.gaps.push_back({step.clause->name, reason});
    guard = state.Without(guard, step.guard);
  }
  if (state.CanHold(guard)) outcome.gaps.push_back({"", reason});
}

}  // namespace

Outcome Conclude(State& state, const Query& query) {
  static const std::string kTooManyForms = "the query has too many forms";
  Outcome outcome{.trail = query.origin->trail, .provisional = query.origin->inherited};
  std::vector<Step> steps;
  const bool is_whole = Flatten(state, query.parts, kAlways, steps);

  Guard known = state.path;
  const Step* unknown_kind = nullptr;
  for (const Step& step : steps) {
    const Clause& clause = *step.clause;
    if (clause.type == Clause::Type::kUnknownKind) unknown_kind = &step;
    if (clause.type == Clause::Type::kUnknown) {
      AddGaps(state, steps, step.guard, clause.name, outcome);
      known = clause.one_choice ? state.Without(known, step.guard) : kNever;
    }
    outcome.provisional |= clause.doubt.from_caller;
    if (clause.doubt.skipped != nullptr) outcome.skipped.push_back(clause.doubt.skipped);
  }

  FormLister lister(steps, query.origin->library->splits);
  if (!is_whole || !lister.List(state, known)) {
    AddGaps(state, steps, kAlways, kTooManyForms, outcome);
    return outcome;
  }
  Gap kindless{.reason = unknown_kind ? unknown_kind->clause->name : ""};
  for (const QueryShape& form : lister.forms()) {
    (form.kind.empty() && unknown_kind ? kindless.forms : outcome.forms).push_back(form);
  }
  if (!kindless.forms.empty()) outcome.gaps.push_back(std::move(kindless));
  return outcome;
}

}  // namespace dowser::scan
