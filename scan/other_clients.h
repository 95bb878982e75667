#pragma once

// The clients and mappers whose queries the scan cannot read. It still notices them, so that no
// index that they need is called unused.

#include <span>
#include <string_view>
#include <vector>

#include "scan/source_file.h"
#include "suggest/datastore/source_survey.h"

namespace dowser::scan {

// By the file's extension.
bool MayUseOtherClient(std::string_view file);

// One entry for each file that may make queries with such a client, at the line that names it.
std::vector<datastore::UnresolvedQuery> FindOtherClients(std::span<const SourceFile> files);

}  // namespace dowser::scan
