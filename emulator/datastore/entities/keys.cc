#include "emulator/datastore/entities/keys.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "emulator/datastore/entities/index_value.h"
#include "emulator/datastore/entities/views.h"
#include "emulator/datastore/errors.h"
#include "emulator/datastore/limits.h"
#include "emulator/datastore/wire.h"

namespace dowser::datastore {
namespace {

using PathElement = api::Key::PathElement;

constexpr std::string_view kElementName = "key path element name";

bool IsPartitionName(std::string_view name) {
  return name.size() <= limits::kPartitionNameLength &&
         std::all_of(name.begin(), name.end(), [](char c) {
           return absl::ascii_isalnum(c) || c == '.' || c == '_' || c == '-';
         });
}

bool HasIdentifier(const PathElement& element) { return element.has_id() || element.has_name(); }

std::string DescribeDatabase(std::string_view project, std::string_view database) {
  return absl::StrFormat("%s%s%s", project, database.empty() ? "" : "/", database);
}

void AppendKeyAs(const api::Key& key, const Scope& scope, const StoredProject& naming, auto& out) {
  const api::PartitionId& given = key.partition_id();
  {
    const wire::Submessage partition(out, api::Key::kPartitionIdFieldNumber);
    const auto add = [&out](int field, std::string_view text) {
      if (!text.empty()) wire::AddBytes(out, field, text);
    };
    const bool local = given.project_id().empty();
    add(api::PartitionId::kProjectIdFieldNumber,
        naming.Inward(local ? scope.project : given.project_id()));
    add(api::PartitionId::kDatabaseIdFieldNumber,
        local && given.database_id().empty() ? scope.database : given.database_id());
    add(api::PartitionId::kNamespaceIdFieldNumber, given.namespace_id());
  }
  for (const PathElement& element : key.path()) {
    const wire::Submessage message(out, api::Key::kPathFieldNumber);
    wire::AddBytes(out, PathElement::kKindFieldNumber, element.kind());
    if (element.has_id()) wire::AddInteger(out, PathElement::kIdFieldNumber, element.id());
    if (element.has_name()) wire::AddBytes(out, PathElement::kNameFieldNumber, element.name());
  }
}

}  // namespace

absl::Status CheckScope(const Scope& scope) {
  if (scope.project.empty()) return errors::kNoProject();
  if (!IsPartitionName(scope.database)) return errors::kBadDatabaseId(scope.database);
  return absl::OkStatus();
}

absl::Status CheckPartition(const api::PartitionId& partition, const Scope& scope) {
  const std::string& project = partition.project_id();
  const std::string& database = partition.database_id();
  if ((!project.empty() && project != scope.project) ||
      (!database.empty() && database != scope.database)) {
    return errors::kMismatchedDatabases(
        DescribeDatabase(scope.project, scope.database),
        DescribeDatabase(project.empty() ? scope.project : project, database));
  }
  if (!IsPartitionName(partition.namespace_id())) {
    return errors::kBadNamespace(partition.namespace_id());
  }
  return absl::OkStatus();
}

bool IsReserved(std::string_view name) {
  return name.size() >= 4 && name.starts_with("__") && name.ends_with("__");
}

absl::Status CheckName(std::string_view name, std::string_view what) {
  if (name.empty()) return errors::kEmptyName(what);
  if (name.size() > limits::kNameBytes) return errors::kNameTooLong(what, limits::kNameBytes);
  return absl::OkStatus();
}

absl::Status CheckWritableName(std::string_view name, std::string_view what) {
  return IsReserved(name) ? errors::kReservedName(what, name) : CheckName(name, what);
}

absl::Status CheckKeyPath(const api::Key& key, LastElement last) {
  if (key.path().empty()) return errors::kEmptyKeyPath();
  if (key.path_size() > limits::kKeyPathLength) {
    return errors::kKeyPathTooLong(limits::kKeyPathLength);
  }
  for (const PathElement& element : key.path()) {
    RETURN_IF_ERROR(CheckName(element.kind(), "kind"));
    if (element.has_name()) RETURN_IF_ERROR(CheckName(element.name(), kElementName));
    if (element.has_id() && element.id() == 0) return errors::kZeroId();
    const LastElement rule = &element == &*key.path().rbegin() ? last : LastElement::kComplete;
    if (rule == LastElement::kComplete && !HasIdentifier(element)) {
      return errors::kIncompleteKey(DescribePath(key));
    }
    if (rule == LastElement::kIncomplete && HasIdentifier(element)) {
      return errors::kCompleteKey(DescribePath(key));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckKey(const api::Key& key, const Scope& scope, LastElement last) {
  RETURN_IF_ERROR(CheckPartition(key.partition_id(), scope));
  return CheckKeyPath(key, last);
}

absl::Status CheckWritableKey(const api::Key& key, const Scope& scope, LastElement last) {
  RETURN_IF_ERROR(CheckKey(key, scope, last));
  const std::string& space = key.partition_id().namespace_id();
  if (IsReserved(space)) return errors::kReservedName("namespace id", space);
  for (const PathElement& element : key.path()) {
    if (scope.has_writable_statistics && element.kind().starts_with("__Stat_")) continue;
    if (IsReserved(element.kind())) return errors::kReservedName("kind", element.kind());
    if (IsReserved(element.name())) return errors::kReservedName(kElementName, element.name());
  }
  return absl::OkStatus();
}

bool IsComplete(const api::Key& key) { return HasIdentifier(*key.path().rbegin()); }

void AppendKey(const api::Key& key, const Scope& scope, std::string& out) {
  AppendKeyAs(key, scope, StoredProject(), out);
}

void AppendStoredKey(const api::Key& key, const Scope& scope, ByteWriter& out) {
  AppendKeyAs(key, scope, scope.stored, out);
}

size_t KeyBytes(std::string_view key) {
  const std::string_view space = ReadPartition(key).space;
  size_t bytes = 16 + (space.empty() ? 0 : space.size() + 1);
  ForEachPathElement(key, [&bytes](const PathElementView& element) {
    bytes += element.kind.size() + 1 + (element.name.empty() ? 8 : element.name.size() + 1);
  });
  return bytes;
}

std::string DescribePath(const api::Key& key) {
  return absl::StrJoin(key.path(), ", ", [](std::string* out, const PathElement& element) {
    absl::StrAppend(out, element.kind(), ": ",
                    element.has_id() ? absl::StrCat(element.id()) : element.name());
  });
}

std::string TableName(std::string_view database, std::string_view space, std::string_view kind) {
  std::string name(database);
  return std::move(name.append("/").append(space).append("/").append(kind));
}

TableNameParts SplitTableName(std::string_view table) {
  const size_t first = table.find('/');
  if (first == std::string_view::npos) return {};
  const size_t second = table.find('/', first + 1);
  return {table.substr(0, first), table.substr(first + 1, second - first - 1),
          table.substr(second + 1)};
}

Location Locate(const api::Key& key, const Scope& scope) {
  std::string encoded;
  encoded.reserve(128);
  AppendKey(key, scope, encoded);
  return {TableName(scope.database, key.partition_id().namespace_id(), key.path().rbegin()->kind()),
          RowKey(encoded)};
}

}  // namespace dowser::datastore
