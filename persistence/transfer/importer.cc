#include "persistence/transfer/importer.h"

#include <set>
#include <utility>

#include "base/status_macros.h"
#include "emulator/datastore/messages.h"
#include "emulator/datastore/projects.h"
#include "emulator/datastore/service.h"
#include "emulator/dynamodb/accounts.h"
#include "emulator/dynamodb/errors.h"
#include "emulator/dynamodb/service.h"

namespace dowser::persistence {
namespace {

// Gives commits the indexes whose limits they must keep. Nothing else is asked of it.
class FixedIndexes : public datastore::Observer {
 public:
  explicit FixedIndexes(datastore::DeclaredIndexes indexes) : admission_{std::move(indexes)} {}

  datastore::DeclaredIndexes Declared() override { return admission_.declared; }
  absl::Status Declare(const datastore::Index&) override { return absl::UnimplementedError(""); }
  absl::Status Withdraw(const datastore::Index&) override { return absl::UnimplementedError(""); }
  const datastore::Admission& AdmitQuery(const datastore::QueryShape&, bool) override {
    return admission_;
  }
  void QueryAnswered(const datastore::QueryUsage&) override {}
  void EntityWritten(const datastore::WriteShape&) override {}

 private:
  datastore::Admission admission_;
};

// With the tables of `access_key` in the place of the shared ones.
store::Databases SeenBy(const std::string& access_key, store::Databases data) {
  data[dynamodb::StoreNameOf("")] = dynamodb::AccountIn(data, access_key);
  return data;
}

}  // namespace

struct Importer::Stage {
  store::Store store;
  FixedIndexes indexes;
  store::Clock& clock;
  datastore::Service datastore{store, clock, indexes, {}};
  dynamodb::Service dynamodb{store, clock};
  std::set<std::string> projects;
};

Importer::Importer(const Transfer& transfer, const datastore::DeclaredIndexes& indexes,
                   store::Clock& clock, store::Store& store)
    : transfer_(transfer),
      store_(store),
      stage_(new Stage{store::Store(SeenBy(transfer.access_key, store.databases())),
                       FixedIndexes(indexes), clock}) {}

Importer::~Importer() = default;

absl::Status Importer::PutEntity(datastore::api::Entity& entity) {
  const datastore::api::Key& key = entity.key();
  if (!key.path().empty() && !transfer_.entities.Includes(key.partition_id().namespace_id(),
                                                          key.path().rbegin()->kind())) {
    entity.Clear();
    return absl::OkStatus();
  }
  const std::string origin = key.partition_id().project_id();
  const std::string& chosen = transfer_.entities.project;
  datastore::api::CommitRequest request;
  request.set_project_id(!chosen.empty()  ? chosen
                         : origin.empty() ? transfer_.default_project
                                          : origin);
  request.set_database_id(key.partition_id().database_id());
  request.set_mode(datastore::api::CommitRequest::NON_TRANSACTIONAL);
  if (!origin.empty() && origin != request.project_id())
    datastore::MoveToProject(entity, origin, request.project_id());
  request.add_mutations()->mutable_upsert()->Swap(&entity);

  absl::Status outcome;
  const std::string message = request.SerializeAsString();
  const auto never_parked = stage_->datastore.Handle(
      {.method = datastore::FindRestMethod("commit"), .message = message, .observed = false},
      [&outcome](const datastore::Service::Answer& answer) { outcome = answer.status(); });
  stage_->projects.insert(request.project_id());
  moved_.Count(&Moved::entities, transfer_);
  return outcome;
}

absl::Status Importer::CreateTable(const std::string& request, bool expires) {
  moved_.Count(&Moved::tables, transfer_);
  absl::Status created = stage_->dynamodb.Run("CreateTable", request);
  if (dynamodb::errors::KindOf(created) == dynamodb::errors::Kind::kResourceInUse)
    return absl::OkStatus();
  return created.ok() && expires ? stage_->dynamodb.Run("UpdateTimeToLive", request) : created;
}

absl::Status Importer::PutItem(std::string request) {
  moved_.Count(&Moved::items, transfer_);
  absl::Status outcome = stage_->dynamodb.Run("PutItem", std::move(request));
  if (dynamodb::errors::KindOf(outcome) != dynamodb::errors::Kind::kResourceNotFound)
    return outcome;
  return absl::NotFoundError("its table does not exist; create it first, as with --tables");
}

absl::StatusOr<Moved> Importer::Commit() {
  store::Databases changed;
  for (const std::string& project : stage_->projects) {
    const std::string name = datastore::StoreNameOf(project);
    changed[name] = stage_->store.Read(name);
  }
  if (moved_.tables + moved_.items > 0) {
    const store::Database& tables = stage_->store.Read(dynamodb::StoreNameOf(""));
    changed[dynamodb::StoreNameOf(transfer_.access_key)] =
        transfer_.access_key.empty() ? tables : dynamodb::AsOwnAccount(tables);
  }
  RETURN_IF_ERROR(store_.Replace(changed));
  return moved_;
}

}  // namespace dowser::persistence
