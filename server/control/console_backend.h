#pragma once

#include <string_view>

#include "emulator/store/store.h"
#include "observe/dynamodb/key_writes.h"
#include "persistence/shape_log.h"
#include "server/index_keeper.h"
#include "server/options.h"
#include "web/console_routes.h"

namespace dowser::server {

// Answers the console from a running emulator. It does nothing until it is asked.
class ConsoleBackend final : public web::ConsoleBackend {
 public:
  // All but `options` must outlive the backend.
  ConsoleBackend(const store::Store& store, IndexKeeper& keeper, persistence::ShapeLog& log,
                 const ServerOptions& options, const observe::KeyWrites& key_writes)
      : store_(store),
        keeper_(keeper),
        log_(log),
        options_(options.indexes),
        key_writes_(key_writes) {}

  Json Catalogue() override;
  Json Indexes() override;
  Json ExplainGql(std::string_view text) override;
  Json ExplainPartiql(std::string_view text) override;
  Json IndexEntries(const datastore::api::Key& key) override;
  Json KeySpread(std::string_view table, std::string_view index) override;
  Json Suggestion(datastore::SuggestionOptions options) override;
  absl::Status Apply(datastore::SuggestionOptions options, const web::IndexFileEdit& seen) override;

 private:
  const store::Database& Account() const;
  JsonText TablesJson() const;

  const store::Store& store_;
  IndexKeeper& keeper_;
  const persistence::ShapeLog& log_;
  const IndexKeeper::Options options_;
  const observe::KeyWrites& key_writes_;
};

}  // namespace dowser::server
