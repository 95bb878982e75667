#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "tests/emulator/datastore/harness.h"

namespace dowser::datastore {
namespace {

using ::testing::HasSubstr;
using Batch = api::QueryResultBatch;

class Queries : public ::testing::Test {
 protected:
  void Fill(int count, size_t bytes = 0) {
    for (int id = 1; id <= count; ++id) {
      db.Put(absl::StrCat("K/", id),
             {{"v", Integer(id)}, {"s", Unindexed(Text(std::string(bytes, 'x')))}});
    }
  }

  Batch Page(const std::string& gql, const std::string& start = "", const std::string& end = "") {
    api::RunQueryRequest request;
    api::Query& query = *request.mutable_query() = db.Run(Harness::QueryOf(gql)).value().query();
    query.set_start_cursor(start);
    query.set_end_cursor(end);
    const auto response = db.Run(request);
    last_error = response.status();
    return response.ok() ? response->batch() : Batch();
  }

  Harness db;
  absl::Status last_error;
};

TEST_F(Queries, ValuesSortAsInProduction) {
  const std::vector<std::string> ascending = {
      "null_value: NULL_VALUE",
      "integer_value: -5",
      "timestamp_value { nanos: 7000 }",
      "integer_value: 38",
      "boolean_value: false",
      "boolean_value: true",
      "string_value: ''",
      "blob_value: 'a'",
      R"(string_value: "a\000")",
      "string_value: 'é'",
      R"(blob_value: "\377")",
      "double_value: -inf",
      "double_value: 37.5",
      "double_value: inf",
      "double_value: nan",
      "geo_point_value { latitude: -1 longitude: 5 }",
      "geo_point_value { latitude: 1 }",
      "key_value { path { kind: 'A' id: -1 } }",
      "key_value { path { kind: 'A' id: 9 } }",
      "key_value { path [{ kind: 'A' id: 9 }, { kind: 'A' id: 1 }] }",
      "key_value { path { kind: 'A' name: '1' } }",
      "key_value { path { kind: 'AA' id: 1 } }"};
  std::vector<std::string> paths;
  for (const std::string& value : ascending) {
    paths.push_back(absl::StrCat("K/", 100 - paths.size()));
    db.Put(paths.back(), {{"v", FromText<api::Value>(value)}});
  }
  EXPECT_EQ(db.Select("SELECT * FROM K ORDER BY v"), absl::StrJoin(paths, " "));
  std::reverse(paths.begin(), paths.end());
  EXPECT_EQ(db.Select("SELECT * FROM K ORDER BY v DESC"), absl::StrJoin(paths, " "));
  EXPECT_EQ(db.Select("SELECT * FROM K WHERE v = 38.0"), "");
  EXPECT_EQ(db.Select("SELECT v FROM K WHERE v >= 7 LIMIT 1"), "K/98{v: 7}");
  EXPECT_EQ(db.Select("SELECT v FROM K WHERE v > 'é' LIMIT 1"),
            R"(K/90{v: meaning: 18 blob_value: "\377"})");
}

TEST_F(Queries, OnlyIndexedValuesAreSeenAndOnlyLaterWritesChangeThat) {
  db.Put("K/1", {{"v", Unindexed(Integer(1))}});
  db.Put("K/2", {{"v", Integer(1)}});
  db.Put("K/3", {{"v", List({})}});
  db.Put("K/4");
  EXPECT_EQ(db.Select("SELECT * FROM K ORDER BY v"), "K/2");
  db.Put("K/1", {{"v", Integer(1)}});
  db.Put("K/2", {{"v", Unindexed(Integer(1))}});
  EXPECT_EQ(db.Select("SELECT * FROM K ORDER BY v"), "K/1");
}

TEST_F(Queries, DottedNamesReachIntoEmbeddedEntities) {
  api::Value keyed = Embedded({{"b", Integer(1)}});
  *keyed.mutable_entity_value()->mutable_key() = KeyAt("Inner/1");
  db.Put("K/1", {{"a", keyed}});
  db.Put("K/2", {{"a.b", Integer(1)}});
  db.Put("K/3", {{"a", List({Integer(1), Embedded({{"b", List({Integer(0), Integer(1)})}})})}});
  db.Put("K/4", {{"a", Unindexed(keyed)}});
  EXPECT_EQ(db.Select("SELECT * FROM K WHERE a.b = 1"), "K/1 K/2 K/3");
  EXPECT_EQ(db.Select("SELECT * FROM K WHERE a.__key__ = KEY(Inner, 1)"), "K/1");
  EXPECT_EQ(db.Select("SELECT * FROM K ORDER BY a"), "K/3");
}

TEST_F(Queries, ArraysMeetEqualitiesSeparatelyAndRangesTogether) {
  db.Put("K/1", {{"x", List({Integer(1), Integer(2)})}});
  EXPECT_EQ(db.Select("SELECT * FROM K WHERE x = 1 AND x = 2"), "K/1");
  EXPECT_EQ(db.Select("SELECT * FROM K WHERE x > 1 AND x < 2"), "");
  EXPECT_EQ(db.Select("SELECT * FROM K WHERE x = 1 AND x > 1"), "K/1");
  EXPECT_EQ(db.Select("SELECT x FROM K"), "K/1{x: 1} K/1{x: 2}");
}

TEST_F(Queries, AnExplodingEntityIsNeverCutShort) {
  std::vector<api::Value> values;
  values.reserve(2000);
  for (int i = 0; i < 2000; ++i) values.push_back(Integer(i));
  db.Put("K/1", {{"x", List(values)}, {"y", List(values)}, {"z", List(values)}});
  EXPECT_EQ(db.Select("SELECT x, y, z FROM K ORDER BY x DESC, y DESC LIMIT 2 OFFSET 1999"),
            "K/1{x: 1999, y: 1999, z: 1999} K/1{x: 1999, y: 1998, z: 0}");
}

TEST_F(Queries, KindlessQueriesStayInTheirPartition) {
  for (const char* path : {"B/1", "A/1/C/1", "A/1", "A/2/B/1"}) db.Put(path);
  api::Mutation elsewhere = Upsert("A/1/D/1");
  *elsewhere.mutable_upsert()->mutable_key() = KeyAt("A/1/D/1", "space");
  ASSERT_THAT(db.Commit({elsewhere}), IsOk());
  api::CommitRequest other_database = Harness::CommitOf({Upsert("A/1/E/1")});
  other_database.set_database_id("second");
  ASSERT_THAT(db.Ask<api::CommitResponse>("commit", other_database), IsOk());

  EXPECT_EQ(db.Select("SELECT *"), "A/1 A/1/C/1 A/2/B/1 B/1");
  api::RunQueryRequest request = Harness::QueryOf("SELECT * WHERE __key__ HAS ANCESTOR KEY(A, 1)");
  EXPECT_EQ(ResultsOf(db.Run(request)->batch()), "A/1 A/1/C/1");
  request.mutable_partition_id()->set_namespace_id("space");
  EXPECT_EQ(ResultsOf(db.Run(request)->batch()), "A/1/D/1");
  request.clear_partition_id();
  request.set_database_id("second");
  EXPECT_EQ(ResultsOf(db.Run(request)->batch()), "A/1/E/1");
}

TEST_F(Queries, UnsortedResultsFollowTheServingIndex) {
  db.Put("K/1", {{"a", Integer(1)}, {"b", Integer(2)}});
  db.Put("K/2", {{"a", Integer(2)}, {"b", Integer(1)}});
  EXPECT_THAT(db.Select("SELECT a, b FROM K"), ::testing::StartsWith("K/1"));
  ASSERT_THAT(db.observer.Declare({"K", false, {{"b"}, {"a"}}}), IsOk());
  EXPECT_THAT(db.Select("SELECT a, b FROM K"), ::testing::StartsWith("K/2"));
}

TEST_F(Queries, BatchesSayWhyTheyEnd) {
  Fill(301);
  const Batch first = Page("SELECT __key__ FROM K");
  EXPECT_EQ(first.entity_results_size(), 300);
  EXPECT_EQ(first.more_results(), Batch::NOT_FINISHED);
  EXPECT_EQ(first.entity_result_type(), api::EntityResult::KEY_ONLY);
  const Batch rest = Page("SELECT * FROM K", first.end_cursor());
  EXPECT_EQ(ResultsOf(rest), "K/301");
  EXPECT_EQ(rest.more_results(), Batch::NO_MORE_RESULTS);

  const Batch skipped = Page("SELECT * FROM K LIMIT 0 OFFSET 2");
  EXPECT_EQ(skipped.more_results(), Batch::MORE_RESULTS_AFTER_LIMIT);
  EXPECT_EQ(skipped.skipped_cursor(), skipped.end_cursor());
  const Batch bounded =
      Page("SELECT * FROM K", Page("SELECT * FROM K LIMIT 0").end_cursor(), skipped.end_cursor());
  EXPECT_EQ(ResultsOf(bounded), "K/1 K/2");
  EXPECT_EQ(bounded.more_results(), Batch::MORE_RESULTS_AFTER_CURSOR);
}

TEST_F(Queries, BatchesAreCutByBytes) {
  Fill(5, 1'000'000);
  const Batch batch = Page("SELECT * FROM K");
  EXPECT_EQ(ResultsOf(batch), "K/1 K/2 K/3");
  EXPECT_EQ(batch.more_results(), Batch::NOT_FINISHED);
}

TEST_F(Queries, ACursorIsAPlaceThatCanBeReadFromInEitherDirection) {
  Fill(5);
  const std::string cursor = Page("SELECT * FROM K ORDER BY v LIMIT 3").end_cursor();
  EXPECT_EQ(ResultsOf(Page("SELECT * FROM K ORDER BY v DESC, __key__ DESC", cursor)),
            "K/3 K/2 K/1");
  ASSERT_THAT(db.Commit({Delete("K/1"), Delete("K/3")}), IsOk());
  EXPECT_EQ(ResultsOf(Page("SELECT * FROM K ORDER BY v", cursor)), "K/4 K/5");
  Page("SELECT * FROM K", cursor);
  EXPECT_THAT(last_error, Invalid("cursor does not match query"));
  for (size_t size = 1; size < cursor.size(); ++size) {
    Page("SELECT * FROM K ORDER BY v", cursor.substr(0, size) + "\xff");
    EXPECT_TRUE(last_error.ok() || absl::IsInvalidArgument(last_error));
  }
}

TEST_F(Queries, WorkFollowsWhatIsReturned) {
  Fill(250);
  db.Select("SELECT * FROM K WHERE v IN ARRAY(7, 200) OR v = 9");
  EXPECT_EQ(db.observer.usage.entries_read, 3);
  db.Select("SELECT * FROM K WHERE v < 200 ORDER BY v DESC LIMIT 5 OFFSET 2");
  EXPECT_EQ(db.observer.usage.entries_read, 7);
}

TEST_F(Queries, EntriesReadAreThoseOfProductionsIndex) {
  for (int id = 1; id <= 200; ++id) {
    db.Put(absl::StrCat("K/", id),
           {{"a", Integer(id % 3)}, {"b", Integer(id % 5)}, {"t", Integer(id)}});
  }
  db.Select("SELECT * FROM K WHERE a = 1 AND b = 2 ORDER BY t LIMIT 5 OFFSET 5");
  EXPECT_EQ(db.observer.usage.entries_read, 10);
  EXPECT_EQ(db.observer.usage.billed_reads, 10);
  // Built-in indexes are merged, in production too.
  db.Select("SELECT * FROM K WHERE a = 1 AND b = 2 LIMIT 5 OFFSET 5");
  EXPECT_GT(db.observer.usage.entries_read, 10);
  EXPECT_EQ(db.observer.usage.billed_reads, 10);
}

TEST_F(Queries, InvalidOnesGetProductionsErrors) {
  const auto listed = [](int count) {
    return "ARRAY(" + absl::StrJoin(std::vector<int>(count, 1), ",") + ")";
  };
  std::string many_ranges = "z > 0";
  for (char name = 'a'; name <= 'j'; ++name)
    absl::StrAppend(&many_ranges, " AND ", std::string(1, name), " > 0");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"* FROM K LIMIT -1", "Limit must be non-negative."},
      {"* FROM K OFFSET -1", "Offset must be non-negative."},
      {"* FROM K WHERE __key__ > 1", "__key__ filter value must be a Key"},
      {"* FROM K WHERE __key__ HAS ANCESTOR 1", "HAS_ANCESTOR requires a key value"},
      {"* FROM K WHERE a HAS ANCESTOR KEY(K, 1)", "property must be __key__"},
      {"* FROM K WHERE __key__ = KEY(NAMESPACE('n'), K, 1)", "__key__ filter namespace is 'n'"},
      {"* FROM K WHERE a = ARRAY(1)", "A list value is not allowed"},
      {"* WHERE a = 1", "kind is required for filter: a"},
      {"* ORDER BY __key__ DESC", "kind is required for all orders"},
      {"* FROM K WHERE a IN ARRAY()", "IN requires an non-empty ArrayValue."},
      {"* FROM K WHERE a IN " + listed(31), "There are 31 values"},
      {"* FROM K WHERE a NOT IN " + listed(11), "NOT_IN supports up to 10 values."},
      {"* FROM K WHERE a IN " + listed(6) + " AND b IN " + listed(6), "Result had 36 disjunctions"},
      {"* FROM K WHERE a != 1 AND b != 1", "Only a single 'NOT_EQUAL' or 'NOT_IN'"},
      {"* FROM K WHERE a NOT IN ARRAY(1) OR b = 1", "'NOT_IN' cannot be used"},
      {"* FROM K WHERE __key__ HAS ANCESTOR KEY(K, 1) OR a = 1", "common and unique ancestor"},
      {"* FROM K WHERE " + many_ranges, "11 properties"},
      {"* FROM K WHERE " + absl::StrJoin(std::vector<std::string>(101, "a = 1"), " AND "),
       "more than 100 filters"},
      {"a FROM K WHERE a = 1", "projection on a property with an equality filter"},
      {"a, a FROM K", "Cannot project a property multiple times."},
      {"DISTINCT ON (a) * FROM K ORDER BY b", "All group by properties must be ordered before"},
      {"a FROM __kind__", "Projections are not supported for the kind: __kind__"}};
  for (const auto& [gql, error] : cases)
    EXPECT_THAT(db.Select("SELECT " + gql), HasSubstr(error)) << gql;
}

