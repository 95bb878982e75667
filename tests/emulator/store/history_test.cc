#include "emulator/store/history.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace dowser::store {
namespace {

std::string RowsIn(const Database& database) {
  std::string text;
  if (const Table* table = database.FindTable("t")) {
    table->rows().ForEach([&](const Record& row) { text.append(row.key()).append(row.value()); });
  }
  return text;
}

TEST(History, RewindsToEachKeptMomentButNotPastAReplacement) {
  constexpr int64_t kSteps = 6000;
  std::mt19937 random(1);
  History history(/*max_age=*/kSteps, /*max_bytes=*/200'000);
  std::map<std::string, std::vector<Database>> states = {{"a", {{}}}, {"b", {{}}}};  // By time.
  int rewinds = 0;
  for (int64_t time = 1; time < kSteps; ++time) {
    for (auto& [name, past] : states) past.push_back(past.back());
    const std::string name = random() % 2 == 0 ? "a" : "b";
    std::vector<Database>& past = states[name];
    if (random() % 1500 == 0) {
      const bool all = random() % 2 == 0;
      history.AddReplacement(all ? "" : name);
      for (auto& [other, its_past] : states) {
        if (all || other == name) its_past.assign(its_past.size(), Database(its_past[time / 2]));
      }
      continue;
    }
    const std::string key = std::to_string(random() % 20);
    const Change change{"t", past.back().FindRow("t", key), Record::Row(key, std::to_string(time))};
    past.back().Apply(change);
    history.Add(time, name, {change});
    const auto moment = static_cast<int64_t>(random() % (time + 1));
    if (time % 10 != 0 || !history.ReachesBackTo(moment)) continue;
    ++rewinds;
    ASSERT_EQ(RowsIn(history.Rewind(name, past.back(), moment)), RowsIn(past[moment])) << time;
  }
  EXPECT_GT(rewinds, 100);
}

TEST(History, FollowsReadsThatLagBehindThePresent) {
  std::mt19937 random(2);
  History history(/*max_age=*/150, /*max_bytes=*/SIZE_MAX);
  std::map<std::string, std::vector<Database>> states = {{"a", {{}}}, {"b", {{}}}};  // By time.
  for (int64_t time = 1; time < 3000; ++time) {
    for (auto& [name, past] : states) {
      past.push_back(past.back());
      const bool is_quiet = time % 500 > 300;
      for (size_t commits = is_quiet ? 0 : random() % 3; commits > 0; --commits) {
        const std::string key = std::to_string(random() % 20);
        Change change{"t", past.back().FindRow("t", key), Record::Row(key, std::to_string(time))};
        if (change.before && random() % 4 == 0) change.after = nullptr;
        past.back().Apply(change);
        history.Add(time, name, {change});
      }
      const int64_t moment = std::max<int64_t>(time - (random() % 2 == 0 ? 100 : 7), 0);
      ASSERT_EQ(RowsIn(history.Rewind(name, past.back(), moment)), RowsIn(past[moment])) << time;
    }
  }
}

TEST(History, WhatWasForgottenStaysSoWhenOlderCommitsAgeOut) {
  History history(/*max_age=*/10, /*max_bytes=*/SIZE_MAX);
  history.Add(1, "a", {{"t", nullptr, Record::Row("k", "")}});
  history.ForgetUntil(8);
  history.Add(12, "a", {{"t", nullptr, Record::Row("l", "")}});
  EXPECT_FALSE(history.ReachesBackTo(7));
  EXPECT_TRUE(history.ReachesBackTo(8));
}

TEST(History, LeavesWhatAReplacementCutOffToBeFreedInSteps) {
  History history(/*max_age=*/1, /*max_bytes=*/SIZE_MAX);
  for (int i = 0; i < 5000; ++i) history.Add(0, "a", {{"t", nullptr, Record::Row("k", "")}});
  history.AddReplacement("a");
  int steps = 0;
  for (; history.has_garbage(); ++steps) history.FreeSomeGarbage();
  EXPECT_GT(steps, 5);
  history.Add(100, "a", {{"t", nullptr, Record::Row("k", "")}});
  EXPECT_TRUE(history.ReachesBackTo(-1));
}

}  // namespace
}  // namespace dowser::store
