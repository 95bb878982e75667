#include "base/byte_writer.h"

#include <gtest/gtest.h>

#include <random>
#include <string>

namespace dowser {
namespace {

TEST(ByteWriter, WritesWhatAStringWould) {
  std::mt19937 random(1);
  std::string written;  // Reused, so that it starts with the last round's bytes.
  for (int round = 0; round < 500; ++round) {
    std::string model;
    {
      ByteWriter writer(written, random() % 64);
      for (size_t steps = random() % 40; steps > 0; --steps) {
        const auto byte = static_cast<char>(random());
        const size_t count = random() % 100;
        const size_t position = random() % (model.size() + 1);
        const size_t action = random() % 3;
        const auto apply = [&](auto& out) {
          if (action == 0) out.push_back(byte);
          if (action == 1) out.append(std::string(count, byte));
          if (action == 2) out.insert(position, count, byte);
        };
        apply(writer);
        apply(model);
        ASSERT_EQ(writer.size(), model.size());
      }
    }
    ASSERT_EQ(written, model);
  }
}

}  // namespace
}  // namespace dowser
