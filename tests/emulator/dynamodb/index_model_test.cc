// Random writes of every kind, after which each index must equal its recomputation from the table.

#include <algorithm>
#include <map>
#include <optional>
#include <random>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "tests/emulator/dynamodb/session.h"

namespace dowser::dynamodb {
namespace {

// Every attribute is a small number.
using ModelItem = std::map<std::string, int>;

struct ModelIndex {
  std::string name;
  std::vector<std::string> partition;
  std::vector<std::string> sort;
  std::optional<std::vector<std::string>> included;  // Nothing for ALL.
};

std::string ItemJson(const ModelItem& item) {
  return absl::StrJoin(item, ",", [](std::string* out, const auto& attribute) {
    absl::StrAppendFormat(out, "'%s':{'N':'%d'}", attribute.first, attribute.second);
  });
}

class IndexModel : public Session, public ::testing::WithParamInterface<int> {
 protected:
  int Pick(int count) { return static_cast<int>(random_() % count); }
  int Number() { return Pick(4) * 7 - 9; }
  std::string Attribute() { return std::string(1, "abcd"[Pick(4)]); }

  ModelItem WithAttributes(ModelItem item) {
    for (int count = Pick(6); count > 0; --count) item[Attribute()] = Number();
    return item;
  }

  void WriteSomething() {
    const ModelItem key = {{"k", Number()}, {"r", Pick(8)}};
    const ModelItem item = WithAttributes(key);
    const std::string name = Attribute();
    const int number = Number();
    const std::string target = "'TableName':'things','Key':{" + ItemJson(key) + "}";
    const std::string add = absl::StrFormat("%s,'UpdateExpression':'ADD %s :v'%s", target, name,
                                            Values(absl::StrFormat("{'N':'%d'}", number)));
    const std::string where = absl::StrFormat(" WHERE k = %d AND r = %d", key.at("k"), key.at("r"));
    switch (Pick(8)) {
      case 0:
        Put(ItemJson(table_[key] = item));
        break;
      case 1:
        Do("BatchWriteItem", "'RequestItems':{'things':[{'PutRequest':{'Item':{" +
                                 ItemJson(table_[key] = item) + "}}}]}");
        break;
      case 2:
        Do("DeleteItem", target);
        table_.erase(key);
        break;
      case 3:
        Do("UpdateItem", target + ",'UpdateExpression':'REMOVE " + name + "'");
        table_.try_emplace(key, key).first->second.erase(name);
        break;
      case 4:
        Do("TransactWriteItems", "'TransactItems':[{'Update':{" + add + "}}]");
        table_.try_emplace(key, key).first->second[name] += number;
        break;
      case 5:
        EXPECT_NE(Call("TransactWriteItems", "'TransactItems':[{'Update':{" + add +
                                                 "}},{'Delete':{'TableName':'things'," +
                                                 "'Key':{'k':{'N':'99'},'r':{'N':'0'}}," +
                                                 "'ConditionExpression':'attribute_exists(k)'}}]")
                      .error(),
                  "");
        break;
      case 6:
        EXPECT_EQ(Statement(absl::StrFormat("UPDATE things SET %s = %d%s", name, number, where))
                      .error()
                      .empty(),
                  table_.contains(key));
        if (table_.contains(key)) table_[key][name] = number;
        break;
      default:
        EXPECT_NE(On("PutItem", "'Item':{" + ItemJson(key) + ",'a':{'S':'wrong type'}}").error(),
                  "");
    }
  }

  // Follows LastEvaluatedKey to the end, in small pages.
  std::vector<std::string> ReadAll(std::string_view operation, const std::string& members) {
    std::vector<std::string> items;
    for (std::string start = "null"; !start.empty();) {
      const Reply page = On(operation, absl::StrFormat("%s,'Limit':%d,'ExclusiveStartKey':%s",
                                                       members, 1 + Pick(5), start));
      for (const std::string& item : page.Each("/Items")) items.push_back(item);
      start = page["/LastEvaluatedKey"];
    }
    return items;
  }

  // By partition key, then sort key.
  using Entries = std::map<ModelItem, std::map<std::vector<int>, std::vector<std::string>>>;

