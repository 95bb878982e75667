#include "emulator/store/record.h"

#include <algorithm>
#include <new>

namespace dowser::store {

RecordPtr Record::Row(std::string_view key, std::string_view value) {
  return Allocate(key, value, value.size());
}

RecordPtr Record::Entry(std::string_view key, const Record& row) {
  const Link link{&row};
  return Allocate(key, {reinterpret_cast<const char*>(&link), sizeof link}, kIsEntry);
}

RecordPtr Record::Allocate(std::string_view key, std::string_view tail, uint32_t value_size) {
  auto* memory = static_cast<char*>(::operator new(sizeof(Record) + key.size() + tail.size()));
  std::copy(tail.begin(), tail.end(), std::copy(key.begin(), key.end(), memory + sizeof(Record)));
  return new (memory) Record(key.size(), value_size);
}

void Record::Destroy() const { ::operator delete(const_cast<Record*>(this)); }

}  // namespace dowser::store
