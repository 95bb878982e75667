#pragma once

#include "base/yaml_tree.h"
#include "suggest/index_file/index_document.h"

namespace dowser::datastore {

// Fills in `document.entries` and `document.list_end`.
// REQUIRES: `root` was parsed from the document's text, and is a valid index file.
void ReadYamlLayout(const YamlNode& root, IndexDocument& document);

}  // namespace dowser::datastore
