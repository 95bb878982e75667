#include "tests/scan/harness.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "scan/scan.h"

namespace dowser::scan {
namespace {

std::string Brief(const std::string& gql) {
  std::string brief;
  for (const char c : absl::StripPrefix(gql, "SELECT * FROM ")) {
    if (!absl::ascii_isdigit(c) || !brief.ends_with('?')) brief += c == '@' ? '?' : c;
  }
  return brief;
}

Found List(const std::vector<SourceFile>& files, bool with_places) {
  const datastore::SourceSurvey survey = Scan(files);
  Found found;
  const auto add = [&](const Location& place, const std::string& text) {
    found.push_back(with_places ? absl::StrCat(place.file, ":", place.line, " ", text) : text);
  };
  for (const datastore::SourceQuery& query : survey.queries) add(query.place, Brief(query.gql));
  for (const datastore::UnresolvedQuery& query : survey.unresolved) {
    add(query.place, query.kind.empty() ? "unresolved" : "unresolved " + query.kind);
  }
  return found;
}

}  // namespace

Found ScanFiles(const std::vector<SourceFile>& files) { return List(files, false); }

Found ScanFilesWithPlaces(const std::vector<SourceFile>& files) { return List(files, true); }

Found ScanPython(std::string_view code) {
  return ScanFiles({{"app.py", R"(
from google.cloud import ndb
class Task(ndb.Model):
  a = ndb.StringProperty()
  b = ndb.StringProperty()
  c = ndb.StringProperty()
  t = ndb.DateTimeProperty()
)" + std::string(code)}});
}

Found ScanGo(std::string_view code) {
  return ScanFiles({{"app.go", "package app\nimport \"cloud.google.com/go/datastore\"\n" +
                                   std::string(code) + "\n"}});
}

Found ScanTypeScript(std::string_view code) {
  return ScanFiles({{"app.ts", R"(
import {Datastore, PropertyFilter, and, or} from '@google-cloud/datastore';
const ds = new Datastore();
)" + std::string(code)}});
}

}  // namespace dowser::scan
