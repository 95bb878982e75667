#pragma once

// Helpers for protobuf's wire format. Entities are stored and sent in it, and never parsed into
// messages on the way.

#include <cstdint>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>
#include <string>
#include <string_view>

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

inline void AddBytes(std::string& out, int field, std::string_view bytes) {
  protozero::pbf_writer(out).add_bytes(field, bytes.data(), bytes.size());
}

inline void AddInteger(std::string& out, int field, int64_t number) {
  protozero::pbf_writer(out).add_int64(field, number);
}

inline void AddDouble(std::string& out, int field, double number) {
  protozero::pbf_writer(out).add_double(field, number);
}

// What is appended to `out` while this object lives becomes a message in `field`. Unlike
// protozero's nested writer it keeps an empty message, which an empty array or entity is.
class Submessage {
 public:
  Submessage(std::string& out, int field) : out_(out) {
    AddBytes(out, field, "");
    start_ = out.size();
  }
  Submessage(const Submessage&) = delete;
  Submessage& operator=(const Submessage&) = delete;

  ~Submessage() {
    const size_t size = out_.size() - start_;
    if (const int longer = protozero::length_of_varint(size) - 1) out_.insert(start_, longer, '\0');
    protozero::write_varint(&out_[start_ - 1], size);
  }

 private:
  std::string& out_;
  size_t start_;
};

}  // namespace dowser::datastore::wire
