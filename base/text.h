#pragma once

// Users' text: read from their files, and made safe for where it is going.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace dowser {

// With control characters spelled out, so that it stays on its line and cannot steer a terminal.
std::string Printable(std::string_view text);

// In double quotes, with the escapes that JSON, YAML and Terraform have in common.
std::string DoubleQuoted(std::string_view text);
void AppendDoubleQuoted(std::string_view text, std::string& out);

// As one word of a POSIX shell command.
std::string ShellWord(std::string_view text);

// As a string of Terraform's language, in which nothing is interpolated.
std::string HclString(std::string_view text);

// "1 index", "2 indexes".
std::string Counted(int64_t count, std::string_view one, std::string_view many);

// With `margin` before each line.
std::string Indented(std::string_view text, std::string_view margin);

// None unless `text` is a number from 0 to 65535.
std::optional<uint16_t> ParsePort(const std::string& text);

// Without a leading UTF-8 byte order mark.
std::string_view WithoutBom(std::string_view text);

// Whether it starts with the byte order mark of UTF-16, as what PowerShell redirects does.
bool IsUtf16(std::string_view text);

// The text in UTF-8, if it is that and well-formed. Any other is returned as it is.
std::string FromUtf16(std::string text);

struct TextLine {
  int number = 0;            // From 1.
  size_t begin = 0;          // After the byte order mark, in a first line.
  size_t end = 0;            // After the line break.
  size_t indent = 0;         // The length of the white space before `content`.
  std::string_view content;  // Without white space at either end.
};

std::vector<TextLine> SplitLines(std::string_view text);

// The line that holds the byte at `offset`, or else the last. REQUIRES: there is a line.
const TextLine& LineAt(const std::vector<TextLine>& lines, size_t offset);

// INVALID_ARGUMENT, reading "FILE:LINE: cause".
absl::Status ErrorAt(std::string_view file, int line, std::string_view cause);

// Refuses what is not UTF-8 with LF or CRLF line ends, saying how to save it.
absl::Status CheckPlainText(std::string_view file, std::string_view text);

}  // namespace dowser
