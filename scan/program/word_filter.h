#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "scan/words.h"

namespace dowser::scan {

// A Bloom filter of a text's words, so that a search for a word reads few of the files.
class WordFilter {
 public:
  WordFilter() = default;
  explicit WordFilter(std::string_view text) {
    for (size_t at = 0; at < text.size(); ++at) {
      const size_t start = at;
      while (at < text.size() && IsWordCharacter(text[at])) ++at;
      if (at > start) bits_.set(BitOf(text.substr(start, at - start)));
    }
  }

  bool MayHave(std::string_view word) const { return bits_.test(BitOf(word)); }

 private:
  static constexpr size_t kBits = 8192;

  static size_t BitOf(std::string_view word) { return std::hash<std::string_view>()(word) % kBits; }

  std::bitset<kBits> bits_;
};

}  // namespace dowser::scan
