#include "emulator/store/tree.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "emulator/store/table.h"

namespace dowser::store {
namespace {

using Model = std::map<std::string, std::string>;

Model Forwards(const Records& tree) {
  Model seen;
  tree.ForEach([&](const Record& row) {
    EXPECT_TRUE(seen.empty() || seen.rbegin()->first < row.key());
    seen.emplace(row.key(), row.value());
  });
  return seen;
}

Model Backwards(const Records& tree) {
  Model seen;
  for (auto cursor = tree.SeekBefore("~"); cursor.valid(); cursor.Previous()) {
    EXPECT_TRUE(seen.empty() || cursor->key() < seen.begin()->first);
    seen.emplace(cursor->key(), cursor->value());
  }
  return seen;
}

void ExpectSameSearches(const Records& tree, const Model& model, const std::string& key) {
  const auto bound = model.lower_bound(key);
  EXPECT_EQ(tree.Find(key) != nullptr, model.contains(key));
  EXPECT_EQ(tree.Rank(key), static_cast<size_t>(std::distance(model.begin(), bound)));
  EXPECT_EQ(tree.EndsBefore(key), bound == model.end());
  const auto at = tree.Seek(key);
  EXPECT_EQ(at.valid() ? at->key() : "none", bound == model.end() ? "none" : bound->first);
  const auto before = tree.SeekBefore(key);
  EXPECT_EQ(before.valid() ? before->key() : "none",
            bound == model.begin() ? "none" : std::prev(bound)->first);
}

TEST(Tree, AgreesWithAMapAndLeavesItsCopiesAlone) {
  std::mt19937 random(1);
  Records tree;
  Model model;
  std::vector<std::pair<Records, Model>> copies;
  for (int step = 0; step < 120'000; ++step) {
    const bool growing = step / 30'000 % 2 == 0;
    const std::string key = std::to_string(random() % 4000);
    if (growing ? random() % 10 != 0 : random() % 500 == 0) {
      EXPECT_EQ(tree.Put(Record::Row(key, std::to_string(step))) != nullptr, model.contains(key));
      model[key] = std::to_string(step);
    } else {
      EXPECT_EQ(tree.Erase(key) != nullptr, model.erase(key) == 1);
    }
    if (step % 97 == 0) ExpectSameSearches(tree, model, std::to_string(random() % 4000));
    if (step % 5003 == 0) copies.emplace_back(tree, model);
  }
  copies.emplace_back(tree, model);
  for (const auto& [copy, expected] : copies) {
    EXPECT_EQ(copy.size(), expected.size());
    EXPECT_EQ(Forwards(copy), expected);
    EXPECT_EQ(Backwards(copy), expected);
  }
}

TEST(Tree, FindsExactlyWhatDiffersFromACopy) {
  std::mt19937 random(2);
  Records tree;
  for (int round = 0; round < 60; ++round) {
    const Records copy = tree;
    for (int step = round % 5 == 0 ? 3000 : round % 7; step > 0; --step) {
      const std::string key = std::to_string(random() % 5000);
      random() % 3 == 0 ? tree.Erase(key) : tree.Put(Record::Row(key, std::to_string(round)));
    }
    Model patched = Forwards(copy);
    copy.ForEachDifference(tree, [&](const Record* before, const Record* after) {
      ASSERT_NE(before, after);
      const std::string key((before != nullptr ? before : after)->key());
      EXPECT_EQ(before, copy.Find(key));
      after != nullptr ? void(patched[key] = after->value()) : void(patched.erase(key));
    });
    EXPECT_EQ(patched, Forwards(tree));
  }
}

TEST(Tree, TakesKeysInOrderAndEmptiesAgain) {
  Records tree;
  for (int i = 10'000; i < 50'000; ++i) tree.Put(Record::Row(std::to_string(i), ""));
  EXPECT_EQ(tree.Rank("30000"), 20'000U);
  for (int i = 49'999; i >= 10'000; --i) ASSERT_NE(tree.Erase(std::to_string(i)), nullptr);
  EXPECT_TRUE(tree.empty());
  EXPECT_FALSE(tree.Seek("").valid());
  EXPECT_FALSE(tree.SeekBefore("~").valid());
}

}  // namespace
}  // namespace dowser::store
