#pragma once

#include <string>

#include "base/json_text.h"
#include "suggest/datastore/index_need.h"
#include "suggest/datastore/query_shape.h"
#include "suggest/index_file/index_document.h"

namespace dowser::datastore {

// Why `index` does not meet `need`, as a clause that starts with "it" or "its".
std::string Shortcoming(const Index& index, const IndexNeed& need);

// Which of the document's indexes serve `shape`, or which it needs, and why.
std::string ExplainAsText(const QueryShape& shape, const IndexDocument& document);
JsonText ExplainAsJson(const QueryShape& shape, const IndexDocument& document);

}  // namespace dowser::datastore
