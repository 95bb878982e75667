#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <vector>

namespace boost::asio {
class io_context;
}

namespace dowser::web {

// The one thread on which all requests are served.
class EventLoop {
 public:
  EventLoop();
  ~EventLoop();

  // Returns after Stop().
  void Run();
  void Stop();

  // Calls `task` on the loop, after whatever is running now. Any thread may call this.
  void Post(std::function<void()> task);

  // A store::Background::Runner. Its thread starts on first use.
  void Offload(std::function<void()> work, std::function<void()> then);

  // Calls `handler` on the loop for each of these signals, in place of their default action.
  void OnSignals(const std::vector<int>& signals, std::function<void(int)> handler);

  boost::asio::io_context& context();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Calls a function on the loop at a chosen time. Must not outlive the loop.
class Alarm {
 public:
  using Instant = std::chrono::steady_clock::time_point;

  Alarm(EventLoop& loop, std::function<void()> ring);
  ~Alarm();

  // Does nothing if it is already set to ring by then.
  void RingBy(Instant when);
  void RingWithin(std::chrono::nanoseconds delay);
  // At the loop's next turn, without the cost of setting the system's timer.
  void RingSoon() { RingBy(Instant::min()); }

  bool is_set() const { return due_ != Instant::max(); }

 private:
  struct Timer;
  std::shared_ptr<Timer> timer_;
  std::function<void()> ring_;
  Instant due_ = Instant::max();
};

}  // namespace dowser::web
