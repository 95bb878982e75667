#include "suggest/provenance.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/text.h"

namespace dowser {

std::string Describe(const Provenance& source) {
  std::string text = source.what;
  if (!source.file.empty()) absl::StrAppend(&text, " (", source.file, ")");
  if (source.as_of == 0) return text;
  const int64_t days = (absl::Now() - absl::FromUnixSeconds(source.as_of)) / absl::Hours(24);
  return absl::StrCat(text, ", ", days < 1 ? "under a day" : Counted(days, "day", "days"), " old");
}

}  // namespace dowser
