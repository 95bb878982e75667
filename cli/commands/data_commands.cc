#include <boost/filesystem/operations.hpp>
#include <memory>

#include "absl/strings/str_format.h"
#include "base/json_reader.h"
#include "base/json_text.h"
#include "base/messages.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "cli/commands/data_options.h"
#include "cli/exit_status.h"
#include "persistence/data_dir/data_directory.h"
#include "persistence/data_dir/data_files.h"
#include "server/transfers.h"
#include "web/transport/client.h"

namespace dowser::cli {
namespace {

absl::StatusOr<persistence::Moved> TransferByServer(const TransferOptions& options,
                                                    bool exporting) {
  JsonText::Members arguments = {{"path", boost::filesystem::absolute(options.path).string()}};
  for (const auto& [name, value] : {std::pair("format", options.format),
                                    {"project", options.project},
                                    {"table", options.table},
                                    {"access_key", options.access_key}}) {
    if (!value.empty()) arguments.emplace_back(name, value);
  }
  const absl::StatusOr<web::HttpResponse> response =
      web::PostJson(options.url, exporting ? "/_dowser/api/export" : "/_dowser/api/import",
                    JsonText::Object(arguments).text());
  if (!response.ok()) {
    return absl::UnavailableError(
        absl::StrFormat("%s. Name a running Dowser with --url, or a folder with --data-dir.",
                        response.status().message()));
  }
  rapidjson::Document answer;
  RETURN_IF_ERROR(ParseJson(options.url, 1, response->body, answer));
  JsonReader reader;
  if (response->status != 200)
    return absl::UnknownError(Printable(reader.String(reader.Object(answer, "error"), "message")));
  return persistence::Moved{reader.Integer(answer, "entities"), reader.Integer(answer, "tables"),
                            reader.Integer(answer, "items")};
}

absl::StatusOr<persistence::Moved> TransferDirectly(const TransferOptions& options,
                                                    bool exporting) {
  if (exporting && !persistence::HoldsData(options.data_dir)) {
    return absl::NotFoundError(options.data_dir + ": there is no such folder of Dowser's data");
  }
  store::Store store;
  store::Clock clock;
  ASSIGN_OR_RETURN(const auto directory, persistence::DataDirectory::Open(
                                             {.folder = options.data_dir, .warn = Say}, store));
  server::Transfers transfers(store, clock,
                              [] { return std::make_shared<std::vector<datastore::Index>>(); });
  const persistence::Transfer transfer{.path = options.path,
                                       .entities = {options.project},
                                       .table = options.table,
                                       .access_key = options.access_key};
  if (!exporting) return transfers.Import(transfer);
  ASSIGN_OR_RETURN(const persistence::ExportFormat format,
                   persistence::ChooseFormat(options.format, options.path));
  return transfers.Export(transfer, format);
}

int RunTransfer(const TransferOptions& options, bool exporting) {
  const absl::StatusOr<persistence::Moved> moved = options.data_dir.empty()
                                                       ? TransferByServer(options, exporting)
                                                       : TransferDirectly(options, exporting);
  if (!moved.ok()) return Fail(moved.status());
  Say(absl::StrFormat("%s %s", exporting ? "exported" : "imported", moved->Describe()));
  return kExitOk;
}

}  // namespace

int RunImport(const TransferOptions& options) { return RunTransfer(options, /*exporting=*/false); }
int RunExport(const TransferOptions& options) { return RunTransfer(options, /*exporting=*/true); }

int RunSalvage(const std::string& from, const std::string& to) {
  const absl::StatusOr<std::vector<std::string>> losses = persistence::Salvage(from, to);
  if (!losses.ok()) return Fail(losses.status());
  for (const std::string& loss : *losses) Say(loss);
  Say(to + (losses->empty() ? " holds a copy; nothing was damaged"
                            : " holds all that could be read; a commit may be there in part"));
  return kExitOk;
}

}  // namespace dowser::cli
