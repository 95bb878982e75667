#include "scan/queries/outcome.h"

#include <span>

namespace dowser::scan {
namespace {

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
  Outcome outcome{.trail = query.origin->trail, .provisional = query.origin->inherited};
  std::vector<Step> steps;
  const bool is_whole = Flatten(state, query.parts, steps);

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

  const bool splits = query.origin->library->splits;
  const auto forms = is_whole ? AllForms(state, steps, known, splits) : std::nullopt;
  if (!forms) {
    AddGaps(state, steps, kAlways, "the query has too many forms to check them all", outcome);
    if (is_whole && unknown_kind == nullptr)
      outcome.samples = SampleForms(state, steps, known, splits);
    return outcome;
  }
  Gap kindless{.reason = unknown_kind ? unknown_kind->clause->name : ""};
  for (const datastore::QueryShape& form : *forms) {
    (form.kind.empty() && unknown_kind ? kindless.forms : outcome.forms).push_back(form);
  }
  if (!kindless.forms.empty()) outcome.gaps.push_back(std::move(kindless));
  return outcome;
}

}  // namespace dowser::scan
