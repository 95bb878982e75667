#include "suggest/datastore/json_forms.h"

#include <array>

namespace dowser::datastore {
namespace {

JsonText::Members SortMembers(const std::string& property, Direction direction) {
  return {{"name", property}, {"direction", direction == Direction::kDescending ? "desc" : "asc"}};
}

JsonText SortJson(const Sort& sort) {
  return JsonText::Object(SortMembers(sort.property, sort.direction));
}

JsonText ColumnJson(const IndexColumn& column) {
  JsonText::Members members = SortMembers(column.property, column.direction);
  if (column.vector_dimension > 0) members.emplace_back("dimension", column.vector_dimension);
  if (column.geospatial) members.emplace_back("mode", "geospatial");
  return JsonText::Object(members);
}

JsonText BranchJson(const std::vector<FilterShape>& branch) {
  return JsonText::Array(branch, [](const FilterShape& filter) {
    return JsonText::Object({{"name", filter.property}, {"op", Symbol(filter.op)}});
  });
}

}  // namespace

JsonText ToJson(const Index& index) {
  return JsonText::Object({{"kind", index.kind},
                           {"ancestor", index.ancestor},
                           {"properties", JsonText::Array(index.columns, ColumnJson)}});
}

JsonText ToJson(const std::vector<Index>& indexes) {
  return JsonText::Array(indexes, [](const Index& index) { return ToJson(index); });
}

JsonText ToJson(const QueryShape& shape) {
  JsonText::Members members = {{"kind", shape.kind}};
  const auto add_names = [&](const char* key, const std::vector<std::string>& names) {
    if (!names.empty()) members.emplace_back(key, JsonText::Array(names));
  };
  if (shape.ancestor) members.emplace_back("ancestor", true);
  if (shape.branches.size() > 1 || !shape.branches[0].empty()) {
    members.emplace_back("branches", JsonText::Array(shape.branches, BranchJson));
  }
  if (!shape.sorts.empty()) members.emplace_back("sorts", JsonText::Array(shape.sorts, SortJson));
  add_names("projection", shape.projection);
  add_names("distinct_on", shape.distinct_on);
  add_names("aggregated", shape.aggregated);
  add_names("range_order", shape.range_order);
  if (shape.keys_only) members.emplace_back("keys_only", true);
  if (shape.counted) members.emplace_back("counted", true);
  if (!shape.vector_property.empty()) {
    members.emplace_back("vector_property", shape.vector_property);
    members.emplace_back("vector_dimension", shape.vector_dimension);
  }
  return JsonText::Object(members);
}

JsonText::Members PlanMembers(const QueryShape& shape, const Plan& plan,
                              const std::vector<Index>& declared) {
  static constexpr std::array kVerdicts = {"served", "disputed", "unserved"};
  return {{"query", ToGql(shape)},
          {"verdict", kVerdicts[static_cast<size_t>(plan.verdict)]},
          {"inferred", plan.inferred},
          {"indexes", JsonText::Array(plan.used, [&](size_t at) { return ToJson(declared[at]); })},
          {"missing", ToJson(plan.missing)},
          {"order", JsonText::Array(plan.order, SortJson)}};
}

}  // namespace dowser::datastore
