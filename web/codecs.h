#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace dowser::web {

// `encoding` is "gzip" or "deflate"; any other is UNIMPLEMENTED. A result past the limit on bodies
// is RESOURCE_EXHAUSTED.
absl::StatusOr<std::string> Decompress(std::string_view encoding, std::string_view data);

std::string PercentDecoded(std::string_view text);

// The decoded value of one parameter of a URL's query; empty if it is absent.
std::string QueryParameter(std::string_view query, std::string_view name);

}  // namespace dowser::web
