#pragma once

#include <algorithm>
#include <bitset>
#include <cstddef>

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

  // Of the word with which `text` starts.
  static size_t BitOf(std::string_view text) {
    const std::string_view word(text.begin(), std::ranges::find_if_not(text, IsWordCharacter));
    return std::hash<std::string_view>()(word) % kBits;
  }

  bool MayHave(size_t bit) const { return bits_.test(bit); }

 private:
  static constexpr size_t kBits = 8192;

  std::bitset<kBits> bits_;
};

}  // namespace dowser::scan
