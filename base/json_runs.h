#pragma once

// RapidJSON copies a string byte by byte, even onto itself, which is a fifth of an import's work.
// A reader of this encoding takes all that precedes the next escape in one step. RapidJSON 1.1's
// own SSE2 form does that too, but it reads past the text and admits some control characters.

#include <rapidjson/encodings.h>
#include <rapidjson/stream.h>

#include <array>
#include <cstddef>
#include <cstring>

namespace dowser {

struct Utf8InRuns : rapidjson::UTF8<> {};

}  // namespace dowser

template <>
struct rapidjson::Transcoder<dowser::Utf8InRuns, dowser::Utf8InRuns> : Transcoder<UTF8<>, UTF8<>> {
  using Transcoder<UTF8<>, UTF8<>>::Transcode;

  // The reader calls it at a byte that stands for itself, and itself deals with any other.
  [[gnu::always_inline]] static bool Transcode(InsituStringStream& in, InsituStringStream& out) {
    static constexpr auto kIsPlain = [] {
      std::array<bool, 256> is_plain{};
      for (size_t byte = ' '; byte < is_plain.size(); ++byte)
        is_plain[byte] = byte != '"' && byte != '\\';
      return is_plain;
    }();
    const char* const run = in.src_;
    size_t size = 1;
#pragma GCC unroll 4
    while (kIsPlain[static_cast<unsigned char>(run[size])]) ++size;
    in.src_ += size;
    if (char* const place = out.Push(size); place != run) std::memmove(place, run, size);
    return true;
  }
};
