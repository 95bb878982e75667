#include "scan/libraries/library.h"

namespace dowser::scan {
namespace node {
namespace {

using enum Arg;

constexpr Verb kVerbs[] = {
    {On::kAnything, "createQuery", Does::kStart, {kKind}},
    {On::kAnything, "createQuery", Does::kStart, {kIgnored, kKind}},
    {On::kAnything, "createAggregationQuery", Does::kStart, {kQuery}},
    {On::kLibrary, "PropertyFilter", Does::kAllOf, {kProperty, kOperator, kIgnored}},
    {On::kLibrary, "and", Does::kAllOf, {kFilters}},
    {On::kLibrary, "or", Does::kAnyOf, {kFilters}},
    {On::kLibrary, "count", Does::kAllOf, {kCounted}},
    {On::kLibrary, "sum average", Does::kAllOf, {kAggregated}},
    {On::kQuery, "filter", Does::kAdd, {kFilters}},
    {On::kQuery, "filter", Does::kAdd, {kCondition, kIgnored}},
    {On::kQuery, "filter", Does::kAdd, {kProperty, kOperator, kIgnored}},
    {On::kQuery, "hasAncestor", Does::kAdd, {kAncestor}},
    {On::kQuery, "order", Does::kAdd, {kSorts, kOptions}},
    {On::kQuery, "select", Does::kSet, {kProjection}},
    {On::kQuery, "groupBy", Does::kSet, {kDistinctOn}},
    {On::kQuery, "count", Does::kAdd, {kIgnored, kCounted}},
    {On::kQuery, "sum average addAggregation addAggregations", Does::kAdd, {kAggregated, kIgnored}},
    {On::kQuery, "limit offset start end", Does::kAdd, {kIgnored}},
    {On::kQuery, "run runStream", Does::kRun, {kIgnored, kMore}},
    {On::kAnything,
     "runQuery runQueryStream runAggregationQuery",
     Does::kRun,
     {kQuery, kIgnored, kMore}},
};

constexpr Keyword kKeywords[] = {{"descending", kDescending}};

// An app often gets its client from a package of its own, so any mention of "datastore" counts.
constexpr Library kLibraries[] = {
    {.imports = "@google-cloud/datastore datastore", .verbs = kVerbs, .keywords = kKeywords},
};

}  // namespace
}  // namespace node

std::span<const Library> NodeLibraries() { return node::kLibraries; }

}  // namespace dowser::scan
