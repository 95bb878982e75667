#include "scan/libraries/library.h"

namespace dowser::scan {
namespace python {
namespace {

using enum Arg;

// Cloud NDB and App Engine's ndb.
constexpr Verb kNdbVerbs[] = {
    {On::kModel, "query _query", Does::kStart, {kFilters, kMore}},
    {On::kModel, "gql _gql", Does::kStart, {kGqlAfterKind, kIgnored, kMore}},
    {On::kLibrary, "gql", Does::kStart, {kGql, kIgnored, kMore}},
    {On::kLibrary, "Query", Does::kStart, {kKind}},
    {On::kLibrary, "AND ConjunctionNode QueryOptions", Does::kAllOf, {kFilters, kMore}},
    {On::kLibrary, "OR DisjunctionNode", Does::kAnyOf, {kFilters, kMore}},
    {On::kLibrary, "PropertyOrder", Does::kAllOf, {kSorts, kDescending}},
    {On::kLibrary, "delete_multi delete_multi_async", Does::kRun, {kQuery}},
    {On::kLibrary, "FilterNode", Does::kAllOf, {kProperty, kOperator, kIgnored}},
    {On::kProperty,
     "IN _IN NOT_IN _NOT_IN __eq__ __ne__ __lt__ __le__ __gt__ __ge__",
     Does::kAllOf,
     {kIgnored}},
    {On::kQuery, "filter", Does::kAdd, {kFilters, kMore}},
    {On::kQuery, "order", Does::kAdd, {kSorts, kMore}},
    {On::kQuery, "bind", Does::kAdd, {kIgnored, kMore}},
    {On::kQuery,
     "fetch fetch_async fetch_page fetch_page_async get get_async count count_async iter map "
     "map_async run",
     Does::kRun,
     {kIgnored, kMore}},
};

constexpr Keyword kNdbKeywords[] = {
    {"kind", kKind},
    {"ancestor", kAncestor},
    {"filters", kFilters},
    {"order_by orders", kSorts},
    {"projection", kProjection},
    {"distinct_on group_by", kDistinctOn},
    {"reverse direction", kDescending},
    {"distinct", kDistinct},
    {"keys_only", kKeysOnly},
    {"server_op", kOnServer},
    {"options default_options", kOptions},
};

// App Engine's db.
constexpr Verb kDbVerbs[] = {
    {On::kModel, "all", Does::kStart},
    {On::kModel, "gql", Does::kStart, {kGqlAfterKind, kIgnored, kMore}},
    {On::kLibrary, "GqlQuery", Does::kStart, {kGql, kIgnored, kMore}},
    {On::kLibrary, "Query", Does::kStart, {kKind}},
    {On::kQuery, "filter", Does::kAdd, {kCondition, kIgnored}},
    {On::kQuery, "order", Does::kAdd, {kSorts}},
    {On::kQuery, "ancestor", Does::kAdd, {kAncestor}},
    {On::kQuery, "bind with_cursor", Does::kAdd, {kIgnored, kMore}},
    {On::kQuery, "cursor index_list", Does::kInspect},
    {On::kQuery, "fetch get count run slice", Does::kRun, {kIgnored, kMore}},
    {On::kLibrary, "delete delete_async", Does::kRun, {kQuery}},
};

constexpr Keyword kDbKeywords[] = {
    {"model_class", kKind},
    {"projection", kProjection},
    {"distinct", kDistinct},
    {"keys_only", kKeysOnly},
};

// google-cloud-datastore.
constexpr Verb kClientVerbs[] = {
    {On::kAnything, "query", Does::kStart},
    {On::kAnything, "aggregation_query", Does::kStart, {kQuery}},
    {On::kLibrary, "Query", Does::kStart, {kIgnored, kKind}},
    {On::kLibrary, "PropertyFilter", Does::kAllOf, {kProperty, kOperator, kIgnored}},
    {On::kLibrary, "And", Does::kAllOf, {kFilters}},
    {On::kLibrary, "Or", Does::kAnyOf, {kFilters}},
    {On::kLibrary, "CountAggregation", Does::kAllOf, {kIgnored, kCounted}},
    {On::kLibrary, "SumAggregation AvgAggregation", Does::kAllOf, {kAggregated, kIgnored}},
    {On::kQuery, "add_filter", Does::kAdd, {kProperty, kOperator, kIgnored}},
    {On::kQuery, "key_filter", Does::kAdd, {kKeyValue, kOperator}},
    {On::kQuery, "keys_only", Does::kAdd, {kKeysOnly}},
    {On::kQuery, "count", Does::kAdd, {kIgnored, kCounted}},
    {On::kQuery, "sum avg", Does::kAdd, {kAggregated, kIgnored}},
    {On::kQuery, "add_aggregation add_aggregations", Does::kAdd, {kAggregated}},
    {On::kQuery, "fetch", Does::kRun, {kIgnored, kMore}},
};

constexpr Keyword kClientKeywords[] = {
    {"kind", kKind},
    {"ancestor", kAncestor},
    {"filter filters", kFilters},
    {"property_name", kProperty},
    {"operator", kOperator},
    {"order", kSorts},
    {"projection", kProjection},
    {"distinct_on", kDistinctOn},
    {"property_ref", kAggregated},

};

constexpr Library kLibraries[] = {
    {.imports =
         "google/cloud/ndb google/appengine/ext/ndb google/appengine/datastore/datastore_query",
     .immutable = true,
     .splits = true,
     .verbs = kNdbVerbs,
     .keywords = kNdbKeywords,
     .models = {.bases = "Model Expando PolyModel",
                .polymorphic_base = "PolyModel",
                .kind_method = "_get_kind",
                .class_property = "class",
                .key_attributes = "key _key",
                .unindexed_types = "TextProperty BlobProperty JsonProperty PickleProperty",
                .name_is_positional = true}},
    {.imports = "google/appengine/ext/db",
     .splits = true,
     .verbs = kDbVerbs,
     .keywords = kDbKeywords,
     .models = {.bases = "Model Expando PolyModel",
                .polymorphic_base = "PolyModel",
                .kind_method = "kind",
                .class_property = "class"}},
    {.imports = "google/cloud/datastore", .verbs = kClientVerbs, .keywords = kClientKeywords},
};

}  // namespace
}  // namespace python

std::span<const Library> PythonLibraries() { return python::kLibraries; }

}  // namespace dowser::scan
