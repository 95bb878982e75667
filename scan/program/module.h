#pragma once

// A parsed file, with an index of what it defines.

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/container/node_hash_map.h"
#include "scan/languages/language.h"
#include "scan/source_file.h"
#include "suggest/location.h"

namespace dowser::scan {

class Module;

// A declaration outside any function.
struct Definition {
  const Module* module;
  std::string name;  // After those of its classes, as in "Task.query".
  const Node* declaration;

  const Node& value() const { return (*declaration)[1]; }
  std::string_view owner() const;
  std::string_view own_name() const;
  bool IsImport() const;
};

// Code at which an analysis can start: an outermost function, the declaration of a field, or the
// file's top level.
struct Routine {
  const Module* module;
  std::string_view name;  // May be empty.
  std::string owner;      // Its class, or nothing.
  const Node* code;

  // A constructor goes by the name of its class, and a default export by that of its module.
  std::string_view CalledAs() const;

  // Whether it has a name or member for which `matches(node, is_called)` holds.
  template <typename Matches>
  bool Mentions(Matches matches) const;
};

class Module {
 public:
  Module(const SourceFile& file, const Language& language);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  const std::string& path() const { return file_.path; }
  const Language& language() const { return language_; }
  const Node& root() const { return parsed_.root; }
  const std::vector<Damage>& damage() const { return parsed_.damage; }
  const std::vector<Routine>& routines() const { return routines_; }
  const std::vector<std::string>& classes() const { return classes_; }

  Location At(int line) const;

  // In the order of the source.
  const std::vector<Definition>& Find(std::string_view name) const;

  // The other names under which this file imports something called `name`.
  std::vector<std::string_view> AliasesOf(std::string_view name) const;

  // Whether code other than a constructor gives a new value or new contents to a variable, or to a
  // member, of this name.
  bool ChangesVariable(std::string_view name) const;
  bool ChangesMember(std::string_view name) const;

 private:
  void Index(const Node& node, const std::string& owner, std::string_view name);
  void IndexDeclaration(const Node& declaration, const std::string& owner);
  void NoteAliases(const Node& declaration);
  void NoteChanges(const Node& node);
  void NoteChange(const Node& target);

  const SourceFile& file_;
  const Language& language_;
  ParsedFile parsed_;
  mutable std::vector<size_t> line_starts_{0};  // As far as they have been needed.
  absl::node_hash_map<std::string, std::vector<Definition>> definitions_;
  std::vector<Routine> routines_;
  std::vector<std::string> classes_;
  std::multimap<std::string_view, std::string_view> aliases_;
  absl::flat_hash_set<std::string> changed_variables_;
  absl::flat_hash_set<std::string> changed_members_;
};

// "owner.name", or the name alone.
std::string Qualified(std::string_view owner, std::string_view name);

// The methods by which the languages add to a list or record.
inline constexpr std::string_view kAddOne = "append add push unshift";
inline constexpr std::string_view kAddMany = "extend addAll update putAll";
inline constexpr std::string_view kAddEntry = "put set setdefault";

// Calls `visit` with each name that `target` gives a value.
template <typename Visit>
void ForEachBoundName(const Node& target, Visit visit) {
  switch (target.form) {
    case Form::kName:
      return visit(target.text);
    case Form::kDefault:
      return ForEachBoundName(target[0], visit);
    case Form::kList:
    case Form::kRecord:
    case Form::kEntry:
    case Form::kSpread:
      for (const Node& part : target.children) ForEachBoundName(part, visit);
      return;
    default:
      return;
  }
}

// As Routine::Mentions, for any code. It looks into functions only if asked to.
template <typename Matches>
bool HasMention(const Node& node, bool in_functions, Matches matches, bool called = false) {
  if (node.form == Form::kName || (node.form == Form::kMember && node[0].form != Form::kImport)) {
    if (matches(node, called)) return true;
  }
  if (!in_functions && (node.IsFunction() || node.form == Form::kClass)) return false;
  for (const Node& child : node.children) {
    const bool is_first = &child == node.children.data();
    if (is_first && node.form == Form::kDeclare) continue;
    if (HasMention(child, in_functions, matches, is_first && node.form == Form::kCall)) return true;
  }
  return false;
}

template <typename Matches>
bool Routine::Mentions(Matches matches) const {
  return HasMention(*code, code->IsFunction(), matches);
}

}  // namespace dowser::scan
