#include "emulator/store/history.h"

#include <algorithm>
#include <utility>

namespace dowser::store {

void History::Add(int64_t time, std::string_view database, std::vector<Change> changes) {
  size_t bytes = sizeof(Commit) + database.size() + changes.capacity() * sizeof(Change);
  for (const Change& change : changes) {
    bytes += change.table.size();
    for (const Record* row : {change.before.get(), change.after.get()}) {
      if (row != nullptr) bytes += row->key().size() + row->value().size();
    }
  }
  if (changes.empty()) {
    last_rewound_.reset();
    // Nothing is ever undone past a replacement.
    std::erase_if(commits_, [&](const Commit& commit) {
      const bool unreachable = database.empty() || commit.database == database;
      if (unreachable) bytes_ -= commit.bytes;
      return unreachable;
    });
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
  for (const Change* change : ChangesAfter(time, name)) {
    past.Apply({change->table, change->after, change->before});
  }
  last_rewound_ = {time, std::string(name), past};
  return past;
}

bool History::AnyChangeAfter(int64_t time, std::string_view database,
                             const std::function<bool(const Change&)>& matches) const {
  const std::vector<const Change*> changes = ChangesAfter(time, database);
  return std::any_of(changes.begin(), changes.end(), [&](const Change* c) { return matches(*c); });
}

std::vector<const Change*> History::ChangesAfter(int64_t time, std::string_view database) const {
  std::vector<const Change*> changes;
  for (auto commit = commits_.rbegin(); commit != commits_.rend() && commit->time > time;
       ++commit) {
    if (commit->database != database && !commit->database.empty()) continue;
    if (commit->changes.empty()) break;
    for (size_t i = commit->changes.size(); i > 0; --i) changes.push_back(&commit->changes[i - 1]);
  }
  return changes;
}

}  // namespace dowser::store