  Entries Recompute(const ModelIndex& index) const {
    Entries entries;
    for (const auto& [key, item] : table_) {
      ModelItem entry = index.included ? key : item;
      ModelItem partition;
      std::vector<int> sort;
      for (const std::string& name : index.partition) {
        if (item.contains(name)) entry[name] = partition[name] = item.at(name);
      }
      for (const std::string& name : index.sort) {
        if (item.contains(name)) sort.push_back(entry[name] = item.at(name));
      }
      if (partition.size() < index.partition.size() || sort.size() < index.sort.size()) continue;
      for (const std::string& name : index.included.value_or(std::vector<std::string>())) {
        if (item.contains(name)) entry[name] = item.at(name);
      }
      entries[partition][sort].push_back("{" + ItemJson(entry) + "}");
    }
    return entries;
  }

  void CheckPartition(const std::string& source, const ModelItem& partition,
                      const Entries::mapped_type& ties) {
    const auto equality = [](std::string* out, const auto& key) {
      absl::StrAppendFormat(out,
                            "'%s':{'ComparisonOperator':'EQ','AttributeValueList':[{'N':'%d'}]}",
                            key.first, key.second);
    };
    const std::string query =
        source + ",'KeyConditions':{" + absl::StrJoin(partition, ",", equality) + "}";
    std::vector<std::string> found = ReadAll("Query", query);
    auto next = found.begin();
    for (const auto& [sort, tied] : ties) {
      ASSERT_GE(found.end() - next, std::ssize(tied));
      EXPECT_TRUE(std::is_permutation(tied.begin(), tied.end(), next)) << query;
      next += std::ssize(tied);
    }
    EXPECT_EQ(next, found.end());
    std::ranges::reverse(found);
    EXPECT_EQ(ReadAll("Query", query + ",'ScanIndexForward':false"), found);
  }

  void Check(const ModelIndex& index) {
    const std::string source =
        index.name.empty() ? "'IndexName':null" : "'IndexName':'" + index.name + "'";
    std::vector<std::string> expected;
    for (const auto& [partition, ties] : Recompute(index)) {
      CheckPartition(source, partition, ties);
      for (const auto& [sort, tied] : ties)
        expected.insert(expected.end(), tied.begin(), tied.end());
    }
    std::vector<std::string> scanned;
    for (int segment = 0; segment < 3; ++segment) {
      for (const std::string& item :
           ReadAll("Scan", absl::StrFormat("%s,'Segment':%d,'TotalSegments':3", source, segment))) {
        scanned.push_back(item);
      }
    }
    std::ranges::sort(scanned);
    std::ranges::sort(expected);
    EXPECT_EQ(scanned, expected) << index.name;
  }

  // Adds the index "late" on the given attribute, in place of any earlier one.
  void ReplaceLateIndex(const std::string& attribute) {
    On("UpdateTable", "'GlobalSecondaryIndexUpdates':[{'Delete':{'IndexName':'late'}}]");
    Do("UpdateTable",
       absl::StrFormat("'TableName':'things','GlobalSecondaryIndexUpdates':[{'Create':{"
                       "'IndexName':'late','Projection':{'ProjectionType':'ALL'},"
                       "'KeySchema':[{'AttributeName':'%s','KeyType':'HASH'}]}}],"
                       "'AttributeDefinitions':[{'AttributeName':'%s','AttributeType':'N'}]",
                       attribute, attribute));
  }

  std::mt19937 random_{static_cast<unsigned>(GetParam())};
  std::map<ModelItem, ModelItem> table_;
};

TEST_P(IndexModel, EveryIndexEqualsItsRecomputation) {
  MakeTable("k:N/r:N", {"sparse a:N KEYS_ONLY", "multi a:N,k:N/b:N,c:N d", "local k:N/b:N ALL"});
  for (int round = 0; round < 8; ++round) {
    const std::string late = Attribute();
    ReplaceLateIndex(late);
    const store::Databases saved = store_.databases();
    const auto saved_table = table_;
    for (int write = 0; write < 40; ++write) WriteSomething();
    if (round % 3 == 2) {
      ASSERT_TRUE(store_.ReplaceAll(saved).ok());
      table_ = saved_table;
    }
    Check({"", {"k"}, {"r"}});
    Check({"sparse", {"a"}, {}, std::vector<std::string>()});
    Check({"multi", {"a", "k"}, {"b", "c"}, std::vector<std::string>{"d"}});
    Check({"local", {"k"}, {"b"}});
    Check({"late", {late}});
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, IndexModel, ::testing::Range(1, 6));

}  // namespace
}  // namespace dowser::dynamodb
