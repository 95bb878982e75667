#include "emulator/datastore/query/filter.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "base/status_macros.h"
#include "emulator/datastore/entities/encoding.h"
#include "emulator/datastore/entities/index_value.h"
#include "emulator/datastore/errors.h"
#include "emulator/datastore/limits.h"

namespace dowser::datastore {
namespace {

using PropertyFilter = api::PropertyFilter;

// A property filter with its operands as index values.
struct Comparison {
  std::string_view property;
  std::optional<FilterOp> op;  // None for HAS_ANCESTOR.
  std::vector<std::string> values;
};

using Conjunction = std::vector<const Comparison*>;

std::optional<FilterOp> OpOf(PropertyFilter::Operator op) {
  switch (op) {
    case PropertyFilter::EQUAL:
      return FilterOp::kEqual;
    case PropertyFilter::IN:
      return FilterOp::kIn;
    case PropertyFilter::LESS_THAN:
      return FilterOp::kLess;
    case PropertyFilter::LESS_THAN_OR_EQUAL:
      return FilterOp::kLessOrEqual;
    case PropertyFilter::GREATER_THAN:
      return FilterOp::kGreater;
    case PropertyFilter::GREATER_THAN_OR_EQUAL:
      return FilterOp::kGreaterOrEqual;
    case PropertyFilter::NOT_EQUAL:
      return FilterOp::kNotEqual;
    case PropertyFilter::NOT_IN:
      return FilterOp::kNotIn;
    default:
      return std::nullopt;
  }
}

// What a filter holds, counted before it is multiplied out.
class FilterCensus {
 public:
  absl::Status Check(const api::Filter& filter) {
    ASSIGN_OR_RETURN(const uint64_t disjunctions, CountDisjunctions(filter));
    if (negations_ > 1) return errors::kRepeatedNegation();
    if (has_not_in_ && has_choice_) return errors::kNotInWithDisjunction();
    if (disjunctions > limits::kDisjunctions) {
      return errors::kTooManyDisjunctions(disjunctions, limits::kDisjunctions);
    }
    return absl::OkStatus();
  }

  int comparisons() const { return comparisons_; }

 private:
  absl::StatusOr<uint64_t> CountDisjunctions(const api::Filter& filter) {
    if (filter.has_property_filter()) return CountChoices(filter.property_filter());
    if (!filter.has_composite_filter()) return errors::kEmptyFilter();
    const api::CompositeFilter& composite = filter.composite_filter();
    if (composite.filters().empty()) return errors::kEmptyCompositeFilter();
    const bool any = composite.op() == api::CompositeFilter::OR;
    if (!any && composite.op() != api::CompositeFilter::AND) return errors::kNoOperator();
    has_choice_ |= any;
    uint64_t total = any ? 0 : 1;
    for (const api::Filter& part : composite.filters()) {
      ASSIGN_OR_RETURN(const uint64_t count, CountDisjunctions(part));
      total = std::min<uint64_t>(any ? total + count : total * count, INT32_MAX);
    }
    return total;
  }

  absl::StatusOr<uint64_t> CountChoices(const PropertyFilter& filter) {
    if (++comparisons_ > limits::kQueryComponents) {
      return errors::kQueryTooLarge(limits::kQueryComponents);
    }
    const int listed = filter.value().array_value().values_size();
    switch (filter.op()) {
      case PropertyFilter::IN:
        if (listed == 0) return errors::kNeedsArray("IN");
        if (listed > limits::kInValues) return errors::kTooManyInValues(limits::kInValues, listed);
        has_choice_ = true;
        return listed;
      case PropertyFilter::NOT_IN:
        if (listed == 0) return errors::kNeedsArray("NOT_IN");
        if (listed > limits::kNotInValues) return errors::kTooManyNotInValues(limits::kNotInValues);
        has_not_in_ = true;
        [[fallthrough]];
      case PropertyFilter::NOT_EQUAL:
        ++negations_;
        return 1;
      default:
        if (!OpOf(filter.op()) && filter.op() != PropertyFilter::HAS_ANCESTOR) {
          return errors::kNoOperator();
        }
        return 1;
    }
  }

  int comparisons_ = 0;
  int negations_ = 0;
  bool has_not_in_ = false;
  bool has_choice_ = false;
};

// Multiplies a filter out into an OR of ANDs. The results point into this object.
class FilterExpander {
 public:
  FilterExpander(const Scope& scope, std::string_view space) : scope_(scope), space_(space) {}

  absl::StatusOr<std::vector<Conjunction>> Expand(const api::Filter& filter) {
    if (filter.has_property_filter()) {
      ASSIGN_OR_RETURN(comparisons_.emplace_back(), Read(filter.property_filter()));
      return std::vector<Conjunction>{{&comparisons_.back()}};
    }
    const bool any = filter.composite_filter().op() == api::CompositeFilter::OR;
    std::vector<Conjunction> whole(any ? 0 : 1);
    for (const api::Filter& part : filter.composite_filter().filters()) {
      ASSIGN_OR_RETURN(const std::vector<Conjunction> options, Expand(part));
      if (any) {
        whole.insert(whole.end(), options.begin(), options.end());
        continue;
      }
      for (const Conjunction& start : std::exchange(whole, {})) {
        for (const Conjunction& option : options) {
          Conjunction& both = whole.emplace_back(start);
          both.insert(both.end(), option.begin(), option.end());
        }
      }
    }
    return whole;
  }

