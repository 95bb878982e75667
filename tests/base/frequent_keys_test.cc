#include "base/frequent_keys.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace dowser {
namespace {

TEST(FrequentKeys, CountsAreNeverTooHighNorFarTooLow) {
  std::mt19937 dice(1);
  for (const int different : {5, 8, 50, 1000}) {
    constexpr int kCapacity = 8;
    FrequentKeys<int> summary(kCapacity);
    std::map<int, int64_t> exact;
    for (int i = 0; i < 5000; ++i) {
      const int key = dice() % 3 == 0 ? 0 : static_cast<int>(dice() % different);
      summary.Add(key);
      ++exact[key];
      ASSERT_LE(summary.entries().size(), kCapacity + 1);
    }
    const int64_t slack = different <= kCapacity ? 0 : summary.total() / kCapacity;
    for (const auto& [key, count] : exact) {
      const auto found = summary.entries().find(key);
      const int64_t counted = found == summary.entries().end() ? 0 : found->second.count;
      EXPECT_LE(counted, count);
      EXPECT_GE(counted, count - slack);
    }
  }
}

}  // namespace
}  // namespace dowser
