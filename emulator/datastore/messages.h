#pragma once

#include "google/datastore/v1/datastore.pb.h"

namespace dowser::datastore {

namespace api = ::google::datastore::v1;

}  // namespace dowser::datastore
