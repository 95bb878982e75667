#include "scan/scan.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>

#include "scan/analysis/search.h"
#include "scan/analysis/sites.h"
#include "scan/other_clients.h"
#include "scan/parallel.h"

namespace dowser::scan {
namespace {

using datastore::SourceQuery;
using datastore::UnresolvedQuery;

void Tidy(std::vector<SourceQuery>& queries) {
  const auto key = [](const SourceQuery& query) {
    return std::tie(query.place.file, query.place.line, query.gql);
  };
  std::ranges::sort(queries, {}, key);
  const auto are_same = [&](const SourceQuery& a, const SourceQuery& b) {
    return key(a) == key(b);
  };
  queries.erase(std::unique(queries.begin(), queries.end(), are_same), queries.end());
}

// One entry for each line and kind, which says least about its forms.
void Tidy(std::vector<UnresolvedQuery>& queries) {
  std::map<std::tuple<std::string, int, std::string>, UnresolvedQuery> merged;
  for (const UnresolvedQuery& query : queries) {
    const auto [entry, is_new] =
        merged.try_emplace({query.place.file, query.place.line, query.kind}, query);
    UnresolvedQuery& known = entry->second;
    if (is_new || known.IsOpen()) continue;
    known.forms.insert(known.forms.end(), query.forms.begin(), query.forms.end());
    known.properties.insert(query.properties.begin(), query.properties.end());
    if (query.IsOpen()) known = query;
  }
  queries.clear();
  for (auto& [key, query] : merged) queries.push_back(std::move(query));
}

}  // namespace

datastore::SourceSurvey Scan(std::span<const SourceFile> files) {
  std::map<const Language*, std::vector<const SourceFile*>> by_language;
  for (const SourceFile& file : files) {
    if (const Language* language = LanguageOf(file.path)) by_language[language].push_back(&file);
  }
  // One language is parsed while another is analysed, which takes only one core.
  std::vector<datastore::SourceSurvey> parts(by_language.size());
  InParallel(parts.size(), [&](size_t i) {
    auto& [language, own] = *std::next(by_language.begin(), static_cast<ptrdiff_t>(i));
    Program program(*language, std::move(own));
    AddSites(Search(program), parts[i]);
  });
  datastore::SourceSurvey survey{.unresolved = FindOtherClients(files)};
  for (datastore::SourceSurvey& part : parts) {
    std::ranges::move(part.queries, std::back_inserter(survey.queries));
    std::ranges::move(part.unresolved, std::back_inserter(survey.unresolved));
  }
  Tidy(survey.queries);
  Tidy(survey.unresolved);
  return survey;
}

}  // namespace dowser::scan
