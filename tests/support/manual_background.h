#pragma once

#include <deque>
#include <utility>

#include "emulator/store/background.h"

namespace dowser::testing {

// Takes on tables of any size, and works only when it is told to.
class ManualBackground {
 public:
  store::Background background() {
    return store::Background(
        [this](auto work, auto then) { jobs_.emplace_back(std::move(work), std::move(then)); },
        /*least_rows=*/1);
  }

  // Whether there was a job.
  bool FinishOne() {
    if (jobs_.empty()) return false;
    const auto [work, then] = std::move(jobs_.front());
    jobs_.pop_front();
    work();
    then();
    return true;
  }

  void FinishAll() {
    while (FinishOne()) {
    }
  }

 private:
  std::deque<std::pair<store::Background::Task, store::Background::Task>> jobs_;
};

}  // namespace dowser::testing
