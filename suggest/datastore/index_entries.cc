#include "suggest/datastore/index_entries.h"

#include <algorithm>

#include "absl/numeric/int128.h"

namespace dowser::datastore {
namespace {

constexpr uint64_t kEntryOverheadBytes = 32;

uint64_t Saturated(absl::uint128 value) {
  constexpr uint64_t kCeiling = uint64_t{1} << 48;
  return value > kCeiling ? kCeiling : absl::Uint128Low64(value);
}

}  // namespace

IndexEntries CountEntries(const Index& index, const WriteShape& entity) {
  const uint64_t copies = index.ancestor ? entity.path_length : 1;
  IndexEntries entries{copies, copies * (entity.key_bytes + kEntryOverheadBytes)};
  for (const IndexColumn& column : DeployedColumns(index)) {
    uint64_t values = 1;
    uint64_t bytes = entity.key_bytes;
    if (column.property != kKeyProperty) {
      const auto found = std::ranges::lower_bound(
          entity.properties, std::string_view{column.property}, {}, &PropertyShape::name);
      if (found == entity.properties.end() || found->name != column.property) return {};
      if (column.vector_dimension > 0) {
        bytes = sizeof(double) * column.vector_dimension;
      } else {
        values = found->indexed_values;
        bytes = found->indexed_bytes;
      }
    }
    if (values == 0) return {};
    // Each entry so far is repeated once for each value, and each value once for each entry.
    entries.bytes =
        Saturated(absl::uint128(entries.bytes) * values + absl::uint128(entries.count) * bytes);
    entries.count = Saturated(absl::uint128(entries.count) * values);
  }
  return entries;
}

}  // namespace dowser::datastore
