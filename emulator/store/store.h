#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "emulator/store/database.h"

namespace dowser::store {

// Databases by name: "datastore/PROJECT" or "dynamodb/ACCOUNT".
using Databases = std::map<std::string, Database, std::less<>>;

// All the data of both APIs. Whatever must be reset, restored or kept with the data, such as table
// definitions and id counters, is a row here too. Used from the event loop alone.
class Store {
 public:
  // Sees each commit before it takes effect; an error fails the commit.
  using CommitSink =
      std::function<absl::Status(std::string_view database, std::span<const Change>)>;

  void set_commit_sink(CommitSink sink) { sink_ = std::move(sink); }

  const Databases& databases() const { return databases_; }

  // An empty database if there is none of this name. Valid until the next change to the store.
  const Database& Read(std::string_view database) const;

  // Applies all of `changes` or, on error, none.
  absl::Status Commit(std::string_view database, std::span<const Change> changes);

  // Replaces all data. The caller tells the services to forget what they derived from the old.
  void Replace(Databases databases) { databases_ = std::move(databases); }

 private:
  Databases databases_;
  const Database empty_{};
  CommitSink sink_;
};

}  // namespace dowser::store