TEST_F(Queries, SumsAndAverages) {
  EXPECT_EQ(db.Totals("SELECT COUNT(*), SUM(v) AS s, AVG(v) FROM K"),
            "property_1: 0, property_2: null, s: 0");
  db.Put("K/1", {{"v", Integer(std::numeric_limits<int64_t>::max())}});
  db.Put("K/2", {{"v", Text("5")}});
  db.Put("K/3");
  EXPECT_EQ(db.Totals("SELECT COUNT(*) AS n, COUNT_UP_TO(1) AS m, SUM(v) AS s FROM K"),
            "m: 1, n: 2, s: 9223372036854775807");
  db.Put("K/4", {{"v", Integer(1)}});
  EXPECT_EQ(db.Totals("SELECT SUM(v) AS s, AVG(v) AS a FROM K"),
            "a: 4611686018427387904.0, s: 9223372036854775808.0");
  db.Put("K/5", {{"v", Real(NAN)}});
  EXPECT_EQ(db.Totals("SELECT SUM(v) AS s FROM K"), "s: nan");
  EXPECT_THAT(db.Totals("SELECT SUM(__key__) FROM K"),
              HasSubstr("not supported for the property: __key__"));
  EXPECT_THAT(db.Totals("SELECT COUNT(*) AS a, SUM(v) AS a FROM K"),
              HasSubstr("duplicate alias: a."));
}

