#pragma once

// What Dowser tells the user on stderr. Used from the main thread alone.

#include <string_view>

#include "absl/status/status.h"

namespace dowser {

// Writes "dowser: `message`" and a newline.
void Say(std::string_view message);

// Says the error's message, with its control characters escaped.
void SayError(const absl::Status& error);

// While one exists, Say does not wait for a stderr that nobody reads, but keeps a bounded backlog.
class NonBlockingMessages {
 public:
  NonBlockingMessages();
  NonBlockingMessages(const NonBlockingMessages&) = delete;
  NonBlockingMessages& operator=(const NonBlockingMessages&) = delete;
  // Gives a slow reader a moment to take the backlog.
  ~NonBlockingMessages();
};

// Writes what stderr takes of the backlog. Returns whether that was all.
bool FlushMessages();

}  // namespace dowser
