#include "server/source_watch.h"

#include "suggest/evidence.h"

namespace dowser::server {
namespace {

// The source changes under a long-running server, but scans may take only a small share of its
// time.
constexpr int kRescanPauseFactor = 50;

}  // namespace

std::optional<bool> SourceWatch::RulesOut(const datastore::QueryShape& shape, Instant asked_at) {
  if (options_.off || !options_.scan) return false;
  if (next_.valid() && next_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    last_ = next_.get();
  if (asked_at <= last_.stale_at) return datastore::OriginFinder(last_.survey).RulesOut(shape);
  if (!next_.valid()) next_ = std::async(std::launch::async, &SourceWatch::RunScan, this);
  return std::nullopt;
}

SourceWatch::Scan SourceWatch::RunScan() const {
  const Instant start = std::chrono::steady_clock::now();
  Evidence evidence;
  const bool scanned = options_.scan(options_.folders, index_file_, evidence).ok();
  return {scanned ? std::move(evidence.datastore.source) : datastore::SourceSurvey(),
          start + kRescanPauseFactor * (std::chrono::steady_clock::now() - start)};
}

// It is read only once, so that a key keeps its labels for as long as the server runs.
bool SourceWatch::Spells(std::string_view word_in_capitals) {
  if (options_.off || !options_.words_in_capitals) return false;
  if (!words_) words_ = options_.words_in_capitals(options_.folders, index_file_);
  return words_->contains(word_in_capitals);
}

}  // namespace dowser::server
