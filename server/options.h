#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "emulator/datastore/options.h"
#include "emulator/dynamodb/options.h"
#include "persistence/default_files.h"
#include "web/browser_guard.h"

namespace dowser {
struct Evidence;
}

namespace dowser::server {

inline constexpr uint16_t kDynamoDbLocalPort = 8000;

struct Address {
  std::string host = "127.0.0.1";
  uint16_t port = 8081;
  bool or_any_port = false;  // If that one is taken.

  // "HOST:PORT", as a client on this machine reaches it.
  std::string ForClients() const;
};

// The project that the environment names, or else "dowser".
std::string DefaultProject();

// The AWS region that the environment names, or else the profile, or else "us-east-1".
std::string ClientsRegion(const std::string& profile_region);

struct IndexOptions {
  std::string index_file{persistence::kDefaultIndexFile};
  bool require_indexes = false;   // Refuse a query that lacks its index; never write the file.
  bool no_index_updates = false;  // Answer every query; never write the file.

  bool operator==(const IndexOptions&) const = default;
};

struct DynamoDbOptions {
  std::vector<std::string> table_files;      // --tables FILE
  std::vector<std::string> table_variables;  // --table-var NAME=VALUE
  std::string profile_region;                // That of the user's AWS profile, if any.
  bool isolate_access_keys = false;
  dynamodb::Options engine;
};

struct DataOptions {
  std::string data_dir;
  bool allow_reset = false;
  std::vector<std::string> seeds;
  std::string import_data;
  std::string export_on_exit;
  std::string allow_files;
  std::optional<size_t> max_memory;
};

// The app's source, which is read only when something needs it.
struct SourceOptions {
  using Words = std::set<std::string, std::less<>>;

  std::vector<std::string> folders;  // If none: the whole repository.
  bool off = false;
  // Adds the queries in those folders to the evidence for an index file. Any thread may call it.
  std::function<absl::Status(std::vector<std::string>, const std::string&, Evidence&)> scan;
  std::function<Words(std::vector<std::string>, const std::string&)> words_in_capitals;
};

// What `serve` and `exec` have in common.
struct ServerOptions {
  Address address;
  IndexOptions indexes;
  std::string shape_log{persistence::kDefaultShapeLog};
  bool fresh_log = false;
  datastore::Options datastore;
  DynamoDbOptions dynamodb;
  DataOptions data;
  SourceOptions source;
  std::vector<std::string> faults;  // Rules, in JSON.
  web::BrowserPolicy browsers;
  bool replaces_dynamodb_local = false;
  bool replaces_dev_appserver = false;    // For one instance of Go's aetest.
  bool lasts_one_run = false;             // Of tests, as under `exec`.
  std::set<std::string> given;            // The options that the user set, such as "--port".
  std::set<std::string> on_command_line;  // Those of them that were set there.
};

// Has the server answer as DynamoDB Local does, where tests that were written for it may notice.
void StandInForDynamoDbLocal(ServerOptions& options);

}  // namespace dowser::server
