#pragma once

#include <string_view>

namespace dowser::dynamodb {

// Whether an expression needs a placeholder to name this attribute. Letter case is ignored.
bool IsReservedWord(std::string_view word);

}  // namespace dowser::dynamodb
