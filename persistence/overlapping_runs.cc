#include "persistence/overlapping_runs.h"

#include <boost/filesystem/operations.hpp>

#include "absl/strings/str_format.h"
#include "base/os/files.h"
#include "base/status_macros.h"
#include "observe/datastore/workload_reader.h"
#include "observe/log_text.h"
#include "suggest/index_file/index_document.h"

namespace dowser::persistence {
namespace {

boost::filesystem::path LedgerBeside(const boost::filesystem::path& index_file) {
  const boost::filesystem::path file = os::FollowLinks(index_file);
  return file.parent_path() / ("." + file.filename().string() + ".runs");
}

observe::LogRecords RecordsOf(const datastore::Workload& workload) {
  observe::LogRecords records;
  for (const auto& [shape, stats] : workload.queries) {
    records.Of<observe::QueryRecord>()[shape].count = 1;
  }
  for (const auto& [kind, stats] : workload.kinds) {
    records.Of<observe::KindRecord>()[kind].max_path_length = stats.sizes.path_length;
    for (const datastore::ArrayLengths& lengths : stats.sizes.arrays) {
      observe::ArraysRecord::Shape shape{kind};
      observe::Tally<observe::ArraysRecord> tally;
      for (const auto& [name, length] : lengths) {
        tally.max_lengths[std::to_string(shape.names.size())] = length;
        shape.names.push_back(name);
      }
      records.Of<observe::ArraysRecord>()[shape].Merge(tally);
    }
  }
  return records;
}

void RemoveLedger(const boost::filesystem::path& file) {
  boost::system::error_code ignored;
  boost::filesystem::remove(file, ignored);
}

}  // namespace

OverlappingRuns::OverlappingRuns(const boost::filesystem::path& index_file)
    : file_(LedgerBeside(index_file)) {
  EnsureJoined();
  // It was left for a run that was killed, and its indexes may have been deployed since.
  if (IsAlone()) RemoveLedger(file_);
}

void OverlappingRuns::EnsureJoined() {
  if (!presence_) presence_ = os::Presence::Announce(file_);
}

bool OverlappingRuns::Exist() const { return !IsAlone() || os::StampOf(file_) != os::FileStamp(); }

absl::Status OverlappingRuns::Collect(RunLedger& ledger) const {
  const absl::StatusOr<std::string> text = os::ReadFile(file_);
  if (absl::IsNotFound(text.status())) return absl::OkStatus();
  RETURN_IF_ERROR(text.status());
  const size_t log_start = std::min(text->find(observe::kLogHeader), text->size());
  ASSIGN_OR_RETURN(const datastore::IndexDocument added,
                   datastore::ParseIndexDocument(file_.string(), text->substr(0, log_start)));
  observe::LogRecords records = RecordsOf(ledger.workload);
  RETURN_IF_ERROR(ParseLog(file_.string(), text->substr(log_start), records));
  ledger.provisional.insert(added.indexes.begin(), added.indexes.end());
  ledger.workload = ReadDatastoreWorkload(records);
  return absl::OkStatus();
}

absl::Status OverlappingRuns::Leave(const RunLedger& ledger) {
  const bool is_last = IsAlone();
  presence_.reset();
  if (is_last) {
    RemoveLedger(file_);
    return absl::OkStatus();
  }
  std::string indexes = "indexes:\n";
  for (const datastore::Index& index : ledger.provisional) indexes += ToYamlItem(index);
  return os::ReplaceFile(
      file_,
      absl::StrFormat("%s%s%s", indexes, observe::kLogHeader, LogLines(RecordsOf(ledger.workload))),
      {.durable = false});
}

}  // namespace dowser::persistence
