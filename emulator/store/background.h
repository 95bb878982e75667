#pragma once

#include <cstddef>
#include <functional>
#include <utility>

namespace dowser::store {

// Reads whole tables on another thread, so that clients who do not need the result are served
// meanwhile. Without a runner it takes nothing on.
class Background {
 public:
  using Task = std::function<void()>;

  // Calls `work` on another thread, after all earlier work, and later `then` on the store's thread.
  // Both are destroyed on the store's thread, so they may hold copies of trees.
  using Runner = std::function<void(Task work, Task then)>;

  Background() = default;
  // By default, what takes about 10 ms is done on the spot.
  explicit Background(Runner runner, size_t least_rows = 10'000)
      : runner_(std::move(runner)), least_rows_(least_rows) {}

  bool TakesOn(size_t rows) const { return runner_ && rows >= least_rows_; }

  // Both REQUIRE a runner.
  void Run(Task work, Task then) const { runner_(std::move(work), std::move(then)); }
  void AfterEarlierWork(Task then) const {
    Run([] {}, std::move(then));
  }

 private:
  Runner runner_;
  size_t least_rows_ = 0;
};

}  // namespace dowser::store
