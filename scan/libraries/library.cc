#include "scan/libraries/library.h"

#include <algorithm>
#include <utility>

#include "scan/words.h"

namespace dowser::scan {
namespace {

using datastore::FilterOp;

constexpr std::pair<std::string_view, FilterOp> kOperatorNames[] = {
    {"= == eq Eq EQUAL isNull __eq__", FilterOp::kEqual},
    {"!= <> ne neq NOT_EQUAL __ne__", FilterOp::kNotEqual},
    {"< lt Lt LESS_THAN __lt__", FilterOp::kLess},
    {"<= le Lte LESS_THAN_OR_EQUAL __le__", FilterOp::kLessOrEqual},
    {"> gt Gt GREATER_THAN __gt__", FilterOp::kGreater},
    {">= ge Gte GREATER_THAN_OR_EQUAL __ge__", FilterOp::kGreaterOrEqual},
    {"in In IN _IN", FilterOp::kIn},
    {"not-in not_in !in NOT_IN _NOT_IN", FilterOp::kNotIn},
};

bool Takes(const Verb& verb, size_t count) {
  return std::ranges::count(verb.arguments, Arg::kMore) > 0 ||
         count <= verb.arguments.size() - std::ranges::count(verb.arguments, Arg::kEnd);
}

template <typename Matches>
const Library* FindByImport(const Language& language, Matches matches) {
  const Library* found = nullptr;
  for (const Library& library : LibrariesOf(language)) {
    ForEachPiece(library.imports, ' ', [&](std::string_view import) {
      if (matches(import)) found = &library;
    });
  }
  return found;
}

}  // namespace

const Verb* Library::Find(On on, std::string_view name, size_t count) const {
  const auto found = std::ranges::find_if(verbs, [&](const Verb& verb) {
    return verb.on == on && IsOneOf(name, verb.names) && Takes(verb, count);
  });
  return found == verbs.end() ? nullptr : &*found;
}

Arg Library::MeaningOf(std::string_view keyword) const {
  for (const Keyword& known : keywords) {
    if (IsOneOf(keyword, known.names)) return known.meaning;
  }
  return Arg::kIgnored;
}

std::span<const Library> LibrariesOf(const Language& language) {
  if (&language == &Go()) return GoLibraries();
  if (&language == &Java()) return JavaLibraries();
  if (&language == &JavaScript()) return NodeLibraries();
  return PythonLibraries();
}

const Library* LibraryAt(const Language& language, std::string_view path) {
  return FindByImport(language, [&](std::string_view import) { return IsWithin(path, import); });
}

bool LeadsToLibrary(const Language& language, std::string_view path) {
  return FindByImport(language, [&](std::string_view import) {
           return IsWithin(path, import) || IsWithin(import, path);
         }) != nullptr;
}

std::optional<FilterOp> OperatorNamed(std::string_view word) {
  for (const auto& [names, op] : kOperatorNames) {
    if (IsOneOf(word, names)) return op;
  }
  return std::nullopt;
}

}  // namespace dowser::scan
