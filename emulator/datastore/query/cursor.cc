#include "emulator/datastore/query/cursor.h"

#include <zlib.h>

#include "emulator/datastore/errors.h"
#include "emulator/store/ordered_bytes.h"

namespace dowser::datastore {
namespace {

constexpr char kCursorMark = 0x60;  // The flags' other bits.
constexpr char kAfterFlag = 1;
constexpr char kTallyFlag = 2;
constexpr size_t kTallyBytes = 3 * sizeof(uint64_t);

}  // namespace

std::string Gap::Bound() const {
  if (!after) return position;
  const bool last = position.find_first_not_of('\xff') == std::string::npos;
  return last ? std::string(kAfterAllValues) : store::PrefixEnd(position);
}

CursorFormat::CursorFormat(std::string_view kind, const Layout& layout) {
  uLong checksum = 0;
  const auto add = [&checksum](std::string_view name) {
    checksum =
        crc32_z(checksum + name.size(), reinterpret_cast<const Bytef*>(name.data()), name.size());
  };
  add(kind);
  for (const Column& column : layout.columns) {
    add(column.sort.property);
    directions_.push_back(column.sort.direction == Direction::kAscending ? '\0' : '\xff');
  }
  store::AppendOrderedUint64(checksum, fingerprint_);
}

[[gnu::flatten]] void CursorFormat::Append(std::string_view position, bool after,
                                           const Tally* tally, std::string& out) const {
  out.push_back(kCursorMark | (after ? kAfterFlag : 0) | (tally != nullptr ? kTallyFlag : 0));
  out.append(fingerprint_).append(directions_);
  if (tally != nullptr) {
    for (const int64_t count : {tally->results, tally->skipped, tally->entries_read}) {
      store::AppendOrderedUint64(count, out);
    }
  }
  out.append(position);
}

absl::StatusOr<Gap> CursorFormat::Read(std::string_view cursor) const {
  if (cursor.size() <= fingerprint_.size() + 1 ||
      (cursor[0] & ~(kAfterFlag | kTallyFlag)) != kCursorMark) {
    return errors::kMalformedCursor();
  }
  const char flags = cursor[0];
  cursor.remove_prefix(1);
  if (!cursor.starts_with(fingerprint_)) return errors::kForeignCursor();
  cursor.remove_prefix(fingerprint_.size());

  std::string opposite = directions_;
  store::InvertBytes(opposite);
  const bool reversed = cursor.starts_with(opposite);
  if (!reversed && !cursor.starts_with(directions_)) return errors::kForeignCursor();
  cursor.remove_prefix(directions_.size());

  Gap gap{.after = ((flags & kAfterFlag) != 0) != reversed};
  if ((flags & kTallyFlag) != 0) {
    if (cursor.size() < kTallyBytes) return errors::kMalformedCursor();
    for (int64_t* count : {&gap.tally.results, &gap.tally.skipped, &gap.tally.entries_read}) {
      *count = static_cast<uint32_t>(store::TakeOrderedUint64(cursor));  // Safe to add to.
    }
  }
  gap.position = cursor;
  if (reversed) store::InvertBytes(gap.position);
  return gap;
}

}  // namespace dowser::datastore
