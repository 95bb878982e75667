#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "emulator/store/database.h"

namespace dowser::store {

// The latest commits, so that they can be inspected or undone on a copy. Times are in any one unit.
class History {
 public:
  // The oldest commits are forgotten past either bound.
  History(int64_t max_age, size_t max_bytes) : max_age_(max_age), max_bytes_(max_bytes) {}

  // REQUIRES: `time` is not before an earlier one, there are changes, and each one's `before` is
  // what it replaced.
  void Add(int64_t time, std::string_view database, std::vector<Change> changes);

  // Whether no commit after `time` has been forgotten.
  bool ReachesBackTo(int64_t time) const { return time >= forgotten_until_; }

  // Both REQUIRE: ReachesBackTo(time).
  // The database `name`, now `current`, as it was at `time`.
  Database Rewind(std::string_view name, const Database& current, int64_t time);
  bool AnyChangeAfter(int64_t time, std::string_view database,
                      const std::function<bool(const Change&)>& matches) const;

  // When the last change up to `time` that matches was made; or a later time, if it is forgotten.
  int64_t LastChange(int64_t time, std::string_view database,
                     const std::function<bool(const Change&)>& matches) const;

  // The data of `database`, or with "" of all, was replaced. Its past is then taken to have been as
  // it was just afterwards.
  void AddReplacement(std::string_view database);

  // A replacement must be quick, so it leaves most of the commits before it to be freed later.
  bool has_garbage() const { return !cut_chains_.empty(); }
  void FreeSomeGarbage();

  // For a change that is not added, and that every past is to show too.
  void DropRewound() { rewound_.clear(); }

  void ForgetUntil(int64_t time);

 private:
  // Commits are numbered from 1, and those to one database form a chain.
  struct Commit {
    int64_t time;
    uint64_t previous;
    uint64_t next;
    std::vector<Change> changes;  // None once they have been freed.
    size_t bytes;
  };
  struct Rewound {
    int64_t time;
    std::string name;
    Database database;
    uint64_t first_undone = 0;
  };

  // Null if that commit is forgotten, or for 0.
  const Commit* Numbered(uint64_t number) const;
  uint64_t LatestTo(std::string_view database) const;
  Rewound RolledBack(std::string_view name, const Database& current, int64_t time) const;
  Rewound RolledForward(Rewound past, int64_t time) const;
  bool IsNearerThanPresent(const Rewound& past, int64_t time) const;

  int64_t max_age_;
  size_t max_bytes_;
  std::deque<Commit> commits_;
  uint64_t first_number_ = 1;
  absl::flat_hash_map<std::string, uint64_t> latest_;  // By database.
  std::vector<uint64_t> cut_chains_;  // The ends of the chains that replacements have cut off.
  size_t bytes_ = 0;
  int64_t forgotten_until_ = INT64_MIN;
  // Clients page through one moment in many requests, and lagging reads each ask for a slightly
  // later one. The latest asked for comes first.
  std::list<Rewound> rewound_;
};

}  // namespace dowser::store
