#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "emulator/dynamodb/tables/table.h"
#include "emulator/dynamodb/wire/json_writer.h"

namespace dowser::dynamodb {

// The stored form of a table is the CreateTable request that would make it, with one more member:
//
//   "Dowser": {"Version": 1, "Id": S, "Region": S, "Created": milliseconds since 1970,
//              "StreamLabel": S, "ExpiryAttribute": S, "RecoveryDays": N}
std::string StoredForm(const Table& table);
absl::StatusOr<Table> ParseStoredForm(std::string_view text);

// That request without the extra member, but with UpdateTimeToLive's if items expire.
std::string CreationRequest(const Table& table);

struct Totals {
  int64_t items = 0;
  int64_t bytes = 0;
};

struct TableTotals {
  Totals table;
  std::vector<Totals> indexes;  // One for each of the definition's.
  bool complete = true;         // If not, those still being counted in the background are zero.
};

// A TableDescription. While `status` is CREATING or DELETING, so is each index's.
void WriteDescription(const Table& table, const TableTotals& totals, std::string_view status,
                      JsonWriter& out);

// The members "KeySchema" and "Tags".
void WriteKeySchema(const KeySchema& key, JsonWriter& out);
void WriteTags(const Table& table, JsonWriter& out);

}  // namespace dowser::dynamodb
