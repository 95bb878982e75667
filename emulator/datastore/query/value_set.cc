#include "emulator/datastore/query/value_set.h"

#include <algorithm>
#include <utility>

#include "emulator/store/ordered_bytes.h"

namespace dowser::datastore {

void ValueSet::Keep(FilterOp op, std::string_view value) {
  const bool less =
      op == FilterOp::kLess || op == FilterOp::kLessOrEqual || op == FilterOp::kNotEqual;
  const bool greater =
      op == FilterOp::kGreater || op == FilterOp::kGreaterOrEqual || op == FilterOp::kNotEqual;
  const bool equal =
      op == FilterOp::kEqual || op == FilterOp::kLessOrEqual || op == FilterOp::kGreaterOrEqual;
  const bool ascending = direction_ == Direction::kAscending;

  const Interval point = Around(value);
  std::vector<Interval> kept;
  if (ascending ? less : greater) kept.push_back({"", point.begin});
  if (equal) kept.push_back(point);
  if (ascending ? greater : less) kept.push_back({point.end, std::string(kAfterAllValues)});
  Intersect(kept);
}

void ValueSet::KeepAnyOf(std::vector<std::string> values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  if (direction_ == Direction::kDescending) std::reverse(values.begin(), values.end());
  std::vector<Interval> points;
  points.reserve(values.size());
  for (const std::string& value : values) points.push_back(Around(value));
  Intersect(points);
}

const ValueSet::Interval* ValueSet::Reach(std::string_view value) const {
  for (const Interval& interval : intervals_) {
    if (value < interval.end) return &interval;
  }
  return nullptr;
}

ValueSet::Interval ValueSet::Around(std::string_view value) const {
  std::string directed(value);
  if (direction_ == Direction::kDescending) store::InvertBytes(directed);
  std::string end = store::PrefixEnd(directed);
  return {std::move(directed), std::move(end)};
}

void ValueSet::Intersect(const std::vector<Interval>& others) {
  restricted_ = true;
  for (const Interval& mine : std::exchange(intervals_, {})) {
    for (const Interval& other : others) {
      const std::string& begin = std::max(mine.begin, other.begin);
      const std::string& end = std::min(mine.end, other.end);
      if (begin < end) intervals_.push_back({begin, end});
    }
  }
}

}  // namespace dowser::datastore
