#include <algorithm>
#include <utility>
#include <vector>

#include "base/status_macros.h"
#include "base/text.h"
#include "emulator/datastore/errors.h"
#include "emulator/datastore/methods/methods.h"
#include "emulator/datastore/methods/mutations.h"
#include "emulator/datastore/methods/reader.h"
#include "emulator/datastore/timestamps.h"
#include "emulator/datastore/wire.h"

namespace dowser::datastore {
namespace {

using ProfileValues = std::span<const EntityProfile::Value>;

// How many distinct indexed values only one of the two has.
int64_t CountDifferences(ProfileValues a, ProfileValues b) {
  const auto take = [](ProfileValues& values) {
    const EntityProfile::Value& first = values.front();
    do {
      values = values.subspan(1);
    } while (!values.empty() && EntityProfile::Compare(values.front(), first) == 0);
    return first.ordered.empty() ? 0 : 1;
  };
  int64_t differences = 0;
  while (!a.empty() || !b.empty()) {
    const int order = a.empty() ? 1 : b.empty() ? -1 : EntityProfile::Compare(a.front(), b.front());
    if (order == 0) {
      take(a);
      take(b);
    } else {
      differences += take(order < 0 ? a : b);
    }
  }
  return differences;
}

// Holds the written entities to the limits, and leaves their shapes in the backend's scratch
// space. Returns the number of index entries that change.
absl::StatusOr<int64_t> CheckEntities(Call& call, const MutationBatch& batch) {
  Backend& backend = call.backend;
  backend.indexes.Follow(backend.gate.Declared());
  const std::vector<MutationBatch::Target>& targets = batch.targets();
  auto& [profile, old, shapes] = backend.commit_scratch;
  shapes.resize(std::max(shapes.size(), targets.size()));
  int64_t updates = 0;
  for (size_t i = 0; i < targets.size(); ++i) {
    const auto& [table, before, after] = targets[i].change;
    uint64_t composite = 0;
    if (after) {
      profile.Read(*after, targets[i].id_allocated);
      RETURN_IF_ERROR(profile.CheckSize());
      const absl::StatusOr<uint64_t> entries =
          backend.indexes.CountEntries(call.store_name, *after, profile);
      // An index that turns out to be in state ERROR refuses nothing.
      if (!entries.ok() && backend.indexes.IsTrying()) return call.Wait(Awaited::kBackground);
      ASSIGN_OR_RETURN(composite, entries);
    }
    if (before != after) {
      if (before) {
        old.Read(*before);
        composite += backend.indexes.CountEntries(call.store_name, *before, old).value_or(0);
      }
      const int64_t differences = CountDifferences(before ? old.values() : ProfileValues(),
                                                   after ? profile.values() : ProfileValues());
      const bool kind_entry = !before || !after;
      if (kind_entry || differences > 0)
        updates += (kind_entry ? 1 : 0) + 2 * differences + composite;
    }
    if (after) profile.HandOverShape(shapes[i]);
  }
  return updates;
}

absl::Status EnterGroups(const Call& call, const api::CommitRequest& request,
                         const MutationBatch& batch, Transaction* transaction) {
  std::optional<EntityGroups> single_use;
  if (request.has_single_use_transaction() &&
      call.backend.options.concurrency == ConcurrencyMode::kEntityGroups) {
    single_use.emplace(limits::kEntityGroups);
  }
  std::optional<EntityGroups>& groups = transaction == nullptr ? single_use : transaction->groups;
  if (!groups) return absl::OkStatus();
  for (const MutationBatch::Target& target : batch.targets())
    RETURN_IF_ERROR(groups->AddWritten(GroupOf(target.change.table, target.row_key)));
  return absl::OkStatus();
}

// Returns the changes once no other transaction's lock stands against them.
absl::StatusOr<std::vector<store::Change>> PassLocks(Call& call,
                                                     std::vector<store::Change> changes) {
  Backend& backend = call.backend;
  if (backend.options.concurrency != ConcurrencyMode::kPessimistic ||
      backend.transactions.open().empty()) {
    return changes;
  }
  Locks::Write write{call.store_name, call.committing, std::move(changes)};
  const Locks::Outcome outcome = backend.locks.Check(write);
  if (outcome == Locks::Outcome::kFree) return std::move(write.changes);
  if (outcome == Locks::Outcome::kDeadlock || !call.may_wait) return errors::kContention();
  backend.locks.AddWaiter(call.number, std::move(write));
  return call.Wait(Awaited::kLocks);
}

absl::Status Write(Call& call, api::CommitRequest& request, bool transactional,
                   Transaction* transaction) {
  Backend& backend = call.backend;
  const Extras& extras = call.extras();
  const bool writes_in_transaction =
      transaction != nullptr && (!request.mutations().empty() || extras.has_side_effects);
  if (writes_in_transaction) {
    if (transaction->read_only) return errors::kReadOnlyTransaction();
    if (!extras.rehearses && backend.transactions.ReadsAreStale(*transaction))
      return errors::kContention();
  }
  const int64_t time = backend.timeline.NextCommitTime();
  MutationBatch batch(call, transactional || extras.may_repeat_keys, time);
  RETURN_IF_ERROR(batch.Apply(*request.mutable_mutations(), call.response));
  ASSIGN_OR_RETURN(const int64_t index_updates, CheckEntities(call, batch));
  RETURN_IF_ERROR(EnterGroups(call, request, batch, transaction));
  if (extras.rehearses) return absl::OkStatus();
  ASSIGN_OR_RETURN(std::vector<store::Change> changes, PassLocks(call, batch.Changes()));
  // Trees that it no longer shares change in place.
  if (writes_in_transaction) transaction->snapshot.reset();
  RETURN_IF_ERROR(backend.timeline.Commit(call.store_name, time, std::move(changes)));

  Observer* const observer = call.observer();
  for (size_t i = 0; i < batch.targets().size(); ++i) {
    const store::Change& change = batch.targets()[i].change;
    if (call.caller.meets_faults) backend.lag.Add(call.store_name, time, change, call.lag_policy());
    if (observer != nullptr && change.after)
      observer->EntityWritten(backend.commit_scratch.shapes[i].shape, call.origin);
    if (call.line) call.line->shapes.emplace(SplitTableName(change.table).kind);
  }
  if (call.line) {
    call.line->cost = Counted(std::ssize(batch.targets()), "write", "writes") + ", " +
                      Counted(index_updates, "index entry", "index entries");
  }
  if (index_updates > 0) {
    wire::AddInteger(call.response, api::CommitResponse::kIndexUpdatesFieldNumber, index_updates);
  }
  if (transactional) AddTimestamp(call.response, api::CommitResponse::kCommitTimeFieldNumber, time);
  return absl::OkStatus();
}

}  // namespace

absl::Status BeginTransaction(Call& call, api::BeginTransactionRequest& request) {
  Transactions& transactions = call.backend.transactions;
  ASSIGN_OR_RETURN(Transaction transaction,
                   PrepareTransaction(call, request.transaction_options()));
  wire::AddBytes(call.response, api::BeginTransactionResponse::kTransactionFieldNumber,
                 transactions.Open(std::move(transaction)).Id());
  return absl::OkStatus();
}

absl::Status Commit(Call& call, api::CommitRequest& request) {
  const bool transactional = request.mode() != api::CommitRequest::NON_TRANSACTIONAL;
  const bool selected = request.has_transaction() || request.has_single_use_transaction();
  if (transactional && !selected) return errors::kNeedsTransaction();
  if (!transactional && selected) return errors::kUnwantedTransaction();
  if (request.single_use_transaction().has_read_only()) return errors::kReadOnlySingleUse();

  Transactions& transactions = call.backend.transactions;
  Transaction* transaction = nullptr;
  if (request.has_transaction()) {
    ASSIGN_OR_RETURN(transaction,
                     transactions.Use(request.transaction(), call.scope, call.store_name));
    call.committing = transaction->number;
  }
  absl::Status outcome = Write(call, request, transactional, transaction);
  if (transaction != nullptr && !call.awaits && !call.extras().rehearses)
    transactions.End(call.committing, !outcome.ok());

  // Scratch space is kept for small commits only.
  constexpr size_t kBytesWorthKeeping = 4096;
  if (call.request_bytes > kBytesWorthKeeping) call.backend.commit_scratch = {};
  return outcome;
}

absl::Status Rollback(Call& call, api::RollbackRequest& request) {
  return call.backend.transactions.Rollback(request.transaction(), call.scope, call.store_name);
}

}  // namespace dowser::datastore
