#include "emulator/datastore/query/explain.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "google/protobuf/util/time_util.h"
#include "suggest/datastore/billing.h"

namespace dowser::datastore {
namespace {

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
  const QueryBill bill = BillFor(shape, returned + tally.skipped, tally.entries_read);
  stats.set_results_returned(returned);
  stats.set_read_operations(bill.total_reads());
  *stats.mutable_execution_duration() = google::protobuf::util::TimeUtil::MicrosecondsToDuration(
      std::max<int64_t>(absl::ToInt64Microseconds(took), 1));

  const auto set = [](google::protobuf::Struct& fields, const char* name, int64_t count) {
    (*fields.mutable_fields())[name].set_string_value(absl::StrCat(count));
  };
  google::protobuf::Struct& debug = *stats.mutable_debug_stats();
  set(debug, "documents_scanned", bill.reads_entities ? returned : 0);
  set(debug, "index_entries_scanned", tally.entries_read);
  google::protobuf::Struct& billing =
      *(*debug.mutable_fields())["billing_details"].mutable_struct_value();
  set(billing, "documents_billable", bill.entities);
  set(billing, "index_entries_billable", bill.index_entries);
  set(billing, "min_query_cost", bill.reads == 0 ? 1 : 0);
  set(billing, "small_ops", bill.small_operations);
}

}  // namespace dowser::datastore