TEST_F(Queries, AggregationsTakeInIndexEntries) {
  db.Put("K/1", {{"n", List({Integer(1), Integer(2), Integer(3)})},
                 {"t", FromText<api::Value>("timestamp_value { seconds: 5 }")}});
  EXPECT_EQ(db.Totals("SELECT COUNT(*) AS c FROM K WHERE n > 0"), "c: 3");
  EXPECT_EQ(db.Totals("SELECT COUNT(*) AS c FROM K WHERE n = 1"), "c: 1");
  EXPECT_EQ(db.Totals("SELECT SUM(t) AS s, AVG(t) AS a FROM K"), "a: 5000000.0, s: 5000000");
  EXPECT_EQ(db.Totals("AGGREGATE SUM(n) AS s OVER (SELECT n FROM K)"), "s: 6");
  EXPECT_THAT(db.Totals("AGGREGATE SUM(n) OVER (SELECT t FROM K)"),
              HasSubstr("only projected properties"));
}

TEST_F(Queries, ASortMayComeBeforeInequalities) {
  db.Put("K/1", {{"ref", Text("b")}, {"lo", Integer(1)}, {"hi", Integer(9)}});
  db.Put("K/2", {{"ref", Text("a")}, {"lo", Integer(2)}, {"hi", Integer(5)}});
  db.Put("K/3", {{"ref", Text("a")}, {"lo", Integer(1)}, {"hi", Integer(7)}});
  db.Put("K/4", {{"ref", Text("a")}, {"lo", Integer(6)}, {"hi", Integer(7)}});
  const std::string gql = "SELECT * FROM K WHERE lo <= 5 AND hi >= 5 ORDER BY ref";
  EXPECT_EQ(db.Select(gql), "K/3 K/2 K/1");
  EXPECT_EQ(ResultsOf(Page(gql, Page(gql + " LIMIT 1").end_cursor())), "K/2 K/1");
}

