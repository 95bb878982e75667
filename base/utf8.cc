#include "base/utf8.h"

#include <boost/locale/utf.hpp>

namespace dowser {

size_t Utf8PrefixSize(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const auto* at = text.begin(); at != text.end();) {
    if (static_cast<unsigned char>(*at) < 0x80) {
      ++at;
      continue;
    }
    const size_t size = at - text.begin();
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(at, text.end()))) return size;
  }
  return text.size();
}

}  // namespace dowser
