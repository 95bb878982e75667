#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>

#include "base/short_text.h"

namespace dowser {

// Fills a string in many small steps. It has the string's own methods for that, which are not
// inlined, and which write a final zero each time.
class ByteWriter {
 public:
  // `out` holds what was written, and nothing else, once the writer is destroyed.
  ByteWriter(std::string& out, size_t expected_size) : out_(out) {
    out_.reserve(expected_size);
    out_.resize(std::max(out_.size(), std::min(expected_size, kMostSpareBytes)));
    next_ = out_.data();
    end_ = next_ + out_.size();
  }
  ~ByteWriter() { out_.resize(size()); }
  ByteWriter(const ByteWriter&) = delete;
  ByteWriter& operator=(const ByteWriter&) = delete;

  size_t size() const { return next_ - out_.data(); }
  char back() const { return next_[-1]; }
  char& operator[](size_t position) { return out_[position]; }

  [[gnu::always_inline]] void push_back(char byte) {
    if (next_ == end_) Grow(1);
    char* const place = next_++;
    *place = byte;
  }

  [[gnu::always_inline]] void append(std::string_view bytes) {
    if (bytes.size() > static_cast<size_t>(end_ - next_)) Grow(bytes.size());
    char* const place = next_;
    next_ += bytes.size();
    CopyBytes(bytes, place);
  }

  void insert(size_t position, size_t count, char byte) {
    if (count > static_cast<size_t>(end_ - next_)) Grow(count);
    std::memmove(&out_[position + count], &out_[position], size() - position);
    std::memset(&out_[position], byte, count);
    next_ += count;
  }

 private:
  // Resizing fills the new room with zeros, so it is made a little at a time.
  static constexpr size_t kMostSpareBytes = 16 << 10;

  [[gnu::noinline]] void Grow(size_t wanted) {
    const size_t written = size();
    out_.resize(written + wanted + std::min(written, kMostSpareBytes));
    next_ = out_.data() + written;
    end_ = out_.data() + out_.size();
  }

  std::string& out_;
  char* next_;
  char* end_;
};

}  // namespace dowser
