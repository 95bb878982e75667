// Indexes whose work others could do for less: exploding and redundant ones.

#include <algorithm>
#include <numeric>
#include <optional>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/sorted.h"
#include "suggest/datastore/findings/finders.h"
#include "suggest/datastore/json_forms.h"
#include "suggest/datastore/removal.h"
#include "suggest/datastore/write_cost.h"

namespace dowser::datastore {
namespace {

std::string EntriesText(int64_t entries) { return Counted(entries, "entry", "entries"); }

class ReplaceableIndexFinder {
 public:
  explicit ReplaceableIndexFinder(Reporter& reporter)
      : reporter_(reporter),
        review_(reporter.review()),
        count_(review_.document.indexes.size()),
        duties_(DutiesOf(review_)),
        successors_(count_) {}

  std::vector<bool> Run() {
    for (size_t position = 0; position < count_; ++position) FindExploding(position);
    FindRedundant();
    return successors_;
  }

 private:
  WriteCost Cost(const Index& index) const {
    return CostOf(index, review_.workload.SizesOf(index.kind));
  }

  bool MayBeReplaced(size_t position) const {
    return !review_.fixed[position] && !review_.users[position].empty();
  }

  // A finding about a declared index, with the queries that use it.
  Finding& AboutIndex(const Rule& rule, size_t position) {
    const Index& index = review_.index(position);
    Finding& finding = reporter_.Add(
        {.rule = &rule,
         .subject = index.kind,
         .topic = Describe(index),
         .location = reporter_.AtIndex(position),
         .evidence = {{"index", ToJson(index)}, {"entries_per_write", Cost(index).entries}}});
    for (const size_t user : review_.users[position]) {
      finding.queries.push_back(ToGql(*review_.queries[user].shape));
    }
    return finding;
  }

  // Marks the index and its copies.
  std::vector<bool> Without(size_t position) const {
    std::vector<bool> absent(count_);
    for (size_t other = 0; other < count_; ++other) {
      absent[other] = review_.original[other] == position;
    }
    return absent;
  }

  // What could take the place of an exploding index, if anything surely can.
  std::optional<std::vector<Index>> SplitOf(size_t position) const {
    if (!MayBeReplaced(position)) return std::nullopt;
    // Its duties make up the needs of its queries, wherever a merge join is sure.
    std::vector<IndexNeed> needs = duties_[position];
    for (const size_t user : review_.users[position]) {
      for (const auto& [need, match] : review_.queries[user].plan.branches) {
        if (need.merging != Merging::kSure) needs.push_back(need);
      }
    }
    const Index& index = review_.index(position);
    const std::vector<bool> absent = Without(position);
    std::set<Index> parts;
    for (const IndexNeed& need : needs) {
      for (Index& part :
           IndexesToAdd(need, review_.planner, review_.workload.SizesOf(index.kind), absent)) {
        if (Cost(part).entries >= Cost(index).entries) return std::nullopt;
        parts.insert(std::move(part));
      }
    }
    return std::vector(parts.begin(), parts.end());
  }

  void FindExploding(size_t position) {
    const Index& index = review_.index(position);
    const WriteCost cost = Cost(index);
    if (cost.exploding == nullptr || cost.entries < reporter_.settings().exploding_entries ||
        review_.original[position] != position) {
      return;
    }
    std::vector<std::string> factors;
    JsonText::Members lengths;
    for (const auto& [name, length] : *cost.exploding) {
      const size_t columns = std::ranges::count(index.columns, name, &IndexColumn::property);
      factors.insert(factors.end(), columns, absl::StrCat(length, " ", name));
      if (columns > 0) lengths.emplace_back(name, length);
    }
    Finding& finding = AboutIndex(kExplodingIndex, position);
    finding.message =
        absl::StrFormat("%s explodes: an entity with %s writes %s to it", Describe(index),
                        absl::StrJoin(factors, " by "), EntriesText(cost.entries));
    finding.cost = Reporter::CostOfEntries(cost.entries);
    finding.evidence.emplace_back("array_lengths", JsonText::Object(lengths));
    if (const std::optional<std::vector<Index>> parts = SplitOf(position)) {
      AdviseSplit(position, *parts, finding);
    } else {
      finding.fix = reporter_.IndexFix(
          "query by equality on the arrays, so that each can have its own index, or keep one "
          "array's values in entities of their own");
    }
  }

  void AdviseSplit(size_t position, const std::vector<Index>& parts, Finding& finding) {
    Planner after = review_.planner;
    int64_t entries = 0;
    for (const Index& part : parts) {
      after.Add(part);
      entries += Cost(part).entries;
    }
    std::vector<bool> absent = Without(position);
    absent.resize(after.indexes().size());
    NoteSuccessors(position, after, absent);

    const Index& index = review_.index(position);
    finding.evidence.emplace_back("entries_after_fix", entries);
    finding.fix = reporter_.IndexFix(
        parts.empty() ? "remove it; other indexes serve its logged queries"
                      : absl::StrFormat("replace it by this, which a merge join can use, for %s:",
                                        EntriesText(entries)),
        parts, {index});
    finding.fix.lost_queries = LossLister(review_.planner, after, absent).LostWith(index);
  }

