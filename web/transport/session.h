#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "web/http_message.h"

namespace dowser::web {

// A connection, as the protocol on it sees it.
class Channel {
 public:
  virtual ~Channel() = default;

  // What is appended here is sent when Session::Work returns.
  virtual std::string& output() = 0;

  // Whether so much output is unsent that no more should be made.
  virtual bool congested() const = 0;

  // Has Session::Work called soon, unless it is running now.
  virtual void Wake() = 0;

  // Closes the connection once its output is sent. Work is not called again.
  virtual void Finish() = 0;
};

// One connection's protocol.
class Session {
 public:
  virtual ~Session() = default;

  // Does what can be done with `input`, which may be empty, and returns how much of it was used.
  // Called again when there is more input, when congestion ends, and after Channel::Wake.
  virtual size_t Work(std::string_view input) = 0;
};

// `channel` and `site` must outlive the session.
std::unique_ptr<Session> StartHttp1(Channel& channel, const Site& site);
std::unique_ptr<Session> StartHttp2(Channel& channel, const Site& site);

}  // namespace dowser::web
