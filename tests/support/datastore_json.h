#pragma once

#include <rapidjson/document.h>

#include "suggest/datastore/index.h"

namespace dowser::datastore {

// From the form that `dowser indexes --format json` prints.
inline Index IndexOfJson(const rapidjson::Value& json) {
  Index index{json["kind"].GetString(), json["ancestor"].GetBool()};
  for (const auto& column : json["properties"].GetArray()) {
    index.columns.push_back({column["name"].GetString(), column["direction"] == "desc"
                                                             ? Direction::kDescending
                                                             : Direction::kAscending});
  }
  return index;
}

}  // namespace dowser::datastore
