#include "suggest/datastore/index_rules.h"

#include <gtest/gtest.h>
#include <rapidjson/document.h>

#include <fstream>

#include "suggest/datastore/index_entries.h"
#include "tests/support/datastore_json.h"
#include "tests/support/datastore_notation.h"

namespace dowser::datastore {
namespace {

std::string FilterWords(const rapidjson::Value& filter) {
  if (filter.HasMember("compositeFilter")) {
    std::string words;
    for (const auto& part : filter["compositeFilter"]["filters"].GetArray()) {
      words += FilterWords(part);
    }
    return words;
  }
  const auto& test = filter["propertyFilter"];
  if (test["op"] == "HAS_ANCESTOR") return "^ ";
  return std::string(test["property"]["name"].GetString()) + (test["op"] == "EQUAL" ? "= " : "> ");
}

QueryShape ShapeOfVector(const rapidjson::Value& query) {
  std::string words = query.HasMember("filter") ? FilterWords(query["filter"]) : "";
  const auto each = [&](const char* list, const auto& word) {
    if (!query.HasMember(list)) return;
    for (const auto& item : query[list].GetArray()) words += word(item) + " ";
  };
  const auto name = [](const auto& item) -> std::string { return item["name"].GetString(); };
  each("order", [&](const auto& item) {
    return (item["direction"] == "DESCENDING" ? "-" : "") + name(item["property"]);
  });
  each("projection", [&](const auto& item) { return name(item["property"]) + "?"; });
  each("distinctOn", [&](const auto& item) { return name(item) + "%"; });
  QueryShape shape = Shape(words);
  std::erase(shape.projection, kKeyProperty);
  shape.kind = name(query["kind"][0]);
  return shape;
}

TEST(IndexRules, AgreeWithGooglesSdk) {
  std::ifstream vectors(DOWSER_SHARED_DATA "/index-vectors.jsonl");
  if (!vectors) GTEST_SKIP() << "no test data in " DOWSER_SHARED_DATA;
  int checked = 0;
  for (std::string line; std::getline(vectors, line); ++checked) {
    rapidjson::Document vector;
    vector.Parse(line);
    const QueryShape shape = ShapeOfVector(vector["query"]);
    SCOPED_TRACE(ToGql(shape));
    std::vector<Index> declared;
    for (const auto& index : vector["declared"].GetArray()) declared.push_back(IndexOfJson(index));
    std::vector<Index> perfect;
    if (!vector["perfect"].IsNull()) perfect.push_back(IndexOfJson(vector["perfect"]));
    const std::vector<IndexNeed> needs = NeedsOf(shape);
    ASSERT_EQ(needs.empty(), perfect.empty());
    if (needs.empty()) continue;
    EXPECT_EQ(PerfectIndex(needs[0]), perfect[0]);

    const Plan plan = MakePlan(declared, shape);
    EXPECT_EQ(plan.verdict != Verdict::kUnserved, vector["served"].GetBool());
    if (!vector["disputed"].GetBool()) {
      EXPECT_NE(plan.verdict, Verdict::kDisputed);
      EXPECT_EQ(needs.size(), 1);
    } else if (shape.distinct_on.empty()) {
      // A merge join under an inequality, which live apps have since settled.
      EXPECT_TRUE(plan.branches[0].match.tolerated());
    }

    std::ranges::copy(PerfectIndexes(shape), std::back_inserter(declared));
    const Plan after = MakePlan(declared, shape);
    EXPECT_EQ(after.verdict, Verdict::kServed);
    EXPECT_EQ(after.order, plan.order);
  }
  EXPECT_EQ(checked, 2000);
}

std::string Perfect(const std::string& query) { return Notation(PerfectIndexes(Shape(query))); }

Verdict VerdictOn(const std::string& declared, const std::string& query) {
  return MakePlan(Indexes(declared), Shape(query)).verdict;
}

std::string OrderOf(const std::string& declared, const std::string& query) {
  Index order;
  for (const Sort& sort : MakePlan(Indexes(declared), Shape(query)).order) {
    order.columns.push_back({sort.property, sort.direction});
  }
  return Notation({order});
}

TEST(IndexRules, PerfectIndexOfClassicQueries) {
  EXPECT_EQ(Perfect("^ a= b= __key__>"), "");
  EXPECT_EQ(Perfect("-a __key__"), "");
  EXPECT_EQ(Perfect("z= a= -c"), "a z -c");
  EXPECT_EQ(Perfect("a= a>"), "a a");
  EXPECT_EQ(Perfect("-__key__"), "-__key__");
  EXPECT_EQ(Perfect("__key__> p?"), "__key__ p");
  EXPECT_EQ(Perfect("__key__= x>"), "__key__ x");
  EXPECT_EQ(Perfect("a? z? z%"), "z a");
  EXPECT_EQ(Perfect("__key__ p p?"), "__key__ p");
}

TEST(IndexRules, WhatNewerFeaturesNeedUnderEveryReading) {
  const std::vector<std::pair<std::string, std::string>> table = {
      // IN
      {"^ a@", ""},
      {"a@ b", "a b"},
      {"a@ a? b", "a b"},
      {"t@ t", "t t"},
      {"t@ -t", "t -t"},
      {"a= t@ t", "a t t; a t"},
      {"t@ -t x", "t -t x; -t x"},
      {"t@ t= __key__", ""},
      {"__key__@ -__key__", "-__key__"},
      {"t@ t@ c=", "t t c"},
      {"t@ t@", "t t"},
      {"a@ b@", "a b"},
      {"a@ __key__@", ""},
      // Inequalities
      {"^ a!", "^ a"},
      {"p> d>", "d p"},
      {"s> e> -s", "-s e"},
      {"x> __key__>", ""},
      {"pkg= lo> hi> ref", "pkg ref lo hi"},
      {"pkg= hi> lo> ref", "pkg ref hi lo"},
      {"a= b= c> -t", "a b -t c"},
      {"b! a", "a b"},
      {"a> __key__", "__key__ a"},
      {"__key__> -a", ""},
      // OR
      {"a= | b=", ""},
      {"a= | n>", "a n"},
      {"t= | t= t", "t t"},
      {"c> | c@ __key__", "__key__ c"},
      {"^ alive= family@ | n> family@", "^ alive family n; ^ family n"},
      // Aggregations and distinct-on
      {"c= amount+", "c amount"},
      {"^ alive%", "^ alive"},
      {"e= n> a? a%", "e a n"},
      {"b> a? b? a% b%", "b a; a b"},
      // A sort on a property that `=` fixes
      {"a= a", ""},
      {"a= -a b", "a b"}};
  for (const auto& [query, indexes] : table) {
    EXPECT_EQ(Perfect(query), indexes) << query;
    EXPECT_EQ(VerdictOn(indexes, query), Verdict::kServed) << query;
  }
  EXPECT_TRUE(MakePlan({}, Shape("a@ b")).inferred);
  EXPECT_TRUE(MakePlan({}, Shape("a> b")).inferred);
  EXPECT_FALSE(MakePlan({}, Shape("a= b> b")).inferred);
}

TEST(IndexRules, LackingOnlyAPrecautionIsDisputed) {
  EXPECT_EQ(VerdictOn("", "t@ t"), Verdict::kUnserved);
  EXPECT_EQ(VerdictOn("a t", "a= t@ t"), Verdict::kUnserved);
  EXPECT_EQ(VerdictOn("a t t", "a= t@ t"), Verdict::kDisputed);
  EXPECT_EQ(VerdictOn("t c", "t@ t@ c="), Verdict::kUnserved);
  EXPECT_EQ(VerdictOn("", "a@ b@"), Verdict::kDisputed);
  EXPECT_EQ(VerdictOn("", "t= | t= t"), Verdict::kDisputed);
}

TEST(IndexRules, HowFarAMergeJoinIsTrusted) {
  const auto trust = [](const std::string& declared, const std::string& query) {
    const Plan plan = MakePlan(Indexes(declared), Shape(query));
    if (plan.verdict == Verdict::kServed) return plan.IsSure() ? "sure" : "tolerated";
    return plan.verdict == Verdict::kDisputed ? "disputed" : "refused";
  };
  EXPECT_STREQ(trust("a t; b t", "a= b= t"), "sure");
  EXPECT_STREQ(trust("a b t; ^ a t; ^ b t", "^ a= b= t"), "sure");
  EXPECT_STREQ(trust("a t; b t", "a= b= t>"), "tolerated");
  EXPECT_STREQ(trust("^ t; a t", "^ a= t"), "tolerated");
  EXPECT_STREQ(trust("a t; b t", "a@ b= t"), "disputed");
  EXPECT_STREQ(trust("a t; b t", "a= b= t!"), "disputed");
  EXPECT_STREQ(trust("a t; b t", "a= b= t+"), "disputed");
  EXPECT_STREQ(trust("a t u; b t u", "a= b= t> u>"), "disputed");
  EXPECT_STREQ(trust("a t u; b t u", "a= b= u> t"), "disputed");
  EXPECT_STREQ(trust("a t", "a@ a@ t"), "refused");
}

TEST(IndexRules, VectorSearchNeedsAColumnOfItsDimension) {
  QueryShape shape = Shape("a=");
  shape.vector_property = "v";
  shape.vector_dimension = 3;
  std::vector<Index> declared = PerfectIndexes(shape);
  EXPECT_EQ(Describe(declared.at(0)), "K(a, v vector 3)");
  EXPECT_EQ(MakePlan(declared, shape).verdict, Verdict::kServed);
  EXPECT_TRUE(MakePlan(declared, shape).order.empty());
  EXPECT_EQ(MakePlan(declared, Shape("a= v")).verdict, Verdict::kUnserved);
  declared[0].columns[1].vector_dimension = 4;
  EXPECT_EQ(MakePlan(declared, shape).verdict, Verdict::kUnserved);
}

TEST(IndexRules, Verdicts) {
  EXPECT_EQ(VerdictOn("-b a t __key__", "a= b= t"), Verdict::kServed);
  EXPECT_EQ(VerdictOn("^ -t; a -t", "^ a= -t"), Verdict::kServed);
  EXPECT_EQ(VerdictOn("p -d", "d> p>"), Verdict::kServed);
  EXPECT_EQ(VerdictOn("r hi lo", "lo> hi> r"), Verdict::kServed);
  EXPECT_EQ(VerdictOn("a -t", "a= t> t? t%"), Verdict::kDisputed);
  EXPECT_EQ(VerdictOn("a t; b -t", "a= b= t"), Verdict::kUnserved);
  EXPECT_EQ(VerdictOn("a t u", "a= t"), Verdict::kUnserved);
  EXPECT_EQ(VerdictOn("a t", "a= t | b="), Verdict::kUnserved);
  EXPECT_EQ(MakePlan(Indexes("a t; b t; b a t"), Shape("a= b= t")).used, std::vector<size_t>{2});
}

TEST(IndexRules, OrderFollowsTheServingIndex) {
  EXPECT_EQ(OrderOf("", "name? family?"), "family name");
  EXPECT_EQ(OrderOf("name -family", "name? family?"), "name -family");
  EXPECT_EQ(OrderOf("a -x; a x", "a= x>"), "-x");
  EXPECT_EQ(OrderOf("", "a= a -b __key__ c"), "-b");
  EXPECT_EQ(OrderOf("", "-__key__"), "-__key__");
  EXPECT_EQ(OrderOf("", "__key__> p?"), "__key__ p");
  EXPECT_EQ(OrderOf("", "a@ -a"), "-a");
  EXPECT_EQ(OrderOf("a -b", "a@ a? b?"), "a -b");
  EXPECT_EQ(OrderOf("", "a= | a= -a"), "-a");
  EXPECT_EQ(OrderOf("a -x", "a= | x>"), "x");
}

TEST(IndexEntries, MultiplyOverColumnsAndAncestors) {
  WriteShape entity{.kind = "K", .path_length = 2, .key_bytes = 29};
  entity.properties = {{.name = "done", .indexed_values = 1, .indexed_bytes = 1},
                       {.name = "hidden"},
                       {.name = "priority", .indexed_values = 1, .indexed_bytes = 8},
                       {.name = "x", .indexed_values = 4, .indexed_bytes = 32},
                       {.name = "y", .indexed_values = 3, .indexed_bytes = 6}};
  const auto entries = [&](const std::string& index) {
    return CountEntries(Indexes(index)[0], entity);
  };
  EXPECT_EQ(entries("done priority").bytes, 70);
  EXPECT_EQ(entries("x y").count, 12);
  EXPECT_EQ(entries("x y").bytes, 12 * (29 + 8 + 2 + 32));
  EXPECT_EQ(entries("^ x -__key__").count, 8);
  EXPECT_EQ(entries("x hidden").count, 0);
  EXPECT_EQ(entries("x absent").count, 0);
  EXPECT_GT(entries(absl::StrJoin(std::vector<std::string>(64, "x"), " ")).count, 20000);
}

TEST(IndexText, QuotesWhatGcloudWouldMisread) {
  for (const std::string name : {"y", "N", "on", "null", "~", "123", "1e3", "0x1f", "1_000",
                                 "12:30", "2020-01-01", "=", "-1.5", ".inf"}) {
    EXPECT_TRUE(YamlMisreads(name)) << name;
    EXPECT_EQ(ToYamlScalar(name), '"' + name + '"');
  }
  for (const char* name : {"yellow", "2fa", "a.b", "__key__"}) {
    EXPECT_FALSE(YamlMisreads(name)) << name;
  }
  EXPECT_EQ(ToYamlScalar("a: \"b\"\n"), R"("a: \"b\"\u000a")");
  EXPECT_EQ(ToYamlItem(Indexes("^ a -y")[0]),
            "- kind: K\n  ancestor: yes\n  properties:\n  - name: a\n  - name: \"y\"\n"
            "    direction: desc\n");
}

TEST(QueryShape, ReadsAsGql) {
  EXPECT_EQ(ToGql(Shape("^ a= order> -order b?")),
            "SELECT b FROM K WHERE __key__ HAS ANCESTOR @1 AND a = @2 AND `order` > @3 "
            "ORDER BY `order` DESC");
  EXPECT_EQ(ToGql(Shape("a= b@ | c! n+")),
            "AGGREGATE SUM(n) OVER (SELECT * FROM K WHERE (a = @1 AND b IN @2) OR c != @3)");
  EXPECT_EQ(ToGql(Shape("p= lo> hi> r")),
            "SELECT * FROM K WHERE p = @1 AND lo > @2 AND hi > @3 ORDER BY r");
}

}  // namespace
}  // namespace dowser::datastore
