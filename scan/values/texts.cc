#include "scan/values/texts.h"

#include <utility>

#include "absl/strings/numbers.h"
#include "base/views.h"
#include "scan/limits.h"
#include "scan/words.h"

namespace dowser::scan {
namespace {

Text Hole(Doubt doubt) { return {std::string(1, Text::kHole), doubt}; }

Text AsText(const Atom& atom) {
  if (const Text* text = As<Text>(atom)) return *text;
  if (const int64_t* number = As<int64_t>(atom)) return {std::to_string(*number)};
  return Hole(DoubtOf(atom));
}

// Builds a string from left to right.
class Formatter {
 public:
  Formatter(State& state, const Text& pattern, const Invocation& values)
      : state_(state), values_(values), result_(Only(Text{"", pattern.doubt})) {}

  void AddText(std::string_view text) { Add(Only(Text{std::string(text)})); }

  // `field` is a name, a position, or empty for the next position.
  void AddField(std::string_view field) {
    size_t position = next_++;
    const bool by_position = field.empty() || absl::SimpleAtoi(Absl(field), &position);
    const Value* value = values_.Named(field);
    if (by_position && !values_.spread && position < values_.positional.size()) {
      value = &values_.positional[position];
    }
    Add(value == nullptr ? state_.NewUnknown() : *value);
  }

  const Value& result() const { return result_; }

 private:
  void Add(const Value& piece) { result_ = Concatenate(state_, result_, piece); }

  State& state_;
  const Invocation& values_;
  Value result_;
  size_t next_ = 0;
};

}  // namespace

Value Concatenate(State& state, const Value& left, const Value& right) {
  const Value firsts = state.Refine(left);
  const Value seconds = state.Refine(right);
  if (firsts.size() * seconds.size() > limits::kTextChoices) {
    return Only(Hole(DoubtOf(firsts) |= DoubtOf(seconds)));
  }
  Value choices;
  for (const Choice& first : firsts) {
    for (const Choice& second : seconds) {
      Text text = AsText(first.atom);
      const Text more = AsText(second.atom);
      text.text += more.text;
      text.doubt |= more.doubt;
      if (text.text.size() > limits::kTextBytes) text = Hole(text.doubt);
      state.Include(choices, Only(std::move(text)), state.And(first.guard, second.guard));
    }
  }
  return state.Join(choices);
}

Value FormatWithPercents(State& state, const Text& pattern, const Invocation& values) {
  Formatter formatter(state, pattern, values);
  std::string_view rest = pattern.text;
  for (size_t at = rest.find('%'); at != std::string_view::npos; at = rest.find('%')) {
    formatter.AddText(rest.substr(0, at));
    rest.remove_prefix(at + 1);
    const size_t name_end = rest.starts_with('(') ? rest.find(')') + 1 : 0;
    const size_t verb = rest.find_first_not_of("0123456789.+-# ", name_end);
    if (verb == std::string_view::npos) return state.NewUnknown(pattern.doubt);
    if (rest[verb] == '%') {
      formatter.AddText("%");
    } else {
      // These verbs put a string in quotes.
      const std::string_view quote = rest[verb] == 'r' || rest[verb] == 'q' ? "\"" : "";
      formatter.AddText(quote);
      formatter.AddField(name_end == 0 ? "" : rest.substr(1, name_end - 2));
      formatter.AddText(quote);
    }
    rest.remove_prefix(verb + 1);
  }
  formatter.AddText(rest);
  return formatter.result();
}

Value FormatWithBraces(State& state, const Text& pattern, const Invocation& values) {
  Formatter formatter(state, pattern, values);
  std::string_view rest = pattern.text;
  for (size_t at = rest.find('{'); at != std::string_view::npos; at = rest.find('{')) {
    const size_t end = rest.find('}', at);
    if (end == std::string_view::npos) return state.NewUnknown(pattern.doubt);
    formatter.AddText(rest.substr(0, at));
    formatter.AddField(rest.substr(at + 1, end - at - 1));
    rest.remove_prefix(end + 1);
  }
  formatter.AddText(rest);
  return formatter.result();
}

std::optional<Atom> ComputeText(const Text& text, const Invocation& call) {
  const std::string_view name = call.name;
  if (call.positional.empty() && IsOneOf(name, "toString strip trim")) return text;
  if (!text.whole()) return std::nullopt;
  if (IsOneOf(name, "lower toLowerCase ToLower")) return Text{absl::AsciiStrToLower(text.text)};
  if (IsOneOf(name, "upper toUpperCase ToUpper")) return Text{absl::AsciiStrToUpper(text.text)};
  if (call.positional.size() != 1 || call.positional[0].size() != 1) return std::nullopt;
  const int64_t* start = As<int64_t>(call.positional[0][0].atom);
  if (start && *start >= 0 && IsOneOf(name, "slice substring substr") &&
      std::cmp_less(*start, text.text.size())) {
    return Text{text.text.substr(*start)};
  }
  const Text* prefix = As<Text>(call.positional[0][0].atom);
  if (prefix == nullptr || !prefix->whole()) return std::nullopt;
  const bool has_prefix = text.text.starts_with(prefix->text);
  if (IsOneOf(name, "startswith startsWith HasPrefix")) return has_prefix;
  if (IsOneOf(name, "removeprefix TrimPrefix") || (name == "lstrip" && prefix->text.size() == 1)) {
    return Text{text.text.substr(has_prefix ? prefix->text.size() : 0)};
  }
  return std::nullopt;
}

Value JoinTexts(State& state, const std::vector<Item>& items, const Value& separator) {
  Value joined = Only(Text());
  Guard started = kNever;
  for (const Item& item : items) {
    const Guard present = item.presence.guard;
    state.When(state.And(present, started),
               [&] { state.Store(joined, Concatenate(state, joined, separator)); });
    state.When(present, [&] { state.Store(joined, Concatenate(state, joined, item.value)); });
    started = state.Or(started, present);
  }
  return joined;
}

}  // namespace dowser::scan
