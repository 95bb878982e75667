#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "emulator/datastore/loader.h"
#include "emulator/dynamodb/wire/json.h"
#include "persistence/transfer/draft.h"
#include "persistence/transfer/transfer.h"

namespace dowser::persistence {

// The projects and tables that a file names.
struct Sources {
  using Names = std::set<std::string, std::less<>>;

  Names projects;
  Names tables;
};

// What to take from a file. A transfer's project and table are where a lone source goes, unless
// they pick one source out of several.
struct Picking {
  bool nothing = false;  // Only the sources are noted.
  bool project = false;
  bool table = false;
};

// Writes to a copy of a store. Every record gets the checks that a client's write would, and the
// store sees nothing until all have passed.
class Importer {
 public:
  // The first four must outlive it.
  Importer(const Transfer& transfer, const datastore::DeclaredIndexes& indexes, store::Clock& clock,
           store::Store& store, Picking picking = {});
  ~Importer();

  const Transfer& transfer() const { return transfer_; }

  // Those met so far. Projects are noted only if the transfer names one, and so are tables.
  const Sources& sources() const { return sources_; }

  // Passes over one that is not selected. It may change `entity`.
  absl::Status PutEntity(datastore::DecodedEntity& entity);

  // The same in two steps, of which any thread may take the first. Where that gives nothing, or the
  // second returns false, the entity is left for PutEntity().
  struct PreparedEntity {
    std::string origin;  // The project that the file names.
    store::Change change;
  };
  std::optional<PreparedEntity> Prepare(datastore::DecodedEntity& entity,
                                        datastore::Loader::Scratch& scratch) const;
  absl::StatusOr<bool> PutPrepared(PreparedEntity entity);

  // Other clients are served while `wait` runs.
  absl::Status WaitFor(absl::FunctionRef<void()> wait);

  // `request` is CreateTable's, and may have a TimeToLiveSpecification. A table that exists stays
  // as it is.
  absl::Status CreateTable(dynamodb::Json request);

  // `source` is the table that the file names, if any.
  absl::Status PutItem(std::string_view source, dynamodb::Json item);

  // Whether reading has failed only because of what another client wrote meanwhile.
  bool met_other_write() const { return met_other_write_; }

  absl::StatusOr<Moved> Commit();

 private:
  struct Stage;
  // Where the prepared entities of one project go.
  struct Destination {
    std::string origin;
    std::string store_name;
    bool takes_prepared;
  };

  absl::Status LetOthersIn();
  absl::Status CatchUp();
  absl::Status TakeTables();
  bool IsSelected(const datastore::api::Key& key) const;
  const std::string& ProjectFor(const std::string& origin) const;
  absl::StatusOr<bool> Takes(std::string_view source, const std::string& target, bool is_picked,
                             Sources::Names& met) const;

  const Transfer& transfer_;
  const Picking picking_;
  Sources sources_;
  Draft draft_;
  datastore::Loader loader_;
  std::unique_ptr<Stage> stage_;
  std::optional<Destination> destination_;  // The latest, until another client writes.
  Moved moved_;
  bool met_other_write_ = false;
};

}  // namespace dowser::persistence
