#include "emulator/store/record.h"

#include <new>

#include "base/short_text.h"

namespace dowser::store {

RecordPtr Record::Entry(std::string_view key, const Record& row) {
  const Link link{&row};
  return Allocate(key, {std::string_view(reinterpret_cast<const char*>(&link), sizeof link)},
                  /*is_entry=*/true);
}

RecordPtr Record::Allocate(std::string_view key, std::initializer_list<std::string_view> tail,
                           bool is_entry) {
  size_t tail_size = 0;
  for (const std::string_view piece : tail) tail_size += piece.size();
  auto* memory = static_cast<char*>(::operator new(sizeof(Record) + key.size() + tail_size));
  char* next = memory + sizeof(Record);
  CopyBytes(key, next);
  next += key.size();
  for (const std::string_view piece : tail) {
    CopyBytes(piece, next);
    next += piece.size();
  }
  return new (memory) Record(key.size(), is_entry ? kIsEntry : tail_size);
}

void Record::Destroy() const { ::operator delete(const_cast<Record*>(this)); }

}  // namespace dowser::store
