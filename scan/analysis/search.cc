#include "scan/analysis/search.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "scan/limits.h"
#include "scan/words.h"

namespace dowser::scan {
namespace {

void Absorb(Trace more, Trace& trace) {
  std::ranges::move(more.outcomes, std::back_inserter(trace.outcomes));
  std::ranges::move(more.followed, std::back_inserter(trace.followed));
  std::ranges::move(more.strays, std::back_inserter(trace.strays));
  trace.holders.merge(more.holders);
  trace.skipped.merge(more.skipped);
  trace.unfollowed.merge(more.unfollowed);
  trace.misses_queries |= more.misses_queries;
}

// What a base class leaves open, its heirs supply, and they have analyses of their own.
void LeaveToHeirs(Trace& trace) {
  for (Outcome& outcome : trace.outcomes) {
    std::erase_if(outcome.gaps,
                  [&](const Gap& gap) { return gap.kind.empty() || outcome.provisional; });
    std::erase_if(outcome.forms,
                  [](const datastore::QueryShape& form) { return form.kind.empty(); });
  }
}

class Searcher {
 public:
  explicit Searcher(Program& program) : program_(program) {}

  SearchResult Run() {
    for (const auto& [module, starters] : program_.LoadQueryFiles()) {
      for (const int line : program_.DamagedLines(*module))
        result_.unreadable.push_back(module->At(line));
      for (const Routine* routine : starters) Queue(*routine);
    }
    for (int level = 0; !queue_.empty(); ++level) {
      const std::set<size_t> batch = std::exchange(queue_, {});
      for (const size_t position : batch) {
        Analyse(result_.analyses[position]);
        for (const std::string& name : result_.analyses[position].trace.skipped)
          skipped_by_[name].push_back(position);
      }
      for (const size_t position : batch) QueueUsers(position, level < limits::kCallerLevels);
    }
    result_.strays = program_.LoadLiteralClauses();
    for (Analysis& analysis : result_.analyses) {
      result_.unfollowed.merge(analysis.trace.unfollowed);
      std::ranges::move(analysis.trace.strays, std::back_inserter(result_.strays));
    }
    std::erase_if(result_.strays,
                  [&](const StrayClause& stray) { return guidance_.traced.contains(stray.call); });
    return std::move(result_);
  }

 private:
  template <typename Matches>
  void QueueRoutines(const Module& module, Matches matches) {
    for (const Routine& routine : module.routines()) {
      if (!positions_.contains(&routine) && routine.Mentions(matches)) Queue(routine);
    }
  }

  void Queue(const Routine& routine) {
    positions_[&routine] = result_.analyses.size();
    queue_.insert(result_.analyses.size());
    result_.analyses.push_back({&routine});
  }

  void Analyse(Analysis& analysis) {
    const Routine& routine = *analysis.routine;
    Interpreter classes(program_, guidance_);
    const std::optional<Class> self = classes.ClassOf(routine);
    analysis.trace = AnalyseFor(routine, self);
    if (!self || analysis.trace.exhausted) return;
    const std::vector<Class> heirs = classes.HeirsThatDiffer(*self, analysis.trace.members);
    if (!heirs.empty()) LeaveToHeirs(analysis.trace);
    for (const Class& heir : heirs) {
      Trace trace = AnalyseFor(routine, heir);
      if (!classes.HeirsThatDiffer(heir, trace.members).empty()) LeaveToHeirs(trace);
      Absorb(std::move(trace), analysis.trace);
    }
  }

  Trace AnalyseFor(const Routine& routine, std::optional<Class> self) {
    for (int attempt = 1;; ++attempt) {
      Trace trace = Interpreter(program_, guidance_).Run(routine, self);
      const size_t known = guidance_.needed.size();
      guidance_.needed.insert(trace.needed.begin(), trace.needed.end());
      const bool has_learnt = guidance_.needed.size() > known && !trace.exhausted;
      if (!has_learnt || attempt == limits::kAttempts) return trace;
    }
  }

  // Of the queries that an analysis has left open.
  void QueueUsers(size_t position, bool may_go_on) {
    const Routine& routine = *result_.analyses[position].routine;
    const std::vector<Outcome>& outcomes = result_.analyses[position].trace.outcomes;
    if (std::ranges::none_of(outcomes, &Outcome::provisional)) return;
    const Names holders = result_.analyses[position].trace.holders;
    const std::string_view name = routine.CalledAs();
    if (!may_go_on) {
      result_.unfollowed.emplace(name);
      return;
    }
    QueueCallers(name);
    for (const std::string_view holder : holders) {
      if (!holder.starts_with('.')) QueueMentions(holder);
      QueueRoutines(*routine.module, [&](const Node& mention, bool) {
        return mention.text == LastPiece(holder, '.');
      });
    }
  }

  void QueueCallers(std::string_view name) {
    if (name.empty() || !guidance_.helpers.emplace(name).second) return;
    if (const auto stale = skipped_by_.find(name); stale != skipped_by_.end()) {
      queue_.insert(stale->second.begin(), stale->second.end());
    }
    QueueMentions(name);
  }

  void QueueMentions(std::string_view name) {
    const std::vector<const Module*> modules =
        program_.LoadFilesWith(name, Anywhere, limits::kCallerFiles);
    if (modules.empty()) result_.unfollowed.emplace(name);
    for (const Module* module : modules) {
      for (const Damage& damage : module->damage()) {
        if (HasWord(damage.text, name, Anywhere)) result_.unfollowed.emplace(name);
      }
      QueueRoutines(*module, [&](const Node& mention, bool) { return mention.text == name; });
      for (const std::string_view alias : module->AliasesOf(name)) {
        QueueCallers(alias == kDefaultExport ? Routine{module, alias}.CalledAs() : alias);
      }
    }
  }

  Program& program_;
  Guidance guidance_;
  SearchResult result_;
  absl::flat_hash_map<const Routine*, size_t> positions_;
  std::map<std::string, std::vector<size_t>, std::less<>> skipped_by_;  // By the call's name.
  std::set<size_t> queue_;
};

}  // namespace

SearchResult Search(Program& program) { return Searcher(program).Run(); }

}  // namespace dowser::scan
