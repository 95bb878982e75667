#pragma once

// What a kind's entities add up to, from which __property__ and the statistics are answered.
// It is made when a query first needs it, and kept up from then on.

#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "emulator/datastore/query/shape_index.h"
#include "suggest/datastore/index_entries.h"
#include "suggest/datastore/write_shape.h"

namespace dowser::datastore {

struct Figures {
  int64_t count = 0;
  int64_t entity_bytes = 0;
  int64_t index_count = 0;  // In built-in indexes.
  int64_t index_bytes = 0;
};

// Of whole entities or, with a type, of the values of one property.
struct SummaryLine {
  bool roots;  // Whether the entities are roots of their groups.
  std::optional<ValueType> type;
  bool excluded;
  std::string_view property;
  Figures figures;
};

// False, visiting nothing, while the summary is being made in the background.
bool ForEachSummaryLine(const KindSource& kind, absl::FunctionRef<void(const SummaryLine&)> visit);

// What the kind's entities add to a composite index. None while that is being added up likewise.
std::optional<IndexEntries> SumOfEntries(const KindSource& kind, const Index& index);

}  // namespace dowser::datastore
