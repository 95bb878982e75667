#pragma once

#include <string>
#include <string_view>

namespace dowser::datastore {

// The name in the store of a project's database, and the other way round: empty for another API's.
std::string StoreNameOf(std::string_view project);
std::string_view ProjectOf(std::string_view store_name);

}  // namespace dowser::datastore
