#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "emulator/dynamodb/engine/context.h"
#include "emulator/dynamodb/engine/reads.h"
#include "emulator/dynamodb/engine/writes.h"

namespace dowser::dynamodb {

// Whether the error cancels a transaction, with a reason, rather than refusing the request.
bool IsCancellationReason(const absl::Status& error);

// The TransactionCanceledException for these outcomes, one for each action; OK if all are.
absl::Status CancelIfAnyFailed(std::span<const absl::Status> outcomes);

// Writes the members that describe a failed action: Code, Message and any Item.
void WriteReason(const absl::Status& error, JsonWriter& out);

enum class Transacted { kWritten, kReplayed };

// Applies all of the writes or none. A token seen before applies nothing, and is charged as reads.
absl::StatusOr<Transacted> TransactWrites(Context& context, std::span<Write> writes,
                                          std::optional<std::string_view> token);

// The rows, null where absent. REQUIRES: the gets are located.
absl::StatusOr<std::vector<const store::Record*>> TransactGets(Context& context,
                                                               std::span<const Get> gets);

}  // namespace dowser::dynamodb
