#include "server/transfers.h"

#include <boost/filesystem/operations.hpp>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "base/messages.h"
#include "base/os/terminal.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "emulator/datastore/projects.h"
#include "emulator/dynamodb/accounts.h"
#include "server/options.h"

namespace dowser::server {
namespace {

using persistence::ExportFormat;
using persistence::Moved;
using persistence::Transfer;

// A line on the terminal that counts records for as long as this object lasts.
class ProgressLine {
 public:
  ProgressLine(const char* doing, Transfer& transfer) {
    if (!os::ErrorIsTerminal()) return;
    transfer.progress = [this, doing](int64_t records) {
      absl::FPrintF(stderr, "\rdowser: %s, %d records so far", doing, records);
      shown_ = true;
    };
  }
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (shown_) absl::FPrintF(stderr, "\r\x1b[K");
  }

 private:
  bool shown_ = false;
};

}  // namespace

absl::StatusOr<Moved> Transfers::Import(Transfer transfer) {
  const ProgressLine progress("importing", transfer);
  transfer.default_project = DefaultProject();
  transfer.data_directory = data_directory_;
  return persistence::Import(transfer, indexes_(), clock_, store_);
}

absl::StatusOr<Moved> Transfers::Export(Transfer transfer, ExportFormat format) {
  const std::vector<std::string> keys = dynamodb::IsolatedKeys(store_.LastingDatabases());
  if (!keys.empty() && transfer.access_key.empty() && transfer.entities.project.empty() &&
      format != ExportFormat::kDatastore) {
    const std::string owners =
        "these access keys have tables of their own: " + Printable(absl::StrJoin(keys, ", "));
    if (store_.Read(dynamodb::StoreNameOf("")).tables().empty())
      return absl::FailedPreconditionError(owners + "; name one with --access-key");
    Say("warning: only the shared tables are exported, and " + owners);
  }
  const ProgressLine progress("exporting", transfer);
  // A test worker's data is exported only when it is asked for by name.
  store::Databases data = store_.LastingDatabases();
  for (const std::string& name : {datastore::StoreNameOf(transfer.entities.project),
                                  dynamodb::StoreNameOf(transfer.access_key)}) {
    if (store_.databases().contains(name)) data[name] = store_.Read(name);
  }
  return persistence::Export(transfer, format, data, clock_.Now());
}

absl::StatusOr<boost::filesystem::path> Transfers::ExportEverything(
    const boost::filesystem::path& path) {
  const auto export_tables = [this](const std::string& access_key,
                                    const boost::filesystem::path& file) {
    return persistence::Export(
               {.path = file}, ExportFormat::kFixture,
               {{dynamodb::StoreNameOf(""), store_.Read(dynamodb::StoreNameOf(access_key))}},
               clock_.Now())
        .status();
  };
  const bool one_file = path.extension() == ".jsonl";
  const boost::filesystem::path target = one_file ? path : path / persistence::NameForExportNow();
  const boost::filesystem::path tables = one_file ? path : target / persistence::kDynamoDbCompanion;
  RETURN_IF_ERROR(persistence::Export({.path = target},
                                      one_file ? ExportFormat::kFixture : ExportFormat::kDatastore,
                                      store_.LastingDatabases(), clock_.Now())
                      .status());
  if (!one_file && !store_.Read(dynamodb::StoreNameOf("")).tables().empty())
    RETURN_IF_ERROR(export_tables("", tables));

  // An access key is a client's text, so it is kept out of the file's name.
  int number = 0;
  for (const std::string& key : dynamodb::IsolatedKeys(store_.LastingDatabases())) {
    const auto file = boost::filesystem::path(tables).replace_extension(
        absl::StrFormat(".key-%d.jsonl", ++number));
    RETURN_IF_ERROR(export_tables(key, file));
    Say(absl::StrFormat("exported the tables of access key %s to %s", DoubleQuoted(key),
                        file.string()));
  }
  return target;
}

absl::Status Transfers::CheckExportOfEverything(const boost::filesystem::path& path) {
  const bool one_file = path.extension() == ".jsonl";
  const boost::filesystem::path trial = one_file ? path : path / persistence::NameForExportNow();
  RETURN_IF_ERROR(persistence::Export({.path = trial},
                                      one_file ? ExportFormat::kFixture : ExportFormat::kDynamoDb,
                                      {}, absl::Now())
                      .status());
  boost::system::error_code ignored;
  boost::filesystem::remove(trial, ignored);
  return absl::OkStatus();
}

absl::Status Transfers::AllowFiles(const boost::filesystem::path& folder) {
  boost::system::error_code error;
  allowed_ = boost::filesystem::canonical(folder, error);
  return error ? absl::ErrnoToStatus(error.value(), folder.string()) : absl::OkStatus();
}

absl::StatusOr<Transfer> Transfers::Confined(Transfer transfer) const {
  if (!allowed_) {
    return absl::PermissionDeniedError(
        "Start the server with --allow-files DIR to let it read and write files in that folder.");
  }
  const std::string& text = transfer.path.string();
  if (text.empty() || text.starts_with("gs://") || text.find('\0') != std::string::npos) {
    return absl::InvalidArgumentError(
        "Give a path on Dowser's machine, inside the folder given with --allow-files.");
  }
  transfer.path = boost::filesystem::absolute(transfer.path, *allowed_);
  transfer.confined_to = allowed_;
  return transfer;
}

absl::StatusOr<std::string> Transfers::ExportEntities(const std::string& folder,
                                                      const datastore::EntitySelection& selection,
                                                      Job* job) {
  ASSIGN_OR_RETURN(const Transfer transfer,
                   Confined({.path = folder, .entities = selection, .job = job}));
  RETURN_IF_ERROR(Export(transfer, ExportFormat::kDatastore).status());
  return persistence::OverallMetadataIn(transfer.path).string();
}

absl::Status Transfers::ImportEntities(const std::string& path,
                                       const datastore::EntitySelection& selection, Job* job) {
  ASSIGN_OR_RETURN(Transfer transfer, Confined({.path = path, .entities = selection, .job = job}));
  return Import(std::move(transfer)).status();
}

}  // namespace dowser::server
