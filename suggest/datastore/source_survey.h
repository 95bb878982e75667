#pragma once

// What a scan has found in an app's source.

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "suggest/datastore/query_shape.h"
#include "suggest/location.h"

namespace dowser::datastore {

struct SourceQuery {
  Location place;
  std::string gql;                // It may have optional parts.
  std::vector<QueryShape> forms;  // One for each choice among those; the last has all.
  bool foreign = false;           // It is another app's.

  // Set if `forms` are only a sample: the query without its optional parts, and with them all.
  std::optional<std::pair<QueryShape, QueryShape>> bounds;

  const std::string& kind() const { return forms[0].kind; }
  bool certain() const { return forms.size() == 1 && !bounds; }
};

struct UnresolvedQuery {
  Location place;
  std::string kind;  // Empty if it is unknown.
  std::string reason;
  std::vector<QueryShape> forms;     // All of them, without a kind, if nothing else is unknown.
  std::set<std::string> properties;  // Of its clauses, if they were found without the query.
  bool foreign = false;

  // Whether it may need any index that has its kind.
  bool IsOpen() const { return forms.empty() && properties.empty(); }
  // Whether it is sure to be one of `forms`.
  bool HasOnlyKnownForms() const { return !forms.empty() && properties.empty(); }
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

  // Whether the app surely has no such query: the scan has understood its queries, also all that
  // may be on this kind, and none fits.
  bool RulesOut(const QueryShape& logged) const;

  std::vector<const SourceQuery*> Find(const QueryShape& logged) const;

 private:
  const SourceSurvey& survey_;
  std::multimap<QueryShape, const SourceQuery*> by_signature_;
  std::vector<const SourceQuery*> sampled_;
};

}  // namespace dowser::datastore
