#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/text.h"
#include "suggest/datastore/json_forms.h"
#include "suggest/datastore/review_findings.h"
#include "suggest/datastore/suggestion.h"
#include "suggest/datastore/write_cost.h"

namespace dowser::datastore {
namespace {

constexpr size_t kMaxIndexProperties = 100;

std::string EntriesText(int64_t entries) { return Counted(entries, "entry", "entries"); }

class IndexFaultFinder {
 public:
  IndexFaultFinder(const Review& review, const AdviceSettings& settings,
                   std::vector<Finding>& findings)
      : review_(review),
        settings_(settings),
        findings_(findings),
        file_(review.document.file),
        count_(review.document.indexes.size()),
        lines_(SplitLines(review.document.text)) {}

  void Run() {
    FindUndeployable();
    FindMissing();
    FindOverQuota();
    for (size_t position = 0; position < count_; ++position) FindExploding(position);
    FindNeedless();
  }

 private:
  Location At(int line) const {
    if (line < 1 || std::cmp_greater(line, lines_.size())) return {file_};
    return {file_, line, std::string(lines_[line - 1].content)};
  }

  // The subject of a finding about no one kind: the same from any working folder.
  std::string FileName() const { return file_.substr(file_.rfind('/') + 1); }

  WriteCost Cost(const Index& index) const {
    return CostOf(index, review_.workload.SizesOf(index.kind));
  }

  // A finding about a declared index, with the queries that use it.
  Finding& AboutIndex(const Rule& rule, size_t position) {
    const Index& index = review_.index(position);
    Finding& finding = findings_.emplace_back(Finding{
        .rule = &rule,
        .subject = index.kind,
        .topic = Describe(index),
        .location = At(review_.document.entries[position].line),
        .evidence = {{"index", ToJson(index)}, {"entries_per_write", Cost(index).entries}}});
    for (const size_t user : review_.users[position]) {
      finding.queries.push_back(ToGql(*review_.queries[user].shape));
    }
    return finding;
  }

  void FindUndeployable() {
    std::vector<Objection> objections = review_.document.objections;
    for (size_t position = 0; position < count_; ++position) {
      if (review_.index(position).columns.size() <= kMaxIndexProperties) continue;
      objections.push_back(
          {review_.document.entries[position].line,
           absl::StrFormat("an index may have %d properties", kMaxIndexProperties)});
    }
    for (const Objection& objection : objections) {
      Fix fix = IndexFix(file_, "change the line by hand; Dowser rewrites none");
      fix.commands.push_back(DeployCommand(file_, "create"));
      findings_.push_back({.rule = &kUndeployableFile,
                           .subject = FileName(),
                           .topic = objection.cause,
                           .message = "gcloud would refuse this file: " + objection.cause,
                           .location = At(objection.line),
                           .evidence = {{"cause", objection.cause}},
                           .fix = std::move(fix)});
    }
  }

  void FindMissing() {
    std::map<std::pair<Verdict, std::vector<Index>>, std::vector<const PlannedQuery*>> groups;
    for (const PlannedQuery& query : review_.queries) {
      if (query.plan.verdict == Verdict::kServed) continue;
      groups[{query.plan.verdict, query.plan.missing}].push_back(&query);
    }
    for (const auto& [lack, queries] : groups) ReportMissing(queries);
    for (const Index& index : review_.undeclared_demands) {
      if (groups.contains({Verdict::kUnserved, {index}})) continue;
      findings_.push_back(
          {.rule = &kMissingIndex,
           .subject = index.kind,
           .topic = Describe(index),
           .message = "production refused a query for want of " + Describe(index),
           .location = {file_},
           .evidence = {{"from_errors", true}},
           .fix = IndexFix(file_, "run `dowser suggest --write`, or add this:", {index})});
    }
  }

