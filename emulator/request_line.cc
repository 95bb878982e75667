#include "emulator/request_line.h"

#include <array>

#include "absl/strings/str_join.h"
#include "base/messages.h"
#include "base/text.h"

namespace dowser {

void RequestLine::Print(const Origin& origin, std::string_view operation,
                        std::string_view outcome) const {
  std::array<std::string, 6> columns = {Describe(origin),
                                        std::string(operation),
                                        absl::StrJoin(shapes, "; "),
                                        absl::StrJoin(indexes, ", "),
                                        cost,
                                        std::string(outcome)};
  for (std::string& column : columns) column = column.empty() ? "-" : Printable(column);
  Say(absl::StrJoin(columns, " | "));
}

}  // namespace dowser
