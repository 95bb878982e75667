#include "persistence/transfer/importer.h"

#include <set>
#include <utility>

#include "base/status_macros.h"
#include "base/text.h"
#include "emulator/datastore/messages.h"
#include "emulator/datastore/projects.h"
#include "emulator/dynamodb/accounts.h"
#include "emulator/dynamodb/errors.h"
#include "emulator/dynamodb/service.h"

namespace dowser::persistence {
namespace {

constexpr int64_t kMostRecordsLoggedOnLoop = 10'000;

// Keys name their project, also those inside values. Those of other projects stay as they are.
void MoveToProject(datastore::DecodedEntity& entity, const std::string& from,
                   const std::string& to) {
  if (from.empty() || from == to) return;
  for (datastore::api::Key& key : entity.keys) {
    if (key.partition_id().project_id() == from) key.mutable_partition_id()->set_project_id(to);
  }
}

}  // namespace

struct Importer::Stage {
  store::Store& store;
  store::Clock& clock;
  Caller caller = InternalCaller();
  WaitingRoom waiting_room{store};
  dynamodb::Service dynamodb{{store, clock, waiting_room}};
};

Importer::Importer(const Transfer& transfer, const datastore::DeclaredIndexes& indexes,
                   store::Clock& clock, store::Store& store, Picking picking)
    : transfer_(transfer),
      picking_(picking),
      draft_(store),
      loader_(draft_.store(), indexes, absl::ToUnixMicros(clock.Now())),
      stage_(new Stage{draft_.store(), clock}) {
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

absl::Status Importer::WaitFor(absl::FunctionRef<void()> wait) {
  RunAside(transfer_.job, wait);
  return transfer_.job == nullptr ? absl::OkStatus() : CatchUp();
}

absl::Status Importer::LetOthersIn() {
  return transfer_.job != nullptr && transfer_.job->Pause() ? CatchUp() : absl::OkStatus();
}

absl::Status Importer::CatchUp() {
  if (transfer_.job->must_end()) return absl::CancelledError("the server is closing");
  destination_.reset();
  met_other_write_ = !draft_.CatchUp();
  return met_other_write_ ? absl::AbortedError("the data has changed") : absl::OkStatus();
}

// An access key's own tables begin as a copy of the shared ones.
absl::Status Importer::TakeTables() {
  RETURN_IF_ERROR(draft_.Take(dynamodb::StoreNameOf("")));
  return draft_.Take(dynamodb::StoreNameOf(transfer_.access_key));
}

bool Importer::IsSelected(const datastore::api::Key& key) const {
  return key.path().empty() || transfer_.entities.Includes(key.partition_id().namespace_id(),
                                                           key.path().rbegin()->kind());
}

const std::string& Importer::ProjectFor(const std::string& origin) const {
  if (!transfer_.entities.project.empty()) return transfer_.entities.project;
  return origin.empty() ? transfer_.default_project : origin;
}

absl::Status Importer::PutEntity(datastore::DecodedEntity& entity) {
  RETURN_IF_ERROR(LetOthersIn());
  if (!IsSelected(entity.key())) return absl::OkStatus();
  const std::string origin = entity.key().partition_id().project_id();
  ASSIGN_OR_RETURN(const bool taken,
                   Takes(origin, transfer_.entities.project, picking_.project, sources_.projects));
  if (!taken) return absl::OkStatus();
  const std::string& project = ProjectFor(origin);
  MoveToProject(entity, origin, project);
  RETURN_IF_ERROR(draft_.Take(datastore::StoreNameOf(project)));
  moved_.Count(&Moved::entities, transfer_);
  return loader_.Put(entity, project);
}

std::optional<Importer::PreparedEntity> Importer::Prepare(
    datastore::DecodedEntity& entity, datastore::Loader::Scratch& scratch) const {
  if (picking_.nothing || picking_.project || picking_.table || !IsSelected(entity.key()))
    return std::nullopt;
  std::string origin = entity.key().partition_id().project_id();
  const std::string& project = ProjectFor(origin);
  MoveToProject(entity, origin, project);
  absl::StatusOr<store::Change> change = loader_.Prepare(entity.value, project, scratch);
  if (!change.ok()) return std::nullopt;
  return PreparedEntity{std::move(origin), *std::move(change)};
}

absl::StatusOr<bool> Importer::PutPrepared(PreparedEntity entity) {
  if (!destination_ || destination_->origin != entity.origin) {
    RETURN_IF_ERROR(
        Takes(entity.origin, transfer_.entities.project, false, sources_.projects).status());
    const std::string store_name = datastore::StoreNameOf(ProjectFor(entity.origin));
    RETURN_IF_ERROR(draft_.Take(store_name));
    destination_ = {entity.origin, store_name, loader_.TakesPrepared(store_name)};
  }
  if (!destination_->takes_prepared) return false;
  moved_.Count(&Moved::entities, transfer_);
  RETURN_IF_ERROR(loader_.PutPrepared(destination_->store_name, std::move(entity.change)));
  return true;
}

absl::Status Importer::CreateTable(dynamodb::Json request) {
  const dynamodb::Json name = request.Find("TableName");
  const bool is_named = name && name.Expect(dynamodb::Json::Kind::kString).ok();
  ASSIGN_OR_RETURN(const bool taken, Takes(is_named ? name.string() : std::string_view(),
                                           transfer_.table, picking_.table, sources_.tables));
  if (!taken) return absl::OkStatus();
  RETURN_IF_ERROR(TakeTables());
  moved_.Count(&Moved::tables, transfer_);
  absl::Status created = stage_->dynamodb.Run(stage_->caller, "CreateTable", request);
  if (dynamodb::errors::KindOf(created) == dynamodb::errors::Kind::kResourceInUse)
    return absl::OkStatus();
  if (!created.ok() || !request.Find("TimeToLiveSpecification")) return created;
  return stage_->dynamodb.Run(stage_->caller, "UpdateTimeToLive", request);
}

absl::Status Importer::PutItem(std::string_view source, dynamodb::Json item) {
  RETURN_IF_ERROR(LetOthersIn());
  ASSIGN_OR_RETURN(const bool taken,
                   Takes(source, transfer_.table, picking_.table, sources_.tables));
  if (!taken) return absl::OkStatus();
  const std::string_view table =
      transfer_.table.empty() ? source : std::string_view{transfer_.table};
  if (table.empty()) return absl::InvalidArgumentError("it names no table; give one with --table");
  if (moved_.items == 0) RETURN_IF_ERROR(TakeTables());
  moved_.Count(&Moved::items, transfer_);
  absl::Status outcome = stage_->dynamodb.PutItem(stage_->caller, table, item);
  if (dynamodb::errors::KindOf(outcome) != dynamodb::errors::Kind::kResourceNotFound)
    return outcome;
  return absl::NotFoundError("its table does not exist; create it first, as with --tables");
}

absl::StatusOr<Moved> Importer::Commit() {
  const auto publish = [this] { return draft_.Publish(/*amends=*/!transfer_.is_initial); };
  const auto catch_up = [this]() -> absl::StatusOr<store::Databases> {
    RETURN_IF_ERROR(CatchUp());
    return draft_.Changed();
  };
  if (transfer_.job != nullptr && transfer_.data_directory != nullptr &&
      moved_.entities + moved_.items > kMostRecordsLoggedOnLoop) {
    RETURN_IF_ERROR(transfer_.data_directory->KeepAsSnapshot(*transfer_.job, catch_up, publish));
  } else {
    RETURN_IF_ERROR(publish());
  }
  return moved_;
}

}  // namespace dowser::persistence
