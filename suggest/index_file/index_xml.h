#pragma once

// The XML half of index_document.h.

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "suggest/index_file/index_document.h"

namespace dowser::datastore {

inline constexpr std::string_view kEmptyIndexXml =
    "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n"
    "<datastore-indexes autoGenerate=\"false\">\n"
    "</datastore-indexes>\n";

// Fills in the rest of `document` from its file name and text.
absl::Status ReadIndexXml(IndexDocument& document);

// Fails for an index that the format cannot express.
absl::StatusOr<std::string> XmlListItem(const Index& index, const ListEnd& layout);

}  // namespace dowser::datastore
