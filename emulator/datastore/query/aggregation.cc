#include "emulator/datastore/query/aggregation.h"

#include <algorithm>
#include <limits>
#include <variant>
#include <vector>

#include "absl/numeric/int128.h"
#include "emulator/datastore/entities/index_value.h"

namespace dowser::datastore {
namespace {

using Aggregation = api::AggregationQuery::Aggregation;

constexpr int64_t kUnbounded = std::numeric_limits<int64_t>::max();

// The numbers that one column has in the rows. An index holds a timestamp as its microseconds.
class Total {
 public:
  explicit Total(size_t column) : column_(column) {}

  void Add(std::string_view position) {
    for (size_t i = 0; i < column_; ++i) position.remove_prefix(IndexValueSize(position));
    const auto number = ToNumber(Ascending(position.substr(0, IndexValueSize(position))));
    if (!number) return;
    if (const double* real = std::get_if<double>(&*number)) {
      reals_ += *real;
      has_reals_ = true;
    } else {
      integers_ += std::get<int64_t>(*number);
    }
    ++count_;
  }

  void WriteSum(api::Value& sum) const {
    if (!has_reals_ && integers_ == static_cast<int64_t>(integers_)) {
      sum.set_integer_value(static_cast<int64_t>(integers_));
    } else {
      sum.set_double_value(RealSum());
    }
  }

  void WriteAverage(api::Value& average) const {
    if (count_ == 0) {
      average.set_null_value(google::protobuf::NULL_VALUE);
    } else {
      average.set_double_value(RealSum() / static_cast<double>(count_));
    }
  }

 private:
  double RealSum() const { return static_cast<double>(integers_) + reals_; }

  size_t column_;
  absl::int128 integers_ = 0;
  double reals_ = 0;
  bool has_reals_ = false;
  int64_t count_ = 0;
};

int64_t BoundOf(const Aggregation& count) {
  return count.count().has_up_to() ? count.count().up_to().value() : kUnbounded;
}

}  // namespace

void Aggregate(QueryRun& run, const Aggregations& aggregations, api::AggregationResult& result) {
  const std::vector<std::string>& properties = run.query().shape.aggregated;
  std::vector<Total> totals;
  totals.reserve(properties.size());
  for (const std::string& name : properties) totals.emplace_back(run.layout().ColumnOf(name));

  if (totals.empty()) {
    int64_t needed = 0;
    for (const Aggregation& count : aggregations) needed = std::max(needed, BoundOf(count));
    run.TakeUpTo(needed);
  } else {
    for (; const Row* row = run.Peek(); run.Take()) {
      for (Total& total : totals) total.Add(row->position);
    }
  }

  const std::vector<std::string> aliases = AliasesOf(aggregations);
  for (int i = 0; i < aggregations.size(); ++i) {
    const Aggregation& aggregation = aggregations[i];
    api::Value& value = (*result.mutable_aggregate_properties())[aliases[i]];
    if (aggregation.has_count()) {
      value.set_integer_value(std::min(run.tally().results, BoundOf(aggregation)));
      continue;
    }
    const auto name =
        std::find(properties.begin(), properties.end(), AggregatedProperty(aggregation));
    const Total& total = totals[name - properties.begin()];
    if (aggregation.has_sum()) {
      total.WriteSum(value);
    } else {
      total.WriteAverage(value);
    }
  }
}

}  // namespace dowser::datastore
