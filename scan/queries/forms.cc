#include "scan/queries/forms.h"

#include <algorithm>
#include <set>

#include "base/sorted.h"
#include "scan/limits.h"

namespace dowser::scan {
namespace {

using datastore::FilterOp;
using datastore::QueryShape;
using Branches = std::vector<std::vector<datastore::FilterShape>>;

bool FlattenGroup(State& state, const std::vector<Part>& parts, Guard outer, bool in_any_of,
                  std::vector<Step>& steps) {
  for (const Part& part : parts) {
    const Guard guard = state.And(outer, state.AfterLoops(part.presence));
    if (!state.CanHold(guard)) continue;
    const size_t position = steps.size();
    steps.push_back({part.clause, guard, in_any_of});
    const bool is_any_of = part.clause->type == Clause::Type::kAnyOf;
    if (position == limits::kClauses ||
        !FlattenGroup(state, part.clause->parts, guard, in_any_of || is_any_of, steps)) {
      return false;
    }
    steps[position].end = steps.size();
  }
  return true;
}

class ShapeMaker {
 public:
  ShapeMaker(std::span<const Step> steps, const std::vector<bool>& present, bool splits)
      : steps_(steps), present_(present), splits_(splits) {}

  std::vector<QueryShape> Make() const {
    QueryShape shape = ShapeWithoutFilters();
    Branches branches = BranchesOf(0, steps_.size(), /*any=*/false);
    if (branches.size() > limits::kBranches) return {};
    for (std::vector<datastore::FilterShape>& branch : branches) Normalise(branch);
    SortUnique(branches);
    if (!splits_) {
      if (branches[0].empty()) branches.resize(1);  // It holds for every entity.
      shape.branches = std::move(branches);
      return {std::move(shape)};
    }
    std::vector<QueryShape> shapes(branches.size(), shape);
    for (size_t i = 0; i < shapes.size(); ++i) shapes[i].branches = {std::move(branches[i])};
    return shapes;
  }

 private:
  QueryShape ShapeWithoutFilters() const {
    using enum Clause::Type;
    QueryShape shape;
    bool distinct = false;
    std::vector<std::string> ranges;
    for (size_t i = 0; i < steps_.size(); ++i) {
      if (!present_[i]) continue;
      const Clause& clause = *steps_[i].clause;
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
      if (!present_[i]) continue;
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

  std::span<const Step> steps_;
  const std::vector<bool>& present_;
  bool splits_;
};

}  // namespace

bool Flatten(State& state, const std::vector<Part>& parts, std::vector<Step>& steps) {
  return FlattenGroup(state, parts, kAlways, /*in_any_of=*/false, steps);
}

std::vector<QueryShape> ShapesOf(std::span<const Step> steps, const std::vector<bool>& present,
                                 bool splits) {
  return ShapeMaker(steps, present, splits).Make();
}

std::optional<std::vector<QueryShape>> AllForms(const State& state, std::span<const Step> steps,
                                                Guard guard, bool splits) {
  std::vector<Guard> guards;
  for (const Step& step : steps) guards.push_back(step.guard);
  const auto combinations = state.Combinations(guard, guards, limits::kForms);
  if (!combinations) return std::nullopt;
  std::set<QueryShape> forms;
  for (const std::vector<bool>& present : *combinations) {
    const std::vector<QueryShape> shapes = ShapesOf(steps, present, splits);
    forms.insert(shapes.begin(), shapes.end());
    if (shapes.empty() || forms.size() > limits::kForms) return std::nullopt;
  }
  return std::vector(forms.begin(), forms.end());
}

}  // namespace dowser::scan
