#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "base/byte_writer.h"
#include "emulator/datastore/entities/stored_project.h"
#include "emulator/datastore/messages.h"

namespace dowser::datastore {

// The database that a request is made against.
struct Scope {
  std::string_view project;
  std::string_view database;
  StoredProject stored;
  bool has_writable_statistics = false;
};

absl::Status CheckScope(const Scope& scope);

// Refuses a partition of another project or database, or with a malformed namespace.
absl::Status CheckPartition(const api::PartitionId& partition, const Scope& scope);

// Whether it has the form __x__.
bool IsReserved(std::string_view name);

// Refuses an empty or overlong name, which the error calls `what`.
absl::Status CheckName(std::string_view name, std::string_view what);

// The same, and refuses a reserved one.
absl::Status CheckWritableName(std::string_view name, std::string_view what);

enum class LastElement { kComplete, kIncomplete, kEither };

absl::Status CheckKeyPath(const api::Key& key, LastElement last);

// For the key of an entity to read: checks its path and that it is within `scope`.
absl::Status CheckKey(const api::Key& key, const Scope& scope, LastElement last);

// For the key of an entity to write: also refuses reserved names.
absl::Status CheckWritableKey(const api::Key& key, const Scope& scope, LastElement last);

bool IsComplete(const api::Key& key);

// The key in wire format. Without a project it gets that of `scope`, and its database too.
void AppendKey(const api::Key& key, const Scope& scope, std::string& out);
// The same, as a row holds it.
void AppendStoredKey(const api::Key& key, const Scope& scope, ByteWriter& out);

// The size that production counts for a key in wire format.
size_t KeyBytes(std::string_view key);

// `Parent: 1, Child: name`, for error messages.
std::string DescribePath(const api::Key& key);

// Entities are stored in one table for each kind: "DATABASE/NAMESPACE/KIND". With an empty kind
// this is the prefix of all the namespace's tables.
std::string TableName(std::string_view database, std::string_view space, std::string_view kind);

struct TableNameParts {
  std::string_view database;
  std::string_view space;
  std::string_view kind;  // Empty if the table holds no entities.
};
TableNameParts SplitTableName(std::string_view table);

// Where an entity is stored in its project's database.
struct Location {
  std::string table;
  std::string row_key;

  bool operator==(const Location&) const = default;

  template <typename H>
  friend H AbslHashValue(H hash, const Location& location) {
    return H::combine(std::move(hash), location.table, location.row_key);
  }
};

// REQUIRES: `key` is complete and has passed CheckKey.
Location Locate(const api::Key& key, const Scope& scope);

}  // namespace dowser::datastore
