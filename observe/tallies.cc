#include "observe/tallies.h"

#include "absl/strings/str_format.h"

namespace dowser::observe {

void Tally::AppendPending(std::string& lines) const {
  if (id_ == nullptr || withheld_) return;
  if (std::ranges::any_of(counters_, [](const auto& entry) { return entry.second != 0; })) {
    AppendLogLine(*id_, counters_, lines);
  }
}

void Tally::Settle() {
  if (withheld_) return;
  for (auto& [name, value] : counters_) value = 0;
}

Tally& Tallies::Track(std::string_view type, const JsonText& shape) {
  RecordId id{std::string(type), shape.text()};
  if (full() && !tallies_.contains(id)) {
    Warn(absl::StrFormat("the shape log takes no more than %d shapes from one run",
                         limits::kShapeRecords));
    return overflow_;
  }
  const auto entry = tallies_.try_emplace(std::move(id)).first;
  entry->second.id_ = &entry->first;
  return entry->second;
}

}  // namespace dowser::observe
