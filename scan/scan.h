#pragma once

// Finds the Datastore queries in an app's source, without running it. docs/scan.md says how.

#include <span>

#include "scan/source_file.h"
#include "suggest/datastore/source_survey.h"

namespace dowser::scan {

// The queries come in the order of their files and lines.
datastore::SourceSurvey Scan(std::span<const SourceFile> files);

}  // namespace dowser::scan
