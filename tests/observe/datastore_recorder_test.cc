#include <gmock/gmock.h>

#include "observe/datastore/recorder.h"
#include "observe/datastore/workload_reader.h"
#include "observe/log_text.h"
#include "tests/support/datastore_notation.h"
#include "tests/support/status_matchers.h"

namespace dowser::observe {
namespace {

using datastore::PropertyShape;
using datastore::Shape;
using datastore::ValueType;
using ::testing::HasSubstr;
using ::testing::Not;

class DatastoreRecorderTest : public ::testing::Test {
 protected:
  static PropertyShape Indexed(std::string_view name, size_t values = 1,
                               std::string_view least = "v") {
    return {.name = name,
            .nested = name.find('.') != std::string_view::npos,
            .indexed_types = TypeBit(ValueType::kString),
            .indexed_values = values,
            .least_value = least};
  }

  std::string Text() {
    tallies_.DrainInto(records_);
    return std::string(kLogHeader) + LogLines(records_);
  }

  datastore::Workload ReadBack() {
    LogRecords read;
    EXPECT_THAT(ParseLog("log", Text(), read), testing::IsOk());
    return ReadDatastoreWorkload(read);
  }

  LogRecords records_;
  Tallies tallies_;
  DatastoreRecorder recorder_{tallies_};
};

TEST_F(DatastoreRecorderTest, QueryShapesReadBackAsTheyWere) {
  datastore::QueryShape shape = Shape("^ a= b@ | c! -c d? d% e+");
  shape.kind = "K\n\"é";
  shape.counted = shape.keys_only = true;
  shape.vector_property = "v";
  shape.vector_dimension = 3;
  recorder_.QueryAsked(shape, {.refused = true, .offset = 7}, {});
  const datastore::QueryStats stats = ReadBack().queries.at(shape);
  EXPECT_EQ(stats.refused, 1);
  EXPECT_EQ(stats.max_offset, 7);
}

TEST_F(DatastoreRecorderTest, NestedNamesWaitUntilTheyAreUsed) {
  for (const char* value : {"secret1", "secret2"}) {
    recorder_.EntityWritten(
        {.kind = "K",
         .ordered_key = value,
         .properties = {Indexed("m.secret", 2), Indexed("m.tags", 3), Indexed("x", 4, value)}},
        {});
  }
  EXPECT_THAT(Text(), Not(HasSubstr("m.tags")));
  recorder_.QueryAsked(Shape("m.tags="), {}, {});
  EXPECT_THAT(Text(), Not(HasSubstr("secret")));
  const datastore::KindStats kind = ReadBack().kinds.at("K");
  EXPECT_EQ(kind.properties.at("m.tags").values, 6);
  EXPECT_EQ(kind.properties.at("x").trend.rises, 1);
  EXPECT_EQ(kind.key_trend.rises, 1);
  EXPECT_THAT(kind.sizes.arrays,
              ::testing::Contains(datastore::ArrayLengths{{"m.tags", 3}, {"x", 4}}));
}

TEST_F(DatastoreRecorderTest, NamesPerKindAreCapped) {
  for (int i = 0; i < 600; ++i)
    recorder_.EntityWritten({.kind = "K", .properties = {Indexed(std::to_string(i))}}, {});
  recorder_.QueryAsked(Shape("late="), {}, {});
  recorder_.EntityWritten({.kind = "K", .properties = {Indexed("late")}}, {});
  EXPECT_EQ(ReadBack().kinds.at("K").properties.size(), DatastoreRecorder::kMaxNames + 1);
}

}  // namespace
}  // namespace dowser::observe
