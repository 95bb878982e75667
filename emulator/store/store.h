#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "emulator/store/database.h"

namespace dowser::store {

// Databases by name: "datastore/PROJECT" or "dynamodb/ACCOUNT".
using Databases = std::map<std::string, Database, std::less<>>;

// Takes changes one by one, with the name of the database that each is to.
using ChangeVisitor = std::function<void(std::string_view database, const Change&)>;

// All the data of both APIs. Whatever must be reset, restored or kept with the data, such as table
// definitions and id counters, is a row here too. Used from the event loop alone.
class Store {
 public:
  // Gets each commit before it takes effect, as a function that lists its changes. An error fails
  // the commit.
  using CommitSink = std::function<absl::Status(const std::function<void(const ChangeVisitor&)>&)>;

  // Is told that a database, or with "" every database, was replaced whole.
  using Listener = std::function<void(std::string_view database)>;

  Store() = default;
  explicit Store(Databases databases) : databases_(std::move(databases)) {}

  void set_commit_sink(CommitSink sink) { sink_ = std::move(sink); }

  const Background& background() const { return background_; }
  void set_background(Background background) { background_ = std::move(background); }

  // The listener must stay valid for as long as databases are replaced.
  void AddListener(Listener listener) { listeners_.push_back(std::move(listener)); }

  const Databases& databases() const { return databases_; }

  // An empty database if there is none of this name. Valid until the next change to the store.
  const Database& Read(std::string_view database) const;

  // Applies all of `changes` or, on error, none.
  absl::Status Commit(std::string_view database, std::span<const Change> changes);

  // Both are one commit, and take time in what differs. Indexes built so far carry over.
  // The first replaces the databases that it is given; the second also empties all others.
  absl::Status Replace(const Databases& replacements);
  absl::Status ReplaceAll(Databases replacements);

 private:
  absl::Status Install(const Databases& replacements);

  Databases databases_;
  const Database empty_{};
  CommitSink sink_;
  Background background_;
  std::vector<Listener> listeners_;
};

}  // namespace dowser::store
