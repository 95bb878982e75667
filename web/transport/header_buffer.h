#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "web/http_message.h"

namespace dowser::web {

// A request's header fields as they arrive, in one buffer.
class HeaderBuffer {
 public:
  HeaderBuffer() {
    text_.reserve(kUsualBytes);
    sizes_.reserve(kUsualFields);
  }

  void Add(std::string_view name, std::string_view value) {
    text_.append(name).append(value);
    sizes_.emplace_back(name.size(), value.size());
  }

  void Clear() {
    text_.clear();
    sizes_.clear();
  }

  size_t bytes() const { return text_.size() + sizes_.size() * sizeof sizes_[0]; }

  // Points `request` at the fields. HTTP/2's pseudo-headers give its method, target and host.
  void Describe(HttpRequest& request) const {
    request.method = request.path = request.query = {};
    request.headers.clear();
    request.headers.reserve(sizes_.size());
    const char* next = text_.data();
    for (const auto& [name_size, value_size] : sizes_) {
      const std::string_view name(next, name_size);
      const std::string_view value(next + name_size, value_size);
      next += name_size + value_size;
      if (name == ":method") {
        request.method = value;
      } else if (name == ":path") {
        request.SetTarget(value);
      } else {
        request.headers.emplace_back(name == ":authority" ? "host" : name, value);
      }
    }
  }

 private:
  static constexpr size_t kUsualBytes = 512;
  static constexpr size_t kUsualFields = 16;

  std::string text_;
  std::vector<std::pair<size_t, size_t>> sizes_;
};

}  // namespace dowser::web
