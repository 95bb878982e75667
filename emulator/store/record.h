#pragma once

#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <string_view>

namespace dowser::store {

class Record;
using RecordPtr = boost::intrusive_ptr<const Record>;

// An immutable row (key and value) or index entry (key and the row it stands for), in one
// allocation. Any thread may read one; only one may copy or drop its RecordPtrs.
class Record {
 public:
  // The value may be given in pieces.
  static RecordPtr Row(std::string_view key, const auto&... value) {
    return Allocate(key, {value...}, /*is_entry=*/false);
  }
  // An entry does not keep its row alive: the table that holds both does.
  static RecordPtr Entry(std::string_view key, const Record& row);

  Record(const Record&) = delete;
  Record& operator=(const Record&) = delete;

  std::string_view key() const { return {bytes(), key_size_}; }

  // REQUIRES: this is a row.
  std::string_view value() const { return {bytes() + key_size_, value_size_}; }

  // The row an index entry stands for. A row stands for itself.
  const Record& row() const {
    if (value_size_ != kIsEntry) return *this;
    Link link;
    std::memcpy(&link, bytes() + key_size_, sizeof link);
    return *link.row;
  }

  // Asks memory for the start of a record that will soon be read. GCC drops a call that it has not
  // inlined, as one without effect.
  [[gnu::always_inline]] void Prefetch() const {
    constexpr uintptr_t kCacheLine = 64;
    constexpr uintptr_t kLines = 6;
    const auto address = reinterpret_cast<uintptr_t>(this);
    for (uintptr_t line = 0; line < kLines; ++line) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the record's end.
      __builtin_prefetch(reinterpret_cast<const void*>(address + line * kCacheLine));
    }
  }

  friend void intrusive_ptr_add_ref(const Record* record) { ++record->references_; }
  friend void intrusive_ptr_release(const Record* record) {
    if (--record->references_ == 0) record->Destroy();
  }

 private:
  struct Link {
    const Record* row;
  };
  static constexpr uint32_t kIsEntry = UINT32_MAX;

  Record(uint32_t key_size, uint32_t value_size) : key_size_(key_size), value_size_(value_size) {}
  static RecordPtr Allocate(std::string_view key, std::initializer_list<std::string_view> tail,
                            bool is_entry);
  void Destroy() const;
  const char* bytes() const { return reinterpret_cast<const char*>(this + 1); }

  mutable uint32_t references_ = 0;
  uint32_t key_size_;
  uint32_t value_size_;
};

}  // namespace dowser::store