  // Takes away one index after another, the dearest first, so that all the fixes hold together.
  void FindRedundant() {
    std::vector<bool> absent(count_);
    std::vector<std::vector<size_t>> users = review_.users;
    std::vector<size_t> order(count_);
    std::iota(order.rbegin(), order.rend(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t position) {
      return std::pair(Cost(review_.index(position)).entries,
                       review_.index(position).columns.size());
    });
    for (size_t position = 0; position < count_; ++position) {
      absent[position] = review_.original[position] != position && !review_.kept[position];
    }
    for (const size_t position : order) {
      if (!MayBeReplaced(position)) continue;
      absent[position] = true;
      absent[position] = AreDutiesMet(position, absent) && HandOnUsers(position, absent, users);
    }
    LossLister losses(review_.planner, review_.planner, absent);
    for (size_t position = 0; position < count_; ++position) {
      if (!absent[position]) continue;
      if (review_.original[position] == position) {
        ReportRedundant(position, absent, losses);
      } else {
        ReportCopy(position);
      }
    }
  }

  bool AreDutiesMet(size_t position, const std::vector<bool>& absent) const {
    return std::ranges::all_of(duties_[position], [&](const IndexNeed& duty) {
      return review_.planner.Meet(duty, absent).sure;
    });
  }

  // Gives the index's users to the indexes that remain, if those surely serve them all in the same
  // order. Returns whether they do.
  bool HandOnUsers(size_t position, const std::vector<bool>& absent,
                   std::vector<std::vector<size_t>>& users) const {
    std::vector<std::pair<size_t, size_t>> handed_on;
    SortUnique(users[position]);
    for (const size_t user : users[position]) {
      const PlannedQuery& query = review_.queries[user];
      const Plan plan = review_.planner.MakePlan(*query.shape, absent);
      if (!plan.IsSure() || plan.order != query.plan.order) return false;
      for (const size_t successor : plan.used) handed_on.emplace_back(successor, user);
    }
    for (const auto& [successor, user] : handed_on) users[successor].push_back(user);
    return true;
  }

  // Returns the declared indexes that take over from the one at `position`.
  std::vector<Index> NoteSuccessors(size_t position, const Planner& after,
                                    const std::vector<bool>& absent) {
    std::vector<size_t> used;
    for (const IndexNeed& duty : duties_[position]) {
      std::ranges::copy(after.Meet(duty, absent).used, std::back_inserter(used));
    }
    for (const size_t user : review_.users[position]) {
      std::ranges::copy(after.MakePlan(*review_.queries[user].shape, absent).used,
                        std::back_inserter(used));
    }
    SortUnique(used);
    std::vector<Index> successors;
    for (const size_t successor : used) {
      if (successor >= count_) continue;
      successors_[successor] = true;
      successors.push_back(review_.index(successor));
    }
    return successors;
  }

  void ReportCopy(size_t position) {
    const Index& index = review_.index(position);
    const int line = review_.document.entries[review_.original[position]].line;
    Finding& finding = AboutIndex(kRedundantIndex, position);
    finding.message = absl::StrFormat("%s repeats line %d", Describe(index), line);
    finding.evidence.emplace_back("repeats_line", line);
    finding.fix = reporter_.IndexFix("remove this copy", {}, {index});
    // Production has the index once, so there is nothing to deploy.
    finding.fix.commands.clear();
    finding.fix.caution.clear();
  }

  void ReportRedundant(size_t position, const std::vector<bool>& absent, LossLister& losses) {
    const Index& index = review_.index(position);
    const std::vector<Index> successors = NoteSuccessors(position, review_.planner, absent);
    Finding& finding = AboutIndex(kRedundantIndex, position);
    finding.message = absl::StrFormat(
        "%s is redundant: its %s can use %s", Describe(index),
        Counted(finding.queries.size(), "known query", "known queries"), Describe(successors));
    finding.cost = Reporter::CostOfEntries(Cost(index).entries);
    finding.evidence.emplace_back("served_by", ToJson(successors));
    finding.fix = reporter_.IndexFix("remove it, or mark it `# dowser: keep` if reads matter more",
                                     {}, {index});
    finding.fix.lost_queries = losses.LostWith(index);
  }

  Reporter& reporter_;
  const Review& review_;
  const size_t count_;
  const std::vector<std::vector<IndexNeed>> duties_;
  std::vector<bool> successors_;
};

}  // namespace

std::vector<bool> FindReplaceable(Reporter& reporter) {
  return ReplaceableIndexFinder(reporter).Run();
}

}  // namespace dowser::datastore
