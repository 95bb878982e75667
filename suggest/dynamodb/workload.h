#pragma once

// What the shape log says of DynamoDB. Counts are doubles, since advice only ever scales them.

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "suggest/dynamodb/access_pattern.h"
#include "suggest/dynamodb/table_definition.h"
#include "suggest/origin.h"

namespace dowser::dynamodb {

// Distinct values are counted up to this many.
inline constexpr int64_t kManyValues = 64;

// Reads whose results were of about the same size. The pages of one read count as one.
struct ResultClass {
  double reads = 0;
  double items = 0;
  double bytes = 0;
};

// A filter's `attribute = value`.
struct Question {
  double repeats = 0;  // Reads that asked for the same value as the one before.
  // What an index of the whole items that have the values asked for would have taken.
  double writes = 0;
  double write_units = 0;
};

// What was done to a read's results just afterwards.
struct FollowUp {
  AccessPattern pattern;
  double reads = 0;    // That it followed.
  double results = 0;  // Of those reads.
  double items = 0;
  double doubts = 0;  // Of the items, those for which the read looked like a test's check.
  double units = 0;
  std::vector<Origin> origins;
};

// A pattern that is known only from production has a count, and nothing else.
struct PatternStats {
  double count = 0;
  double items_read = 0;
  double max_items_read = 0;
  double items_returned = 0;
  double bytes = 0;
  double table_units = 0;
  std::map<std::string, double> index_units;
  int64_t last_seen = 0;  // In seconds since 1970.
  std::vector<Origin> origins;

  double overwrites = 0;  // Writes to an item that was there.

  // Of Scans, and of reads with a filter or an index.
  double short_pages = 0;  // With more to come, and with items that the filter took out.
  double later_pages = 0;
  double watched_items = 0;             // The results whose follow-ups were counted.
  std::vector<ResultClass> results;     // As whole items.
  std::vector<ResultClass> selections;  // As the attributes of the projection; may stop short.
  std::map<std::string, Question> questions;
  std::vector<FollowUp> follow_ups;

  // Of index reads: the table's item collection that held the first result, where it is known.
  double collections = 0;
  double collection_bytes = 0;
  double collection_units = 0;  // To read it.

  double units() const {
    double sum = table_units;
    for (const auto& [index, part] : index_units) sum += part;
    return sum;
  }
};

struct AttributeStats {
  std::vector<std::string> types;
  bool empty = false;  // Some string or binary was.
  double max_kilobytes = 0;
  double distinct = 0;
  bool constant = false;  // Some value looked like one that code spells out.
};

// Writes that did the same to the same attributes of items of about the same size. Sizes are mean
// bytes, and zero for what is absent.
struct WriteShape {
  struct Attribute {
    double before = 0;
    double after = 0;
    bool changed = false;
  };

  double count = 0;
  double before = 0;
  double after = 0;
  std::map<std::string, Attribute> attributes;
  std::string type;
};

// How the items of one type build an overloaded key. See key_template.h.
struct KeyTemplate {
  std::string text;             // The commonest.
  bool varies = false;          // Some items have other labels.
  bool like_partition = false;  // It always has the values of the table's partition key.
};

struct PartitionStats {
  double writes = 0;
  double units = 0;
  double distinct = 0;
  double items = 0;  // Distinct ones under the commonest key.
  // The writes to the commonest key, by what that key looks like.
  double label_writes = 0;
  double word_writes = 0;
  double identifier_writes = 0;
  std::vector<Origin> origins;

  double hottest() const { return label_writes + word_writes + identifier_writes; }
};

// Deletes and puts that only gave an item a new key.
struct Moves {
  std::vector<std::string> changed;  // Key attributes.
  std::string type;
  double count = 0;
  double certain = 0;  // Those that changed a state or a score, and no id.
  double transactions = 0;
  double units = 0;
  double bytes = 0;
  std::vector<Origin> origins;
};

struct TableWorkload {
  TableDefinition definition;
  double defined_at = 0;
  TableSetting setting;
  std::map<AccessPattern, PatternStats> patterns;
  std::map<std::string, AttributeStats> attributes;
  std::vector<WriteShape> writes;
  double shapeless_writes = 0;  // Past the log's limit of shapes.
  // By entity type and attribute.
  std::map<std::pair<std::string, std::string>, KeyTemplate> templates;
  // By index and entity type. The table's own have no index.
  std::map<std::pair<std::string, std::string>, PartitionStats> partitions;
  std::vector<Moves> moves;
  std::vector<Origin> origins;  // Of its definition.
};

using Workload = std::map<std::string, TableWorkload>;

}  // namespace dowser::dynamodb
