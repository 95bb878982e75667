#include "emulator/store/history.h"

#include <algorithm>
#include <utility>

namespace dowser::store {

void History::Add(int64_t time, std::string_view database, std::vector<Change> changes) {
  // A row that is still current costs nothing here; once replaced, it is a later commit's `before`.
  size_t bytes = sizeof(Commit) + database.size() + changes.capacity() * sizeof(Change);
  for (const Change& change : changes) {
    bytes += change.table.size();
    if (change.before) bytes += change.before->key().size() + change.before->value().size();
  }
  bytes_ += bytes;
  commits_.push_back({time, std::string(database), std::move(changes), bytes});

  while (!commits_.empty() && (bytes_ > max_bytes_ || commits_.front().time < time - max_age_)) {
    forgotten_until_ = commits_.front().time;
    bytes_ -= commits_.front().bytes;
    commits_.pop_front();
  }
  if (last_rewound_ && !ReachesBackTo(last_rewound_->time)) last_rewound_.reset();
}

Database History::Rewind(std::string_view name, const Database& current, int64_t time) {
  if (last_rewound_ && last_rewound_->time == time && last_rewound_->name == name) {
    return last_rewound_->database;
  }
  Database past = current;
  for (auto commit = commits_.rbegin(); commit != commits_.rend() && commit->time > time;
       ++commit) {
    if (commit->database != name) continue;
    for (auto change = commit->changes.rbegin(); change != commit->changes.rend(); ++change) {
      past.Apply({change->table, change->after, change->before});
    }
  }
  last_rewound_ = {time, std::string(name), past};
  return past;
}

bool History::AnyChangeAfter(int64_t time, std::string_view database,
                             const std::function<bool(const Change&)>& matches) const {
  for (auto commit = commits_.rbegin(); commit != commits_.rend() && commit->time > time;
       ++commit) {
    if (commit->database == database &&
        std::any_of(commit->changes.begin(), commit->changes.end(), matches)) {
      return true;
    }
  }
  return false;
}

void History::Clear() { *this = History(max_age_, max_bytes_); }

}  // namespace dowser::store
