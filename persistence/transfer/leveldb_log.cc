#include "persistence/transfer/leveldb_log.h"

#include <array>
#include <bit>
#include <boost/endian/conversion.hpp>
#include <cstdint>

#include "absl/strings/str_format.h"
#include "base/crc32c.h"

namespace dowser::persistence {
namespace {

constexpr size_t kLogBlockBytes = 32 << 10;
constexpr size_t kLogHeaderBytes = 7;  // Checksum, length and type.

enum FragmentType : char { kPadding, kWholeRecord, kFirstFragment, kMiddleFragment, kLastFragment };

uint32_t MaskedCrc32c(char type, std::string_view fragment) {
  return std::rotr(ExtendCrc32c(ExtendCrc32c(0, {&type, 1}), fragment), 15) + 0xA282EAD8;
}

size_t RoomInBlock(size_t offset) { return kLogBlockBytes - offset % kLogBlockBytes; }

}  // namespace

void AppendLogRecord(std::string_view record, size_t offset, std::string& out) {
  for (bool first = true; first || !record.empty(); first = false) {
    if (const size_t room = RoomInBlock(offset + out.size()); room < kLogHeaderBytes)
      out.append(room, '\0');
    const std::string_view fragment =
        record.substr(0, RoomInBlock(offset + out.size()) - kLogHeaderBytes);
    record.remove_prefix(fragment.size());
    const char type = first ? (record.empty() ? kWholeRecord : kFirstFragment)
                            : (record.empty() ? kLastFragment : kMiddleFragment);
    std::array<unsigned char, kLogHeaderBytes> header;
    boost::endian::store_little_u32(&header[0], MaskedCrc32c(type, fragment));
    boost::endian::store_little_u16(&header[4], fragment.size());
    header[6] = type;
    out.append(header.begin(), header.end()).append(fragment);
  }
}

absl::Status ForEachLogRecord(std::string_view contents,
                              const std::function<absl::Status(std::string_view)>& visit) {
  size_t number = 1;
  size_t offset = 0;
  const auto failure = [&](absl::string_view cause) {
    return absl::InvalidArgumentError(
        absl::StrFormat("record %d (byte %d): %s", number, offset, cause));
  };
  std::string record;
  bool unfinished = false;
  while (offset < contents.size()) {
    const std::string_view block = contents.substr(offset, RoomInBlock(offset));
    if (block.find_first_not_of('\0') == std::string_view::npos) {
      offset += block.size();
      continue;
    }
    const auto* header = reinterpret_cast<const unsigned char*>(block.data());
    if (block.size() < kLogHeaderBytes ||
        boost::endian::load_little_u16(header + 4) > block.size() - kLogHeaderBytes) {
      return failure("it is cut short");
    }
    const char type = block[6];
    const std::string_view fragment =
        block.substr(kLogHeaderBytes, boost::endian::load_little_u16(header + 4));
    if (boost::endian::load_little_u32(header) != MaskedCrc32c(type, fragment) ||
        unfinished != (type == kMiddleFragment || type == kLastFragment)) {
      return failure("it is damaged");
    }
    if (type != kWholeRecord) record.append(fragment);
    unfinished = type == kFirstFragment || type == kMiddleFragment;
    if (!unfinished) {
      if (const absl::Status visited = visit(type == kWholeRecord ? fragment : record);
          !visited.ok())
        return failure(visited.message());
      record.clear();
      ++number;
    }
    offset += kLogHeaderBytes + fragment.size();
  }
  return unfinished ? failure("it is cut short") : absl::OkStatus();
}

}  // namespace dowser::persistence
