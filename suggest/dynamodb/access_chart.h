#pragma once

// The chart that teams keep of a design: each entity type's keys, and the requests that use them.

#include <string>
#include <vector>

#include "suggest/advice_settings.h"
#include "suggest/dynamodb/workload.h"

namespace dowser::dynamodb {

struct ChartedAttribute {
  std::string name;
  std::string text;  // See key_template.h.
};

struct ChartedKey {
  std::string index;  // Empty for the table.
  std::vector<ChartedAttribute> partition;
  std::vector<ChartedAttribute> sort;
  bool sparse = false;  // Only some of the type's items have it.
};

struct ChartedRequest {
  std::string text;
  std::string index;
  bool is_write = false;
  double count = 0;
  double items = 0;  // These two are for one request.
  double units = 0;
  double dollars_per_million = 0;
  std::vector<Origin> origins;
};

struct ChartedType {
  std::string name;  // Empty for the items and requests that have no type.
  double item_bytes = 0;
  std::vector<ChartedKey> keys;
  std::vector<ChartedRequest> requests;  // The reads first.
};

struct ChartedTable {
  std::string name;
  std::vector<ChartedType> types;
};

using AccessChart = std::vector<ChartedTable>;

AccessChart ChartOf(const Workload& workload, const Prices& prices);

}  // namespace dowser::dynamodb
