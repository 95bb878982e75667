#include "emulator/datastore/timestamps.h"

#include <utility>
#include "base/byte_writer.h"
#include "emulator/datastore/wire.h"
#include "google/protobuf/util/time_util.h"

namespace dowser::datastore {
namespace {

using google::protobuf::Timestamp;
using google::protobuf::util::TimeUtil;

constexpr int64_t kMicrosPerSecond = 1'000'000;
constexpr int64_t kNanosPerMicro = 1000;

// TimeUtil would round times before 1970 up.
int64_t MicrosOf(int64_t seconds, int32_t nanos) {
  const bool valid = seconds >= TimeUtil::kTimestampMinSeconds &&
                     seconds <= TimeUtil::kTimestampMaxSeconds && nanos >= 0 &&
                     nanos < kMicrosPerSecond * kNanosPerMicro;
  return valid ? seconds * kMicrosPerSecond + nanos / kNanosPerMicro : INT64_MAX;
}

std::pair<int64_t, int32_t> SecondsAndNanos(int64_t micros) {
  const int64_t seconds = micros / kMicrosPerSecond;
  const int64_t rest = micros % kMicrosPerSecond;
  if (rest < 0) return {seconds - 1, (rest + kMicrosPerSecond) * kNanosPerMicro};
  return {seconds, rest * kNanosPerMicro};
}

}  // namespace

bool IsValidTime(int64_t micros) {
  return micros >= TimeUtil::kTimestampMinSeconds * kMicrosPerSecond &&
         micros < (TimeUtil::kTimestampMaxSeconds + 1) * kMicrosPerSecond;
}

int64_t ToMicros(const Timestamp& time) { return MicrosOf(time.seconds(), time.nanos()); }

Timestamp ToTimestamp(int64_t micros) {
  const auto [seconds, nanos] = SecondsAndNanos(micros);
  Timestamp time;
  time.set_seconds(seconds);
  time.set_nanos(nanos);
  return time;
}

int64_t ReadTimestamp(std::string_view message) {
  int64_t seconds = 0;
  int32_t nanos = 0;
  for (wire::Reader fields(message); fields.next();) {
    if (fields.tag() == Timestamp::kSecondsFieldNumber) {
      seconds = fields.get_int64();
    } else {
      nanos = fields.get_int32();
    }
  }
  return MicrosOf(seconds, nanos);
}

template <typename Out>
void AddTimestamp(Out& out, int field, int64_t micros) {
  const auto [seconds, nanos] = SecondsAndNanos(micros);
  const wire::Submessage message(out, field);
  AddTimestampFields(out, seconds, nanos);
}

template void AddTimestamp(std::string&, int, int64_t);
template void AddTimestamp(ByteWriter&, int, int64_t);

}  // namespace dowser::datastore
