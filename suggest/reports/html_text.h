#pragma once

// Users' text and a finding's figures, as parts of an HTML page.

#include <string>
#include <string_view>

#include "base/json_text.h"

namespace dowser {

std::string HtmlText(std::string_view text);

// For one line, in which a user's control characters must be seen.
std::string HtmlLine(std::string_view text);

// The same, with what stands between backquotes as code.
std::string HtmlProse(std::string_view text);

// A member's name for people: "entries_per_write" as "Entries per write".
std::string HtmlLabel(std::string_view member);

// A list of labels and values, without JSON's punctuation. Empty values are left out.
std::string HtmlFacts(const JsonText::Members& members);

}  // namespace dowser
