#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "emulator/dynamodb/wire/json.h"
#include "persistence/transfer/transfer.h"

namespace google::datastore::v1 {
class Entity;
}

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

// Writes to a copy of a store through services of its own, so that every record gets the checks
// that a client's write would, and the store sees nothing until all have passed.
class Importer {
 public:
  // The first four must outlive it.
  Importer(const Transfer& transfer, const datastore::DeclaredIndexes& indexes, store::Clock& clock,
           store::Store& store, Picking picking = {});
  ~Importer();

  const Transfer& transfer() const { return transfer_; }

  // Those met so far. Projects are noted only if the transfer names one, and so are tables.
  const Sources& sources() const { return sources_; }

  // Passes over one that is not selected. Leaves `entity` empty.
  absl::Status PutEntity(google::datastore::v1::Entity& entity);

  // `request` is CreateTable's, and may have a TimeToLiveSpecification. A table that exists stays
  // as it is.
  absl::Status CreateTable(dynamodb::Json request);

  // `source` is the table that the file names, if any.
  absl::Status PutItem(std::string_view source, dynamodb::Json item);

  absl::StatusOr<Moved> Commit();

 private:
  struct Stage;

  absl::StatusOr<bool> Takes(std::string_view source, const std::string& target, bool is_picked,
                             Sources::Names& met) const;

  const Transfer& transfer_;
  const Picking picking_;
  Sources sources_;
  store::Store& store_;
  std::unique_ptr<Stage> stage_;
  Moved moved_;
};

}  // namespace dowser::persistence
