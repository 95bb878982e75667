#pragma once

// Pieces of keys whose bytewise order is the order of what they encode. No encoding is a prefix of
// another, so pieces can be joined, and inverting a piece's bytes reverses its order.
//
//   string := (byte other than 00 | 00 FF)* 00 01
//   uint64 := 8 bytes, big-endian
//   int64  := uint64 with the sign bit flipped

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace dowser::store {

void AppendOrderedString(std::string_view text, std::string& out);
void AppendOrderedUint64(uint64_t number, std::string& out);
void AppendOrderedInt64(int64_t number, std::string& out);

// Each removes one piece from the front of `bytes`. REQUIRES: such a piece is there.
std::string TakeOrderedString(std::string_view& bytes);
uint64_t TakeOrderedUint64(std::string_view& bytes);
int64_t TakeOrderedInt64(std::string_view& bytes);

// Inverts the bytes of `key` from offset `from` on.
void InvertBytes(std::string& key, size_t from = 0);

// The least key that is greater than every key starting with `prefix`.
// REQUIRES: `prefix` has a byte other than FF.
std::string PrefixEnd(std::string_view prefix);

}  // namespace dowser::store
