#include "base/utf8.h"

#include <boost/locale/utf.hpp>
#include <cstdint>
#include <cstring>

namespace dowser {
namespace {

constexpr ptrdiff_t kWordBytes = sizeof(uint64_t);

template <typename Word = uint64_t>
bool IsAsciiWord(const char* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return (word & 0x8080808080808080) == 0;
}

// Most names and values are covered by two words, which may overlap.
bool IsShortAscii(std::string_view text) {
  const auto ends_are_ascii = [text]<typename Word>(Word) {
    return IsAsciiWord<Word>(text.data()) &&
           IsAsciiWord<Word>(text.data() + text.size() - sizeof(Word));
  };
  if (text.size() < sizeof(uint32_t) || text.size() > 2 * sizeof(uint64_t)) return false;
  return text.size() < sizeof(uint64_t) ? ends_are_ascii(uint32_t{}) : ends_are_ascii(uint64_t{});
}

}  // namespace

size_t Utf8PrefixSize(std::string_view text) {
  namespace utf = boost::locale::utf;
  if (IsShortAscii(text)) return text.size();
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
