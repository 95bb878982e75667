#pragma once

#include <string>
#include <string_view>

namespace dowser::datastore {

// A message as it was before logs and their viewers escaped it, even several times over: as a
// string of JSON or another language, in HTML, in a URL, in CSV, by syslog or with colours. HTML's
// own tags go, and XML's stay.
std::string WithoutLogEscapes(std::string_view text);

}  // namespace dowser::datastore