TEST_F(Queries, ExplainBillsTheEntriesOfSeveralRanges) {
  for (const char* path : {"K/1", "K/2"}) db.Put(path, {{"a", Integer(1)}, {"b", Integer(1)}});
  const auto reads = [this](const std::string& condition) {
    api::RunQueryRequest request = Harness::QueryOf("SELECT * FROM K WHERE " + condition);
    request.mutable_explain_options()->set_analyze(true);
    return db.Run(request)->explain_metrics().execution_stats().read_operations();
  };
  EXPECT_EQ(reads("a > 0 AND a < 5 ORDER BY a"), 2);
  EXPECT_EQ(reads("a > 0 AND b > 0"), 3);
  EXPECT_EQ(reads("a > 0 ORDER BY b"), 3);
}

TEST_F(Queries, NearestNeighbors) {
  const auto vector = [](const std::vector<double>& numbers) {
    api::Value value = Unindexed(List({}));
    for (const double number : numbers) *value.mutable_array_value()->add_values() = Real(number);
    value.set_meaning(31);
    return value;
  };
  db.Put("K/1", {{"e", vector({4, 4})}});
  db.Put("K/2", {{"e", vector({1, 1})}});
  db.Put("K/3", {{"e", vector({9, 0})}});
  db.Put("K/4", {{"e", vector({1, 0, 0})}});
  const auto nearest = [&](const std::string& settings) {
    auto request = FromText<api::RunQueryRequest>(
        "query { kind { name: 'K' } find_nearest { vector_property { name: 'e' } "
        "distance_result_property: 'd' " +
        settings + "}}");
    *request.mutable_query()->mutable_find_nearest()->mutable_query_vector() = vector({1, 0});
    return db.Run(request);
  };
  const Batch euclidean = nearest("distance_measure: EUCLIDEAN limit { value: 2 }")->batch();
  EXPECT_EQ(ResultsOf(euclidean), "K/2 K/1");
  EXPECT_EQ(PropertiesOf(euclidean.entity_results(1).entity()), "d: 5.0, e: [4.0, 4.0]");
  EXPECT_EQ(ResultsOf(nearest("distance_measure: COSINE limit { value: 1 }")->batch()), "K/3");
  EXPECT_EQ(
      ResultsOf(
          nearest(
              "distance_measure: DOT_PRODUCT limit { value: 9 } distance_threshold { value: 4 }")
              ->batch()),
      "K/3 K/1");
  EXPECT_THAT(nearest("distance_measure: COSINE limit { value: 101 }"),
              Invalid("no more than 100"));
}

