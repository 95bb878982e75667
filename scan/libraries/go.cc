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

// goon runs those libraries' queries, and names their kinds.
constexpr Verb kGoonVerbs[] = {{On::kAnything, "Kind", Does::kKindOf, {kIgnored}}};

constexpr Verb kLuciVerbs[] = {
    {On::kLibrary, "NewQuery", Does::kStart, {kKind}},
    {On::kQuery, "Kind", Does::kSet, {kKind}},
    {On::kQuery, "Eq In Lt Lte Gt Gte", Does::kAdd, {kProperty, kIgnored, kMore}},
    {On::kQuery, "Ancestor", Does::kSet, {kAncestor}},
    {On::kQuery, "Order", Does::kAdd, {kSorts, kMore}},
    {On::kQuery, "ClearOrder", Does::kSet, {kSorts}},
    {On::kQuery, "Project", Does::kAdd, {kProjection, kMore}},
    {On::kQuery, "ClearProject", Does::kSet, {kProjection}},
    {On::kQuery, "Distinct", Does::kSet, {kDistinct}},
    {On::kQuery, "KeysOnly", Does::kSet, {kKeysOnly}},
    {On::kQuery,
     "Limit Offset Start End EventualConsistency FirestoreMode",
     Does::kAdd,
     {kIgnored}},
    {On::kQuery, "String GetFirestoreMode", Does::kInspect},
    {On::kQuery, "Finalize", Does::kRun},
    {On::kLibrary,
     "Run RunBatch RunMulti RunQuery RunBatchQuery RunMultiQuery GetAll GetAllWithLimit Count "
     "CountBatch CountMulti",
     Does::kRun,
     {kQuery, kMore}},
};

constexpr Library kLibraries[] = {
    {.imports = "cloud.google.com/go/datastore google.golang.org/appengine/datastore "
                "google.golang.org/appengine/v2/datastore appengine/datastore",
     .immutable = true,
     .verbs = kVerbs,
     .keywords = kKeywords},
    {.imports = "github.com/mjibson/goon",
     .verbs = kGoonVerbs,
     .models = {.kind_setting = "KindNameResolver"}},
    {.imports = "go.chromium.org/luci/gae/service/datastore go.chromium.org/gae/service/datastore",
     .immutable = true,
     .verbs = kLuciVerbs},
};

}  // namespace
}  // namespace go

std::span<const Library> GoLibraries() { return go::kLibraries; }

}  // namespace dowser::scan
