#include "emulator/datastore/index_id.h"

#include <zlib.h>

#include "absl/strings/str_format.h"

namespace dowser::datastore {

std::string IdOf(const Index& index) {
  const std::string text = ToYamlItem(index);
  const auto* bytes = reinterpret_cast<const Bytef*>(text.data());
  return absl::StrFormat("%08x%08x", crc32_z(0, bytes, text.size()),
                         adler32_z(1, bytes, text.size()));
}

}  // namespace dowser::datastore
