#pragma once

// What the rules share while they review one table.

#include <optional>
#include <string>
#include <vector>

#include "suggest/dynamodb/cost_model.h"
#include "suggest/dynamodb/table_advice.h"

namespace dowser::dynamodb {

// The capacity that the requests a finding is about take in the logged workload.
struct Units {
  double reads = 0;
  double writes = 0;
};

struct Comparison {
  Units before;
  Units after;
};

class TableReview {
 public:
  TableReview(const TableWorkload& logged, const AdviceSettings& chosen, std::vector<Advice>& out);

  const TableWorkload& workload;
  const TableDefinition& table;
  const AdviceSettings& settings;
  const TableScale scale;

  double reads() const { return reads_; }
  double writes() const { return writes_; }
  bool knows_rates() const { return scale.writes_per_second > 0; }
  bool IsPattern(double occurrences) const;
  bool IsLarge(double collection_bytes) const;

  // Adds a finding, which is a note unless there are enough `occurrences`. The reference lasts
  // until the next one is added.
  Advice& Report(const Rule& rule, std::string topic, std::string message, double occurrences);

  // For a month at production's rates, or else for a million requests in the logged mix.
  double Dollars(Units units) const;
  bool Pays(const Comparison& costs) const { return Dollars(costs.after) < Dollars(costs.before); }

  // `at_scale` is for the same requests on as many items as production has.
  void AddCosts(Advice& advice, const Comparison& logged,
                const std::optional<Comparison>& at_scale = {}) const;

  // Whether the attribute may be in a key, and as which type; or else why not.
  std::string KeyObstacle(const std::string& attribute, bool in_sort_key) const;
  KeyAttribute AsKey(const std::string& attribute) const;

  // Up to kManyValues; 0 if no write had the attribute.
  double DistinctValues(const std::string& attribute) const;

  // A name like `stem` that no item and no planned key has.
  std::string NewAttribute(std::string stem) const;

  // Gives `index` the narrowest projection that holds `wanted`, or everything if that is null.
  void Project(const std::optional<Names>& wanted, IndexDefinition& index) const;

  // Makes the creation of `index` part of the fix, under a name like its own that is free. Returns
  // that name. If a quota is in the way, says so in the fix instead and returns nothing.
  std::optional<std::string> Create(IndexDefinition index, Advice& advice);

 private:
  std::vector<Advice>& out_;
  TableDefinition planned_;  // With all that is to be created.
  double reads_ = 0;
  double writes_ = 0;
};

// The rules, in files of their own.
// ReviewFilters() returns the indexes that it sends reads to, which ReviewIndexes() leaves alone.
Names ReviewFilters(TableReview& review);
void ReviewIndexes(TableReview& review, const Names& wanted);
void ReviewKeys(TableReview& review);

// The attributes that a read needs from an index, or null for all of them.
std::optional<Names> WantedBy(const AccessPattern& read);

// Adds `more` to `wanted`; null stands for everything.
void Widen(std::optional<Names>& wanted, const std::optional<Names>& more);

// "Query orders.by-state KEY state = ? FILTER total > ?".
std::string Describe(const AccessPattern& pattern);

// `attribute = operand`, `begins_with(attribute, operand)` and so on.
std::string ConditionText(std::string_view attribute, std::string_view op, std::string_view operand,
                          std::string_view high);

// For a message: "1,200", "0.5".
std::string Figure(double number);
std::string Times(double count, std::string_view one, std::string_view many);
std::string Listed(const Names& names);

}  // namespace dowser::dynamodb
