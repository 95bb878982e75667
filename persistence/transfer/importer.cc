#include "persistence/transfer/importer.h"

#include <set>
#include <utility>

#include "base/status_macros.h"
#include "base/text.h"
#include "emulator/datastore/messages.h"
#include "emulator/datastore/projects.h"
#include "emulator/datastore/service.h"
#include "emulator/dynamodb/accounts.h"
#include "emulator/dynamodb/errors.h"
#include "emulator/dynamodb/service.h"

namespace dowser::persistence {
namespace {

// Gives commits the indexes whose limits they must keep. Nothing else is asked of it.
class FixedIndexes final : public datastore::IndexGate {
 public:
  explicit FixedIndexes(datastore::DeclaredIndexes indexes) : indexes_(std::move(indexes)) {}

  datastore::DeclaredIndexes Declared() override { return indexes_; }
  absl::Status Declare(const datastore::Index&) override { return absl::UnimplementedError(""); }
  absl::Status Withdraw(const datastore::Index&) override { return absl::UnimplementedError(""); }
  const datastore::Admission* Admit(const datastore::QueryShape&,
                                    const Origin& /*origin*/) override {
    return nullptr;
  }

 private:
  datastore::DeclaredIndexes indexes_;
};

}  // namespace

struct Importer::Stage {
  store::Store store;
  FixedIndexes indexes;
  store::Clock& clock;
  Caller caller = InternalCaller();
  WaitingRoom waiting_room{store};
  datastore::Service datastore{{store, clock, waiting_room, indexes}, {}};
  dynamodb::Service dynamodb{{store, clock, waiting_room}};
  std::set<std::string> written;  // The names of databases.
};

Importer::Importer(const Transfer& transfer, const datastore::DeclaredIndexes& indexes,
                   store::Clock& clock, store::Store& store, Picking picking)
    : transfer_(transfer),
      picking_(picking),
      store_(store),
      stage_(new Stage{store::Store(store.databases()), FixedIndexes(indexes), clock}) {
  stage_->caller.account = transfer.access_key;
}

Importer::~Importer() = default;

absl::StatusOr<bool> Importer::Takes(std::string_view source, const std::string& target,
                                     bool is_picked, Sources::Names& met) const {
  if (!target.empty() && !source.empty() && !met.contains(source)) met.emplace(source);
  if (picking_.nothing) return false;
  // As in an export, picking a project or a table leaves the other API out.
  if (target.empty()) return !picking_.project && !picking_.table;
  if (is_picked) return source.empty() || source == target;
  if (met.size() <= 1) return true;
  return absl::InvalidArgumentError("several sources cannot be merged into " + Printable(target));
}

absl::Status Importer::PutEntity(datastore::api::Entity& entity) {
  const datastore::api::Key& key = entity.key();
  const std::string origin = key.partition_id().project_id();
  const std::string& chosen = transfer_.entities.project;
  bool taken = key.path().empty() || transfer_.entities.Includes(key.partition_id().namespace_id(),
                                                                 key.path().rbegin()->kind());
  if (taken) {
    ASSIGN_OR_RETURN(taken, Takes(origin, chosen, picking_.project, sources_.projects));
  }
  if (!taken) {
    entity.Clear();
    return absl::OkStatus();
  }
  datastore::api::CommitRequest request;
  request.set_project_id(!chosen.empty()  ? chosen
                         : origin.empty() ? transfer_.default_project
                                          : origin);
  request.set_database_id(key.partition_id().database_id());
  request.set_mode(datastore::api::CommitRequest::NON_TRANSACTIONAL);
  if (!origin.empty() && origin != request.project_id())
    datastore::MoveToProject(entity, origin, request.project_id());
  request.add_mutations()->mutable_upsert()->Swap(&entity);

  stage_->written.insert(datastore::StoreNameOf(request.project_id()));
  moved_.Count(&Moved::entities, transfer_);
  return stage_->datastore.Run(stage_->caller, request).status();
}

absl::Status Importer::CreateTable(dynamodb::Json request) {
  const dynamodb::Json name = request.Find("TableName");
  const bool is_named = name && name.Expect(dynamodb::Json::Kind::kString).ok();
  ASSIGN_OR_RETURN(const bool taken, Takes(is_named ? name.string() : std::string_view(),
                                           transfer_.table, picking_.table, sources_.tables));
  if (!taken) return absl::OkStatus();
  moved_.Count(&Moved::tables, transfer_);
  absl::Status created = stage_->dynamodb.Run(stage_->caller, "CreateTable", request);
  if (dynamodb::errors::KindOf(created) == dynamodb::errors::Kind::kResourceInUse)
    return absl::OkStatus();
  if (!created.ok() || !request.Find("TimeToLiveSpecification")) return created;
  return stage_->dynamodb.Run(stage_->caller, "UpdateTimeToLive", request);
}

absl::Status Importer::PutItem(std::string_view source, dynamodb::Json item) {
  ASSIGN_OR_RETURN(const bool taken,
                   Takes(source, transfer_.table, picking_.table, sources_.tables));
  if (!taken) return absl::OkStatus();
  const std::string_view table =
      transfer_.table.empty() ? source : std::string_view{transfer_.table};
  if (table.empty()) return absl::InvalidArgumentError("it names no table; give one with --table");
  moved_.Count(&Moved::items, transfer_);
  absl::Status outcome = stage_->dynamodb.PutItem(stage_->caller, table, item);
  if (dynamodb::errors::KindOf(outcome) != dynamodb::errors::Kind::kResourceNotFound)
    return outcome;
  return absl::NotFoundError("its table does not exist; create it first, as with --tables");
}

absl::StatusOr<Moved> Importer::Commit() {
  if (moved_.tables + moved_.items > 0)
    stage_->written.insert(dynamodb::StoreNameOf(transfer_.access_key));
  store::Databases changed;
  for (const std::string& name : stage_->written) changed[name] = stage_->store.Read(name);
  RETURN_IF_ERROR(transfer_.is_initial ? store_.Replace(changed) : store_.Amend(changed));
  return moved_;
}

}  // namespace dowser::persistence
