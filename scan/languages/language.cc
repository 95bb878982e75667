#include "scan/languages/language.h"

#include <tree_sitter/api.h>

#include <memory>

#include "scan/languages/parser_memory.h"
#include "scan/languages/syntax.h"
#include "scan/limits.h"
#include "scan/words.h"

namespace dowser::scan {
namespace {

const char* ReadSource(void* payload, uint32_t offset, TSPoint /*position*/, uint32_t* length) {
  const std::string_view source = *static_cast<const std::string_view*>(payload);
  const std::string_view rest = source.substr(std::min<size_t>(offset, source.size()));
  *length = rest.size();
  return rest.data();
}

// Null if the parser needs too many steps, as its recovery from errors can.
const TSTree* ParseTree(const TSLanguage* grammar, std::string_view source) {
  const std::unique_ptr<TSParser, decltype(&ts_parser_delete)> parser(ts_parser_new(),
                                                                      ts_parser_delete);
  ts_parser_set_language(parser.get(), grammar);
  int rounds_left = limits::kParserRounds;
  const auto is_over = [](TSParseState* state) { return --*static_cast<int*>(state->payload) < 0; };
  const TSInput input{.payload = &source, .read = ReadSource, .encoding = TSInputEncodingUTF8};
  return ts_parser_parse_with_options(parser.get(), nullptr, input, {&rounds_left, is_over});
}

std::vector<Damage> DamageOf(const Syntax::File& file) {
  std::vector<Damage> damage;
  for (const auto& [offset, line] : file.errors) {
    const auto function = file.unread_functions.lower_bound(offset);
    if (function == file.unread_functions.end() || function->second > offset) {
      return {{line, file.source}};
    }
    const auto [end, start] = *function;
    const std::string_view text = file.source.substr(start, end - start);
    if (damage.empty() || damage.back().text.data() != text.data()) damage.push_back({line, text});
  }
  return damage;
}

}  // namespace

const Language* LanguageOf(std::string_view file) {
  const size_t dot = file.rfind('.');
  if (dot == std::string_view::npos) return nullptr;
  for (const Language* language : {&Go(), &Java(), &JavaScript(), &Python()}) {
    if (IsOneOf(file.substr(dot + 1), language->extensions)) return language;
  }
  return nullptr;
}

ParsedFile Parse(const Language& language, std::string_view file, std::string_view source) {
  const ParserMemory memory;  // It owns the tree.
  const TSLanguage* grammar = language.grammar(file);
  const TSTree* tree = ParseTree(grammar, source);
  if (tree == nullptr) return {.damage = {{.text = source}}};
  Syntax::File context{source, Vocabulary::Of(grammar, language.lowerings)};
  const Syntax root(ts_tree_root_node(tree), context);
  root.FindErrors();
  ParsedFile parsed;
  node_memory = &parsed.memory;
  parsed.root = root.Lower();
  node_memory = nullptr;
  parsed.damage = DamageOf(context);
  return parsed;
}

}  // namespace dowser::scan
