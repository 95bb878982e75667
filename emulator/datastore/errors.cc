#include "emulator/datastore/errors.h"

namespace dowser::datastore::errors {

absl::Status Error::With(std::initializer_list<std::string> details) const {
  constexpr std::string_view kSlot = "{}";
  std::string message;
  std::string_view rest = text;
  for (const std::string& detail : details) {
    const size_t slot = rest.find(kSlot);
    message.append(rest.substr(0, slot)).append(detail);
    rest.remove_prefix(slot + kSlot.size());
  }
  return {code, message.append(rest)};
}

}  // namespace dowser::datastore::errors
