#pragma once

#include <future>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "emulator/waiting_room.h"
#include "server/options.h"
#include "suggest/datastore/source_survey.h"

namespace dowser::server {

// Answers the rare questions of a running server about the app's source, which it reads when first
// asked. Where that is not possible, the answer is no.
class SourceWatch {
 public:
  SourceWatch(SourceOptions options, std::string index_file)
      : options_(std::move(options)), index_file_(std::move(index_file)) {}

  // As OriginFinder does. None while another thread scans the source: the question is then to be
  // put again, with the time at which it was first put.
  std::optional<bool> RulesOut(const datastore::QueryShape& shape, Instant asked_at);

  bool Spells(std::string_view word_in_capitals);

 private:
  struct Scan {
    datastore::SourceSurvey survey;
    Instant stale_at = Instant::min();
  };

  Scan RunScan() const;

  const SourceOptions options_;
  const std::string index_file_;
  Scan last_;
  std::future<Scan> next_;  // Waits for its thread as it ends, so it follows what that reads.
  std::optional<SourceOptions::Words> words_;
};

}  // namespace dowser::server
