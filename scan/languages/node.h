#pragma once

// The small common form onto which each language's front end maps its source.

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "scan/languages/node_memory.h"

namespace dowser::scan {

// After each form: what its text means, and then its children.
enum class Form : uint8_t {
  kOpaque,    // Parts that run in order. Its value is unknown.
  kSequence,  // Parts that run in order. Its value is the last one's, or null.
  kScope,     // The same, with variables of its own.

  kText,      // The string.
  kConstant,  // "true", "false", or a number as it was written.
  kNull,
  kName,      // The name.
  kSelf,      // The object or class that a method was called on.
  kSuper,     // The same, with members looked up in the bases of the method's class.
  kImport,    // A path with slashes, which is relative if it starts with a dot.
  kMember,    // The name; the owner.
  kIndex,     // The owner, the key.
  kCall,      // The function, then the arguments.
  kNamed,     // The name of an argument; its value.
  kSpread,    // "**" for named arguments; the list or record.
  kOperator,  // The operator as C or else Python writes it; one or two operands.
  kJoin,      // The pieces of a string.
  kList,      // Items and spreads.
  kRecord,    // Entries and spreads.
  kEntry,     // The key, the value.

  // A target is a name, member or index, a list or record of targets, or a default.
  kDeclare,  // Nothing or kFunctionWide; the target, which is new to its scope, and the value.
  kAssign,   // The target, the value.
  kUpdate,   // An operator such as "+="; the target, the operand.
  kDefault,  // A target, and what it gets for want of a value.

  kIf,      // Pairs of a condition and its branch, and perhaps a last branch for all else.
  kSwitch,  // The subject, then the cases.
  kCase,    // A list of labels, empty for the default; the body, which falls through.
  kLoop,    // The target, the collection, the body. Its value lists those of the body.
  kTry,     // The attempt, a list of handlers, and what runs last in any case.
  kBreak,
  kContinue,
  kReturn,  // The value.
  kThrow,   // What is thrown.

  kFunction,  // A list of targets and spreads; the body. In a class, its self is the class.
  kMethod,    // The same, and its self is an object.
  kGetter,    // A method that is called by reading it.
  kClass,     // A list of bases; the body, which declares the members.
};

// The name that front ends give to a constructor, and the one that a wildcard import declares.
inline constexpr std::string_view kConstructor = "constructor";
inline constexpr std::string_view kWildcard = "*";
// Marks a declaration that belongs to its whole function, and not to the nearest scope.
inline constexpr std::string_view kFunctionWide = "var";
// Marks an opaque value as a constant of an enum. Its parts are the constructor's arguments.
inline constexpr std::string_view kEnumConstant = "enum";
// Marks an opaque value as the body of a function that does not parse.
inline constexpr std::string_view kUnread = "unread";
// The member of a Go struct that holds the kind which its tags give it.
inline constexpr std::string_view kTaggedKind = "@kind";
// What a JavaScript module exports as a whole.
inline constexpr std::string_view kDefaultExport = "default";

struct Node;
using Nodes = std::vector<Node, NodeAllocator<Node>>;

struct Node {
  Form form = Form::kOpaque;
  int line = 0;
  NodeText text;
  Nodes children;

  const Node& operator[](size_t position) const { return children[position]; }

  bool IsFunction() const {
    return form == Form::kFunction || form == Form::kMethod || form == Form::kGetter;
  }

  bool IsUnread() const { return children[1].form == Form::kOpaque && children[1].text == kUnread; }

  // Whether a function can be called with so many positional arguments, and no others.
  bool Accepts(int count) const {
    const Nodes& parameters = children[0].children;
    const auto optional = std::ranges::count_if(parameters, [](const Node& parameter) {
      return parameter.form == Form::kSpread || parameter.form == Form::kDefault;
    });
    return count >= std::ssize(parameters) - optional &&
           (count <= std::ssize(parameters) ||
            std::ranges::count(parameters, Form::kSpread, &Node::form) > 0);
  }
};

// Unlike a list in braces, these move their children into the node.
template <typename... Children>
Node NewNode(Form form, std::string_view text, Children... children) {
  Node node{.form = form, .text = NodeText(text)};
  node.children.reserve(sizeof...(children));
  (node.children.push_back(std::move(children)), ...);
  return node;
}

template <typename... Children>
Node NewNode(Form form, Node first, Children... rest) {
  return NewNode(form, "", std::move(first), std::move(rest)...);
}

inline Node NewNode(Form form, Nodes children = {}) {
  return {.form = form, .children = std::move(children)};
}

inline Node NewName(std::string_view name) { return NewNode(Form::kName, name); }

inline Node NewDeclaration(std::string_view name, Node value) {
  return NewNode(Form::kDeclare, NewName(name), std::move(value));
}

}  // namespace dowser::scan
