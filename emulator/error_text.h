#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

namespace dowser {

// Text, a character or an integer, as it goes into an error's message.
struct ErrorDetail {
  template <typename T>
  ErrorDetail(const T& detail) {  // NOLINT(google-explicit-constructor)
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, char>) {
      text = std::to_string(detail);
    } else {
      text = detail;
    }
  }

  std::string text;
};

// `text` with the details in place of $0, $1...
std::string FillIn(std::string_view text, std::initializer_list<ErrorDetail> details);

}  // namespace dowser
