#include "scan/other_clients.h"

#include <algorithm>
#include <optional>

#include "absl/strings/str_format.h"
#include "scan/words.h"

namespace dowser::scan {
namespace {

// Its lists are separated by spaces.
struct OtherClient {
  std::string_view name;
  std::string_view extensions;
  std::string_view imports;
  std::string_view calls;   // If there are any, a file without one of them makes no query.
  std::string_view beside;  // Of a mapper for any database: what another file must have.
};

constexpr std::string_view kAppEngine = "com.google.appengine";
constexpr std::string_view kJavaClients =
    "com.google.cloud.datastore com.google.appengine.api.datastore com.googlecode.objectify";

constexpr OtherClient kOtherClients[] = {
    {"JDO", "java", "javax.jdo", "newQuery newNamedQuery", kAppEngine},
    {"JPA", "java", "javax.persistence", "createQuery createNamedQuery", kAppEngine},
    {"Spring Data", "java kt", "spring.data.datastore gcp.data.datastore",
     "DatastoreRepository DatastoreTemplate DatastoreOperations"},
    {"Slim3", "java", "org.slim3.datastore", "query"},
    {"Catatumbo", "java", "com.jmethods.catatumbo", "EntityManager"},
    {"Mercari's client", "go", "go.mercari.io/datastore", "NewQuery"},
    {"gstore", "js mjs cjs ts", "gstore-node"},
    {"Djangae", "py", "djangae.db gcloudc.db djangoappengine.db"},
    {"gcloud-aio", "py", "gcloud.aio.datastore gcloud.rest.datastore", "Query GQLQuery"},
    {"Kotlin", "kt", kJavaClients},
    {"Scala", "scala", kJavaClients},
    {"Groovy", "groovy", kJavaClients},
    {"Clojure", "clj", kJavaClients},
    {"C#", "cs", "Google.Cloud.Datastore"},
    {"PHP", "php", R"(Google\Cloud\Datastore GDS\Store)"},
    {"Ruby", "rb", "google/cloud/datastore Google::Cloud::Datastore ActiveModel::Datastore"},
    {"Dart", "dart", "package:gcloud/db.dart package:gcloud/datastore.dart"},
};

bool IsFor(const OtherClient& client, std::string_view file) {
  return IsOneOf(LastPiece(file, '.'), client.extensions);
}

// What precedes one of `words` in `text`, if it has any.
std::optional<std::string_view> TextBefore(std::string_view words, std::string_view text) {
  std::optional<std::string_view> found;
  ForEachPiece(words, ' ', [&](std::string_view word) {
    HasWord(text, word, [&](std::string_view before, std::string_view /*after*/) {
      found = found.value_or(before);
      return true;
    });
  });
  return found;
}

std::optional<int> LineOfImport(const OtherClient& client, const SourceFile& file) {
  if (!IsFor(client, file.path)) return std::nullopt;
  const std::optional<std::string_view> before = TextBefore(client.imports, file.text);
  if (!before || (!client.calls.empty() && !TextBefore(client.calls, file.text)))
    return std::nullopt;
  return static_cast<int>(std::ranges::count(*before, '\n')) + 1;
}

}  // namespace

bool MayUseOtherClient(std::string_view file) {
  return std::ranges::any_of(kOtherClients, [&](auto& client) { return IsFor(client, file); });
}

std::vector<datastore::UnresolvedQuery> FindOtherClients(std::span<const SourceFile> files) {
  std::vector<datastore::UnresolvedQuery> found;
  for (const OtherClient& client : kOtherClients) {
    const size_t earlier = found.size();
    for (const SourceFile& file : files) {
      const std::optional<int> line = LineOfImport(client, file);
      if (!line) continue;
      found.push_back({{.file = file.path, .line = *line, .from_root = true},
                       "",
                       absl::StrFormat("the scan does not read queries in %s", client.name)});
    }
    const auto shows_datastore = [&](const SourceFile& file) {
      return HasWord(file.text, client.beside, Anywhere);
    };
    if (found.size() > earlier && !client.beside.empty() &&
        std::ranges::none_of(files, shows_datastore)) {
      found.resize(earlier);
    }
  }
  return found;
}

}  // namespace dowser::scan
