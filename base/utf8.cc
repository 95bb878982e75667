#include "base/utf8.h"

#include <boost/locale/utf.hpp>
#include <cstdint>
#include <cstring>

namespace dowser {
namespace {

constexpr ptrdiff_t kWordBytes = sizeof(uint64_t);

bool IsAsciiWord(const char* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return (word & 0x8080808080808080) == 0;
}

}  // namespace

size_t Utf8PrefixSize(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const auto* at = text.begin(); at != text.end();) {
    if (text.end() - at >= kWordBytes && IsAsciiWord(&*at)) {
      at += kWordBytes;
      continue;
    }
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
