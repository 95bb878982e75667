#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <thread>
#include <vector>

namespace dowser::scan {

// Calls `work` with each number below `count`, on all cores.
template <typename Work>
void InParallel(size_t count, Work work) {
  std::atomic<size_t> next = 0;
  const auto run = [&] {
    for (size_t i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::thread> others;
  if (count > 1)
    others.resize(std::clamp<size_t>(std::thread::hardware_concurrency(), 1, count) - 1);
  for (std::thread& other : others) other = std::thread(run);
  run();
  for (std::thread& other : others) other.join();
}

}  // namespace dowser::scan
