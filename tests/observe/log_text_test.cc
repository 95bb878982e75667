#include "observe/log_text.h"

#include <gmock/gmock.h>

#include "observe/datastore/workload_reader.h"
#include "tests/support/datastore_notation.h"
#include "tests/support/status_matchers.h"

namespace dowser::observe {
namespace {

using datastore::Shape;
using datastore::ValueType;
using datastore::Workload;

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
  LogRecords records;
  ASSERT_THAT(ParseLog("f", text + text, records), testing::IsOk());
  const Workload workload = ReadDatastoreWorkload(records);
  EXPECT_EQ(workload.runs, 2);
  EXPECT_EQ(workload.queries.at(Shape("^ x@ -t p?")).count, 4);
  EXPECT_EQ(workload.queries.at(Shape("^ x@ -t p?")).max_offset, 10);
  const datastore::KindStats& kind = workload.kinds.at("K");
  EXPECT_EQ(kind.writes, 10);
  EXPECT_EQ(kind.sizes.path_length, 2);
  EXPECT_EQ(kind.sizes.arrays, (std::vector<datastore::ArrayLengths>{{{"x", 4}, {"y", 3}}}));
  EXPECT_EQ(kind.properties.at("x").types[static_cast<size_t>(ValueType::kDouble)], 8);
  EXPECT_THAT(ParseLog("f", text + "oops\n", records),
              testing::FailsWith(absl::StatusCode::kInvalidArgument, "f:8: "));
}

TEST(ShapeLogFormat, WhatALaterReleaseAddsIsCarriedAlong) {
  const std::string lines =
      R"({"type":"datastore.kind","shape":{"kind":"K"},"counters":{"writes":1,"later":2,"max_later":3}}
{"type":"some.later.type","shape":{"a":[1]},"counters":{"count":1}}
)";
  LogRecords records;
  ASSERT_THAT(ParseLog("f", std::string(kLogHeader) + lines, records), testing::IsOk());
  EXPECT_EQ(LogLines(records), lines);
  records.Merge(LogRecords(records));
  EXPECT_THAT(LogLines(records), ::testing::HasSubstr(R"("writes":2,"later":4,"max_later":3)"));
}

TEST(ShapeLogFormat, AMalformedShapeIsNamed) {
  for (const char* record :
       {R"("datastore.query","shape":{"kind":1})", R"("datastore.query","shape":{"branches":[]})",
        R"("datastore.query","shape":{"sorts":[{"name":"a","direction":"up"}]})",
        R"("dynamodb.table","shape":{"table":"t"})", R"("dynamodb.access","shape":{"key":[1]})"}) {
    LogRecords records;
    EXPECT_THAT(ParseLog("f", std::string(kLogHeader) + R"({"type":)" + record + "}\n", records),
                testing::FailsWith(absl::StatusCode::kInvalidArgument, "f:2: not a valid d"));
  }
}

}  // namespace
}  // namespace dowser::observe
