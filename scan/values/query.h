#pragma once

// A query while the analysed code builds it.

#include <string>
#include <vector>

#include "scan/values/value.h"

namespace dowser::scan {

struct Part {
  int order = 0;  // Rises as parts are made, and tells a part from an equal one.
  Presence presence;
  const Clause* clause = nullptr;
  Arg role = Arg::kIgnored;  // What it was given as, so that a setter can replace it.
};

struct Clause {
  enum class Type {
    kKind,
    kAncestor,
    kFilter,
    kSort,
    kProjection,
    kDistinctOn,
    kDistinct,
    kKeysOnly,
    kCounted,
    kAggregated,
    kAllOf,
    kAnyOf,
    kUnknownKind,
    kUnknown,
  };

  Type type = Type::kUnknown;
  std::string name;  // Of the kind or property; of what is unknown, the reason.
  datastore::FilterOp op = datastore::FilterOp::kEqual;
  bool descending = false;
  bool on_server = false;   // The filter is sent as it is, even by a library that splits.
  std::vector<Part> parts;  // Of kAllOf and kAnyOf.

  // Of what is unknown.
  Doubt doubt;
  bool one_choice = false;  // Where it is absent a known choice stands, and the query is complete.
};

// What the queries that come from one start have in common.
struct Origin {
  const Library* library = nullptr;
  Trail trail;
  // It was started on something unknown, and is a query only if it is run like one.
  bool tentative = false;
  bool used = false;
  bool inherited = false;  // A constructor made it, and any method may have changed it since.
  std::vector<std::string> holders;  // The globals, and with a dot the fields, that keep it.
};

struct Query {
  Origin* origin = nullptr;
  std::vector<Part> parts;
  size_t loops = 0;  // How many were running when its first version was made.
  Guard made = kAlways;
  bool superseded = false;  // Another was made from it.
};

}  // namespace dowser::scan
