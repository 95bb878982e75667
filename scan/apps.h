#pragma once

// A repository may hold several apps, of which an index file serves one.

#include <set>
#include <string>
#include <vector>

#include "suggest/datastore/source_survey.h"

namespace dowser::scan {

struct App {
  std::string index_file;
  std::set<std::string> kinds;  // Those that its index file or its tests are known to use.
};

// Marks the queries that are not `app`'s as foreign.
//
// An index file's home is the nearest folder above it that has a query anywhere below it. A query
// is another app's if it is in the home of another of `index_files`, unless `app`'s home is nearer.
// Outside every home, it is `app`'s if it is on one of its kinds, or in a folder with such a query.
void MarkOtherApps(const App& app, const std::vector<std::string>& index_files,
                   datastore::SourceSurvey& survey);

}  // namespace dowser::scan
