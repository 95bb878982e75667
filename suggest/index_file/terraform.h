#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "suggest/datastore/databases.h"
#include "suggest/datastore/index.h"

namespace dowser::datastore {

// One google_firestore_index resource for each different index in each of its databases. A
// resource's name depends on those two alone, so that Terraform never rebuilds one because another
// came or went.
absl::StatusOr<std::string> ToTerraform(const std::vector<Index>& indexes,
                                        const Databases& databases);

}  // namespace dowser::datastore
