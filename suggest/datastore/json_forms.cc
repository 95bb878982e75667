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

}  // namespace

JsonText ToJson(const Index& index) {
  return JsonText::Object({{"kind", index.kind},
                           {"ancestor", index.ancestor},
                           {"properties", JsonText::Array(index.columns, ColumnJson)}});
}

JsonText ToJson(const std::vector<Index>& indexes) {
  return JsonText::Array(indexes, [](const Index& index) { return ToJson(index); });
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
