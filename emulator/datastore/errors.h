#pragma once

// Every failure that a Datastore client can see, with production's code and, where it is known,
// production's text.

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace dowser::datastore::errors {

using Code = absl::StatusCode;

// Calling an entry makes its status, with the arguments in place of each {}.
struct Error {
  std::string_view text;
  Code code = Code::kInvalidArgument;

  template <typename... Details>
  absl::Status operator()(const Details&... details) const {
    return With({Text(details)...});
  }

 private:
  static std::string Text(std::string_view detail) { return std::string(detail); }
  static std::string Text(std::integral auto detail) { return std::to_string(detail); }
  absl::Status With(std::initializer_list<std::string> details) const;
};

// Requests.
inline constexpr Error kNoSuchMethod{"Dowser does not implement {}.", Code::kUnimplemented};
inline constexpr Error kBadJson{"Payload isn't valid for request. {}"};
inline constexpr Error kBadPayload{"Payload isn't valid for request."};
inline constexpr Error kRequestTooLarge{"Request payload size exceeds the limit: {} bytes."};
inline constexpr Error kNoProject{"The project id is the empty string."};
inline constexpr Error kBadDatabaseId{"\"{}\" is an invalid database id."};
inline constexpr Error kBadNamespace{"Illegal string \"{}\" in namespace id."};
inline constexpr Error kMismatchedDatabases{"mismatched databases within request: {} vs. {}"};
inline constexpr Error kTooManyKeys{"cannot get more than {} keys in a single call"};
inline constexpr Error kReadTimeTooOld{"The requested 'read_time' is too old.",
                                       Code::kFailedPrecondition};
inline constexpr Error kReadTimeInFuture{"The requested 'read_time' cannot be in the future."};
inline constexpr Error kReadTimeTooPrecise{
    "timestamp cannot have more than microseconds precision"};
inline constexpr Error kDeadlinePassed{"Deadline exceeded while waiting for a lock.",
                                       Code::kDeadlineExceeded};

inline constexpr Error kUnavailable{"The service is currently unavailable.", Code::kUnavailable};
inline constexpr Error kQuotaExceeded{"Quota exceeded.", Code::kResourceExhausted};

// Keys and names.
inline constexpr Error kNoKey{"Entity is missing key."};
inline constexpr Error kEmptyKeyPath{"Key path is empty."};
inline constexpr Error kKeyPathTooLong{"Key path is too long. Cannot exceed {} elements."};
inline constexpr Error kKeyTooLarge{"The key is longer than {} bytes."};
inline constexpr Error kZeroId{"Key path id is invalid. Must not be zero."};
inline constexpr Error kIncompleteKey{"Key path element must not be incomplete: [{}]"};
inline constexpr Error kCompleteKey{"Key path element must not be complete: [{}]"};
inline constexpr Error kEmptyName{"The {} is the empty string."};
inline constexpr Error kNameTooLong{"The {} is longer than {} bytes."};
inline constexpr Error kReservedName{"The {} \"{}\" is reserved."};

// Entities.
inline constexpr Error kValueTooLong{"The value of property \"{}\" is longer than {} bytes."};
inline constexpr Error kEntityTooBig{"entity is too big"};
inline constexpr Error kNestedTooDeeply{"At most {} nested entity values are supported."};
inline constexpr Error kExcludedArray{"Exclude from indexes cannot be set on a list value"};
inline constexpr Error kArrayMeaning{"A Value containing a list_value cannot specify a meaning."};
inline constexpr Error kNestedArray{
    "list_value cannot contain a Value containing another list_value."};
inline constexpr Error kNoValue{"The value \"{}\" does not contain a value."};
inline constexpr Error kBadLatitude{"Geo point latitude outside permitted range -90.0 to 90.0."};
inline constexpr Error kBadLongitude{
    "Geo point longitude outside permitted range -180.0 to 180.0."};
inline constexpr Error kBadTimestamp{"Timestamp is outside the years 1 to 9999."};
inline constexpr Error kProjectedValue{"Projection property cannot be used."};
inline constexpr Error kBadVector{"A vector must be an array of 1 to {} doubles."};
inline constexpr Error kTooManyIndexEntries{"Too many indexed properties for entity: [{}]{}"};
inline constexpr Error kIndexEntriesTooLarge{"Index entries too large for entity: [{}]{}"};

// Commits.
inline constexpr Error kNoOperation{"Mutation is missing operation."};
inline constexpr Error kAlreadyThere{"entity already exists: {}", Code::kAlreadyExists};
inline constexpr Error kNothingToUpdate{"no entity to update: {}", Code::kNotFound};
inline constexpr Error kRepeatedMutation{
    "A non-transactional commit may not contain multiple mutations affecting the same entity."};
inline constexpr Error kBadMutationSequence{"Cannot {} then {} an entity in the same request."};
inline constexpr Error kWrongVersion{
    "the stored version ({}) does not match the required base version ({})",
    Code::kFailedPrecondition};
inline constexpr Error kStrategyWithoutVersion{
    "A conflict resolution strategy requires a base version or an update time."};
inline constexpr Error kBadPropertyPath{"Invalid property path \"{}\"."};
inline constexpr Error kPathEntersArray{
    "The property path \"{}\" references a value inside an array."};
inline constexpr Error kTooManyTransforms{
    "A maximum of {} property transforms is allowed per entity."};
inline constexpr Error kTransformOnDelete{"Property transforms cannot be applied to a delete."};
inline constexpr Error kNoTransform{"The transform of property \"{}\" has no operation."};
inline constexpr Error kTransformNeedsNumber{
    "The transform of property \"{}\" requires an integer or a double."};

// Transactions.
inline constexpr Error kNeedsTransaction{"transactional commit requires a transaction"};
inline constexpr Error kUnwantedTransaction{
    "non-transactional commit cannot specify a transaction"};
inline constexpr Error kReadOnlyTransaction{"Cannot modify entities in a read-only transaction."};
inline constexpr Error kReadOnlySingleUse{"A single-use transaction must be read-write."};
inline constexpr Error kMalformedTransaction{"Invalid transaction."};
inline constexpr Error kExpiredTransaction{
    "The referenced transaction has expired or is no longer valid."};
inline constexpr Error kContention{
    "too much contention on these datastore entities. please try again.", Code::kAborted};
inline constexpr Error kTooManyTransactions{
    "More than {} transactions are open. Commit or roll back each one.", Code::kResourceExhausted};

// Queries.
inline constexpr Error kNoQuery{"one of fields Query.query and Query.gql_query must be set"};
inline constexpr Error kMultipleKinds{"multiple kinds not supported"};
inline constexpr Error kNegativeLimit{"Limit must be non-negative."};
inline constexpr Error kNegativeOffset{"Offset must be non-negative."};
inline constexpr Error kEmptyFilter{"a filter must have exactly one of its fields set"};
inline constexpr Error kEmptyCompositeFilter{
    "A composite filter must have at least one sub-filter."};
inline constexpr Error kNoOperator{"A filter must specify a known operator."};
inline constexpr Error kKeyFilterNeedsKey{"__key__ filter value must be a Key"};
inline constexpr Error kAncestorNeedsKey{"HAS_ANCESTOR requires a key value"};
inline constexpr Error kAncestorNeedsKeyProperty{"property must be __key__"};
inline constexpr Error kForeignFilterKey{"The query namespace is '{}' but {} namespace is '{}'."};
inline constexpr Error kArrayOperand{"A list value is not allowed"};
inline constexpr Error kEntityOperand{"An entity value is not allowed"};
inline constexpr Error kKindlessFilter{"kind is required for filter: {}"};
inline constexpr Error kKindlessOrder{"kind is required for all orders except __key__ ascending"};
inline constexpr Error kKindlessProperty{"kind is required for a query on property: {}"};
inline constexpr Error kNeedsArray{"{} requires an non-empty ArrayValue."};
inline constexpr Error kTooManyInValues{
    "IN supports up to {} values. There are {} values in the IN filter in your query."};
inline constexpr Error kTooManyNotInValues{"NOT_IN supports up to {} values."};
inline constexpr Error kRepeatedNegation{
    "Only a single 'NOT_EQUAL' or 'NOT_IN' is allowed per query."};
inline constexpr Error kNotInWithDisjunction{
    "'NOT_IN' cannot be used in the same query with 'IN' or 'OR'."};
inline constexpr Error kDifferentAncestors{
    "All disjunctions must have a common and unique ancestor constraint."};
inline constexpr Error kTooManyDisjunctions{
    "Too many disjunctions after normalization. Result had {} disjunctions which is more than the "
    "maximum of {}"};
inline constexpr Error kTooManyInequalities{
    "The query has inequality filters on {} properties, which is more than the maximum of {}."};
inline constexpr Error kQueryTooLarge{
    "query is too large. may not have more than {} filters + sort orders + ancestor total"};
inline constexpr Error kInequalityNotFirst{
    "inequality filter property and first sort order must be the same: {} and {}"};
inline constexpr Error kProjectedEquality{
    "Cannot use projection on a property with an equality filter."};
inline constexpr Error kProjectedTwice{"Cannot project a property multiple times."};
inline constexpr Error kProjectedReserved{"projections are not supported for the property: {}"};
inline constexpr Error kProjectedMetadata{"Projections are not supported for the kind: {}"};
inline constexpr Error kMetadataFilter{
    "Only __key__ filters and ascending __key__ order are supported for the kind: {}"};
inline constexpr Error kDistinctNotFirst{
    "All group by properties must be ordered before any non group by properties."};
inline constexpr Error kMaskWithProjection{
    "A property mask cannot be used with a projection query."};
inline constexpr Error kMalformedCursor{"Error parsing protocol message"};
inline constexpr Error kForeignCursor{"cursor does not match query"};
inline constexpr Error kNoAggregations{"Aggregations can not be empty."};
inline constexpr Error kTooManyAggregations{
    "The maximum number of aggregations allowed in an aggregation query is {}. Received: {}"};
inline constexpr Error kEmptyAggregation{"An aggregation must be a count, a sum or an average."};
inline constexpr Error kAggregatedKey{"Aggregations are not supported for the property: {}"};
inline constexpr Error kDuplicateAlias{"Aggregation aliases contain duplicate alias: {}."};
inline constexpr Error kNegativeUpTo{"The up_to of a count must be non-negative."};
inline constexpr Error kAggregatedNearest{"Aggregating a nearest-neighbor search is not supported.",
                                          Code::kUnimplemented};
inline constexpr Error kBadNearestLimit{
    "FindNearest.limit must be a positive integer of no more than {}."};
inline constexpr Error kNoDistanceMeasure{"FindNearest.distance_measure must be set."};

// GQL.
inline constexpr Error kGqlSyntax{"Encountered {} at line {}, column {}. Was expecting {}."};
inline constexpr Error kGqlTooDeep{"A GQL condition may nest at most {} levels deep."};
inline constexpr Error kGqlLiteral{"Disallowed literal: {}."};
inline constexpr Error kGqlBadLiteral{"Invalid {} literal: {}."};
inline constexpr Error kGqlAbsentName{"Absent named binding: {}."};
inline constexpr Error kGqlAbsentPosition{"Absent positional binding: {}."};
inline constexpr Error kGqlUnusedPosition{"Unused positional binding: {}."};
inline constexpr Error kGqlBadBindingName{"Invalid binding name: {}."};
inline constexpr Error kGqlWrongBinding{"Binding {} must be {}."};
inline constexpr Error kGqlIsAggregation{
    "An aggregation query must be run with RunAggregationQuery."};
inline constexpr Error kGqlIsNotAggregation{
    "RunAggregationQuery requires a query with aggregations."};

// Indexes.
inline constexpr Error kNoMatchingIndex{"no matching index found. recommended index is:\n{}",
                                        Code::kFailedPrecondition};
inline constexpr Error kNoMatchingIndexes{
    "no matching index found. The query requires multiple indexes. The recommended indexes "
    "are:\n{}",
    Code::kFailedPrecondition};
inline constexpr Error kIndexInError{
    "The index for this query is not ready to serve: it is in state ERROR. {}. Remove the index, "
    "or fix the entity and add the index again:\n{}",
    Code::kFailedPrecondition};
inline constexpr Error kNoSuchIndex{"Index {} does not exist.", Code::kNotFound};
inline constexpr Error kDuplicateIndex{"index already exists", Code::kAlreadyExists};
inline constexpr Error kBadIndex{"An index must have {}."};
inline constexpr Error kBuiltInIndex{
    "This index is not necessary: a single property is indexed automatically."};
inline constexpr Error kIndexFilter{"Dowser does not support filtering the list of indexes.",
                                    Code::kUnimplemented};
inline constexpr Error kBadPageToken{"Invalid page token."};
inline constexpr Error kNoSuchOperation{"Operation {} does not exist.", Code::kNotFound};

}  // namespace dowser::datastore::errors
