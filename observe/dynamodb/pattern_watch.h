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

  void Add(const dynamodb::Access& access, ItemWatch& items);

  // `items` of a read's results are watched for what happens to them next.
  void CountWatched(int64_t items, bool read_back) {
    watched_items_ += items;
    if (read_back) ++read_backs_;
  }

  // Whether a read's results matter to advice: it has a filter or an index.
  bool is_followed() const { return is_followed_; }

  const JsonText& shape() const { return shape_; }
  Tally& tally() { return tally_; }

  // Past so many results of one pattern, their selected attributes are no longer measured.
  static constexpr size_t kMaxSelectedItems = 2000;

 private:
  // Counts reads by the size of their results.
  class Histogram {
   public:
    explicit Histogram(std::string_view name) : name_(name) {}

    // Unless `is_last`, the page counts with the next.
    void AddPage(size_t items, size_t bytes, bool is_last, Tally& tally);

   private:
    struct Class {
      int64_t* reads;
      int64_t* items;
      int64_t* bytes;
    };

    std::string_view name_;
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

  const JsonText shape_;
  const bool is_filtered_;
  const bool is_followed_;
  const bool is_projected_;
  Tally& tally_;
  int64_t& count_ = tally_.Counter("count");
  int64_t& last_seen_ = tally_.Counter("last_seen");
  int64_t& items_read_ = tally_.Counter("items_read");
  int64_t& max_items_read_ = tally_.Counter("max_items_read");
  int64_t& items_returned_ = tally_.Counter("items_returned");
  int64_t& bytes_ = tally_.Counter("bytes");

  int64_t& failed_conditions_ = tally_.Counter("failed_conditions");
  int64_t& table_half_units_ = tally_.Counter("half_units");
  int64_t& watched_items_ = tally_.Counter("watched_items");
  int64_t& read_backs_ = tally_.Counter("read_backs");
  int64_t& collections_ = tally_.Counter("collections");
  int64_t& collection_bytes_ = tally_.Counter("collection_bytes");
  int64_t& collection_half_units_ = tally_.Counter("collection_half_units");
  std::vector<int64_t*> index_half_units_;  // By position; each is made on first use.

  Histogram results_{"result"};
  Histogram selections_{"selection"};
  size_t selected_items_ = 0;
  std::map<std::string, Question, std::less<>> questions_;
};

}  // namespace dowser::observe
