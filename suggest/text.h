#pragma once

// Users' text, made safe for where it is going.

#include <cstdint>
#include <string>
#include <string_view>

namespace dowser {

// With control characters spelled out, so that it stays on its line and cannot steer a terminal.
std::string Printable(std::string_view text);

// In double quotes, with the escapes that JSON, YAML and Terraform have in common.
std::string DoubleQuoted(std::string_view text);

// As one word of a POSIX shell command.
std::string ShellWord(std::string_view text);

// "1 index", "2 indexes".
std::string Counted(int64_t count, std::string_view one, std::string_view many);

// With `margin` before each line.
std::string Indented(std::string_view text, std::string_view margin);

// Without a leading UTF-8 byte order mark.
std::string_view WithoutBom(std::string_view text);

}  // namespace dowser