  // `queries` lack the same indexes.
  void ReportMissing(const std::vector<const PlannedQuery*>& queries) {
    const Plan& plan = queries[0]->plan;
    const std::string& kind = queries[0]->shape->kind;
    Finding finding{.rule = &kMissingIndex,
                    .subject = kind,
                    .topic = Describe(plan.missing),
                    .location = {file_}};
    int64_t count = 0;
    bool inferred = true;
    for (const PlannedQuery* query : queries) {
      finding.queries.push_back(ToGql(*query->shape));
      count += query->stats->count;
      inferred &= query->plan.inferred;
    }
    // A split index would not do for those of them that allow no merge join.
    const bool alike = std::ranges::all_of(queries, [&](const PlannedQuery* query) {
      return std::ranges::equal(query->plan.branches, plan.branches, {}, &BranchPlan::need,
                                &BranchPlan::need);
    });
    const std::vector<Index> add =
        alike ? IndexesToAdd(plan, review_.planner, review_.workload.SizesOf(kind)) : plan.missing;

    const std::string what = absl::StrFormat(
        "%s (%s)", Counted(queries.size(), "query", "queries"),
        count == 0 ? "listed, never run" : "run " + Counted(count, "time", "times"));
    const bool disputed = plan.verdict == Verdict::kDisputed;
    if (disputed) {
      finding.severity = Severity::kWarning;
      finding.location = At(review_.document.entries[plan.used[0]].line);
      finding.message = absl::StrFormat(
          "production may refuse %s: without %s, only a rule that Google's sources dispute serves "
          "it",
          what, finding.topic);
    } else {
      finding.message =
          absl::StrFormat("production would refuse %s for want of %s", what, finding.topic);
    }
    if (inferred) finding.message += ", by an inferred rule";
    finding.evidence = {{"count", count}, {"disputed", disputed}, {"inferred", inferred}};
    finding.fix = IndexFix(file_, "run `dowser suggest --write`, or add this:", add);
    findings_.push_back(std::move(finding));
  }

  void FindOverQuota() {
    int64_t declared = 0;
    for (size_t position = 0; position < count_; ++position) {
      if (review_.original[position] == position) ++declared;
    }
    const bool complete = review_.undeclared_demands.empty() &&
                          std::ranges::all_of(review_.queries, [](const PlannedQuery& query) {
                            return query.plan.missing.empty();
                          });
    // Fewer than the findings name, where they can be merged.
    const int64_t missing =
        complete ? 0 : Suggest(review_, {}).value_or(Suggestion()).change.add.size();
    if (declared + missing <= settings_.index_quota) return;
    findings_.push_back(
        {.rule = &kIndexQuota,
         .subject = FileName(),
         .message = absl::StrFormat(
             "%d declared and %d missing composite indexes exceed the database's quota of %d",
             declared, missing, settings_.index_quota),
         .location = {file_},
         .evidence = {{"declared", declared},
                      {"missing", missing},
                      {"quota", settings_.index_quota}},
         .fix = IndexFix(file_,
                         "see what `dowser suggest --minimal` saves; with billing enabled, set "
                         "`index-quota: 1000` in dowser.yaml")});
  }

  // What could take the place of an exploding index, if its queries show that anything can.
  std::optional<std::vector<Index>> SplitOf(size_t position) const {
    if (review_.kept[position] || review_.users[position].empty()) return std::nullopt;
    std::vector<bool> absent(count_);
    for (size_t other = 0; other < count_; ++other)
      absent[other] = review_.original[other] == position;
    const EntitySizes& sizes = review_.workload.SizesOf(review_.index(position).kind);
    std::set<Index> parts;
    for (const size_t user : review_.users[position]) {
      for (const BranchPlan& branch : review_.queries[user].plan.branches) {
        if (std::ranges::count(branch.match.used, position) == 0) continue;
        for (Index& part : IndexesToAdd(branch.need, review_.planner, sizes, absent)) {
          if (Cost(part).entries >= Cost(review_.index(position)).entries) return std::nullopt;
          parts.insert(std::move(part));
        }
      }
    }
    return std::vector(parts.begin(), parts.end());
  }

