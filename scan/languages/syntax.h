#pragma once

// What a front end is written with: tree-sitter's nodes, and a table that lowers them.

#include <tree_sitter/api.h>

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "scan/languages/node.h"

namespace dowser::scan {

class Syntax;

// How nodes of some types become the common form. A type that no row names becomes opaque, so
// every type that branches, repeats or declares must have a row.
struct Lowering {
  // To `form`, with those fields as its children, or else with all its children. Its text is that
  // of `text_field`; a name or constant has its own.
  constexpr Lowering(std::string_view types, Form form, std::string_view fields = "",
                     std::string_view text_field = "")
      : types(types), form(form), fields(fields), text_field(text_field) {}
  constexpr Lowering(std::string_view types, Node (*lower)(Syntax)) : types(types), lower(lower) {}

  std::string_view types;  // Separated by spaces, as `fields` are.
  Form form = Form::kOpaque;
  std::string_view fields;
  std::string_view text_field;
  Node (*lower)(Syntax) = nullptr;
};

// A grammar's types and fields by their numbers, since tree-sitter is slow to look up names.
struct Vocabulary {
  // Lasts as long as the process. Any thread may ask.
  static const Vocabulary& Of(const TSLanguage* grammar, std::span<const Lowering> table);

  // 0 if the grammar has no such field.
  TSFieldId FieldNamed(std::string_view name) const;

  std::vector<const Lowering*> lowerings;  // By symbol; null if no row names it.
  absl::flat_hash_map<std::string_view, TSFieldId> fields;
};

// A node of tree-sitter's, or the absence of one: that has no type, text or children.
class Syntax {
 public:
  struct File {
    std::string_view source;
    const Vocabulary& vocabulary;
    int depth = 0;
    std::map<uint32_t, int> errors;                 // The line of each, by its offset.
    std::map<uint32_t, uint32_t> unread_functions;  // The start of each outermost one, by its end.
  };

  Syntax(TSNode node, File& file) : node_(node), file_(&file) {}

  explicit operator bool() const { return !ts_node_is_null(node_); }
  std::string_view type() const;
  std::string_view text() const;
  int line() const;

  Syntax operator[](std::string_view field) const;
  // The named children, without comments; if `field` is given, all the children in that field.
  std::vector<Syntax> Children(std::string_view field = "") const;
  Syntax FirstChild() const;
  // The first child, keywords included, that has one of `types`.
  Syntax Find(std::string_view types) const;

  // Notes the syntax errors below this node. Call it on the root, before lowering.
  void FindErrors() const;

  // An absent node becomes an empty sequence.
  Node Lower() const;
  // A node of `form` whose children are this one's, or those in `field`.
  Node LowerChildren(Form form, std::string_view field = "") const;

 private:
  template <typename Visit>
  void ForEachChild(Visit visit) const;
  template <typename Visit>
  void ForEachChildIn(std::string_view field, Visit visit) const;
  Node Apply(const Lowering& lowering) const;
  void NoteError() const;
  bool HasError() const;
  void LeaveUnread(Node& function) const;

  TSNode node_;
  File* file_;
};

// Lowerings that several languages share.
Node LowerNothing(Syntax syntax);
Node LowerRawText(Syntax syntax);
Node LowerEscapedText(Syntax syntax);
// Of a node with the fields `left`, `operator` and `right`.
Node LowerAssignment(Syntax syntax);
// Of `x++` and the like.
Node LowerIncrement(Syntax syntax);
// Of a loop with a `body`. The rest of it is a header that runs first.
Node LowerWhile(Syntax syntax);
Node LowerTry(Syntax syntax);

Node NewCall(Node function, Syntax arguments);
// A case that does not fall through.
Node NewClosedCase(Node labels, Node body);

// "a.b" as "a/b".
std::string DotsAsSlashes(std::string_view dotted);

}  // namespace dowser::scan