TEST_F(Queries, ANearestSearchReadsEachElementWhicheverOfThemHasAFlag) {
  constexpr int kSize = 10;
  const auto counting = [](int size, int flagged) {
    api::Value value = Unindexed(List({}));
    for (int i = 0; i < size; ++i)
      *value.mutable_array_value()->add_values() = i == flagged ? Unindexed(Real(i)) : Real(i);
    value.set_meaning(31);
    return value;
  };
  for (int size = kSize - 3; size <= kSize + 3; ++size) {
    for (int flagged = -1; flagged < size; ++flagged)
      db.Put("K/" + std::to_string(size * 100 + flagged), {{"e", counting(size, flagged)}});
  }
  auto request = FromText<api::RunQueryRequest>(
      "query { kind { name: 'K' } find_nearest { vector_property { name: 'e' } "
      "distance_measure: EUCLIDEAN limit { value: 100 } distance_threshold {} }}");
  *request.mutable_query()->mutable_find_nearest()->mutable_query_vector() = counting(kSize, -1);
  EXPECT_EQ(db.Run(request)->batch().entity_results_size(), kSize + 1);
}

TEST_F(Queries, ExplainNamesIndexesAndCountsAcrossBatches) {
  Fill(310);
  const auto indexes = [this](const std::string& gql) {
    api::RunQueryRequest request = Harness::QueryOf(gql);
    request.mutable_explain_options();
    const api::RunQueryResponse response = db.Run(request).value();
    EXPECT_FALSE(response.has_batch());
    return absl::StrJoin(response.explain_metrics().plan_summary().indexes_used(), " ",
                         [](std::string* out, const auto& index) {
                           *out += index.fields().at("properties").string_value();
                         });
  };
  EXPECT_EQ(indexes("SELECT * FROM K"), "(__name__ ASC)");
  EXPECT_EQ(indexes("SELECT * FROM K WHERE a = 1 AND b = 1"),
            "(a ASC, __name__ ASC) (b ASC, __name__ ASC)");
  EXPECT_EQ(indexes("SELECT * FROM K WHERE a = 1 ORDER BY v DESC"),
            "(a ASC, v DESC, __name__ ASC)");

  auto request = FromText<api::RunQueryRequest>(
      "query { kind { name: 'K' } } explain_options { analyze: true }");
  const api::RunQueryResponse first = db.Run(request).value();
  EXPECT_FALSE(first.has_explain_metrics());
  request.mutable_query()->set_start_cursor(first.batch().end_cursor());
  const api::ExecutionStats stats = db.Run(request)->explain_metrics().execution_stats();
  EXPECT_EQ(stats.results_returned(), 310);
  EXPECT_EQ(stats.read_operations(), 310);
  EXPECT_EQ(stats.debug_stats().fields().at("index_entries_scanned").string_value(), "310");
}

