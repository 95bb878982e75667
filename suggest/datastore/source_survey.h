#pragma once

// What a scan has found in an app's source.

#include <map>
#include <string>
#include <vector>

#include "suggest/datastore/query_shape.h"
#include "suggest/location.h"

namespace dowser::datastore {

struct SourceQuery {
  Location place;
  std::string gql;                // It may have optional parts.
  std::vector<QueryShape> forms;  // One for each choice among those; the last has all.
  bool foreign = false;           // It is another app's.

  const std::string& kind() const { return forms[0].kind; }
  bool certain() const { return forms.size() == 1; }
};

struct UnresolvedQuery {
  Location place;
  std::string kind;  // Empty if it is unknown.
  std::string reason;
  std::vector<QueryShape> forms;  // All of them, without a kind, if nothing else is unknown.
  bool foreign = false;
};

struct SourceSurvey {
  std::vector<SourceQuery> queries;
  std::vector<UnresolvedQuery> unresolved;

  bool empty() const { return queries.empty() && unresolved.empty(); }
};

// Finds the queries in the source that a logged shape may have come from.
class OriginFinder {
 public:
  explicit OriginFinder(const SourceSurvey& survey);

  std::vector<const SourceQuery*> Find(const QueryShape& logged) const;

 private:
  std::multimap<QueryShape, const SourceQuery*> by_signature_;
};

}  // namespace dowser::datastore
