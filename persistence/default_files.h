#pragma once

#include <string_view>

namespace dowser::persistence {

inline constexpr std::string_view kDefaultIndexFile = "index.yaml";
inline constexpr std::string_view kDefaultShapeLog = ".dowser/shapes.jsonl";

}  // namespace dowser::persistence
