#include "scan/program/module.h"

#include "absl/strings/str_format.h"
#include "base/text.h"
#include "base/views.h"
#include "scan/limits.h"
#include "scan/words.h"

namespace dowser::scan {
namespace {

ParsedFile ParseWithinLimit(const SourceFile& file, const Language& language) {
  if (file.text.size() > limits::kFileBytes) return {.damage = {{.text = file.text}}};
  return Parse(language, file.path, WithoutBom(file.text));
}

}  // namespace

std::string Qualified(std::string_view owner, std::string_view name) {
  return owner.empty() ? std::string(name) : absl::StrFormat("%s.%s", owner, name);
}

std::string_view Definition::owner() const { return WithoutLastPiece(name, '.'); }

std::string_view Definition::own_name() const { return LastPiece(name, '.'); }

bool Definition::IsImport() const {
  const Node* node = &value();
  while (node->form == Form::kMember) node = &(*node)[0];
  return node->form == Form::kImport;
}

std::string_view Routine::CalledAs() const {
  if (name == kConstructor) return LastPiece(owner, '.');
  if (name != kDefaultExport) return name;
  const std::string_view path = WithoutLastPiece(module->path(), '.');
  const bool is_folder = LastPiece(path, '/') == module->language().folder_module;
  return LastPiece(is_folder ? WithoutLastPiece(path, '/') : path, '/');
}

Module::Module(const SourceFile& file, const Language& language)
    : file_(file), language_(language), parsed_(ParseWithinLimit(file, language)) {
  routines_.push_back({this, "", "", &parsed_.root});
  Index(parsed_.root, "", "");
  NoteChanges(parsed_.root);
}

Location Module::At(int line) const {
  const std::string_view source = WithoutBom(file_.text);
  while (std::ssize(line_starts_) < line)
    line_starts_.push_back(source.find('\n', line_starts_.back()) + 1);
  const std::string_view rest =
      source.substr(line_starts_[std::max(line, 1) - 1], limits::kLineBytes);
  const std::string_view whole = rest.substr(0, rest.find('\n'));
  const std::string_view text = View(absl::StripAsciiWhitespace(Absl(whole)));
  const auto indent = static_cast<size_t>(text.data() - whole.data());
  return {file_.path, line, std::string(text), indent, /*from_root=*/true};
}

const std::vector<Definition>& Module::Find(std::string_view name) const {
  static const std::vector<Definition> kNone;
  const auto found = definitions_.find(Absl(name));
  return found == definitions_.end() ? kNone : found->second;
}

std::vector<std::string_view> Module::AliasesOf(std::string_view name) const {
  std::vector<std::string_view> aliases;
  const auto [begin, end] = aliases_.equal_range(name);
  for (auto entry = begin; entry != end; ++entry) aliases.push_back(entry->second);
  return aliases;
}

bool Module::ChangesVariable(std::string_view name) const {
  return changed_variables_.contains(Absl(name));
}

bool Module::ChangesMember(std::string_view name) const {
  return changed_members_.contains(Absl(name)) ||
         (language_.implicit_self && ChangesVariable(name));
}

// `name` is what `node` is being given, if anything.
void Module::Index(const Node& node, const std::string& owner, std::string_view name) {
  if (node.IsFunction()) {
    routines_.push_back({this, name, owner, &node});
  } else if (node.form == Form::kDeclare) {
    IndexDeclaration(node, owner);
  } else if (node.form == Form::kAssign || node.form == Form::kEntry) {
    Index(node[1], owner, node[0].text);
  } else {
    for (const Node& child : node.children) Index(child, owner, "");
  }
}

void Module::IndexDeclaration(const Node& declaration, const std::string& owner) {
  ForEachBoundName(declaration[0], [&](std::string_view name) {
    const std::string qualified = Qualified(owner, name);
    definitions_[qualified].push_back({this, qualified, &declaration});
  });
  NoteAliases(declaration);
  const Node& value = declaration[1];
  const std::string_view name = LastPiece(declaration[0].text, '.');
  const std::string qualified = Qualified(owner, declaration[0].text);
  if (value.form == Form::kClass) {
    classes_.push_back(qualified);
    Index(value[1], qualified, "");
    return;
  }
  if (!owner.empty() && value.form == Form::kCall) {
    routines_.push_back({this, name, owner, &declaration});
  }
  Index(value, std::string(WithoutLastPiece(qualified, '.')), name);
}

// Of `import {a as b}`, `const {a: b} = require(...)`, `b = a` and their like.
void Module::NoteAliases(const Node& declaration) {
  const Node& target = declaration[0];
  const Node* value = &declaration[1];
  if (value->form == Form::kMember && value->text == kDefaultExport) value = &(*value)[0];
  if (value->form == Form::kImport || value->form == Form::kMember || value->form == Form::kName) {
    if (target.form == Form::kName) aliases_.emplace(LastPiece(value->text, '/'), target.text);
  }
  if (target.form != Form::kRecord) return;
  for (const Node& entry : target.children) {
    if (entry.form == Form::kEntry) aliases_.emplace(entry[0].text, entry[1].text);
  }
}

void Module::NoteChanges(const Node& node) {
  if (node.form == Form::kDeclare && node[0].text == kConstructor) return;
  const bool assigns = node.form == Form::kAssign || node.form == Form::kUpdate;
  const bool declares_part = node.form == Form::kDeclare &&
                             (node[0].form == Form::kMember || node[0].form == Form::kIndex);
  if (assigns || declares_part) NoteChange(node[0]);
  if (node.form == Form::kCall && node[0].form == Form::kMember) {
    for (const std::string_view methods : {kAddOne, kAddMany, kAddEntry}) {
      if (IsOneOf(node[0].text, methods)) NoteChange(node[0][0]);
    }
  }
  for (const Node& child : node.children) NoteChanges(child);
}

void Module::NoteChange(const Node& target) {
  if (target.form == Form::kIndex) return NoteChange(target[0]);
  if (target.form == Form::kMember) changed_members_.emplace(Absl(target.text));
  ForEachBoundName(target, [&](std::string_view name) { changed_variables_.emplace(Absl(name)); });
}

}  // namespace dowser::scan
