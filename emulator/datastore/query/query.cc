#include "emulator/datastore/query/query.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "base/sorted.h"
#include "base/status_macros.h"
#include "emulator/datastore/entities/encoding.h"
#include "emulator/datastore/errors.h"
#include "emulator/datastore/limits.h"
#include "emulator/datastore/query/filter.h"
#include "emulator/datastore/query/metadata.h"

namespace dowser::datastore {
namespace {

template <typename Names>
bool Lists(const Names& names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

absl::StatusOr<std::string> NameOf(const api::PropertyReference& property) {
  RETURN_IF_ERROR(CheckName(property.name(), "property.name"));
  return property.name();
}

absl::Status ReadProjection(const api::Query& query, QueryShape& shape) {
  for (const api::Projection& projected : query.projection()) {
    ASSIGN_OR_RETURN(shape.projection.emplace_back(), NameOf(projected.property()));
    const std::string& name = shape.projection.back();
    if (name != kKeyProperty && IsReserved(name)) return errors::kProjectedReserved(name);
  }
  SortUnique(shape.projection);
  if (std::ssize(shape.projection) != query.projection_size()) return errors::kProjectedTwice();
  shape.keys_only = std::erase(shape.projection, kKeyProperty) > 0 && shape.projection.empty();
  return absl::OkStatus();
}

absl::Status ReadNearest(const api::FindNearest& nearest, QueryShape& shape) {
  ASSIGN_OR_RETURN(shape.vector_property, NameOf(nearest.vector_property()));
  RETURN_IF_ERROR(CheckVector(nearest.query_vector()));
  shape.vector_dimension = nearest.query_vector().array_value().values_size();
  if (nearest.distance_measure() == api::FindNearest::DISTANCE_MEASURE_UNSPECIFIED ||
      !api::FindNearest::DistanceMeasure_IsValid(nearest.distance_measure())) {
    return errors::kNoDistanceMeasure();
  }
  if (nearest.limit().value() < 1 || nearest.limit().value() > limits::kNearestNeighbors) {
    return errors::kBadNearestLimit(limits::kNearestNeighbors);
  }
  if (nearest.distance_result_property().empty()) return absl::OkStatus();
  return CheckWritableName(nearest.distance_result_property(), "property.name");
}

absl::Status ReadClauses(const api::Query& query, QueryShape& shape) {
  if (query.kind_size() > 1) return errors::kMultipleKinds();
  if (query.kind_size() == 1) {
    shape.kind = query.kind(0).name();
    RETURN_IF_ERROR(CheckName(shape.kind, "kind"));
  }
  if (std::max({query.projection_size(), query.distinct_on_size(), query.order_size()}) >
      limits::kQueryComponents) {
    return errors::kQueryTooLarge(limits::kQueryComponents);
  }
  for (const api::PropertyOrder& order : query.order()) {
    Sort& sort = shape.sorts.emplace_back();
    ASSIGN_OR_RETURN(sort.property, NameOf(order.property()));
    if (order.direction() == api::PropertyOrder::DESCENDING)
      sort.direction = Direction::kDescending;
  }
  for (const api::PropertyReference& property : query.distinct_on()) {
    ASSIGN_OR_RETURN(shape.distinct_on.emplace_back(), NameOf(property));
  }
  SortUnique(shape.distinct_on);
  if (query.has_find_nearest()) RETURN_IF_ERROR(ReadNearest(query.find_nearest(), shape));
  return ReadProjection(query, shape);
}

// Kindless and metadata queries have only the order of keys to work with.
absl::Status CheckKeysAlone(const QueryShape& shape) {
  const bool kindless = shape.kind.empty();
  if (!kindless && !IsMetadataKind(shape.kind)) return absl::OkStatus();
  for (const std::vector<FilterShape>& branch : shape.branches) {
    for (const FilterShape& filter : branch) {
      if (filter.property == kKeyProperty) continue;
      return kindless ? errors::kKindlessFilter(filter.property)
                      : errors::kMetadataFilter(shape.kind);
    }
  }
  for (const Sort& sort : shape.sorts) {
    if (sort.property == kKeyProperty && sort.direction == Direction::kAscending) continue;
    return kindless ? errors::kKindlessOrder() : errors::kMetadataFilter(shape.kind);
  }
  std::vector<std::string> others = QueriedProperties(shape);
  if (!shape.vector_property.empty()) others.push_back(shape.vector_property);
  if (others.empty()) return absl::OkStatus();
  return kindless ? errors::kKindlessProperty(others[0]) : errors::kProjectedMetadata(shape.kind);
}

struct FilteredProperties {
  std::vector<std::string> inequalities;
  std::vector<std::string> equalities;  // IN too.

  explicit FilteredProperties(const QueryShape& shape) {
    for (const std::vector<FilterShape>& branch : shape.branches) {
      for (const FilterShape& filter : branch) {
        if (IsInequality(filter.op)) {
          inequalities.push_back(filter.property);
        } else {
          equalities.push_back(filter.property);
        }
      }
    }
    SortUnique(inequalities);
  }

  // A sort on such a property changes nothing, so the rules on sorts pass over it.
  bool Pins(std::string_view name) const {
    return Lists(equalities, name) && !Lists(inequalities, name);
  }
};

absl::Status CheckDistinctComesFirst(const QueryShape& shape, const FilteredProperties& filtered) {
  std::set<std::string_view> unordered;
  for (const std::string& name : shape.distinct_on) {
    if (!filtered.Pins(name)) unordered.insert(name);
  }
  for (const Sort& sort : shape.sorts) {
    if (!unordered.empty() && !filtered.Pins(sort.property) &&
        !Lists(shape.distinct_on, sort.property)) {
      return errors::kDistinctNotFirst();
    }
    if (sort.property == kKeyProperty) break;
    unordered.erase(sort.property);
  }
  return absl::OkStatus();
}

absl::Status CheckShape(const QueryShape& shape) {
  RETURN_IF_ERROR(CheckKeysAlone(shape));
  const FilteredProperties filtered(shape);
  if (filtered.inequalities.size() > limits::kInequalityProperties) {
    return errors::kTooManyInequalities(filtered.inequalities.size(),
                                        limits::kInequalityProperties);
  }
  for (const std::string& name : shape.projection) {
    if (Lists(filtered.equalities, name)) return errors::kProjectedEquality();
  }
  for (const std::string& name : shape.aggregated) {
    if (!shape.projection.empty() && !Lists(shape.projection, name)) {
      return errors::kAggregatedUnprojected(name);
    }
  }
  return CheckDistinctComesFirst(shape, filtered);
}

absl::Status ReadAggregations(const Aggregations& aggregations, QueryShape& shape) {
  if (aggregations.empty()) return errors::kNoAggregations();
  if (aggregations.size() > limits::kAggregations) {
    return errors::kTooManyAggregations(limits::kAggregations, aggregations.size());
  }
  for (const api::AggregationQuery::Aggregation& aggregation : aggregations) {
    if (aggregation.has_count()) {
      if (aggregation.count().up_to().value() < 0) return errors::kNegativeUpTo();
      shape.counted = true;
      continue;
    }
    if (!aggregation.has_sum() && !aggregation.has_avg()) return errors::kEmptyAggregation();
    const std::string& name = shape.aggregated.emplace_back(AggregatedProperty(aggregation));
    RETURN_IF_ERROR(CheckName(name, "property.name"));
    if (IsReserved(name)) return errors::kAggregatedKey(name);
  }
  SortUnique(shape.aggregated);

  const std::vector<std::string> aliases = AliasesOf(aggregations);
  for (const std::string& alias : aliases) {
    RETURN_IF_ERROR(CheckWritableName(alias, "alias"));
    if (std::count(aliases.begin(), aliases.end(), alias) > 1)
      return errors::kDuplicateAlias(alias);
  }
  return absl::OkStatus();
}

absl::StatusOr<Query> Complete(Query query, const api::Query& message, const Scope& scope,
                               std::string_view space) {
  if (message.limit().value() < 0) return errors::kNegativeLimit();
  if (message.offset() < 0) return errors::kNegativeOffset();
  RETURN_IF_ERROR(ReadClauses(message, query.shape));
  query.branches.resize(1);
  int components = message.order_size();
  if (message.has_filter()) {
    ASSIGN_OR_RETURN(const int comparisons, CompileFilter(message.filter(), scope, space, query));
    components += comparisons;
  }
  if (components > limits::kQueryComponents) {
    return errors::kQueryTooLarge(limits::kQueryComponents);
  }
  RETURN_IF_ERROR(CheckShape(query.shape));

  query.table = TableName(scope.database, space, query.shape.kind);
  query.start_cursor = message.start_cursor();
  query.end_cursor = message.end_cursor();
  query.offset = message.offset();
  if (message.has_limit()) query.limit = message.limit().value();
  return query;
}

}  // namespace

absl::StatusOr<Query> CompileQuery(const api::Query& query, const Scope& scope,
                                   std::string_view space) {
  return Complete({}, query, scope, space);
}

absl::StatusOr<Query> CompileQuery(const api::AggregationQuery& query, const Scope& scope,
                                   std::string_view space) {
  if (!query.has_nested_query()) return errors::kNoQuery();
  if (query.nested_query().has_find_nearest()) return errors::kAggregatedNearest();
  Query compiled;
  RETURN_IF_ERROR(ReadAggregations(query.aggregations(), compiled.shape));
  return Complete(std::move(compiled), query.nested_query(), scope, space);
}

std::vector<std::string> AliasesOf(const Aggregations& aggregations) {
  std::vector<std::string> aliases;
  int unnamed = 0;
  for (const api::AggregationQuery::Aggregation& aggregation : aggregations) {
    const std::string& alias = aggregation.alias();
    aliases.push_back(alias.empty() ? absl::StrCat("property_", ++unnamed) : alias);
  }
  return aliases;
}

const std::string& AggregatedProperty(const api::AggregationQuery::Aggregation& aggregation) {
  return (aggregation.has_sum() ? aggregation.sum().property() : aggregation.avg().property())
      .name();
}

}  // namespace dowser::datastore
