#include "cli/commands/source_scan.h"

#include "base/status_macros.h"
#include "persistence/index_file.h"
#include "scan/apps.h"
#include "scan/scan.h"
#include "scan/source_tree.h"
#include "suggest/datastore/source_review.h"

namespace dowser::cli {

absl::Status AddScannedQueries(std::vector<std::string> folders, const std::string& index_file,
                               Evidence& evidence) {
  const bool named = !folders.empty();
  if (!named) folders = scan::DefaultFolders(index_file);
  ASSIGN_OR_RETURN(const scan::SourceTree tree, scan::ReadSourceTree(folders));
  datastore::SourceSurvey survey = scan::Scan(tree.files);
  if (survey.empty() && !named && evidence.IsOnlyDynamoDb()) return absl::OkStatus();
  survey.unresolved.insert(survey.unresolved.end(), tree.unread.begin(), tree.unread.end());
  const AdviceSettings& settings = evidence.settings;
  std::erase_if(survey.queries,
                [&](const auto& query) { return settings.IsTestOnly(query.kind()); });
  std::erase_if(survey.unresolved, [&](const auto& query) {
    return !query.kind.empty() && settings.IsTestOnly(query.kind);
  });

  // Folders that the user has named are the app's.
  if (!named && !survey.empty()) {
    ASSIGN_OR_RETURN(const persistence::IndexFile file, persistence::IndexFile::Open(index_file));
    scan::App app{scan::PathFromRoot(index_file)};
    for (const datastore::Index& index : file.document()->indexes) app.kinds.insert(index.kind);
    for (const auto& [shape, stats] : evidence.datastore.queries) app.kinds.insert(shape.kind);
    for (const auto& [kind, stats] : evidence.datastore.kinds) app.kinds.insert(kind);
    MarkOtherApps(app, tree.index_files, survey);
  }
  AddSource(std::move(survey), evidence.datastore);
  return absl::OkStatus();
}

std::set<std::string, std::less<>> SourceWordsInCapitals(std::vector<std::string> folders,
                                                         const std::string& index_file) {
  if (folders.empty()) folders = scan::DefaultFolders(index_file);
  return WordsInCapitals(scan::ReadSourceTree(folders).value_or(scan::SourceTree()));
}

}  // namespace dowser::cli
