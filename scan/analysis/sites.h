#pragma once

#include "scan/analysis/search.h"
#include "suggest/datastore/source_survey.h"

namespace dowser::scan {

// A query in a helper is seen in the helper's analysis, and again in each caller's. This takes it
// from those that know most, and adds it to `survey` at the line that decides it.
void AddSites(const SearchResult& search, datastore::SourceSurvey& survey);

}  // namespace dowser::scan
