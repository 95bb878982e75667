#include "base/text.h"

#include <rapidjson/encodedstream.h>
#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/stringbuffer.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "base/utf8.h"
#include "base/views.h"

namespace dowser {
namespace {

bool IsQuoteOrBackslash(char c) { return c == '"' || c == '\\'; }

// Appends `text`, with \uXXXX for control characters and line separators, U+FFFD for bytes that are
// not UTF-8 and, if it is `quoted`, a backslash before each quote and backslash.
void AppendEscaped(std::string_view text, bool quoted, std::string& out) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && !IsQuoteOrBackslash(c); };
  const size_t plain = std::ranges::find_if_not(text, is_plain) - text.begin();
  out += text.substr(0, plain);
  size_t valid_until = 0;
  for (size_t i = plain; i < text.size(); ++i) {
    if (i >= valid_until) valid_until = i + Utf8PrefixSize(text.substr(i));
    const auto byte = [&](size_t ahead) -> unsigned {
      return i + ahead < text.size() ? static_cast<unsigned char>(text[i + ahead]) : 0;
    };
    if (i == valid_until) {
      out += "\\ufffd";
    } else if (byte(0) < 0x20 || byte(0) == 0x7f) {
      absl::StrAppendFormat(&out, "\\u%04x", byte(0));
    } else if (byte(0) == 0xc2 && byte(1) >= 0x80 && byte(1) < 0xa0) {
      absl::StrAppendFormat(&out, "\\u%04x", byte(1));
      i += 1;
    } else if (byte(0) == 0xe2 && byte(1) == 0x80 && (byte(2) == 0xa8 || byte(2) == 0xa9)) {
      out += byte(2) == 0xa8 ? "\\u2028" : "\\u2029";
      i += 2;
    } else if (byte(0) == 0xef && byte(1) == 0xbf && byte(2) >= 0xbe) {  // YAML forbids these two.
      out += byte(2) == 0xbe ? "\\ufffe" : "\\uffff";
      i += 2;
    } else {
      if (quoted && IsQuoteOrBackslash(text[i])) out += '\\';
      out += text[i];
    }
  }
}

}  // namespace

std::string Printable(std::string_view text) {
  std::string out;
  AppendEscaped(text, /*quoted=*/false, out);
  return out;
}

std::string DoubleQuoted(std::string_view text) {
  std::string out;
  out.reserve(text.size() + 2);
  AppendDoubleQuoted(text, out);
  return out;
}

void AppendDoubleQuoted(std::string_view text, std::string& out) {
  out += '"';
  AppendEscaped(text, /*quoted=*/true, out);
  out += '"';
}

std::optional<uint16_t> ParsePort(const std::string& text) {
  uint32_t port = 0;
  if (!absl::SimpleAtoi(text, &port) || port > UINT16_MAX) return std::nullopt;
  return port;
}

std::string ShellWord(std::string_view text) {
  const auto plain = [](char c) {
    return absl::ascii_isalnum(c) || c == '_' || c == '-' || c == '.' || c == '/' || c == ':';
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  return "'" + absl::StrReplaceAll(Absl(text), {{"'", "'\\''"}}) + "'";
}

std::string HclString(std::string_view text) {
  return absl::StrReplaceAll(DoubleQuoted(text), {{"${", "$${"}, {"%{", "%%{"}});
}

std::string Counted(int64_t count, std::string_view one, std::string_view many) {
  return absl::StrFormat("%d %s", count, count == 1 ? one : many);
}

std::string Indented(std::string_view text, std::string_view margin) {
  std::string out;
  for (const char c : text) {
    if (out.empty() || out.back() == '\n') out += margin;
    out += c;
  }
  return out;
}

std::string_view WithoutBom(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

bool IsUtf16(std::string_view text) {
  return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
}

std::string FromUtf16(std::string text) {
  if (!IsUtf16(text)) return text;
  rapidjson::MemoryStream bytes(text.data(), text.size());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> in(bytes);
  rapidjson::StringBuffer out;
  while (in.Peek() != 0) {
    if (!rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>::Transcode(in, out))
      return text;
  }
  if (bytes.Tell() < text.size()) return text;
  return {out.GetString(), out.GetSize()};
}

std::vector<TextLine> SplitLines(std::string_view text) {
  std::vector<TextLine> lines;
  lines.reserve(std::ranges::count(text, '\n') + 1);
  for (size_t begin = text.size() - WithoutBom(text).size(); begin < text.size();) {
    const size_t end = std::min(text.find('\n', begin), text.size() - 1) + 1;
    const absl::string_view rest =
        absl::StripLeadingAsciiWhitespace(Absl(text.substr(begin, end - begin)));
    lines.push_back({static_cast<int>(lines.size()) + 1, begin, end, end - begin - rest.size(),
                     View(absl::StripTrailingAsciiWhitespace(rest))});
    begin = end;
  }
  return lines;
}

const TextLine& LineAt(const std::vector<TextLine>& lines, size_t offset) {
  const auto found = std::ranges::upper_bound(lines, offset, {}, &TextLine::end);
  return found == lines.end() ? lines.back() : *found;
}

absl::Status ErrorAt(std::string_view file, int line, std::string_view cause) {
  return absl::InvalidArgumentError(Printable(absl::StrFormat("%s:%d: %s", file, line, cause)));
}

absl::Status CheckPlainText(std::string_view file, std::string_view text) {
  rapidjson::MemoryStream stream(text.data(), text.size());
  int line = 1;
  while (stream.Tell() < text.size()) {
    unsigned character = 0;
    if (!rapidjson::UTF8<>::Decode(stream, &character) || character == 0) {
      return ErrorAt(file, line, "this is not UTF-8 text; save the file as UTF-8");
    }
    if (character == '\r' && stream.Peek() != '\n' && stream.Tell() < text.size()) {
      return ErrorAt(file, line, "the line ends in a lone CR; save the file with LF or CRLF");
    }
    if (character == '\n') ++line;
  }
  return absl::OkStatus();
}

}  // namespace dowser
