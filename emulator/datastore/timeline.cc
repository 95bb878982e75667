#include "emulator/datastore/timeline.h"

#include <algorithm>
#include <utility>

#include "base/status_macros.h"
#include "emulator/datastore/errors.h"
#include "emulator/datastore/timestamps.h"

namespace dowser::datastore {
namespace {

// So many would about fill the history by themselves.
constexpr size_t kMostAmendedRows = 200'000;

}  // namespace

int64_t Timeline::Now() { return latest_ = std::max(latest_, absl::ToUnixMicros(clock_.Now())); }

int64_t Timeline::NextCommitTime() {
  ++latest_;
  return Now();
}

absl::StatusOr<Snapshot> Timeline::At(std::string_view name,
                                      const google::protobuf::Timestamp& read_time) {
  if (!IsValidTime(ToMicros(read_time))) return errors::kBadTimestamp();
  const int64_t time = ToMicros(read_time);
  if (ToTimestamp(time).nanos() != read_time.nanos()) return errors::kReadTimeTooPrecise();
  const int64_t now = Now();
  if (time > now) return errors::kReadTimeInFuture();
  if (time < now - limits::kReadTimeAgeMicros || !history_.ReachesBackTo(time)) {
    return errors::kReadTimeTooOld();
  }
  return Snapshot{history_.Rewind(name, Current(name), time), time};
}

absl::Status Timeline::Commit(std::string_view name, int64_t time,
                              std::vector<store::Change> changes) {
  if (changes.empty()) return absl::OkStatus();
  RETURN_IF_ERROR(store_.Commit(name, changes));
  history_.Add(time, name, std::move(changes));
  return absl::OkStatus();
}

void Timeline::NoteAmendment(std::string_view name, const store::Database& before) {
  auto changes = store::FewChanges(before, Current(name), kMostAmendedRows);
  const int64_t time = NextCommitTime();
  if (!changes) {
    history_.ForgetUntil(time);
  } else if (!changes->empty()) {
    history_.Add(time, name, *std::move(changes));
  }
}

}  // namespace dowser::datastore
