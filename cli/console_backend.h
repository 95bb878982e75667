#pragma once

#include <string_view>

#include "cli/index_keeper.h"
#include "cli/server_options.h"
#include "emulator/store/store.h"
#include "persistence/shape_log.h"
#include "web/console_routes.h"

namespace dowser::cli {

// Answers the console from a running emulator. It does nothing until it is asked.
class ConsoleBackend final : public web::ConsoleBackend {
 public:
  // The first three must outlive the backend.
  ConsoleBackend(const store::Store& store, IndexKeeper& keeper, persistence::ShapeLog& log,
                 const ServerOptions& options)
      : store_(store), keeper_(keeper), log_(log), options_(options.indexes) {}

  Json Catalogue() override;
  Json Indexes() override;
  Json Explain(std::string_view gql) override;
  Json IndexEntries(const datastore::api::Key& key) override;
  Json LogRecords(std::string_view type_prefix) override;
  Json KeySpread(std::string_view table, std::string_view index) override;
  Json Suggestion(datastore::SuggestionOptions options) override;
  absl::Status Apply(datastore::SuggestionOptions options, const web::IndexFileEdit& seen) override;

 private:
  JsonText TablesJson() const;

  const store::Store& store_;
  IndexKeeper& keeper_;
  const persistence::ShapeLog& log_;
  const IndexKeeper::Options options_;
};

}  // namespace dowser::cli
