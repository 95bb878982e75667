#include "cli/nested_runs.h"

#include <boost/filesystem/operations.hpp>
#include <string>

#include "base/os/open_files.h"

namespace dowser::cli {
namespace {

namespace fs = boost::filesystem;

constexpr const char* kVerdictFolderVariable = "DOWSER_OUTER_VERDICTS";
constexpr const char* kWorkingFolderVariable = "DOWSER_OUTER_FOLDER";
// An inner run makes an empty file of this name.
constexpr const char* kHadRequests = "had-requests";
constexpr const char* kRefusedAQuery = "refused-a-query";

}  // namespace

void PassOnToInnerRuns(const server::ServerOptions& options, const fs::path& folder,
                       os::Environment& environment) {
  environment[kVerdictFolderVariable] = folder.string();
  environment[kWorkingFolderVariable] =
      WorkingFolderOfOuterRun().value_or(fs::current_path()).string();
  if (options.indexes.require_indexes) environment["DOWSER_REQUIRE_INDEXES"] = "true";
  if (options.indexes.no_index_updates) environment["DOWSER_NO_INDEX_UPDATES"] = "true";
  if (options.fresh_log) environment["DOWSER_FRESH_LOG"] = "false";  // It has been emptied.

  // What dowser.yaml names is not passed on, as a package below may have a dowser.yaml of its own.
  const auto pass_on = [&](const char* option, const char* variable, const std::string& file) {
    if (options.on_command_line.contains(option) || !os::FirstSet({variable}).empty())
      environment[variable] = fs::absolute(file).string();
  };
  pass_on("--index-file", "DOWSER_INDEX_FILE", options.indexes.index_file);
  pass_on("--shape-log", "DOWSER_SHAPE_LOG", options.shape_log);
}

RunVerdict VerdictOfInnerRuns(const fs::path& folder) {
  boost::system::error_code absent;
  return {exists(folder / kHadRequests, absent), exists(folder / kRefusedAQuery, absent)};
}

void TellOuterRun(const RunVerdict& verdict) {
  const fs::path folder = os::FirstSet({kVerdictFolderVariable});
  if (folder.empty()) return;
  // Another inner run may have made it, or the outer one may have ended.
  if (verdict.had_requests) os::OutputFile::Create(folder / kHadRequests).IgnoreError();
  if (verdict.refused_a_query) os::OutputFile::Create(folder / kRefusedAQuery).IgnoreError();
}

std::optional<fs::path> WorkingFolderOfOuterRun() {
  const fs::path folder = os::FirstSet({kWorkingFolderVariable});
  return folder.empty() ? std::nullopt : std::optional(folder);
}

}  // namespace dowser::cli
