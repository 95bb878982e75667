#pragma once

#include <set>
#include <string>
#include <string_view>

#include "suggest/origin.h"

namespace dowser {

// What `--log-requests` says of one request. It holds no value or key.
struct RequestLine {
  std::set<std::string> shapes;
  std::set<std::string> indexes;
  std::string cost;

  void Print(const Origin& origin, std::string_view operation, std::string_view outcome) const;
};

}  // namespace dowser
