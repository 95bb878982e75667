#pragma once

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace dowser {

// A JSON value, built from the inside out and held as compact text. For reports and logs, not for
// answering requests.
class JsonText {
 public:
  using Members = std::vector<std::pair<std::string, JsonText>>;

  // One of a list that is written out in a call, and so need not own its parts.
  struct ListedMember {
    std::string_view name;
    const JsonText& value;
  };
  using ListedMembers = std::initializer_list<ListedMember>;

  // NOLINTBEGIN(google-explicit-constructor): literals stand for values in nested lists.
  JsonText(bool value) : text_(value ? "true" : "false") {}
  JsonText(std::integral auto value) : text_(std::to_string(value)) {}
  JsonText(double value);
  JsonText(std::string_view value);
  JsonText(const std::string& value) : JsonText(std::string_view{value}) {}
  JsonText(const char* value) : JsonText(std::string_view(value)) {}
  // NOLINTEND(google-explicit-constructor)

  static JsonText Object(const Members& members);
  static JsonText Object(ListedMembers members);

  // An array of what `convert` makes of each item.
  template <typename Items, typename Convert>
  static JsonText Array(const Items& items, Convert convert) {
    JsonText array;
    array.text_ = "[";
    for (const auto& item : items) {
      if (array.text_.size() > 1) array.text_ += ',';
      const JsonText& json = convert(item);
      array.text_ += json.text_;
    }
    array.text_ += ']';
    return array;
  }

  template <typename Items = std::vector<JsonText>>
  static JsonText Array(const Items& items) {
    return Array(
        items, [](const auto& item) -> const auto& { return item; });
  }

  const std::string& text() const& { return text_; }
  std::string text() && { return std::move(text_); }

  // Indented, and ending in a newline.
  std::string Pretty() const;

 private:
  JsonText() = default;

  static JsonText ObjectOf(const auto& members);

  std::string text_;
};

}  // namespace dowser
