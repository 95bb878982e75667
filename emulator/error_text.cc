#include "emulator/error_text.h"

#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/views.h"

namespace dowser {

std::string FillIn(std::string_view text, std::initializer_list<ErrorDetail> details) {
  std::vector<std::pair<std::string, absl::string_view>> replacements;
  for (const ErrorDetail& detail : details) {
    replacements.emplace_back(absl::StrCat("$", replacements.size()), detail.text);
  }
  return absl::StrReplaceAll(Absl(text), replacements);
}

}  // namespace dowser
