#include "emulator/store/history.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/views.h"

namespace dowser::store {
namespace {

constexpr size_t kChangesFreedAtOnce = 500;  // Under 0.1 ms.
constexpr size_t kPastsKept = 16;

}  // namespace

void History::Add(int64_t time, std::string_view database, std::vector<Change> changes) {
  size_t bytes = changes.capacity() * sizeof(Change);
  for (const Change& change : changes) {
    bytes += change.table.size();
    for (const Record* row : {change.before.get(), change.after.get()}) {
      if (row != nullptr) bytes += row->key().size() + row->value().size();
    }
  }
  const uint64_t number = first_number_ + commits_.size();
  const uint64_t previous = std::exchange(latest_[Absl(database)], number);
  if (previous >= first_number_) commits_[previous - first_number_].next = number;
  commits_.push_back({time, previous, /*next=*/0, std::move(changes), bytes});
  bytes_ += sizeof(Commit) + bytes;

  while (bytes_ > max_bytes_ && has_garbage()) FreeSomeGarbage();
  for (; !commits_.empty(); commits_.pop_front(), ++first_number_) {
    const Commit& oldest = commits_.front();
    if (!oldest.changes.empty()) {
      if (bytes_ <= max_bytes_ && oldest.time >= time - max_age_) break;
      ForgetUntil(oldest.time);
    }
    bytes_ -= sizeof(Commit) + oldest.bytes;
  }
}

void History::ForgetUntil(int64_t time) {
  forgotten_until_ = std::max(forgotten_until_, time);
  rewound_.remove_if([this](const Rewound& past) { return !ReachesBackTo(past.time); });
}

void History::AddReplacement(std::string_view database) {
  rewound_.remove_if(
      [&](const Rewound& past) { return database.empty() || past.name == database; });
  if (database.empty()) {
    for (const auto& [name, number] : std::exchange(latest_, {})) cut_chains_.push_back(number);
  } else if (const auto chain = latest_.extract(Absl(database))) {
    cut_chains_.push_back(chain.mapped());
  }
  FreeSomeGarbage();
}

void History::FreeSomeGarbage() {
  for (size_t freed = 0; freed < kChangesFreedAtOnce && has_garbage();) {
    if (cut_chains_.back() < first_number_) {
      cut_chains_.pop_back();
      continue;
    }
    Commit& commit = commits_[cut_chains_.back() - first_number_];
    cut_chains_.back() = commit.previous;
    freed += std::exchange(commit.changes, {}).size();
    bytes_ -= std::exchange(commit.bytes, 0);
  }
}

Database History::Rewind(std::string_view name, const Database& current, int64_t time) {
  const auto known = std::ranges::find_if(
      rewound_, [&](const Rewound& past) { return past.time == time && past.name == name; });
  if (known != rewound_.end()) {
    rewound_.splice(rewound_.begin(), rewound_, known);
    return known->database;
  }
  const auto start = std::ranges::find_if(rewound_, [&](const Rewound& past) {
    return past.name == name && IsNearerThanPresent(past, time);
  });
  rewound_.push_front(start == rewound_.end() ? RolledBack(name, current, time)
                                              : RolledForward(*start, time));
  if (rewound_.size() > kPastsKept) rewound_.pop_back();
  return rewound_.front().database;
}

bool History::AnyChangeAfter(int64_t time, std::string_view database,
                             const std::function<bool(const Change&)>& matches) const {
  for (const Commit* commit = Numbered(LatestTo(database));
       commit != nullptr && commit->time > time; commit = Numbered(commit->previous)) {
    if (std::ranges::any_of(commit->changes, matches)) return true;
  }
  return false;
}

int64_t History::LastChange(int64_t time, std::string_view database,
                            const std::function<bool(const Change&)>& matches) const {
  for (const Commit* commit = Numbered(LatestTo(database)); commit != nullptr;
       commit = Numbered(commit->previous)) {
    if (commit->time <= time && std::ranges::any_of(commit->changes, matches)) return commit->time;
  }
  return forgotten_until_;
}

const History::Commit* History::Numbered(uint64_t number) const {
  return number < first_number_ ? nullptr : &commits_[number - first_number_];
}

uint64_t History::LatestTo(std::string_view database) const {
  const auto latest = latest_.find(Absl(database));
  return latest == latest_.end() ? 0 : latest->second;
}

History::Rewound History::RolledBack(std::string_view name, const Database& current,
                                     int64_t time) const {
  Rewound past{time, std::string(name), current};
  uint64_t number = LatestTo(name);
  for (const Commit* commit = Numbered(number); commit != nullptr && commit->time > time;
       commit = Numbered(number)) {
    for (size_t left = commit->changes.size(); left > 0; --left) {
      const Change& change = commit->changes[left - 1];
      past.database.Apply({change.table, change.after, change.before});
    }
    past.first_undone = std::exchange(number, commit->previous);
  }
  return past;
}

History::Rewound History::RolledForward(Rewound past, int64_t time) const {
  past.time = time;
  for (const Commit* commit = Numbered(past.first_undone);
       commit != nullptr && commit->time <= time; commit = Numbered(past.first_undone)) {
    for (const Change& change : commit->changes) past.database.Apply(change);
    past.first_undone = commit->next;
  }
  return past;
}

// Whether fewer commits lie between `past` and `time` than after `time`.
bool History::IsNearerThanPresent(const Rewound& past, int64_t time) const {
  if (past.time > time || past.first_undone == 0) return false;
  const uint64_t halfway = std::midpoint(past.first_undone, first_number_ + commits_.size() - 1);
  return commits_[halfway - first_number_].time > time;
}

}  // namespace dowser::store
