#include "emulator/store/table.h"

#include <gtest/gtest.h>

#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "base/limits.h"
#include "tests/support/manual_background.h"

namespace dowser::store {
namespace {

// Orders rows by one digit of their value.
class DigitIndexer : public Indexer {
 public:
  explicit DigitIndexer(size_t position) : position_(position) {}

  void AppendEntryKeys(const Record& row, std::vector<std::string>& keys) const override {
    if (position_ < row.value().size())
      keys.push_back(row.value()[position_] + std::string(row.key()));
  }

 private:
  size_t position_;
};

const Records* ByDigit(const Table& table, size_t position, const Table* latest,
                       const Background& background) {
  return table.NeedIndex(
      std::to_string(position), [position] { return std::make_shared<DigitIndexer>(position); },
      latest, background);
}

void ExpectEntriesOfItsRows(const Table& table, size_t position, const Records& entries) {
  std::map<std::string, const Record*> expected;
  table.rows().ForEach([&](const Record& row) {
    std::vector<std::string> keys;
    DigitIndexer(position).AppendEntryKeys(row, keys);
    for (const std::string& key : keys) expected[key] = &row;
  });
  std::map<std::string, const Record*> found;
  entries.ForEach([&](const Record& entry) { found[std::string(entry.key())] = &entry.row(); });
  EXPECT_EQ(found, expected);
}

TEST(Table, EveryVersionGetsTheIndexOfItsOwnRowsWheneverThatIsBuilt) {
  std::mt19937 random(1);
  testing::ManualBackground worker;
  auto latest = std::make_unique<Table>("t");
  std::vector<std::unique_ptr<Table>> versions(8);
  for (auto& version : versions) version = std::make_unique<Table>(*latest);
  int waits = 0;
  int answers = 0;
  for (int step = 0; step < 30'000; ++step) {
    const std::string key = std::to_string(random() % 150);
    const size_t position = random() % 3;
    std::unique_ptr<Table>& version = versions[random() % versions.size()];
    const auto action = random() % 40;
    if (action == 0) {
      version = std::make_unique<Table>(*latest);
    } else if (action < 3) {
      if (action == 1) version->AdoptIndexes(*latest);
      version->BecomeBase();
      latest = std::make_unique<Table>(*version);
    } else if (action == 3) {
      latest->DropIndex(std::to_string(position));
    } else if (action == 4) {
      Table::DropStalestIndexes(random() % 200);
    } else if (action < 7) {
      worker.FinishOne();
    } else if (action < 14) {
      const Table& read = random() % 2 == 0 ? *latest : *version;
      const Records* entries = ByDigit(read, position, latest.get(), worker.background());
      ++(entries == nullptr ? waits : answers);
      if (entries != nullptr) ExpectEntriesOfItsRows(read, position, *entries);
    } else if (action < 20) {
      latest->Erase(key);
    } else {
      latest->Put(Record::Row(key, std::to_string(random() % 300)));
    }
  }
  EXPECT_GT(waits, 50);
  EXPECT_GT(answers, 500);
}

// Counts the rows, and adds up their values' lengths, by their values' first digit.
class DigitSums : public SumDerivation {
 public:
  void AppendShares(const Record& row, std::vector<Share>& shares) const override {
    shares.push_back({{row.value()[0]}, {1, std::ssize(row.value())}});
  }
};

TEST(Table, KeepsSumsAsIfTheyWereAddedUpAnew) {
  std::mt19937 random(2);
  Table table("t");
  for (int step = 0; step < 3000; ++step) {
    const std::string key = std::to_string(random() % 12);
    if (random() % 2 == 0) {
      table.Erase(key);
    } else {
      table.Put(Record::Row(key, std::to_string(random() % 150)));
    }
    if (step % 100 == 0) table.DropIndex("sums");
    std::map<std::string, SumDerivation::Amounts> expected;
    table.rows().ForEach([&](const Record& row) {
      SumDerivation::Amounts& sums = expected[{row.value()[0]}];
      ++sums[0];
      sums[1] += std::ssize(row.value());
    });
    std::map<std::string, SumDerivation::Amounts> found;
    table.NeedIndex("sums", [] { return std::make_shared<DigitSums>(); })
        ->ForEach([&](const Record& entry) {
          found[std::string(entry.key())] = SumDerivation::AmountsOf(entry);
        });
    ASSERT_EQ(found, expected);
  }
}

bool IsBuiltAnew(const Table& table, size_t name) {
  bool built = false;
  table.NeedIndex(std::to_string(name), [&built] {
    built = true;
    return std::make_shared<DigitIndexer>(0);
  });
  return built;
}

void PutRows(Table& table, int count) {
  for (int key = 0; key < count; ++key) table.Put(Record::Row(std::to_string(key), "12"));
}

TEST(Table, AWriteDropsTheIndexesReadLongestAgoPastTheLimit) {
  Table table("t");
  for (size_t name = 0; name <= limits::kIndexesKeptUp; ++name)
    EXPECT_TRUE(IsBuiltAnew(table, name));
  EXPECT_FALSE(IsBuiltAnew(table, 0));
  PutRows(table, 1);
  EXPECT_FALSE(IsBuiltAnew(table, 0));
  EXPECT_TRUE(IsBuiltAnew(table, 1));
}

TEST(Table, VersionsCloseToTheirBaseBuildEachIndexOnce) {
  Table base("t");
  PutRows(base, 100);
  base.BecomeBase();
  const auto is_built_after_writing = [&](int rows) {
    Table version = base;
    version.DropIndex("0");
    PutRows(version, rows);
    return IsBuiltAnew(version, 0);
  };
  EXPECT_TRUE(is_built_after_writing(3));
  EXPECT_FALSE(is_built_after_writing(5));
  EXPECT_TRUE(is_built_after_writing(90));
}

TEST(Table, DropsTheStalestIndexesFromEveryVersion) {
  Table table("t");
  PutRows(table, 10);
  for (const size_t name : {0, 1, 2, 3, 0}) IsBuiltAnew(table, name);
  const Table copy = table;
  EXPECT_FALSE(Table::DropStalestIndexes(/*spared_entries=*/40));
  EXPECT_TRUE(Table::DropStalestIndexes(/*spared_entries=*/0));
  for (const size_t name : {0, 1, 2, 3}) EXPECT_EQ(IsBuiltAnew(copy, name), name == 1 || name == 2);
}

}  // namespace
}  // namespace dowser::store
