#pragma once

// An app's requests, observed and advised on without a server.

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "emulator/dynamodb/service.h"
#include "observe/dynamodb/recorder.h"
#include "observe/dynamodb/workload_reader.h"
#include "observe/log_text.h"
#include "suggest/dynamodb/table_advice.h"
#include "tests/support/status_matchers.h"

namespace dowser::observe {

class DynamoDbApp {
 public:
  // "true" and "false" are booleans, and "n:7" is a number.
  using Item = std::map<std::string, std::string>;

  explicit DynamoDbApp(AdviceSettings chosen = {})
      : settings(std::move(chosen)), recorder_(tallies_, settings) {}

  // Its keys are PK and SK. Each index, such as GSI1, has the keys GSI1PK and GSI1SK.
  void MakeTable(const std::vector<std::string>& indexes = {}, const std::string& name = "app") {
    table_ = name;
    std::vector<std::string> definitions;
    std::vector<std::string> globals;
    const auto schema = [&](const std::string& prefix) {
      for (const char* part : {"PK", "SK"}) {
        definitions.push_back(
            absl::StrFormat("{'AttributeName':'%s%s','AttributeType':'S'}", prefix, part));
      }
      return absl::StrFormat(
          "'KeySchema':[{'AttributeName':'%1$sPK','KeyType':'HASH'},"
          "{'AttributeName':'%1$sSK','KeyType':'RANGE'}]",
          prefix);
    };
    std::string members = schema("") + ",'BillingMode':'PAY_PER_REQUEST'";
    globals.reserve(indexes.size());
    for (const std::string& index : indexes) {
      globals.push_back(absl::StrFormat(
          "{'IndexName':'%s',%s,'Projection':{'ProjectionType':'ALL'}}", index, schema(index)));
    }
    if (!globals.empty())
      absl::StrAppend(&members, ",'GlobalSecondaryIndexes':[", absl::StrJoin(globals, ","), "]");
    Call("CreateTable",
         absl::StrCat(members, ",'AttributeDefinitions':[", absl::StrJoin(definitions, ","), "]"));
  }

  void Put(const Item& item) { Call("PutItem", "'Item':" + Json(item)); }
  void Get(const Item& key) { Call("GetItem", "'Key':" + Json(key)); }
  void Delete(const Item& key) { Call("DeleteItem", "'Key':" + Json(key)); }

  void Update(const Item& key, const std::string& expression, const Item& values = {},
              const std::string& more = "") {
    Call("UpdateItem", absl::StrCat("'Key':", Json(key), ",'UpdateExpression':'", expression, "'",
                                    Values(values), more));
  }

  void Query(const std::string& condition, const Item& values, const std::string& more = "") {
    Call("Query", absl::StrCat("'KeyConditionExpression':'", condition, "'", Values(values), more));
  }

  void Scan(const std::string& filter = "", const Item& values = {}) {
    Call("Scan", filter.empty()
                     ? "'ConsistentRead':false"
                     : absl::StrCat("'FilterExpression':'", filter, "'", Values(values)));
  }

  // With ' for JSON's double quotes.
  void Call(const std::string& operation, const std::string& members) {
    std::string body = absl::StrReplaceAll(
        absl::StrCat("{'TableName':'", table_, "',", members, "}"), {{"'", "\""}});
    const Pending parked = service_.Handle({.origin = origin}, "DynamoDB_20120810." + operation,
                                           body, [](const dynamodb::Service::Answer& answer) {
                                             EXPECT_EQ(answer.status, 200) << answer.body;
                                           });
    EXPECT_EQ(parked, nullptr);
  }

  static std::string Json(const Item& item) {
    const auto add = [](std::string* out, const auto& attribute) {
      const auto& [name, text] = attribute;
      std::string value = absl::StrCat("'S':'", text, "'");
      if (text == "true" || text == "false") value = "'BOOL':" + text;
      if (text.starts_with("n:")) value = absl::StrCat("'N':'", text.substr(2), "'");
      absl::StrAppend(out, "'", name, "':{", value, "}");
    };
    return "{" + absl::StrJoin(item, ",", add) + "}";
  }

  std::string Log() {
    tallies_.DrainInto(records_);
    return std::string(kLogHeader) + LogLines(records_);
  }

  dynamodb::Workload Workload() {
    LogRecords read;
    EXPECT_THAT(ParseLog("log", Log(), read), testing::IsOk());
    return ReadDynamoDbWorkload(read);
  }

  std::vector<dynamodb::Advice> Advice() { return Advise(Workload(), settings); }

  // Each as "warning hot-partition Order".
  std::vector<std::string> Verdicts() {
    std::vector<std::string> verdicts;
    for (const dynamodb::Advice& advice : Advice()) {
      const Finding& finding = advice.finding;
      verdicts.push_back(absl::StrFormat("%s %s", Name(finding.severity), finding.rule->name));
      for (const auto& [name, value] : finding.evidence) {
        if (name == "entity_type")
          verdicts.back() += " " + absl::StrReplaceAll(value.text(), {{"\"", ""}});
      }
    }
    return verdicts;
  }

  AdviceSettings settings;
  Origin origin;  // Of the requests from now on.

 private:
  static std::string Values(const Item& values) {
    return values.empty() ? "" : ",'ExpressionAttributeValues':" + Json(values);
  }

  std::string table_;
  LogRecords records_;
  Tallies tallies_;
  DynamoDbRecorder recorder_;
  TestRoll tests_;
  store::Store store_;
  store::Clock clock_;
  WaitingRoom waiting_room_{store_};
  dynamodb::Service service_{{store_, clock_, waiting_room_, &recorder_, nullptr, &tests_}};
};

}  // namespace dowser::observe
