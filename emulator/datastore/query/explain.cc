#include "emulator/datastore/query/explain.h"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "google/protobuf/util/time_util.h"

namespace dowser::datastore {
namespace {

// See https://cloud.google.com/datastore/pricing.
constexpr int64_t kEntriesPerRead = 1000;
constexpr int64_t kVectorEntriesPerRead = 100;

std::string ColumnList(const Index& index) {
  std::vector<std::string> parts;
  for (const IndexColumn& column : index.columns) {
    const std::string name = column.property == kKeyProperty ? "__name__" : column.property;
    if (column.vector_dimension > 0) {
      parts.push_back(absl::StrCat(name, " VECTOR<", column.vector_dimension, ">"));
    } else {
      parts.push_back(name + (column.direction == Direction::kAscending ? " ASC" : " DESC"));
    }
  }
  if (index.columns.empty() || index.columns.back().property != kKeyProperty) {
    parts.emplace_back("__name__ ASC");
  }
  return absl::StrCat("(", absl::StrJoin(parts, ", "), ")");
}

// The single-property indexes of the branches that need no composite one.
std::vector<Index> BuiltInIndexes(const QueryShape& shape, const Plan& plan) {
  std::vector<Index> indexes;
  for (const std::vector<FilterShape>& branch : shape.branches) {
    QueryShape alone = shape;
    alone.branches = {branch};
    if (!std::ranges::all_of(NeedsOf(alone), &IndexNeed::precaution)) continue;
    const size_t before = indexes.size();
    if (!plan.order.empty()) {
      indexes.push_back({.columns = {{plan.order[0].property, plan.order[0].direction}}});
    } else {
      for (const FilterShape& filter : branch) {
        if (filter.property != kKeyProperty) indexes.push_back({.columns = {{filter.property}}});
      }
    }
    if (indexes.size() == before) indexes.emplace_back();
  }
  return indexes;
}

// To the bill, any filter on the key is a range, and beside a range so is any sort.
bool HasSeveralRanges(const QueryShape& shape) {
  std::set<std::string_view> ranges;
  for (const std::vector<FilterShape>& branch : shape.branches) {
    for (const FilterShape& filter : branch) {
      if (IsInequality(filter.op) || filter.property == kKeyProperty)
        ranges.insert(filter.property);
    }
  }
  if (ranges.empty()) return false;
  for (const Sort& sort : shape.sorts) ranges.insert(sort.property);
  return ranges.size() > 1;
}

int64_t Batches(int64_t entries, int64_t per_batch) {
  return (entries + per_batch - 1) / per_batch;
}

}  // namespace

void ExplainPlan(const QueryShape& shape, const Admission& admission, api::PlanSummary& summary) {
  const Plan& plan = admission.plan;
  std::vector<Index> indexes = BuiltInIndexes(shape, plan);
  for (const auto& [need, match] : plan.branches) {
    if (need.precaution) continue;
    if (match.used.empty()) indexes.push_back(PerfectIndex(need));
    for (const size_t used : match.used) indexes.push_back((*admission.declared)[used]);
  }
  for (auto index = indexes.begin(); index != indexes.end(); ++index) {
    if (std::find(indexes.begin(), index, *index) != index) continue;
    auto& fields = *summary.add_indexes_used()->mutable_fields();
    fields["query_scope"].set_string_value(index->ancestor ? "Includes ancestors"
                                                           : "Collection group");
    fields["properties"].set_string_value(ColumnList(*index));
  }
}

void ExplainExecution(const QueryShape& shape, const Tally& tally, int64_t returned,
                      absl::Duration took, api::ExecutionStats& stats) {
  const bool aggregates = shape.aggregates();
  const bool searches = !shape.vector_property.empty();
  const bool reads_entities = !aggregates && !shape.keys_only && shape.projection.empty();
  // Keys-only queries, and projections without distinct-on, cost one read and then small
  // operations.
  const bool small = !aggregates && !reads_entities && shape.distinct_on.empty();
  const int64_t rows = aggregates ? 0 : returned + tally.skipped;

  const int64_t billable_entities = small ? 0 : rows;
  const int64_t billable_entries =
      aggregates || searches || HasSeveralRanges(shape) ? tally.entries_read : 0;
  const int64_t reads =
      billable_entities +
      Batches(billable_entries, searches ? kVectorEntriesPerRead : kEntriesPerRead);

  stats.set_results_returned(returned);
  stats.set_read_operations(std::max<int64_t>(reads, 1));
  *stats.mutable_execution_duration() = google::protobuf::util::TimeUtil::MicrosecondsToDuration(
      std::max<int64_t>(absl::ToInt64Microseconds(took), 1));

  const auto set = [](google::protobuf::Struct& fields, const char* name, int64_t count) {
    (*fields.mutable_fields())[name].set_string_value(absl::StrCat(count));
  };
  google::protobuf::Struct& debug = *stats.mutable_debug_stats();
  set(debug, "documents_scanned", reads_entities ? returned : 0);
  set(debug, "index_entries_scanned", tally.entries_read);
  google::protobuf::Struct& billing =
      *(*debug.mutable_fields())["billing_details"].mutable_struct_value();
  set(billing, "documents_billable", billable_entities);
  set(billing, "index_entries_billable", billable_entries);
  set(billing, "min_query_cost", reads == 0 ? 1 : 0);
  set(billing, "small_ops", small ? rows : 0);
}

}  // namespace dowser::datastore
