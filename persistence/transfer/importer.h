#pragma once

#include <memory>
#include <string_view>

#include "absl/status/status.h"
#include "emulator/dynamodb/wire/json.h"
#include "persistence/transfer/transfer.h"

namespace google::datastore::v1 {
class Entity;
}

namespace dowser::persistence {

// Writes to a copy of a store through services of its own, so that every record gets the checks
// that a client's write would, and the store sees nothing until all have passed.
class Importer {
 public:
  // All four must outlive it.
  Importer(const Transfer& transfer, const datastore::DeclaredIndexes& indexes, store::Clock& clock,
           store::Store& store);
  ~Importer();

  const Transfer& transfer() const { return transfer_; }

  // Passes over one that is not selected. Leaves `entity` empty.
  absl::Status PutEntity(google::datastore::v1::Entity& entity);

  // `request` is CreateTable's, and may have a TimeToLiveSpecification. A table that exists stays
  // as it is.
  absl::Status CreateTable(dynamodb::Json request);

  absl::Status PutItem(std::string_view table, dynamodb::Json item);

  absl::StatusOr<Moved> Commit();

 private:
  struct Stage;

  const Transfer& transfer_;
  store::Store& store_;
  std::unique_ptr<Stage> stage_;
  Moved moved_;
};

}  // namespace dowser::persistence
