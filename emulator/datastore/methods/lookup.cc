#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "emulator/datastore/entities/property_paths.h"
#include "emulator/datastore/errors.h"
#include "emulator/datastore/methods/group_version.h"
#include "emulator/datastore/methods/methods.h"
#include "emulator/datastore/methods/reader.h"
#include "emulator/datastore/timestamps.h"
#include "emulator/datastore/wire.h"

namespace dowser::datastore {
namespace {

using LookupResponse = api::LookupResponse;

constexpr size_t kResultFramingBytes = 4;  // A tag, and the length of up to 2 MiB.
constexpr size_t kClosingBytes = 64;       // The read time, and a new transaction's id.

void AddKey(const api::Key& key, const Scope& scope, int field, std::string& out) {
  const wire::Submessage message(out, field);
  AppendKey(key, scope, out);
}

void AddMissing(const api::Key& key, const Scope& scope, int64_t version, std::string& out) {
  const wire::Submessage result(out, LookupResponse::kMissingFieldNumber);
  {
    const wire::Submessage entity(out, api::EntityResult::kEntityFieldNumber);
    AddKey(key, scope, api::Entity::kKeyFieldNumber, out);
  }
  wire::AddInteger(out, api::EntityResult::kVersionFieldNumber, version);
}

}  // namespace

absl::Status Lookup(Call& call, api::LookupRequest& request) {
  if (request.keys_size() > limits::kLookupKeys) return errors::kTooManyKeys(limits::kLookupKeys);
  size_t key_bytes = 0;
  for (const api::Key& key : request.keys()) {
    RETURN_IF_ERROR(CheckKey(key, call.scope, LastElement::kComplete));
    key_bytes += key.ByteSizeLong() + call.scope.project.size();
  }
  std::optional<PropertyMask> mask;
  if (request.has_property_mask()) {
    ASSIGN_OR_RETURN(mask, PropertyMask::Parse(request.property_mask()));
  }
  ASSIGN_OR_RETURN(Reader reader, Reader::Open(call, request.read_options()));
  const Snapshot& snapshot = reader.snapshot();

  std::vector<std::pair<const api::Key*, const store::Record*>> answers;
  size_t found_bytes = 0;
  std::string deferred;
  absl::flat_hash_set<Location> seen;
  std::vector<store::RecordPtr> made_rows;
  for (const api::Key& key : request.keys()) {
    Location location = Locate(key, call.scope);
    const store::Record* row = snapshot.data.FindRow(location.table, location.row_key);
    if (NamesGroupVersion(key))
      row = made_rows.emplace_back(GroupVersionRow(call, key, snapshot.time)).get();
    RETURN_IF_ERROR(reader.EnterGroupOf(location.table, location.row_key));
    call.backend.lag.CatchUp(call.store_name, location.table, location.row_key);
    if (call.line) call.line->shapes.emplace(SplitTableName(location.table).kind);
    const bool remember = request.keys_size() > 1 || reader.reads() != nullptr;
    if (remember && !seen.insert(std::move(location)).second) continue;
    const size_t bytes = row == nullptr ? 0 : row->value().size() + kResultFramingBytes;
    const bool overflows = row != nullptr && found_bytes > 0 &&
                           found_bytes + key_bytes + bytes > limits::kResponseBytes;
    if (call.extras().may_defer &&
        (std::cmp_equal(answers.size(), call.most_results) || overflows)) {
      AddKey(key, call.scope, LookupResponse::kDeferredFieldNumber, deferred);
      continue;
    }
    found_bytes += bytes;
    answers.emplace_back(&key, row);
  }
  // Production promises no order, so code that counts on the request's must fail here too.
  if (!call.backend.options.keeps_request_order) std::ranges::reverse(answers);
  std::string& found = call.response;
  found.reserve(found_bytes + kClosingBytes);  // Growing would copy it all.
  const StoredProject& stored = call.scope.stored;
  std::string room;
  std::string missing;
  for (const auto& [key, row] : answers) {
    if (row == nullptr) {
      AddMissing(*key, call.scope, snapshot.time, missing);
    } else if (mask) {
      wire::AddBytes(found, LookupResponse::kFoundFieldNumber,
                     mask->Trim(stored.Outward(row->value(), room)));
    } else {
      wire::AddBytes(found, LookupResponse::kFoundFieldNumber, stored.Outward(row->value(), room));
    }
  }
  if (call.line) call.line->cost = Counted(std::ssize(answers), "read", "reads");
  call.response.append(missing).append(deferred);
  AddTimestamp(call.response, LookupResponse::kReadTimeFieldNumber, snapshot.time);
  if (ReadSet* reads = reader.reads()) reads->keys = std::move(seen);
  return reader.Finish(LookupResponse::kTransactionFieldNumber);
}

}  // namespace dowser::datastore
