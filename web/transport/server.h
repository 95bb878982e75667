#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "web/event_loop.h"
#include "web/http_message.h"

namespace dowser::web {

// Serves HTTP/1.1 and HTTP/2 on one port. It must not be destroyed from within its own handler.
class Server {
 public:
  // Listens on every address of `host`. Port 0 picks a free one.
  static absl::StatusOr<std::unique_ptr<Server>> Listen(EventLoop& loop, const std::string& host,
                                                        uint16_t port, Site site);
  ~Server();

  // Stops listening, closes all connections and abandons their requests.
  void Close();

  uint16_t port() const;
  bool loopback_only() const;

 private:
  struct State;
  explicit Server(std::shared_ptr<State> state);

  std::shared_ptr<State> state_;
};

}  // namespace dowser::web
