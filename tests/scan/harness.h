#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scan/source_file.h"

namespace dowser::scan {

// What a scan finds, an entry a line, in the order of the source. A query is its GQL without
// "SELECT * FROM " and with "?" for its values; an unresolved one is "unresolved KIND".
using Found = std::vector<std::string>;

Found ScanFiles(const std::vector<SourceFile>& files);
// The same, each after its "FILE:LINE ".
Found ScanFilesWithPlaces(const std::vector<SourceFile>& files);

// Each scans one file with the usual imports before `code`. Python's also has the ndb model Task,
// with the properties a, b, c and t.
Found ScanPython(std::string_view code);
Found ScanGo(std::string_view code);
Found ScanTypeScript(std::string_view code);

}  // namespace dowser::scan
