#pragma once

// The YAML half of index_document.h.

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "suggest/index_file/index_document.h"

namespace dowser::datastore {

inline constexpr std::string_view kEmptyIndexYaml = "indexes:\n";

// Fills in the rest of `document` from its file name and text.
absl::Status ReadIndexYaml(IndexDocument& document);

std::string YamlListItem(const Index& index, const ListEnd& layout);

}  // namespace dowser::datastore
