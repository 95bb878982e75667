#pragma once

// The console's page, and the calls of the control API that feed it. docs/console.md describes
// each call.

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "emulator/datastore/messages.h"
#include "suggest/datastore/suggestion.h"
#include "web/http_message.h"

namespace dowser::web {

// The text of the index file before and after a suggestion.
struct IndexFileEdit {
  std::string before;
  std::string after;

  bool operator==(const IndexFileEdit&) const = default;
};

// What the two data APIs cannot tell. Each answer is JSON.
class ConsoleBackend {
 public:
  using Json = absl::StatusOr<std::string>;

  virtual ~ConsoleBackend() = default;

  virtual Json Catalogue() = 0;
  virtual Json Indexes() = 0;
  virtual Json ExplainGql(std::string_view text) = 0;
  virtual Json ExplainPartiql(std::string_view text) = 0;
  virtual Json IndexEntries(const datastore::api::Key& key) = 0;
  // `index` is empty for the table itself.
  virtual Json KeySpread(std::string_view table, std::string_view index) = 0;
  virtual Json Suggestion(datastore::SuggestionOptions options) = 0;
  // ABORTED, with the file untouched, unless the suggestion is still exactly `seen`.
  virtual absl::Status Apply(datastore::SuggestionOptions options, const IndexFileEdit& seen) = 0;
};

// Nothing if the request is not the console's.
std::optional<HttpResponse> ServeConsole(ConsoleBackend& backend, HttpRequest& request);

}  // namespace dowser::web