  // The properties of the inequalities expanded so far, in the filter's order.
  std::vector<std::string> RangeNames() const {
    std::vector<std::string> names;
    for (const Comparison& comparison : comparisons_) {
      if (comparison.op && IsInequality(*comparison.op)) names.emplace_back(comparison.property);
    }
    return names;
  }

 private:
  absl::StatusOr<Comparison> Read(const PropertyFilter& filter) const {
    Comparison comparison{filter.property().name(), OpOf(filter.op())};
    RETURN_IF_ERROR(CheckName(comparison.property, "property.name"));
    if (!comparison.op) {
      if (comparison.property != kKeyProperty) return errors::kAncestorNeedsKeyProperty();
      if (!filter.value().has_key_value()) return errors::kAncestorNeedsKey();
    }
    if (comparison.op == FilterOp::kIn || comparison.op == FilterOp::kNotIn) {
      for (const api::Value& value : filter.value().array_value().values()) {
        RETURN_IF_ERROR(AddOperand(value, comparison));
      }
    } else {
      RETURN_IF_ERROR(AddOperand(filter.value(), comparison));
    }
    return comparison;
  }

  absl::Status AddOperand(const api::Value& value, Comparison& comparison) const {
    if (comparison.property != kKeyProperty) {
      ASSIGN_OR_RETURN(const std::string encoded,
                       EncodeOperand(value, comparison.property, scope_));
      AppendIndexValue(ReadValue(encoded), comparison.values.emplace_back());
      return absl::OkStatus();
    }
    if (!value.has_key_value()) return errors::kKeyFilterNeedsKey();
    const api::Key& key = value.key_value();
    RETURN_IF_ERROR(CheckKey(key, scope_, LastElement::kComplete));
    if (key.partition_id().namespace_id() != space_) {
      return errors::kForeignFilterKey(space_, comparison.op ? "__key__ filter" : "ancestor",
                                       key.partition_id().namespace_id());
    }
    comparison.values.push_back(Locate(key, scope_).row_key);
    return absl::OkStatus();
  }

  const Scope& scope_;
  std::string_view space_;
  std::deque<Comparison> comparisons_;
};

absl::StatusOr<std::string_view> AncestorOf(const Conjunction& conjunction) {
  std::string_view ancestor;
  for (const Comparison* comparison : conjunction) {
    if (comparison->op) continue;
    if (!ancestor.empty() && ancestor != comparison->values[0])
      return errors::kDifferentAncestors();
    ancestor = comparison->values[0];
  }
  return ancestor;
}

void AddBranches(const Conjunction& conjunction, Query& query) {
  std::vector<FilterShape>& shape = query.shape.branches.emplace_back();
  std::vector<std::vector<Condition>> branches(1);
  for (const Comparison* comparison : conjunction) {
    if (!comparison->op) continue;
    const std::string property(comparison->property);
    shape.push_back({property, *comparison->op});
    if (comparison->op == FilterOp::kIn) {
      for (const std::vector<Condition>& start : std::exchange(branches, {})) {
        for (const std::string& value : comparison->values) {
          branches.emplace_back(start).push_back({property, FilterOp::kEqual, value});
        }
      }
      continue;
    }
    const FilterOp op = comparison->op == FilterOp::kNotIn ? FilterOp::kNotEqual : *comparison->op;
    for (std::vector<Condition>& branch : branches) {
      for (const std::string& value : comparison->values) branch.push_back({property, op, value});
    }
  }
  Normalise(shape);
  std::move(branches.begin(), branches.end(), std::back_inserter(query.branches));
}

}  // namespace

absl::StatusOr<int> CompileFilter(const api::Filter& filter, const Scope& scope,
                                  std::string_view space, Query& query) {
  FilterCensus census;
  RETURN_IF_ERROR(census.Check(filter));
  FilterExpander expander(scope, space);
  ASSIGN_OR_RETURN(const std::vector<Conjunction> conjunctions, expander.Expand(filter));

  query.branches.clear();
  query.shape.branches.clear();
  for (const Conjunction& conjunction : conjunctions) {
    ASSIGN_OR_RETURN(const std::string_view ancestor, AncestorOf(conjunction));
    if (!query.branches.empty() && ancestor != query.ancestor) return errors::kDifferentAncestors();
    query.ancestor = ancestor;
    AddBranches(conjunction, query);
  }
  query.shape.ancestor = !query.ancestor.empty();
  std::sort(query.shape.branches.begin(), query.shape.branches.end());
  NoteRangeOrder(expander.RangeNames(), query.shape);
  return census.comparisons();
}

}  // namespace dowser::datastore