TEST_F(Queries, MetadataAndStatisticsDescribeTheData) {
  db.Put("A/1", {{"x", List({Integer(1), Text("s")})},
                 {"hidden", Unindexed(Integer(1))},
                 {"e", Embedded({{"y", Real(1)}})}});
  db.Put("A/1/B/1", {{"z", Integer(1)}});
  api::Mutation elsewhere = Upsert("C/1");
  *elsewhere.mutable_upsert()->mutable_key() = KeyAt("C/1", "space");
  ASSERT_THAT(db.Commit({elsewhere, Upsert("A")}), IsOk());

  EXPECT_EQ(db.Select("SELECT __key__ FROM __namespace__"), "__namespace__/1 __namespace__/space");
  EXPECT_EQ(db.Select("SELECT * FROM __kind__ WHERE __key__ > KEY(__kind__, 'A')"), "__kind__/B");
  const Batch properties =
      Page("SELECT * FROM __property__ WHERE __key__ HAS ANCESTOR KEY(__kind__, 'A')");
  EXPECT_EQ(ResultsOf(properties), "__kind__/A/__property__/e.y __kind__/A/__property__/x");
  EXPECT_EQ(PropertiesOf(properties.entity_results(1).entity()),
            R"(property_representation: ["INT64", "STRING"])");
  EXPECT_EQ(db.Select("SELECT `count` FROM __Stat_Total__"),
            "__Stat_Total__/total_entity_usage{count: 4}");
  EXPECT_EQ(db.Select("SELECT `count` FROM __Stat_Ns_Kind__ WHERE kind_name = 'A'"),
            "__Stat_Ns_Kind__/A{count: 2}");
  EXPECT_EQ(db.Select("SELECT * FROM __Stat_Kind_NotRootEntity__"),
            "__Stat_Kind_NotRootEntity__/B");
  EXPECT_EQ(db.Select("SELECT * FROM __Stat_PropertyType_Kind__ WHERE kind_name = 'B'"),
            "__Stat_PropertyType_Kind__/Integer_B");
  ASSERT_THAT(db.Commit({Delete("A/1/B/1")}), IsOk());
  EXPECT_EQ(db.Select("SELECT * FROM __kind__"), "__kind__/A");
}

}  // namespace
}  // namespace dowser::datastore
