#include "emulator/store/ordered_bytes.h"

#include <boost/endian/conversion.hpp>

namespace dowser::store {
namespace {

constexpr uint64_t kSignBit = uint64_t{1} << 63;
constexpr char kEndOfString = '\x01';
constexpr char kEscapedZero = '\xff';

}  // namespace

void AppendOrderedString(std::string_view text, std::string& out) {
  for (size_t zero = text.find('\0'); zero != std::string_view::npos; zero = text.find('\0')) {
    out.append(text.substr(0, zero + 1)).push_back(kEscapedZero);
    text.remove_prefix(zero + 1);
  }
  out.append(text).append({'\0', kEndOfString});
}

void AppendOrderedUint64(uint64_t number, std::string& out) {
  boost::endian::native_to_big_inplace(number);
  out.append(reinterpret_cast<const char*>(&number), sizeof number);
}

void AppendOrderedInt64(int64_t number, std::string& out) {
  AppendOrderedUint64(static_cast<uint64_t>(number) ^ kSignBit, out);
}

std::string TakeOrderedString(std::string_view& bytes) {
  std::string text;
  while (true) {
    const size_t zero = bytes.find('\0');
    const bool ends = bytes[zero + 1] == kEndOfString;
    text.append(bytes.substr(0, ends ? zero : zero + 1));
    bytes.remove_prefix(zero + 2);
    if (ends) return text;
  }
}

uint64_t TakeOrderedUint64(std::string_view& bytes) {
  const uint64_t number =
      boost::endian::load_big_u64(reinterpret_cast<const unsigned char*>(bytes.data()));
  bytes.remove_prefix(sizeof number);
  return number;
}

int64_t TakeOrderedInt64(std::string_view& bytes) {
  return static_cast<int64_t>(TakeOrderedUint64(bytes) ^ kSignBit);
}

void InvertBytes(std::string& key, size_t from) {
  for (size_t i = from; i < key.size(); ++i) key[i] = static_cast<char>(~key[i]);
}

std::string PrefixEnd(std::string_view prefix) {
  std::string end(prefix.substr(0, prefix.find_last_not_of('\xff') + 1));
  end.back() = static_cast<char>(static_cast<unsigned char>(end.back()) + 1);
  return end;
}

}  // namespace dowser::store
