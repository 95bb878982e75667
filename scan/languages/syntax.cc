#include "scan/languages/syntax.h"

#include <algorithm>
#include <mutex>

#include "absl/strings/str_replace.h"
#include "base/views.h"
#include "scan/limits.h"
#include "scan/words.h"

namespace dowser::scan {
namespace {

// A node that a lowering made up stands at the line of the syntax that it came from.
void FillInLines(Node& node, int line) {
  if (node.line != 0) return;
  node.line = line;
  for (Node& child : node.children) FillInLines(child, line);
}

// Most strings have no expression in them.
Node FoldText(Node join) {
  std::string text;
  for (const Node& piece : join.children) {
    if (piece.form != Form::kText) return join;
    text += piece.text;
  }
  return NewNode(Form::kText, text);
}

}  // namespace

const Vocabulary& Vocabulary::Of(const TSLanguage* grammar, std::span<const Lowering> table) {
  static std::mutex mutex;
  static std::map<const TSLanguage*, Vocabulary> known;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = known.try_emplace(grammar);
  Vocabulary& vocabulary = entry->second;
  if (!is_new) return vocabulary;
  absl::flat_hash_map<std::string_view, const Lowering*> by_type;
  for (const Lowering& lowering : table) {
    ForEachPiece(lowering.types, ' ', [&](std::string_view type) { by_type[type] = &lowering; });
  }
  for (uint32_t symbol = 0; symbol < ts_language_symbol_count(grammar); ++symbol) {
    vocabulary.lowerings.push_back(by_type[ts_language_symbol_name(grammar, symbol)]);
  }
  for (uint32_t field = 1; field <= ts_language_field_count(grammar); ++field) {
    vocabulary.fields[ts_language_field_name_for_id(grammar, field)] = field;
  }
  return vocabulary;
}

TSFieldId Vocabulary::FieldNamed(std::string_view name) const {
  const auto found = fields.find(name);
  return found == fields.end() ? 0 : found->second;
}

std::string_view Syntax::type() const { return *this ? ts_node_type(node_) : ""; }

std::string_view Syntax::text() const {
  if (!*this) return "";
  const uint32_t start = ts_node_start_byte(node_);
  return file_->source.substr(start, ts_node_end_byte(node_) - start);
}

int Syntax::line() const { return static_cast<int>(ts_node_start_point(node_).row) + 1; }

Syntax Syntax::operator[](std::string_view field) const {
  if (!*this) return *this;
  return {ts_node_child_by_field_id(node_, file_->vocabulary.FieldNamed(field)), *file_};
}

template <typename Visit>
void Syntax::ForEachChild(Visit visit) const {
  if (!*this || ts_node_child_count(node_) == 0) return;
  TSTreeCursor cursor = ts_tree_cursor_new(node_);
  ts_tree_cursor_goto_first_child(&cursor);
  do {
    visit(Syntax(ts_tree_cursor_current_node(&cursor), *file_), cursor);
  } while (ts_tree_cursor_goto_next_sibling(&cursor));
  ts_tree_cursor_delete(&cursor);
}

template <typename Visit>
void Syntax::ForEachChildIn(std::string_view field, Visit visit) const {
  const TSFieldId id = field.empty() ? 0 : file_->vocabulary.FieldNamed(field);
  if (id == 0 && !field.empty()) return;
  ForEachChild([&](Syntax child, const TSTreeCursor& cursor) {
    const bool belongs =
        id == 0 ? ts_node_is_named(child.node_) && !ts_node_is_extra(child.node_)
                : ts_tree_cursor_current_field_id(&cursor) == id && child.type() != ",";
    if (belongs) visit(child);
  });
}

std::vector<Syntax> Syntax::Children(std::string_view field) const {
  std::vector<Syntax> children;
  ForEachChildIn(field, [&](Syntax child) { children.push_back(child); });
  return children;
}

Syntax Syntax::FirstChild() const {
  const std::vector<Syntax> children = Children();
  return children.empty() ? Syntax({}, *file_) : children[0];
}

Syntax Syntax::Find(std::string_view types) const {
  Syntax found({}, *file_);
  ForEachChild([&](Syntax child, const TSTreeCursor& /*cursor*/) {
    if (!found && IsOneOf(child.type(), types)) found = child;
  });
  return found;
}

Node Syntax::Lower() const {
  if (!*this) return NewNode(Form::kSequence);
  if (file_->depth == limits::kSyntaxNesting) NoteError();
  if (ts_node_is_error(node_) || file_->depth == limits::kSyntaxNesting) return {.line = line()};
  ++file_->depth;
  const Lowering* lowering = file_->vocabulary.lowerings[ts_node_symbol(node_)];
  Node node = lowering == nullptr ? LowerChildren(Form::kOpaque) : Apply(*lowering);
  --file_->depth;

  // What the parser made of code around an error would be a guess.
  Node& value = node.form == Form::kDeclare ? node.children[1] : node;
  if (value.IsFunction() && HasError()) LeaveUnread(value);
  FillInLines(node, line());
  return node;
}

Node Syntax::LowerChildren(Form form, std::string_view field) const {
  Node node = NewNode(form);
  if (*this && field.empty()) node.children.reserve(ts_node_named_child_count(node_));
  ForEachChildIn(field, [&](Syntax child) { node.children.push_back(child.Lower()); });
  return node;
}

Node Syntax::Apply(const Lowering& lowering) const {
  if (lowering.lower != nullptr) return lowering.lower(*this);
  if (lowering.form == Form::kName || lowering.form == Form::kConstant) {
    return NewNode(lowering.form, text());
  }
  Node node = lowering.fields.empty() ? LowerChildren(lowering.form) : NewNode(lowering.form);
  if (!lowering.fields.empty()) node.children.reserve(std::ranges::count(lowering.fields, ' ') + 1);
  ForEachPiece(lowering.fields, ' ',
               [&](std::string_view field) { node.children.push_back((*this)[field].Lower()); });
  if (!lowering.text_field.empty()) node.text = NodeText((*this)[lowering.text_field].text());
  if (node.form == Form::kSpread) node.children.resize(1);
  if (node.form == Form::kJoin) return FoldText(std::move(node));
  if (node.form == Form::kSequence && node.children.size() == 1) return std::move(node.children[0]);
  return node;
}

// The parser also reports tokens that no source has, such as the end of Go's last line in brackets.
// They are not among any node's children.
void Syntax::FindErrors() const {
  std::vector<Syntax> pending = {*this};
  while (!pending.empty()) {
    const Syntax next = pending.back();
    pending.pop_back();
    if (ts_node_is_error(next.node_) || ts_node_is_missing(next.node_)) {
      next.NoteError();
    } else if (ts_node_has_error(next.node_)) {
      next.ForEachChild(
          [&](Syntax child, const TSTreeCursor& /*cursor*/) { pending.push_back(child); });
    }
  }
}

void Syntax::NoteError() const { file_->errors.emplace(ts_node_start_byte(node_), line()); }

bool Syntax::HasError() const {
  const auto next = file_->errors.lower_bound(ts_node_start_byte(node_));
  return next != file_->errors.end() && next->first <= ts_node_end_byte(node_);
}

void Syntax::LeaveUnread(Node& function) const {
  function.children[1] = NewNode(Form::kOpaque, kUnread);
  std::map<uint32_t, uint32_t>& unread = file_->unread_functions;
  const uint32_t start = ts_node_start_byte(node_);
  const uint32_t end = ts_node_end_byte(node_);
  unread.erase(unread.upper_bound(start), unread.upper_bound(end));
  unread.emplace(end, start);
}

Node LowerNothing(Syntax /*syntax*/) { return NewNode(Form::kText); }

Node LowerRawText(Syntax syntax) { return NewNode(Form::kText, syntax.text()); }

// Names and GQL have no use for other escapes, and take any white space for a space.
Node LowerEscapedText(Syntax syntax) {
  return NewNode(Form::kText, absl::StrReplaceAll(Absl(syntax.text()), {{"\\\\", "\\"},
                                                                        {"\\\"", "\""},
                                                                        {"\\'", "'"},
                                                                        {"\\n", " "},
                                                                        {"\\r", " "},
                                                                        {"\\t", " "},
                                                                        {"\\\n", ""},
                                                                        {"\\\r\n", ""}}));
}

Node LowerAssignment(Syntax syntax) {
  const std::string_view op = syntax["operator"].text();
  if (op.size() <= 1)
    return NewNode(Form::kAssign, syntax["left"].Lower(), syntax["right"].Lower());
  return NewNode(Form::kUpdate, op, syntax["left"].Lower(), syntax["right"].Lower());
}

Node LowerIncrement(Syntax syntax) {
  return NewNode(Form::kAssign, syntax.FirstChild().Lower(), Node());
}

Node LowerWhile(Syntax syntax) {
  Node loop = NewNode(Form::kScope);
  const Syntax body = syntax["body"];
  for (const Syntax part : syntax.Children()) {
    if (part.text().data() != body.text().data()) loop.children.push_back(part.Lower());
  }
  loop.children.push_back(NewNode(Form::kLoop, Node(), Node(), body.Lower()));
  return loop;
}

Node LowerTry(Syntax syntax) {
  Node attempt = NewNode(Form::kSequence);
  Node handlers = NewNode(Form::kList);
  Node last = NewNode(Form::kSequence);
  for (const Syntax part : syntax.Children()) {
    if (IsOneOf(part.type(), "catch_clause except_clause")) {
      handlers.children.push_back(part.Lower());
    } else {
      (part.type() == "finally_clause" ? last : attempt).children.push_back(part.Lower());
    }
  }
  return NewNode(Form::kTry, std::move(attempt), std::move(handlers), std::move(last));
}

Node NewCall(Node function, Syntax arguments) {
  Node call = arguments.LowerChildren(Form::kCall);
  call.children.insert(call.children.begin(), std::move(function));
  return call;
}

Node NewClosedCase(Node labels, Node body) {
  return NewNode(Form::kCase, std::move(labels),
                 NewNode(Form::kSequence, std::move(body), NewNode(Form::kBreak)));
}

std::string DotsAsSlashes(std::string_view dotted) {
  std::string path(dotted);
  std::ranges::replace(path, '.', '/');
  return path;
}

}  // namespace dowser::scan
