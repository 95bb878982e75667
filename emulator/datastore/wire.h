#pragma once

// Helpers for protobuf's wire format. Entities are stored and sent in it, and never parsed into
// messages on the way.

#include <bit>
#include <cstdint>
#include <protozero/pbf_reader.hpp>
#include <protozero/varint.hpp>
#include <string>
#include <string_view>
#include <utility>

namespace dowser::datastore::wire {

class Reader : public protozero::pbf_reader {
 public:
  explicit Reader(std::string_view message) : pbf_reader(message.data(), message.size()) {}

  std::string_view get_text() {
    const protozero::data_view view = get_view();
    return {view.data(), view.size()};
  }
};

// The first length-delimited field with this number; empty if there is none.
inline std::string_view Field(std::string_view message, int field) {
  Reader reader(message);
  return reader.next(field) ? reader.get_text() : std::string_view();
}

// REQUIRES: It has both its key and its value, in that order.
[[gnu::flatten]] inline std::pair<std::string_view, std::string_view> MapEntry(
    std::string_view entry) {
  Reader reader(entry);
  reader.next();
  const std::string_view key = reader.get_text();
  reader.next();
  return {key, reader.get_text()};
}

// `out` is a string or a ByteWriter. protozero's writer does the same, but is not inlined.
[[gnu::always_inline]] inline void AddVarint(auto& out, uint64_t number) {
  for (; number >= 0x80; number >>= 7) out.push_back(static_cast<char>(number | 0x80));
  out.push_back(static_cast<char>(number));
}

[[gnu::always_inline]] inline void AddTag(auto& out, int field, protozero::pbf_wire_type type) {
  AddVarint(out, protozero::tag_and_type(field, type));
}

[[gnu::flatten]] inline void AddBytes(auto& out, int field, std::string_view bytes) {
  AddTag(out, field, protozero::pbf_wire_type::length_delimited);
  AddVarint(out, bytes.size());
  out.append(bytes);
}

[[gnu::flatten]] inline void AddInteger(auto& out, int field, int64_t number) {
  AddTag(out, field, protozero::pbf_wire_type::varint);
  AddVarint(out, number);
}

inline void AddDouble(auto& out, int field, double number) {
  static_assert(std::endian::native == std::endian::little);
  AddTag(out, field, protozero::pbf_wire_type::fixed64);
  out.append(std::string_view(reinterpret_cast<const char*>(&number), sizeof number));
}

// What is appended to `out` while this object lives becomes a message in `field`. Unlike
// protozero's nested writer it keeps an empty message, which an empty array or entity is.
template <typename Out>
class Submessage {
 public:
  [[gnu::flatten]] Submessage(Out& out, int field) : out_(out) {
    AddTag(out, field, protozero::pbf_wire_type::length_delimited);
    out.push_back('\0');
    start_ = out.size();
  }
  Submessage(const Submessage&) = delete;
  Submessage& operator=(const Submessage&) = delete;

  ~Submessage() {
    const size_t size = out_.size() - start_;
    if (size < 0x80) {
      out_[start_ - 1] = static_cast<char>(size);
    } else {
      WriteLongSize(size);
    }
  }

 private:
  [[gnu::noinline]] void WriteLongSize(size_t size) {
    out_.insert(start_, protozero::length_of_varint(size) - 1, '\0');
    protozero::write_varint(&out_[start_ - 1], size);
  }

  Out& out_;
  size_t start_;
};

}  // namespace dowser::datastore::wire
