#include "server/index_keeper.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/messages.h"
#include "base/os/files.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "suggest/datastore/write_cost.h"

namespace dowser::server {
namespace {

using datastore::Index;
using datastore::IndexChange;
using datastore::IndexDocument;
using datastore::QueryShape;
using datastore::Verdict;

constexpr size_t kMaxRememberedShapes = 100'000;
// After a write has failed, trying again may take no more than a twentieth of the time.
constexpr int kRetryPauseFactor = 20;
constexpr auto kLeastRetryPause = std::chrono::milliseconds(100);
// So long may queries wait for a busy file. After that their indexes are added later.
constexpr auto kBusyFilePatience = std::chrono::milliseconds(500);
constexpr size_t kIndexesListed = 20;

std::vector<size_t> PositionsOf(const Index& index, const std::vector<Index>& indexes) {
  const Index deployed = AsDeployed(index);
  std::vector<size_t> positions;
  for (size_t position = 0; position < indexes.size(); ++position) {
    if (AsDeployed(indexes[position]) == deployed) positions.push_back(position);
  }
  return positions;
}

absl::StatusOr<IndexChange> AdminChange(const Index& index, bool declare,
                                        const std::vector<Index>& indexes) {
  std::vector<size_t> positions = PositionsOf(index, indexes);
  if (declare && positions.empty()) return IndexChange{.add = {index}};
  if (declare) return absl::AlreadyExistsError("index already exists: " + Describe(index));
  if (positions.empty()) return absl::NotFoundError("no such index: " + Describe(index));
  return IndexChange{.remove = std::move(positions)};
}

// Each on a line of its own.
std::string Listed(const std::set<Index>& indexes) {
  std::string lines;
  size_t listed = 0;
  for (const Index& index : indexes) {
    if (listed++ == kIndexesListed) return lines + "\n  ...";
    absl::StrAppend(&lines, "\n  ", Describe(index));
  }
  return lines;
}

std::string_view InferenceLabel(const datastore::Plan& plan) {
  return plan.inferred ? " (by an inferred rule)" : "";
}

}  // namespace

absl::StatusOr<std::unique_ptr<IndexKeeper>> IndexKeeper::Open(IndexOptions options,
                                                               const AdviceSettings& settings,
                                                               observe::DatastoreRecorder& recorder,
                                                               SourceOptions source) {
  ASSIGN_OR_RETURN(persistence::IndexFile file, persistence::IndexFile::Open(options.index_file));
  return std::unique_ptr<IndexKeeper>(
      new IndexKeeper(std::move(options), settings, recorder, std::move(source), std::move(file)));
}

std::string IndexKeeper::SeenQuery::Cause(const QueryShape& shape) const {
  return absl::StrCat("\n  for ", ToGql(shape), origin.empty() ? "" : "\n  from ",
                      Describe(origin));
}

IndexKeeper::IndexKeeper(IndexOptions options, const AdviceSettings& settings,
                         observe::DatastoreRecorder& recorder, SourceOptions source,
                         persistence::IndexFile file)
    : options_(std::move(options)),
      settings_(settings),
      recorder_(recorder),
      source_(std::move(source), options_.index_file),
      file_(std::move(file)) {}

void IndexKeeper::CatchUp() {
  const absl::Status& status = file_.Refresh();
  if (status != file_status_) {
    file_status_ = status;
    Say(status.ok() ? Printable(options_.index_file) + " can be read again"
                    : absl::StrCat("warning: ", status.message(),
                                   "\n  The last good indexes stay in force, and the file is not "
                                   "written until it is fixed."));
  }
  if (file_.document() != document_) TakeDeclared();
}

void IndexKeeper::TakeDeclared() {
  const datastore::DeclaredIndexes old = declared_;
  document_ = file_.document();
  declared_ = datastore::DeclaredIndexes(document_, &document_->indexes);
  if (!declared_for_run_.empty() || !withdrawn_for_run_.empty()) {
    std::vector<Index> indexes = document_->indexes;
    std::erase_if(indexes, [&](const Index& index) {
      return !PositionsOf(index, withdrawn_for_run_).empty() ||
             !PositionsOf(index, declared_for_run_).empty();
    });
    indexes.insert(indexes.end(), declared_for_run_.begin(), declared_for_run_.end());
    declared_ = std::make_shared<std::vector<Index>>(std::move(indexes));
  }
  for (size_t i = CountUnchanged(old, declared_); i < declared_->size(); ++i)
    recorder_.AllowNames((*declared_)[i]);
  ForgetAdmissions();
}

void IndexKeeper::ForgetAdmissions() {
  for (SeenQuery* query : std::exchange(planned_, {})) query->admission.declared.reset();
}

datastore::DeclaredIndexes IndexKeeper::Declared() {
  CatchUp();
  return declared_;
}

persistence::IndexFile::Document IndexKeeper::CurrentDocument() {
  CatchUp();
  return document_;
}

const absl::Status& IndexKeeper::FileStatus() {
  CatchUp();
  return file_status_;
}

absl::Status IndexKeeper::EditFile(const persistence::IndexFile::Decision& decide) {
  ASSIGN_OR_RETURN(const IndexChange change, file_.TryUpdate(decide));
  CatchUp();
  if (change.empty()) return absl::OkStatus();
  indexes_added_ += change.add.size();
  Say(absl::StrFormat("the console added %s to %s, and removed %d",
                      Counted(change.add.size(), "index", "indexes"),
                      Printable(options_.index_file), change.remove.size()));
  return absl::OkStatus();
}

absl::Status IndexKeeper::Declare(const Index& index) { return Change(index, true); }
absl::Status IndexKeeper::Withdraw(const Index& index) { return Change(index, false); }

absl::Status IndexKeeper::Change(const Index& index, bool declare) {
  CatchUp();
  if (writes_file()) {
    const auto decide = [&](const IndexDocument& now) {
      return AdminChange(index, declare, now.indexes);
    };
    RETURN_IF_ERROR(file_.TryUpdate(decide).status());
    Say(absl::StrFormat("the admin API %s %s in %s", declare ? "created" : "deleted",
                        Describe(index), Printable(options_.index_file)));
    if (declare) ++indexes_added_;
  } else {
    RETURN_IF_ERROR(AdminChange(index, declare, *declared_).status());
    std::erase(declare ? withdrawn_for_run_ : declared_for_run_, AsDeployed(index));
    std::vector<Index>& changed = declare ? declared_for_run_ : withdrawn_for_run_;
    changed.push_back(AsDeployed(index));
  }
  TakeDeclared();
  return absl::OkStatus();
}

const datastore::Admission* IndexKeeper::Admit(const QueryShape& shape, const Origin& origin) {
  CatchUp();
  if (queries_.size() == kMaxRememberedShapes && !queries_.contains(shape)) {
    planned_.clear();
    queries_.clear();
  }
  const auto [entry, is_new] = queries_.try_emplace(shape);
  if (is_new) ++shapes_seen_;
  SeenQuery& query = entry->second;
  if (query.unwritten && std::chrono::steady_clock::now() >= retry_at_)
    AddIndexesFor(shape, query).IgnoreError();
  if (!query.is_apps && (origin.test.empty() || !IsInTestFile(origin))) {
    query.is_apps = true;
    if (std::exchange(query.is_tests_own, false)) query.admission.declared.reset();
  }
  if (query.admission.declared == nullptr) {
    query.origin = origin;
    Replan(shape, query);
  }
  if (query.admission.declared == nullptr || (query.unwritten && IsBrieflyBusy())) return nullptr;
  if (query.admission.refused) ++refused_queries_;
  return &query.admission;
}

bool IndexKeeper::IsBrieflyBusy() const {
  return busy_since_ && std::chrono::steady_clock::now() < *busy_since_ + kBusyFilePatience;
}

// A test may run a query that the app has built, so the app's source must rule that out.
std::optional<bool> IndexKeeper::IsTestsOwn(const QueryShape& shape, SeenQuery& query) {
  if (query.is_apps || query.is_tests_own) return query.is_tests_own;
  if (!query.awaits_scan_since) query.awaits_scan_since = std::chrono::steady_clock::now();
  const std::optional<bool> ruled_out = source_.RulesOut(shape, *query.awaits_scan_since);
  if (!ruled_out) return std::nullopt;
  query.awaits_scan_since.reset();
  query.is_tests_own = *ruled_out;
  if (query.is_tests_own)
    Say("no index is needed, as only a test has the query" + query.Cause(shape));
  return query.is_tests_own;
}

// Leaves the query without an admission while the source is being scanned for it.
void IndexKeeper::Replan(const QueryShape& shape, SeenQuery& query) {
  datastore::Plan plan = MakePlan(*declared_, shape);
  bool counts = !settings_.IsTestOnly(shape.kind);
  if (counts && plan.verdict != Verdict::kServed) {
    const std::optional<bool> is_tests_own = IsTestsOwn(shape, query);
    if (!is_tests_own) return;
    counts = !*is_tests_own;
  }
  if (counts && plan.verdict != Verdict::kServed && writes_file() && file_status_.ok()) {
    AddIndexesFor(shape, query).IgnoreError();
    plan = MakePlan(*declared_, shape);
  }
  if (counts && run_ != nullptr && !plan.branches.empty()) run_->NoteQuery(shape);
  const bool strict = counts && options_.require_indexes;
  const bool refused = strict && plan.verdict == Verdict::kUnserved;
  if (strict && std::exchange(query.told, plan.verdict) != plan.verdict) {
    const std::string lack =
        absl::StrFormat("%s lacks %s%s%s", Printable(options_.index_file), Describe(plan.missing),
                        InferenceLabel(plan), query.Cause(shape));
    if (refused) Say("refused a query: " + lack);
    if (plan.verdict == Verdict::kDisputed) {
      Say("warning: answered a query that only a disputed rule serves, and production may "
          "refuse: " +
          lack);
    }
  }
  query.admission = {declared_, std::move(plan), refused};
  planned_.push_back(&query);
}

absl::Status IndexKeeper::AddIndexesFor(const QueryShape& shape, SeenQuery& query) {
  const auto start = std::chrono::steady_clock::now();
  bool created = false;
  datastore::Plan plan;
  const absl::StatusOr<IndexChange> change = file_.TryUpdate([&](const IndexDocument& now) {
    created = !file_.exists();
    datastore::Planner planner;
    for (const size_t position : PositionsOfLikely(now.indexes, shape))
      planner.Add(now.indexes[position]);
    plan = planner.MakePlan(shape);
    return IndexChange{.add = IndexesToAdd(plan, planner, recorder_.SizesOf(shape.kind))};
  });
  if (file_.document() != document_) TakeDeclared();
  query.unwritten = !change.ok();
  if (absl::IsUnavailable(change.status())) {
    busy_since_ = busy_since_.value_or(start);
  } else {
    busy_since_.reset();
    const auto took = std::chrono::steady_clock::now() - start;
    if (!change.ok()) retry_at_ = start + kLeastRetryPause + kRetryPauseFactor * took;
  }
  if (!change.ok() && !IsBrieflyBusy() && !query.failure_told) {
    query.failure_told = true;
    Say(absl::StrFormat("warning: cannot add %s yet: %s%s",
                        Describe(MakePlan(*declared_, shape).missing), change.status().message(),
                        query.Cause(shape)));
  }
  if (!change.ok() || change->empty()) return change.status();
  indexes_added_ += change->add.size();
  if (run_ != nullptr) run_->NoteAdded(change->add);
  const std::string file = Printable(options_.index_file);
  if (created) {
    Say(absl::StrFormat(
        "created %s; if the app has an index file already, name it with --index-file", file));
  }
  Say(absl::StrFormat(
      "added %s to %s%s%s%s", Describe(change->add), file, InferenceLabel(plan),
      change->add == plan.missing ? "" : ", as one index on several arrays would explode",
      query.Cause(shape)));
  return absl::OkStatus();
}

absl::Status IndexKeeper::AddUnwritten() {
  CatchUp();
  for (auto& [shape, query] : queries_) {
    if (query.unwritten) RETURN_IF_ERROR(AddIndexesFor(shape, query));
  }
  busy_since_.reset();
  return absl::OkStatus();
}

bool IndexKeeper::TryAddingDelayed() {
  return !busy_since_ || !absl::IsUnavailable(AddUnwritten());
}

void IndexKeeper::ReportTo(TestRun* run) {
  run_ = run;
  ForgetAdmissions();
}

absl::Status IndexKeeper::Settle(TestRun& run) {
  std::set<Index> replaced;
  ASSIGN_OR_RETURN(const IndexChange change,
                   file_.TryUpdate([&](const IndexDocument& now) -> absl::StatusOr<IndexChange> {
                     ASSIGN_OR_RETURN(IndexChange wanted, run.End(now));
                     replaced.clear();
                     for (const size_t at : wanted.remove) replaced.insert(now.indexes[at]);
                     return wanted;
                   }));
  CatchUp();
  const std::set<Index> added(change.add.begin(), change.add.end());
  if (added == replaced) return absl::OkStatus();
  indexes_added_ = std::max<int64_t>(indexes_added_ + std::ssize(added) - std::ssize(replaced), 0);
  Say(absl::StrFormat(
      "replaced the %s that the tests added to %s by the cheapest set for their queries:%s",
      Counted(replaced.size(), "index", "indexes"), Printable(options_.index_file), Listed(added)));
  return absl::OkStatus();
}

std::string IndexKeeper::Finish() {
  os::RetryWhileBusy([this] { return AddUnwritten(); }).IgnoreError();
  const std::string file = Printable(options_.index_file);
  std::string summary =
      Counted(shapes_seen_, "Datastore query shape", "Datastore query shapes") + " seen";
  if (writes_file()) {
    absl::StrAppend(&summary, ", ", Counted(indexes_added_, "index", "indexes"), " added to ",
                    file);
  }
  if (options_.require_indexes) {
    absl::StrAppend(&summary, ", ", Counted(refused_queries_, "query", "queries"), " refused");
  }
  const datastore::Planner planner(*declared_);
  std::set<Index> missing;
  for (const auto& [shape, query] : queries_) {
    if (settings_.IsTestOnly(shape.kind) || query.is_tests_own) continue;
    for (Index& index : planner.MakePlan(shape).missing) missing.insert(std::move(index));
  }
  if (missing.empty()) return summary;
  return absl::StrCat(summary, "; ", file, " lacks ", Counted(missing.size(), "index", "indexes"),
                      ", which `dowser suggest --write` adds:", Listed(missing));
}

}  // namespace dowser::server
