#pragma once

#include <string>

#include "suggest/datastore/index.h"

namespace dowser::datastore {

// As the admin API and the statistics name it: the same across restarts too.
std::string IdOf(const Index& index);

}  // namespace dowser::datastore
