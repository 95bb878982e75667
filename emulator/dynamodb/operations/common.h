#pragma once

// The parts of requests and replies that several operations share.

#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "emulator/dynamodb/engine/context.h"
#include "emulator/dynamodb/engine/writes.h"
#include "emulator/dynamodb/limits.h"
#include "emulator/dynamodb/wire/input.h"
#include "emulator/dynamodb/wire/json_writer.h"

namespace dowser::dynamodb {

inline constexpr Rule kTransactionList{
    .required = true, .least = 1, .most = limits::kTransactionActions};
inline constexpr Rule kRequestToken{.least = 1, .most = limits::kTokenLength};
inline constexpr Rule kListLimit{.least = 1, .most = limits::kListPage};

// A table's name or ARN. AWS reports a fault in it alone, before any other.
absl::StatusOr<std::string_view> ReadTableName(const Input& input);

// The table that the request's TableName names; if it is absent, the error names it too.
absl::StatusOr<const Table*> OpenNamedTable(Context& context, const Input& input);

// The same for the calls about backups, which have an error of their own.
absl::StatusOr<const Table*> OpenBackedUpTable(Context& context, std::string_view name);

// Gives a new table its id, region and time.
void MarkCreated(const Context& context, Table& table);

// Reads what one write has in a request of its own and in a transaction alike.
absl::Status ReadWrite(Context& context, const Input& input, Write& write);

// ReturnConsumedCapacity.
class CapacityReport {
 public:
  explicit CapacityReport(const Input& input);

  // Write the request's charges, if they were asked for: of its one table, or as a list.
  // A transaction gives its units a second time, under the name `also_as`.
  void WriteOne(const Context& context, JsonWriter& out) const;
  void WriteList(const Context& context, JsonWriter& out, std::string_view also_as = "") const;

 private:
  void WriteCharge(const Charge& charge, std::string_view also_as, JsonWriter& out) const;

  std::string_view mode_;
};

inline constexpr std::string_view kReadUnits = "ReadCapacityUnits";
inline constexpr std::string_view kWriteUnits = "WriteCapacityUnits";

// ReturnItemCollectionMetrics, which only tables with a local index have.
class CollectionReport {
 public:
  explicit CollectionReport(const Input& input);

  void WriteOne(const Context& context, const Write& write, JsonWriter& out) const;
  void WriteByTable(const Context& context, std::span<const Write> writes, JsonWriter& out) const;

 private:
  bool wanted_;
};

bool ReadReturnItemOnFailure(const Input& input);

Consistency ReadConsistency(const Input& input);

// The item before or after a prepared write, or only its parts at the updated paths; none if that
// is nothing.
Value ReturnedByWrite(const Write& write, bool after, bool updated_only, std::string& storage);

// Writes the member `name` with the row's item, projected if there is a projection.
void WriteProjected(std::string_view name, const store::Record* row, const Expression& projection,
                    JsonWriter& out);

}  // namespace dowser::dynamodb
