#include "scan/queries/samples.h"

#include <map>
#include <set>
#include <string>

#include "scan/limits.h"

namespace dowser::scan {
namespace {

using Equalities = std::set<std::string>;

bool IsPlainEquality(const Step& step, bool splits) {
  const Clause& clause = *step.clause;
  const bool is_split_in = clause.op == datastore::FilterOp::kIn && splits && !clause.on_server;
  return clause.type == Clause::Type::kFilter && !step.in_any_of &&
         (clause.op == datastore::FilterOp::kEqual || is_split_in);
}

class Sampler {
 public:
  Sampler(State& state, std::span<const Step> steps, bool splits)
      : state_(state), steps_(steps), splits_(splits) {
    for (const Step& step : steps) {
      const bool is_equality = IsPlainEquality(step, splits);
      const bool is_group = step.clause->type == Clause::Type::kAllOf && !step.in_any_of;
      others_.push_back(is_equality || is_group ? kAlways : step.guard);
      if (!is_equality) continue;
      Guard& guard = equalities_[step.clause->name];
      guard = state.Or(guard, step.guard);
    }
  }

  std::vector<Sample> Run(Guard guard) {
    const auto combinations = state_.Combinations(guard, others_, limits::kSampledOrders);
    if (!combinations) return {};
    std::vector<Sample> samples;
    for (const std::vector<bool>& present : *combinations) {
      Guard given = guard;
      for (size_t i = 0; i < others_.size(); ++i) {
        given = present[i] ? state_.And(given, others_[i]) : state_.Without(given, others_[i]);
      }
      AddSamples(present, given, samples);
    }
    return samples;
  }

 private:
  void AddSamples(const std::vector<bool>& present, Guard given, std::vector<Sample>& samples) {
    Equalities required;
    std::vector<datastore::FilterShape> optional;
    std::set<Equalities> chosen = {Fewest(given)};
    for (const auto& [name, guard] : equalities_) {
      const Guard with = state_.And(given, guard);
      if (with == given) required.insert(name);
      if (with == given || with == kNever) continue;
      optional.push_back({name});
      chosen.insert(Fewest(with));
    }
    const std::vector<datastore::QueryShape> bases = Shapes(present, required);
    if (bases.size() != 1 || bases[0].branches.size() != 1) return;
    Sample& sample = samples.emplace_back(Sample{bases[0], std::move(optional)});
    for (const Equalities& names : chosen) sample.forms.push_back(Shapes(present, names).at(0));
  }

  Equalities Fewest(Guard given) {
    Equalities names;
    for (const auto& [name, guard] : equalities_) {
      const Guard without = state_.Without(given, guard);
      if (without == kNever) {
        names.insert(name);
      } else {
        given = without;
      }
    }
    return names;
  }

  std::vector<datastore::QueryShape> Shapes(std::vector<bool> present,
                                            const Equalities& names) const {
    for (size_t i = 0; i < steps_.size(); ++i) {
      if (IsPlainEquality(steps_[i], splits_)) present[i] = names.contains(steps_[i].clause->name);
    }
    return ShapesOf(steps_, present, splits_);
  }

  State& state_;
  std::span<const Step> steps_;
  bool splits_;
  std::map<std::string, Guard> equalities_;
  std::vector<Guard> others_;  // For each step.
};

}  // namespace

std::vector<Sample> SampleForms(State& state, std::span<const Step> steps, Guard guard,
                                bool splits) {
  return Sampler(state, steps, splits).Run(guard);
}

}  // namespace dowser::scan
