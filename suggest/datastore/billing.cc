#include "suggest/datastore/billing.h"

#include <string>
#include <vector>

namespace dowser::datastore {
namespace {

constexpr int64_t kEntriesPerRead = 1000;
constexpr int64_t kVectorEntriesPerRead = 100;

// To the bill, any filter on the key is a range, and beside a range so is any sort.
bool HasSeveralRanges(const QueryShape& shape) {
  const std::string* first = nullptr;
  for (const std::vector<FilterShape>& branch : shape.branches) {
    for (const FilterShape& filter : branch) {
      if (!IsInequality(filter.op) && filter.property != kKeyProperty) continue;
      if (first != nullptr && *first != filter.property) return true;
      first = &filter.property;
    }
  }
  return first != nullptr && std::ranges::any_of(shape.sorts, [&](const Sort& sort) {
           return sort.property != *first;
         });
}

}  // namespace

bool UsesMergeJoin(const QueryShape& shape, const Plan& plan) {
  bool needs_composite = false;
  for (const auto& [need, match] : plan.branches) {
    if (need.precaution) continue;
    if (match.used.size() > 1) return true;
    needs_composite = true;
  }
  if (needs_composite) return false;
  // Each property has a built-in index of its own.
  const auto is_on_property = [](const FilterShape& filter) {
    return !IsInequality(filter.op) && filter.property != kKeyProperty;
  };
  return std::ranges::any_of(shape.branches, [&](const std::vector<FilterShape>& branch) {
    return std::ranges::count_if(branch, is_on_property) > 1;
  });
}

QueryBill BillFor(const QueryShape& shape, int64_t rows, int64_t entries_read) {
  QueryBill bill;
  const bool searches = !shape.vector_property.empty();
  if (!shape.aggregates()) {
    bill.reads_entities = !shape.keys_only && shape.projection.empty();
    // Keys-only queries, and projections without distinct-on, cost one read and then small
    // operations.
    if (bill.reads_entities || !shape.distinct_on.empty()) {
      bill.entities = rows;
    } else {
      bill.small_operations = rows;
    }
  }
  if (shape.aggregates() || searches || HasSeveralRanges(shape)) bill.index_entries = entries_read;
  const int64_t per_read = searches ? kVectorEntriesPerRead : kEntriesPerRead;
  bill.reads = bill.entities + (bill.index_entries + per_read - 1) / per_read;
  return bill;
}

}  // namespace dowser::datastore
