#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "emulator/dynamodb/observer.h"
#include "observe/dynamodb/item_watch.h"
#include "observe/tallies.h"

namespace dowser::observe {

// Counts the accesses of one pattern to one definition of a table: a "dynamodb.access" record.
class PatternWatch {
 public:
  PatternWatch(Tallies& tallies, const dynamodb::AccessPattern& pattern);

  void Add(const dynamodb::Access& access, const Origin& origin, ItemWatch& items);

  // `items` of a read's results are watched for what happens to them next.
  void CountWatched(int64_t items) { tally_.watched_items += items; }

  // Whether a read's results matter to advice: it is a Scan, or has a filter or an index.
  bool is_followed() const { return is_followed_; }

  const dynamodb::AccessPattern& pattern() const { return pattern_; }

  // Past so many results of one pattern, their selected attributes are no longer measured.
  static constexpr size_t kMaxSelectedItems = 2000;

 private:
  // Adds up the pages of one read, and then counts it by the size of its results.
  class ReadSizes {
   public:
    explicit ReadSizes(Histogram& histogram) : histogram_(histogram) {}

    // Unless `is_last`, the page counts with the next.
    void AddPage(size_t items, size_t bytes, bool is_last);

   private:
    struct Class {
      int64_t* reads;
      int64_t* items;
      int64_t* bytes;
    };

    Histogram& histogram_;
    size_t items_ = 0;
    size_t bytes_ = 0;
    std::map<int64_t, Class> classes_;
  };

  struct Question {
    uint64_t last_value = 0;  // A hash.
    int64_t* repeats = nullptr;
    ValueCost cost;
  };

  void CountResults(const dynamodb::Access& access, ItemWatch& items);
  void CountSelection(const dynamodb::Access& access, bool is_last);
  void CountQuestions(const dynamodb::Expression& condition, ItemWatch& items);

  const dynamodb::AccessPattern pattern_;
  const bool is_filtered_;
  const bool is_followed_;
  const bool is_projected_;
  Tally<AccessRecord>& tally_;
  std::vector<int64_t*> index_half_units_;  // By position; each is made on first use.

  ReadSizes results_{tally_.results};
  ReadSizes selections_{tally_.selections};
  size_t selected_items_ = 0;
  std::map<std::string, Question, std::less<>> questions_;
};

}  // namespace dowser::observe
