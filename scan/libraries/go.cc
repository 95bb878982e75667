#include "scan/libraries/library.h"

namespace dowser::scan {
namespace go {
namespace {

using enum Arg;

// The Cloud client grew out of App Engine's package, and has all of its calls.
constexpr Verb kVerbs[] = {
    {On::kLibrary, "NewQuery", Does::kStart, {kKind}},
    {On::kLibrary, "PropertyFilter", Does::kAllOf, {kProperty, kOperator, kIgnored}},
    {On::kLibrary, "AndFilter", Does::kAllOf, {kFilters}},
    {On::kLibrary, "OrFilter", Does::kAnyOf, {kFilters}},
    {On::kQuery, "Filter", Does::kAdd, {kCondition, kIgnored}},
    {On::kQuery, "FilterField", Does::kAdd, {kProperty, kOperator, kIgnored}},
    {On::kQuery, "FilterEntity", Does::kAdd, {kFilters}},
    {On::kQuery, "Ancestor", Does::kAdd, {kAncestor}},
    {On::kQuery, "Order", Does::kAdd, {kSorts}},
    {On::kQuery, "Project", Does::kSet, {kProjection, kMore}},
    {On::kQuery, "Distinct", Does::kAdd, {kDistinct}},
    {On::kQuery, "DistinctOn", Does::kSet, {kDistinctOn, kMore}},
    {On::kQuery, "KeysOnly", Does::kAdd, {kKeysOnly}},
    {On::kQuery, "WithCount", Does::kAdd, {kIgnored, kCounted}},
    {On::kQuery, "WithSum WithAvg", Does::kAdd, {kAggregated, kIgnored}},
    {On::kQuery,
     "Limit Offset Start End Namespace Transaction EventualConsistency BatchSize "
     "NewAggregationQuery",
     Does::kAdd,
     {kIgnored}},
    {On::kQuery, "Run GetAll Count", Does::kRun, {kIgnored, kMore}},
    {On::kAnything,
     "Run RunWithOptions GetAll GetAllWithOptions Count RunAggregationQuery "
     "RunAggregationQueryWithOptions",
     Does::kRun,
     {kQuery, kMore}},
};

constexpr Keyword kKeywords[] = {
    {"FieldName", kProperty},
    {"Operator", kOperator},
    {"Filters", kFilters},
};

constexpr Library kLibraries[] = {
    {.imports = "cloud.google.com/go/datastore google.golang.org/appengine/datastore "
                "google.golang.org/appengine/v2/datastore appengine/datastore",
     .immutable = true,
     .verbs = kVerbs,
     .keywords = kKeywords},
};

}  // namespace
}  // namespace go

std::span<const Library> GoLibraries() { return go::kLibraries; }

}  // namespace dowser::scan
