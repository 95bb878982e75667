#include "suggest/utf8.h"

#include <boost/locale/utf.hpp>

namespace dowser {

bool IsUtf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const auto* at = text.begin(); at != text.end();) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(at, text.end()))) return false;
  }
  return true;
}

}  // namespace dowser
