#include "persistence/shape_log.h"

#include <gtest/gtest.h>

#include "observe/datastore/recorder.h"
#include "observe/datastore/records.h"
#include "tests/support/datastore_notation.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/status_matchers.h"

namespace dowser::persistence {
namespace {

using observe::Counters;
using observe::Raise;
using observe::Tally;

using datastore::PropertyShape;
using datastore::Shape;
using datastore::ValueType;
using datastore::Workload;
using ::testing::HasSubstr;
using ::testing::Not;

class ShapeLogTest : public ::testing::Test {
 protected:
  static constexpr const char* kFile = ".dowser/shapes.jsonl";

  ShapeLog::Options Options(bool fresh = false) {
    return {folder_ / kFile, fresh,
            [this](std::string_view warning) { warnings_.emplace_back(warning); }};
  }

  static Tally& Count(ShapeLog& log, int64_t amount, const std::string& name = "a") {
    Tally& tally = log.Track("test", JsonText::Object({{"name", name}}));
    tally.Counter("count") += amount;
    Raise(tally.Counter("max_amount"), amount);
    return tally;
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

  Counters CountersOnDisk() { return OnDisk()[{"test", R"({"name":"a"})"}].counters; }

  static PropertyShape Indexed(std::string_view name, size_t values = 1,
                               std::string_view least = "v") {
    return {.name = name,
            .nested = name.find('.') != std::string_view::npos,
            .indexed_types = TypeBit(ValueType::kString),
            .indexed_values = values,
            .least_value = least};
  }

  testing::ScratchFolder folder_;
  std::vector<std::string> warnings_;
};

TEST_F(ShapeLogTest, RunsMergeAndFlushingTwiceCountsOnce) {
  ShapeLog first(Options());
  first.Flush();
  EXPECT_FALSE(exists(folder_ / ".dowser"));
  first.Publish(Count(first, 5));
  RunOnce(3);
  Count(first, 1);
  EXPECT_EQ((first.Records()[{"test", R"({"name":"a"})"}].Get("count")), 9);
  first.Flush();
  first.Flush();
  EXPECT_EQ(CountersOnDisk(), (Counters{{"count", 9}, {"max_amount", 5}}));
  EXPECT_EQ(observe::ReadDatastoreWorkload(OnDisk())->runs, 2);
  EXPECT_EQ(folder_.Read(".dowser/.gitignore"), "*\n");
  RunOnce(1, /*fresh=*/true);
  EXPECT_EQ(CountersOnDisk().at("count"), 1);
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
  log.Publish(Count(log, 1));
  folder_.Write(kFile, folder_.Read(kFile) + R"({"type":"te)");
  EXPECT_EQ(CountersOnDisk().at("count"), 1);
  log.Publish(Count(log, 1));
  EXPECT_EQ(CountersOnDisk().at("count"), 2);
}

TEST_F(ShapeLogTest, NeverWritesWhatItCannotRead) {
  create_directory(folder_ / ".dowser");
  for (const std::string text : {"indexes:", "{\"format\":\"dowser-shape-log\",\"version\":2}\n"}) {
    folder_.Write(kFile, text);
    warnings_.clear();
    ShapeLog log(Options());
    log.Publish(Count(log, 1));
    log.Flush();
    EXPECT_EQ(folder_.Read(kFile), text);
    EXPECT_THAT(warnings_, ::testing::ElementsAre(HasSubstr("shapes.jsonl:1: ")));
    EXPECT_EQ(log.Records().size(), 1);
  }
}

TEST_F(ShapeLogTest, QueryShapesReadBackAsTheyWere) {
  datastore::QueryShape shape = Shape("^ a= b@ | c! -c d? d% e+");
  shape.kind = "K\n\"é";
  shape.counted = shape.keys_only = true;
  shape.vector_property = "v";
  shape.vector_dimension = 3;
  ShapeLog log(Options());
  observe::QueryTally tally = observe::DatastoreRecorder(log).TrackQuery(shape);
  tally.Asked(true);
  tally.Answered({.offset = 7});
  log.Flush();
  const datastore::QueryStats stats = observe::ReadDatastoreWorkload(OnDisk())->queries.at(shape);
  EXPECT_EQ(stats.refused, 1);
  EXPECT_EQ(stats.max_offset, 7);
}

TEST_F(ShapeLogTest, NestedNamesWaitUntilTheyAreUsed) {
  ShapeLog log(Options());
  observe::DatastoreRecorder recorder(log);
  for (const char* value : {"secret1", "secret2"}) {
    recorder.RecordWrite(
        {.kind = "K",
         .ordered_key = value,
         .properties = {Indexed("m.secret", 2), Indexed("m.tags", 3), Indexed("x", 4, value)}});
  }
  log.Flush();
  EXPECT_THAT(folder_.Read(kFile), Not(HasSubstr("m.tags")));
  recorder.TrackQuery(Shape("m.tags="));
  log.Flush();
  EXPECT_THAT(folder_.Read(kFile), Not(HasSubstr("secret")));
  const datastore::KindStats kind = observe::ReadDatastoreWorkload(OnDisk())->kinds.at("K");
  EXPECT_EQ(kind.properties.at("m.tags").values, 6);
  EXPECT_EQ(kind.properties.at("x").trend.rises, 1);
  EXPECT_EQ(kind.key_trend.rises, 1);
  EXPECT_THAT(kind.sizes.arrays,
              ::testing::Contains(datastore::ArrayLengths{{"m.tags", 3}, {"x", 4}}));
}

TEST_F(ShapeLogTest, NamesPerKindAreCapped) {
  ShapeLog log(Options());
  observe::DatastoreRecorder recorder(log);
  for (int i = 0; i < 600; ++i)
    recorder.RecordWrite({.kind = "K", .properties = {Indexed(std::to_string(i))}});
  recorder.TrackQuery(Shape("late="));
  recorder.RecordWrite({.kind = "K", .properties = {Indexed("late")}});
  EXPECT_EQ(observe::ReadDatastoreWorkload(log.Records())->kinds.at("K").properties.size(),
            observe::DatastoreRecorder::kMaxNames + 1);
}

// Every later release must read this as it stands.
TEST(ShapeLogFormat, Version1) {
  const std::string text = R"({"format":"dowser-shape-log","version":1}
{"type":"datastore.arrays","shape":{"kind":"K","names":["x","y"]},"counters":{"max_0":4,"max_1":3}}
{"type":"datastore.kind","shape":{"kind":"K"},"counters":{"max_path_length":2,"rises":4,"writes":5}}
{"type":"datastore.property","shape":{"kind":"K","name":"x"},"counters":{"excluded":1,"indexed":4,"type_double":4,"values":9}}
{"type":"datastore.query","shape":{"kind":"K","ancestor":true,"branches":[[{"name":"x","op":"IN"}]],"sorts":[{"name":"t","direction":"desc"}],"projection":["p"]},"counters":{"count":2,"last_seen":1700000000,"max_offset":10}}
{"type":"some.later.type","shape":{},"counters":{"count":1}}
{"type":"run","shape":{},"counters":{"count":1,"last_seen":1700000000}}
)";
  observe::LogRecords records;
  ASSERT_THAT(observe::ParseLog("f", text + text, records), testing::IsOk());
  const Workload workload = observe::ReadDatastoreWorkload(records).value();
  EXPECT_EQ(workload.runs, 2);
  EXPECT_EQ(workload.queries.at(Shape("^ x@ -t p?")).count, 4);
  EXPECT_EQ(workload.queries.at(Shape("^ x@ -t p?")).max_offset, 10);
  const datastore::KindStats& kind = workload.kinds.at("K");
  EXPECT_EQ(kind.writes, 10);
  EXPECT_EQ(kind.sizes.path_length, 2);
  EXPECT_EQ(kind.sizes.arrays, (std::vector<datastore::ArrayLengths>{{{"x", 4}, {"y", 3}}}));
  EXPECT_EQ(kind.properties.at("x").types[static_cast<size_t>(ValueType::kDouble)], 8);
  EXPECT_THAT(observe::ParseLog("f", text + "oops\n", records),
              testing::FailsWith(absl::StatusCode::kInvalidArgument, "f:8: "));
}

}  // namespace
}  // namespace dowser::persistence
