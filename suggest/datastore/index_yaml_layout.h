#pragma once

#include "suggest/datastore/index_document.h"
#include "suggest/yaml_tree.h"

namespace dowser::datastore {

// Fills in `document.entries` and `document.list_end`.
// REQUIRES: `root` was parsed from the document's text, and is a valid index file.
void ReadYamlLayout(const YamlNode& root, IndexDocument& document);

}  // namespace dowser::datastore
