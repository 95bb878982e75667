#include "scan/libraries/library.h"

namespace dowser::scan {
namespace java {
namespace {

using enum Arg;

// google-cloud-datastore.
constexpr Verb kClientVerbs[] = {
    {On::kLibrary,
     "newEntityQueryBuilder newProjectionEntityQueryBuilder newAggregationQueryBuilder",
     Does::kStart},
    {On::kLibrary, "newKeyQueryBuilder", Does::kStart, {kKeysOnly}},
    {On::kLibrary, "newGqlQueryBuilder", Does::kStart, {kGql}},
    {On::kLibrary, "newGqlQueryBuilder", Does::kStart, {kIgnored, kGql}},
    {On::kLibrary, "eq neq lt le gt ge in not_in isNull", Does::kAllOf, {kProperty, kIgnored}},
    {On::kLibrary, "hasAncestor", Does::kAllOf, {kAncestor}},
    {On::kLibrary, "and", Does::kAllOf, {kFilters, kMore}},
    {On::kLibrary, "or", Does::kAnyOf, {kFilters, kMore}},
    {On::kLibrary, "asc desc OrderBy", Does::kAllOf, {kSorts, kDescending}},
    {On::kLibrary, "count", Does::kAllOf, {kCounted}},
    {On::kLibrary, "sum avg", Does::kAllOf, {kAggregated}},
    {On::kQuery, "setKind", Does::kSet, {kKind}},
    {On::kQuery, "setFilter", Does::kSet, {kFilters}},
    {On::kQuery, "setOrderBy clearOrderBy", Does::kSet, {kSorts, kMore}},
    {On::kQuery, "addOrderBy", Does::kAdd, {kSorts, kMore}},
    {On::kQuery, "setProjection clearProjection", Does::kSet, {kProjection, kMore}},
    {On::kQuery, "addProjection", Does::kAdd, {kProjection, kMore}},
    {On::kQuery, "setDistinctOn clearDistinctOn", Does::kSet, {kDistinctOn, kMore}},
    {On::kQuery, "addDistinctOn", Does::kAdd, {kDistinctOn, kMore}},
    {On::kQuery, "over", Does::kAdd, {kQuery}},
    {On::kQuery, "addAggregation addAggregations", Does::kAdd, {kAggregated, kMore}},
    {On::kQuery,
     "setNamespace setLimit setOffset setStartCursor setEndCursor setAllowLiteral setBinding "
     "addBinding setNullBinding addNullBinding clearBindings",
     Does::kAdd,
     {kIgnored, kMore}},
    {On::kQuery, "build toBuilder", Does::kCopy},
    {On::kAnything, "run runAggregation", Does::kRun, {kQuery, kIgnored, kMore}},
};

// App Engine's bundled API.
constexpr Verb kBundledVerbs[] = {
    {On::kLibrary, "Query", Does::kStart, {kKind, kAncestor}},
    {On::kLibrary, "FilterPredicate", Does::kAllOf, {kProperty, kOperator, kIgnored}},
    {On::kLibrary,
     "EQUAL NOT_EQUAL LESS_THAN LESS_THAN_OR_EQUAL GREATER_THAN GREATER_THAN_OR_EQUAL IN",
     Does::kAllOf,
     {kProperty, kIgnored}},
    {On::kLibrary, "CompositeFilter", Does::kAllOf, {kOperator, kFilters}},
    {On::kLibrary, "and AND", Does::kAllOf, {kFilters, kMore}},
    {On::kLibrary, "or OR", Does::kAnyOf, {kFilters, kMore}},
    {On::kLibrary, "PropertyProjection", Does::kName, {kProperty, kIgnored}},
    {On::kQuery, "setFilter", Does::kSet, {kFilters}},
    {On::kQuery, "addFilter", Does::kAdd, {kProperty, kOperator, kIgnored}},
    {On::kQuery, "setAncestor", Does::kSet, {kAncestor}},
    {On::kQuery, "addSort", Does::kAdd, {kSorts, kDescending}},
    {On::kQuery, "addProjection", Does::kAdd, {kProjection}},
    {On::kQuery, "setDistinct", Does::kSet, {kDistinct}},
    {On::kQuery, "setKeysOnly", Does::kAdd, {kKeysOnly}},
    {On::kQuery, "getKind getFilter getSortPredicates getFilterPredicates isKeysOnly toString",
     Does::kInspect},
    {On::kAnything, "prepare", Does::kRun, {kQuery, kMore}},
};

constexpr Verb kObjectifyVerbs[] = {
    {On::kAnything, "load", Does::kEnter},
    {On::kLibrary, "group", Does::kEnter, {kIgnored, kMore}},
    {On::kLibrary, "type kind", Does::kStart, {kKind}},
    {On::kLibrary, "ancestor", Does::kStart, {kAncestor}},
    {On::kQuery, "filter", Does::kAdd, {kFilters}},
    {On::kQuery, "filter", Does::kAdd, {kCondition, kIgnored}},
    {On::kQuery, "filterKey", Does::kAdd, {kKeyValue}},
    {On::kQuery, "filterKey", Does::kAdd, {kOperator, kKeyValue}},
    {On::kQuery, "ancestor", Does::kAdd, {kAncestor}},
    {On::kQuery, "order", Does::kAdd, {kSorts}},
    {On::kQuery, "orderKey", Does::kAdd, {kKeyDescending}},
    {On::kQuery, "project", Does::kAdd, {kProjection, kMore}},
    {On::kQuery, "distinct", Does::kSet, {kDistinct}},
    {On::kQuery, "keys", Does::kAdd, {kKeysOnly}},
    {On::kQuery, "limit offset startAt endAt chunk chunkAll hybrid", Does::kAdd, {kIgnored}},
    {On::kQuery,
     "list first count iterator iterable spliterator stream forEach",
     Does::kRun,
     {kIgnored}},
    {On::kAnything, "keys entities", Does::kRun, {kQuery}},
    {On::kQuery, "id ids parent", Does::kLookUp, {kIgnored, kMore}},
};

constexpr Library kLibraries[] = {
    {.imports = "com/google/cloud/datastore", .verbs = kClientVerbs},
    {.imports = "com/google/appengine/api/datastore", .splits = true, .verbs = kBundledVerbs},
    {.imports = "com/googlecode/objectify",
     .immutable = true,
     .splits = true,
     .verbs = kObjectifyVerbs,
     .models = {.kind_annotation = "@Entity",
                .heir_annotation = "@Subclass",
                .class_property = "^i"}},
};

}  // namespace
}  // namespace java

std::span<const Library> JavaLibraries() { return java::kLibraries; }

}  // namespace dowser::scan
