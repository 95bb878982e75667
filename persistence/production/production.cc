#include "persistence/production/production.h"

#include <algorithm>
#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>

#include "absl/strings/str_format.h"
#include "base/messages.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "persistence/production/exported_tables.h"
#include "persistence/production/exports.h"

namespace dowser::persistence {
namespace {

namespace fs = boost::filesystem;

struct RecordKind {
  Reading (*read)(Part, Exports&);
  const char* lack;  // What is said of those that hold nothing of use.
  bool is_log;       // One of its many files may well hold nothing.
};

constexpr RecordKind kRecordKinds[] = {
    {ReadTrailEvent,
     "CloudTrail events failed, are not about DynamoDB items, or are PartiQL writes", true},
    {ReadAuditEntry, "log entries hold no Datastore query that can be read", true},
    {ReadListedIndex, "indexes are Firestore's own, and not Datastore's"},
    {ReadTerraformState, "Terraform states hold no Datastore index that has been applied"},
    {ReadStatistics, "answers hold no statistics of indexes"},
    {ReadTableDescription, "descriptions of tables lack a key"},
    {ReadMetrics,
     "sets of metrics are incomplete, or lack the labels that `dowser production-script` gives "
     "them"},
};

struct Yield {
  int64_t taken = 0;
  std::map<const RecordKind*, int64_t> useless;

  std::string Lacks() const {
    std::string text;
    for (const auto& [kind, count] : useless)
      absl::StrAppendFormat(&text, "%s%d of its %s", text.empty() ? "" : "; ", count, kind->lack);
    return text.empty() ? "it is empty" : text;
  }
};

absl::Status YieldsNothing(const fs::path& path, const Yield& yield) {
  return absl::InvalidArgumentError(absl::StrFormat("%s tells nothing of production: %s",
                                                    Printable(path.string()), yield.Lacks()));
}

absl::StatusOr<Yield> ReadExport(const fs::path& file, Exports& exports) {
  boost::system::error_code unknown;
  exports.file = {"", file.string(), std::max<int64_t>(fs::last_write_time(file, unknown), 0)};
  Yield yield;
  RETURN_IF_ERROR(ForEachRecord(file, [&](Part record) {
    for (const RecordKind& kind : kRecordKinds) {
      const Reading reading = kind.read(record, exports);
      if (reading == Reading::kOther) continue;
      ++(reading == Reading::kTaken ? yield.taken : yield.useless[&kind]);
      return absl::OkStatus();
    }
    return absl::InvalidArgumentError(absl::StrFormat(
        "%s: %s", Printable(file.string()),
        record["error"]
            ? "this is an error's text, so the export failed"
            : "this is no export that Dowser knows; `dowser production-script` makes those"));
  }));
  return yield;
}

absl::StatusOr<std::vector<fs::path>> ExportsAt(const fs::path& path) {
  boost::system::error_code error;
  if (!fs::is_directory(path, error)) return std::vector{path};
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator entry(path, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    // CloudTrail's digests stand beside its logs.
    if (name.starts_with('.') || name == "CloudTrail-Digest") {
      entry.disable_recursion_pending();
    } else if (boost::system::error_code ignored; !fs::is_directory(entry->path(), ignored)) {
      files.push_back(entry->path());
    }
  }
  if (error) return absl::ErrnoToStatus(error.value(), Printable(path.string()));
  std::ranges::sort(files);
  return files;
}

absl::Status ReadExportsAt(const fs::path& path, Exports& exports) {
  ASSIGN_OR_RETURN(const std::vector<fs::path> files, ExportsAt(path));
  Yield all;
  for (const fs::path& file : files) {
    ASSIGN_OR_RETURN(const Yield yield, ReadExport(file, exports));
    const bool is_log = !yield.useless.empty() && yield.useless.begin()->first->is_log;
    if (yield.taken == 0 && !is_log) return YieldsNothing(file, yield);
    all.taken += yield.taken;
    for (const auto& [kind, count] : yield.useless) all.useless[kind] += count;
  }
  if (all.taken == 0) return YieldsNothing(path, all);
  if (!all.useless.empty())
    Say(absl::StrFormat("%s: read %s; %s", Printable(path.string()),
                        Counted(all.taken, "record", "records"), all.Lacks()));
  return absl::OkStatus();
}

absl::Status JoinUsage(Exports& exports) {
  size_t joined = 0;
  for (auto& [database, deployment] : exports.deployments) {
    for (auto& [index, deployed] : deployment.indexes) {
      const auto usage = exports.usage.find(deployed.id);
      if (usage == exports.usage.end()) continue;
      deployed.usage = usage->second;
      ++joined;
    }
  }
  if (joined > 0 || exports.usage.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrFormat("%s names indexes only by their ids, so --production also needs the list of "
                      "the same database's indexes",
                      Printable(exports.usage.begin()->second.source.file)));
}

void AddDatastoreExports(Exports& exports, datastore::Workload& workload) {
  if (!exports.deployments.empty()) {
    // The tests may well call the database by another name than production does.
    datastore::Databases::Names listed;
    for (const auto& [database, deployment] : exports.deployments) listed.insert(database);
    if (!std::ranges::includes(workload.databases.All(), listed))
      workload.databases = datastore::Databases(listed);
    workload.databases.deployed = std::move(exports.deployments);
  }
  for (const auto& [subject, usage] : exports.built_in_usage) {
    const auto [entry, is_new] =
        workload.built_in_usage.try_emplace({subject[0], subject[1]}, usage);
    if (is_new) continue;
    datastore::IndexUsage& both = entry->second;
    both.bytes += usage.bytes;
    both.last_used = std::max(both.last_used, usage.last_used);
    both.tracked_since = std::min(both.tracked_since, usage.tracked_since) == 0
                             ? 0
                             : std::max(both.tracked_since, usage.tracked_since);
  }
  workload.audit_log = exports.audit_log;
  for (const auto& [shape, seen] : exports.queries) {
    workload.queries.try_emplace(shape,
                                 datastore::QueryStats{.source = datastore::Source::kProduction,
                                                       .count = seen.count,
                                                       .last_seen = seen.last_seen});
  }
}

}  // namespace

absl::Status AddProduction(const std::vector<std::string>& paths, Evidence& evidence) {
  if (paths.empty()) return absl::OkStatus();
  Exports exports;
  for (const std::string& path : paths) RETURN_IF_ERROR(ReadExportsAt(path, exports));
  RETURN_IF_ERROR(JoinUsage(exports));
  evidence.from_production.try_emplace("");
  evidence.datastore.idle_days = evidence.settings.idle_days;
  AddDatastoreExports(exports, evidence.datastore);
  return AddExportedTables(exports.tables, evidence);
}

}  // namespace dowser::persistence
