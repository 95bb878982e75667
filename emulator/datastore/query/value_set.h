#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "emulator/datastore/entities/index_value.h"
#include "suggest/datastore/query_shape.h"

namespace dowser::datastore {

// A set of index values, as the bytes of one column's direction.
class ValueSet {
 public:
  struct Interval {
    std::string begin;
    std::string end;  // Not included.
  };

  // Starts out holding every value.
  explicit ValueSet(Direction direction) : direction_(direction) {}

  // Keeps the values `v` for which `v op value` holds. `value` is in ascending form; with kEqual it
  // may be a mere prefix.
  void Keep(FilterOp op, std::string_view value);

  // Keeps only the given values.
  void KeepAnyOf(std::vector<std::string> values);

  bool unrestricted() const { return !restricted_; }

  // Ascending and apart.
  const std::vector<Interval>& intervals() const { return intervals_; }

  // The interval that holds `value`, or else the next one; null if there is none.
  const Interval* Reach(std::string_view value) const;

  bool Contains(std::string_view value) const {
    const Interval* interval = Reach(value);
    return interval != nullptr && interval->begin <= value;
  }

 private:
  Interval Around(std::string_view value) const;
  void Intersect(const std::vector<Interval>& others);

  Direction direction_;
  bool restricted_ = false;
  std::vector<Interval> intervals_{{"", std::string(kAfterAllValues)}};
};

}  // namespace dowser::datastore
