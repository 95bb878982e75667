#include "web/event_loop.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <list>
#include <optional>
#include <utility>

namespace dowser::web {
namespace {

struct SignalWatch {
  SignalWatch(boost::asio::io_context& context, std::function<void(int)> handler)
      : signals(context), handler(std::move(handler)) {}

  void Wait() {
    signals.async_wait([this](const boost::system::error_code& error, int signal) {
      if (error) return;
      Wait();
      handler(signal);
    });
  }

  boost::asio::signal_set signals;
  std::function<void(int)> handler;
};

}  // namespace

struct EventLoop::State {
  boost::asio::io_context context{1};
  std::list<SignalWatch> watches;
  std::optional<boost::asio::thread_pool> worker;
};

EventLoop::EventLoop() : state_(std::make_unique<State>()) {}
EventLoop::~EventLoop() = default;

void EventLoop::Run() { state_->context.run(); }
void EventLoop::Stop() { state_->context.stop(); }
void EventLoop::Post(std::function<void()> task) {
  boost::asio::post(state_->context, std::move(task));
}

void EventLoop::Offload(std::function<void()> work, std::function<void()> then) {
  if (!state_->worker) state_->worker.emplace(1);
  auto job =
      std::make_unique<std::pair<decltype(work), decltype(then)>>(std::move(work), std::move(then));
  boost::asio::post(*state_->worker, [&context = state_->context, job = std::move(job)]() mutable {
    job->first();
    boost::asio::post(context, [job = std::move(job)] { job->second(); });
  });
}

boost::asio::io_context& EventLoop::context() { return state_->context; }

void EventLoop::OnSignals(const std::vector<int>& signals, std::function<void(int)> handler) {
  SignalWatch& watch = state_->watches.emplace_back(state_->context, std::move(handler));
  for (const int signal : signals) watch.signals.add(signal);
  watch.Wait();
}

struct Alarm::Timer : boost::asio::steady_timer {
  using boost::asio::steady_timer::steady_timer;
};

Alarm::Alarm(EventLoop& loop, std::function<void()> ring)
    : timer_(std::make_shared<Timer>(loop.context())), ring_(std::move(ring)) {}

Alarm::~Alarm() = default;

void Alarm::RingBy(Instant when) {
  if (when >= due_) return;
  due_ = when;
  // A timer that has already fired cannot be cancelled, so its handler checks that it is wanted.
  auto ring = [this, when, alive = std::weak_ptr(timer_)](boost::system::error_code error = {}) {
    if (error || alive.expired() || due_ != when) return;
    due_ = Instant::max();
    ring_();
  };
  if (when == Instant::min()) {
    boost::asio::post(timer_->get_executor(), std::move(ring));
    return;
  }
  timer_->expires_at(when);
  timer_->async_wait(std::move(ring));
}

void Alarm::RingWithin(std::chrono::nanoseconds delay) {
  RingBy(std::chrono::steady_clock::now() + delay);
}

}  // namespace dowser::web
