#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "emulator/datastore/options.h"
#include "persistence/shape_log.h"
#include "server/dynamodb_runtime.h"
#include "server/index_keeper.h"
#include "web/browser_guard.h"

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

struct DataOptions {
  std::string data_dir;
  bool allow_reset = false;
  std::vector<std::string> seeds;
  std::string import_data;
  std::string export_on_exit;
  std::string allow_files;
  std::optional<size_t> max_memory;
};

// What `serve` and `exec` have in common.
struct ServerOptions {
  Address address;
  IndexKeeper::Options indexes;
  std::string shape_log{persistence::kDefaultShapeLog};
  bool fresh_log = false;
  datastore::Options datastore;
  DynamoDbOptions dynamodb;
  DataOptions data;
  std::vector<std::string> faults;  // Rules, in JSON.
  web::BrowserPolicy browsers;
  bool replaces_dynamodb_local = false;
  std::set<std::string> given;  // The options that the user set, such as "--port".
};

}  // namespace dowser::server
