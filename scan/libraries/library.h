#pragma once

// A client library, as a table of the calls that make, change and run its queries.

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "scan/languages/language.h"
#include "suggest/datastore/query_shape.h"

namespace dowser::scan {

// What a call is made on.
enum class On {
  kLibrary,   // A function or class that was imported from the library.
  kModel,     // A class that stands for a kind.
  kQuery,     // One of the library's queries.
  kProperty,  // A property of a model.
  kAnything,  // Something of unknown type, which the call's name shows to be the client.
};

enum class Does {
  kStart,    // Gives a new query.
  kAdd,      // Gives the query with more clauses.
  kSet,      // The same, and they replace those of their type.
  kCopy,     // Gives a query that changes independently.
  kRun,      // Sends the query, with more clauses for this time only.
  kInspect,  // Only looks at the query.
  kLookUp,   // Turns the query into a lookup by key.
  kAllOf,    // Gives its clauses as one value.
  kAnyOf,    // The same, for filters of which one must hold.
  kName,     // Gives a property.
  kKindOf,   // Gives the kind of an entity.
  kEnter,    // Gives something that takes the library's calls.
};

// What an argument means. Where one is missing, a flag is true, an operator or direction is read
// from the call's name, and anything else is left out.
enum class Arg {
  kEnd,   // Fills the rest of a list of arguments.
  kMore,  // Any number of the one before.
  kIgnored,
  kKind,  // A name or a model.
  kAncestor,
  kFilters,    // Filters, or triples of a name, an operator and a value.
  kProperty,   // The property of a filter.
  kCondition,  // The same with its operator, as in "due <".
  kKeyValue,   // The value of a filter on the key.
  kOperator,
  kSorts,  // Sorts, properties, or names such as "-due".
  kDescending,
  kKeyDescending,  // The direction of a sort by key.
  kProjection,
  kDistinctOn,
  kDistinct,  // Flag.
  kKeysOnly,  // Flag.
  kCounted,   // Flag.
  kAggregated,
  kOnServer,  // Flag: the library does not split this filter.
  kGql,
  kGqlAfterKind,  // The part of a GQL query that follows its kind.
  kQuery,
  kOptions,  // A record of keywords.
};

struct Verb {
  On on;
  std::string_view names;  // Separated by spaces, as all lists of names here are.
  Does does;
  std::array<Arg, 4> arguments{};
};

// A named argument, a member of a record of options, or an attribute of a query.
struct Keyword {
  std::string_view names;
  Arg meaning;
};

// How classes stand for kinds.
struct ModelRules {
  std::string_view bases;             // The library's classes from which models derive.
  std::string_view polymorphic_base;  // The one whose heirs share a kind.
  std::string_view kind_method;       // What a model overrides to name its kind.
  std::string_view kind_annotation;   // Or what marks a model, and may name its kind.
  std::string_view heir_annotation;   // What marks a class that shares its base's kind.
  std::string_view kind_setting;      // What an app sets to name all kinds in another way.
  std::string_view class_property;    // Tells apart the classes that share a kind.
  std::string_view key_attributes;    // A model's names for __key__.
  std::string_view unindexed_types;   // Of properties, unless they are told otherwise.
  bool name_is_positional = false;    // A property's first string argument is its stored name.
};

struct Library {
  std::string_view imports;  // Paths with slashes.
  bool immutable = false;    // A call gives a new query, and leaves the old one as it was.
  bool splits = false;       // It sends a query with IN, OR or != as several simpler ones.
  std::span<const Verb> verbs;
  std::span<const Keyword> keywords;
  ModelRules models;

  // The first verb so named that takes `count` positional arguments, or null.
  const Verb* Find(On on, std::string_view name, size_t count) const;
  Arg MeaningOf(std::string_view keyword) const;
};

std::span<const Library> GoLibraries();
std::span<const Library> JavaLibraries();
std::span<const Library> NodeLibraries();
std::span<const Library> PythonLibraries();
std::span<const Library> LibrariesOf(const Language& language);

// The library that `path` is in, or null.
const Library* LibraryAt(const Language& language, std::string_view path);
// Whether `path` is in a library, or a library is in `path`.
bool LeadsToLibrary(const Language& language, std::string_view path);

// Of a symbol or a name that any of the libraries has for one, such as ">=" or "LESS_THAN".
std::optional<datastore::FilterOp> OperatorNamed(std::string_view word);

}  // namespace dowser::scan
