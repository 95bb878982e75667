#include "persistence/shape_log.h"

#include <gtest/gtest.h>

#include <array>
#include <random>

#include "observe/log_text.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/status_matchers.h"

namespace dowser::persistence {
namespace {

using observe::KindRecord;
using ::testing::HasSubstr;

class ShapeLogTest : public ::testing::Test {
 protected:
  static constexpr const char* kFile = ".dowser/shapes.jsonl";

  ShapeLog::Options Options(bool fresh = false) {
    return {folder_ / kFile, fresh,
            [this](std::string_view warning) { warnings_.emplace_back(warning); }};
  }

  static void Count(ShapeLog& log, int64_t amount, const std::string& kind = "a") {
    auto& tally = log.tallies().Track<KindRecord>(kind);
    tally.writes += amount;
    observe::Raise(tally.max_path_length, amount);
  }

  static void CountAndPublish(ShapeLog& log, int64_t amount) {
    Count(log, amount);
    log.tallies().Publish<KindRecord>("a");
  }

  void RunOnce(int64_t amount, bool fresh = false) {
    ShapeLog log(Options(fresh));
    Count(log, amount);
    log.Flush();
  }

  observe::LogRecords OnDisk() {
    observe::LogRecords records;
    EXPECT_THAT(observe::ParseLog(kFile, folder_.Read(kFile), records), testing::IsOk());
    return records;
  }

  int64_t WritesOnDisk() { return OnDisk().Of<KindRecord>()["a"].writes; }
  static int64_t WritesIn(ShapeLog& log) { return log.Records()->Of<KindRecord>().at("a").writes; }

  testing::ScratchFolder folder_;
  std::vector<std::string> warnings_;
};

TEST_F(ShapeLogTest, RunsMergeAndFlushingTwiceCountsOnce) {
  ShapeLog first(Options());
  first.Flush();
  EXPECT_FALSE(exists(folder_ / ".dowser"));
  CountAndPublish(first, 5);
  RunOnce(3);
  Count(first, 1);
  EXPECT_EQ(WritesIn(first), 9);
  first.Flush();
  first.Flush();
  EXPECT_EQ(WritesOnDisk(), 9);
  EXPECT_EQ(OnDisk().Of<KindRecord>()["a"].max_path_length, 5);
  EXPECT_EQ(OnDisk().Of<observe::RunRecord>()[{}].count, 2);
  EXPECT_EQ(folder_.Read(".dowser/.gitignore"), "*\n");
  RunOnce(1, /*fresh=*/true);
  EXPECT_EQ(WritesOnDisk(), 1);
}

TEST_F(ShapeLogTest, EachRunKnowsWhatAllHaveWrittenAndWhatItHasCounted) {
  std::mt19937 dice(1);
  std::array<ShapeLog, 2> logs = {ShapeLog(Options()), ShapeLog(Options())};
  std::array<int64_t, 2> unwritten{};
  int64_t written = 0;
  for (int step = 0; step < 300; ++step) {
    const size_t run = dice() % 2;
    Count(logs[run], 1);
    ++unwritten[run];
    if (const auto choice = dice() % 4; choice == 0) {
      logs[run].tallies().Publish<KindRecord>("a");
      written += std::exchange(unwritten[run], 0);
    } else if (choice == 1) {
      ASSERT_TRUE(logs[run].TryFlush());
      written += std::exchange(unwritten[run], 0);
    } else if (choice == 2) {
      ASSERT_EQ(WritesIn(logs[run]), written + unwritten[run]) << step;
    }
  }
  EXPECT_EQ(WritesOnDisk(), written);
}

TEST_F(ShapeLogTest, AnswersFromMemoryWhileNothingChanges) {
  ShapeLog log(Options());
  CountAndPublish(log, 1);
  const auto records = log.Records();
  log.Flush();
  EXPECT_EQ(log.Records(), records);
}

TEST_F(ShapeLogTest, ALockedFileIsNotWaitedFor) {
  ShapeLog log(Options());
  const auto meanwhile = [&] {
    CountAndPublish(log, 1);
    EXPECT_FALSE(log.TryFlush());
    return absl::OkStatus();
  };
  ASSERT_THAT(os::WithFileLocked(folder_ / kFile, meanwhile), testing::IsOk());
  EXPECT_TRUE(log.TryFlush());
  EXPECT_EQ(WritesOnDisk(), 1);
  EXPECT_TRUE(warnings_.empty());
}

TEST_F(ShapeLogTest, SizeFollowsShapesNotRequests) {
  ShapeLog log(Options());
  for (int flush = 0; flush < 30; ++flush) {
    for (int shape = 0; shape < (flush == 0 ? 2000 : 100); ++shape)
      Count(log, 1, std::to_string(shape));
    log.Flush();
    ASSERT_LT(std::ranges::count(folder_.Read(kFile), '\n'), 2600);
  }
}

TEST_F(ShapeLogTest, HalfALineFromAKilledRunIsDropped) {
  ShapeLog log(Options());
  CountAndPublish(log, 1);
  folder_.Write(kFile, folder_.Read(kFile) + R"({"type":"te)");
  EXPECT_EQ(WritesOnDisk(), 1);
  CountAndPublish(log, 1);
  EXPECT_EQ(WritesOnDisk(), 2);
}

TEST_F(ShapeLogTest, NeverWritesWhatItCannotRead) {
  create_directory(folder_ / ".dowser");
  for (const std::string text : {"indexes:", "{\"format\":\"dowser-shape-log\",\"version\":2}\n"}) {
    folder_.Write(kFile, text);
    warnings_.clear();
    ShapeLog log(Options());
    CountAndPublish(log, 1);
    log.Flush();
    EXPECT_EQ(folder_.Read(kFile), text);
    EXPECT_THAT(warnings_, ::testing::ElementsAre(HasSubstr("shapes.jsonl:1: ")));
    EXPECT_EQ(WritesIn(log), 1);
  }
}

}  // namespace
}  // namespace dowser::persistence