  void FindExploding(size_t position) {
    const Index& index = review_.index(position);
    const WriteCost cost = Cost(index);
    if (cost.exploding == nullptr || cost.entries < settings_.exploding_entries ||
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
    finding.evidence.emplace_back("array_lengths", JsonText::Object(lengths));
    const std::optional<std::vector<Index>> parts = SplitOf(position);
    if (!parts) {
      finding.fix =
          IndexFix(file_,
                   "query by equality on the arrays, so that each can have its own index, "
                   "or keep one array's values in entities of their own");
      return;
    }
    int64_t entries = 0;
    for (const Index& part : *parts) entries += Cost(part).entries;
    finding.evidence.emplace_back("entries_after_fix", entries);
    finding.fix = IndexFix(
        file_,
        parts->empty() ? "remove it; other indexes serve its logged queries"
                       : absl::StrFormat("replace it by this, which a merge join can use, for %s:",
                                         EntriesText(entries)),
        *parts, {index});
  }

  // Takes away one index after another, the dearest first, so that all the fixes hold together.
  void FindNeedless() {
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
      if (!review_.kept[position] && !review_.users[position].empty()) {
        TryWithout(position, absent, users);
      }
    }
    for (size_t position = 0; position < count_; ++position) {
      if (absent[position]) {
        ReportRedundant(position, absent);
      } else if (users[position].empty() && !review_.kept[position] && !review_.queries.empty()) {
        ReportUnused(position);
      }
    }
  }

  // Marks the index absent, and hands its users on, if others serve them all in the same order.
  void TryWithout(size_t position, std::vector<bool>& absent,
                  std::vector<std::vector<size_t>>& users) const {
    absent[position] = true;
    std::vector<std::pair<size_t, size_t>> handed_on;
    for (const size_t user : users[position]) {
      const PlannedQuery& query = review_.queries[user];
      const Plan plan = review_.planner.MakePlan(*query.shape, absent);
      if (plan.verdict != Verdict::kServed || plan.order != query.plan.order) {
        absent[position] = false;
        return;
      }
      for (const size_t successor : plan.used) handed_on.emplace_back(successor, user);
    }
    for (const auto& [successor, user] : handed_on) {
      std::vector<size_t>& known = users[successor];
      const auto place = std::ranges::lower_bound(known, user);
      if (place == known.end() || *place != user) known.insert(place, user);
    }
  }

  void ReportRedundant(size_t position, const std::vector<bool>& absent) {
    const Index& index = review_.index(position);
    Finding& finding = AboutIndex(kRedundantIndex, position);
    if (review_.original[position] != position) {
      const int line = review_.document.entries[review_.original[position]].line;
      finding.message = absl::StrFormat("%s repeats line %d", Describe(index), line);
      finding.evidence.emplace_back("repeats_line", line);
      finding.fix = IndexFix(file_, "remove this copy", {}, {index});
      finding.fix.commands.clear();
      return;
    }
    std::set<Index> others;
    for (const size_t user : review_.users[position]) {
      for (const size_t other :
           review_.planner.MakePlan(*review_.queries[user].shape, absent).used) {
        others.insert(review_.index(other));
      }
    }
    const std::vector successors(others.begin(), others.end());
    finding.message = absl::StrFormat(
        "%s costs %s per write, yet its %s can use %s", Describe(index),
        EntriesText(Cost(index).entries),
        Counted(finding.queries.size(), "logged query", "logged queries"), Describe(successors));
    finding.evidence.emplace_back("served_by", ToJson(successors));
    finding.fix =
        IndexFix(file_, "remove it, or mark it `# dowser: keep` if reads matter more", {}, {index});
  }

  void ReportUnused(size_t position) {
    const Index& index = review_.index(position);
    Finding& finding = AboutIndex(kUnusedIndex, position);
    finding.message = absl::StrFormat("%s costs %s per write, and no query used it in %s",
                                      Describe(index), EntriesText(Cost(index).entries),
                                      Counted(review_.workload.runs, "run", "runs"));
    finding.evidence.emplace_back("runs", review_.workload.runs);
    finding.fix = IndexFix(
        file_, "remove it if production has no query for it either; else mark it `# dowser: keep`",
        {}, {index});
  }

  const Review& review_;
  const AdviceSettings& settings_;
  std::vector<Finding>& findings_;
  const std::string& file_;
  const size_t count_;
  const std::vector<TextLine> lines_;
};

}  // namespace

void FindIndexFaults(const Review& review, const AdviceSettings& settings,
                     std::vector<Finding>& findings) {
  IndexFaultFinder(review, settings, findings).Run();
}

}  // namespace dowser::datastore
