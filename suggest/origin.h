#pragma once

// Who asked: the test that was running, and the line that made the request.

#include <string>
#include <string_view>
#include <vector>

#include "base/json_text.h"
#include "suggest/location.h"

namespace dowser {

// Each member is empty, or 0, where it is not known.
struct Origin {
  std::string file;
  int line = 0;
  std::string test;
  bool from_root = false;  // As in Location.

  auto operator<=>(const Origin&) const = default;
  bool empty() const { return file.empty() && test.empty(); }
};

inline Origin OriginAt(const Location& place) {
  return {place.file, place.line, "", place.from_root};
}
inline Location PlaceOf(const Origin& origin) {
  return {.file = origin.file, .line = origin.line, .from_root = origin.from_root};
}

// From "FILE:LINE" or "FILE", and a test's name; either may be empty. The result is short, and
// holds no control character.
Origin MakeOrigin(std::string_view source, std::string_view test);

// Whether the line is a test's own, as in its set-up or an assertion, and not the app's.
bool IsInTestFile(const Origin& origin);

// "app/tasks.py:41, in tests/test_tasks.py::test_due"
std::string Describe(const Origin& origin);

JsonText OriginsJson(const std::vector<Origin>& origins);

// Keeps the few that say most: one for each line before a second for any, and the app's lines
// before those of tests. Among equals, the earlier ones stay.
void KeepMostTelling(std::vector<Origin>& origins);

}  // namespace dowser
