#pragma once

// DynamoDB's access pattern chart, written out.

#include <string>

#include "suggest/dynamodb/access_chart.h"

namespace dowser {

std::string ChartAsText(const dynamodb::AccessChart& chart);
std::string ChartAsJson(const dynamodb::AccessChart& chart);
// One file, which loads and runs nothing.
std::string ChartAsHtml(const dynamodb::AccessChart& chart);

}  // namespace dowser
