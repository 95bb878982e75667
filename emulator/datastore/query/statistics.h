#pragma once

#include <string_view>

#include "emulator/datastore/query/metadata.h"

namespace dowser::datastore {

// Adds the entities of `kind`, if it is one of those at
// https://cloud.google.com/datastore/docs/concepts/stats. False as for DescribeData().
bool DescribeStatistics(std::string_view kind, const DataSource& data, DescriptionTable& out);

}  // namespace dowser::datastore
