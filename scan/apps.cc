#include "scan/apps.h"

#include <algorithm>

#include "scan/words.h"

namespace dowser::scan {
namespace {

std::string_view HomeOf(std::string_view index_file, const datastore::SourceSurvey& survey) {
  std::string_view home = WithoutLastPiece(index_file, '/');
  const auto is_inside = [&](const auto& query) { return IsWithin(query.place.file, home); };
  while (!home.empty() && std::ranges::none_of(survey.queries, is_inside) &&
         std::ranges::none_of(survey.unresolved, is_inside)) {
    home = WithoutLastPiece(home, '/');
  }
  return home;
}

}  // namespace

void MarkOtherApps(const App& app, const std::vector<std::string>& index_files,
                   datastore::SourceSurvey& survey) {
  const std::string_view home = HomeOf(app.index_file, survey);
  std::set<std::string_view> other_homes;
  for (const std::string& file : index_files) other_homes.insert(HomeOf(file, survey));
  other_homes.erase(home);
  const auto has_other_home = [&](const std::string& file) {
    return std::ranges::any_of(other_homes, [&](std::string_view other) {
      return IsWithin(file, other) && !(IsWithin(file, home) && home.size() > other.size());
    });
  };

  std::set<std::string_view> own_folders;
  for (const datastore::SourceQuery& query : survey.queries) {
    if (app.kinds.contains(query.kind()))
      own_folders.insert(WithoutLastPiece(query.place.file, '/'));
  }
  for (datastore::SourceQuery& query : survey.queries) {
    const std::string& file = query.place.file;
    query.foreign = has_other_home(file) ||
                    (!IsWithin(file, home) && !own_folders.contains(WithoutLastPiece(file, '/')));
  }
  for (datastore::UnresolvedQuery& query : survey.unresolved) {
    query.foreign = has_other_home(query.place.file);
  }
}

}  // namespace dowser::scan
