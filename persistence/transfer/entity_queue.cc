#include "persistence/transfer/entity_queue.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "base/os/memory.h"
#include "base/status_macros.h"

namespace dowser::persistence {
namespace {

constexpr size_t kBatchBytes = 512 << 10;
constexpr size_t kRecordsOfSmallFile = 8;
constexpr unsigned kMostBatchesAtOnce = 8;

}  // namespace

absl::Status EntityQueue::Add(std::string_view record, int64_t place) {
  if (filling_.records.size() == kRecordsOfSmallFile) filling_.bytes.reserve(kBatchBytes * 9 / 8);
  filling_.bytes.append(record);
  filling_.records.push_back({place, record.size()});
  if (filling_.bytes.size() < kBatchBytes) return absl::OkStatus();
  preparing_.push_back(
      std::async(std::launch::async, &EntityQueue::Prepared, this, std::exchange(filling_, {})));
  static const unsigned kCores =
      std::clamp(std::thread::hardware_concurrency(), 1U, kMostBatchesAtOnce);
  return preparing_.size() > kCores ? PutOldest() : absl::OkStatus();
}

absl::Status EntityQueue::Flush() {
  while (!preparing_.empty()) RETURN_IF_ERROR(PutOldest());
  return Put(Prepared(std::exchange(filling_, {})));
}

EntityQueue::Batch EntityQueue::Prepared(Batch batch) const {
  os::ExpectAllocations(batch.bytes.size());
  const Decode decode = decode_;
  datastore::DecodedEntity entity;
  datastore::Loader::Scratch scratch;
  std::string_view rest = batch.bytes;
  for (Record& record : batch.records) {
    if (decode(rest.substr(0, record.size), entity).ok())
      record.prepared = importer_.Prepare(entity, scratch);
    rest.remove_prefix(record.size);
  }
  return batch;
}

absl::Status EntityQueue::PutOldest() {
  std::future<Batch> oldest = std::move(preparing_.front());
  preparing_.pop_front();
  RETURN_IF_ERROR(importer_.WaitFor([&oldest] { oldest.wait(); }));
  return Put(oldest.get());
}

// What could not be prepared is read again, and then its error counts.
absl::Status EntityQueue::Put(Batch batch) {
  const Decode decode = decode_;
  datastore::DecodedEntity entity;
  std::string_view rest = batch.bytes;
  for (Record& record : batch.records) {
    const std::string_view bytes = rest.substr(0, record.size);
    rest.remove_prefix(record.size);
    absl::StatusOr<bool> done = false;
    if (record.prepared) done = importer_.PutPrepared(*std::move(record.prepared));
    absl::Status put = done.status();
    if (put.ok() && !*done) {
      put = decode(bytes, entity);
      if (put.ok()) put = importer_.PutEntity(entity);
    }
    if (!put.ok()) return blame_(record.place, bytes, put);
  }
  return absl::OkStatus();
}

}  // namespace dowser::persistence
