#include "absl/strings/str_format.h"
#include "scan/languages/language.h"
#include "scan/languages/syntax.h"
#include "scan/limits.h"
#include "scan/words.h"

extern "C" const TSLanguage* tree_sitter_java();

namespace dowser::scan {
namespace java {
namespace {

Node File(Syntax syntax) {
  return NewNode(Form::kSequence, NewDeclaration(kWildcard, NewNode(Form::kImport, ".")),
                 syntax.LowerChildren(Form::kSequence));
}

// The package ends before the first name that starts with a capital, which is also the file's.
Node Import(Syntax syntax) {
  const std::string_view dotted = syntax.FirstChild().text();
  Node imported = NewNode(Form::kImport);
  int depth = 0;
  ForEachPiece(dotted, '.', [&](std::string_view name) {
    if (imported.form == Form::kImport) {
      const bool is_class = absl::ascii_isupper(name[0]);
      if (is_class || name.end() == dotted.end())
        imported.text = NodeText(DotsAsSlashes({dotted.begin(), name.end()}));
      if (!is_class) return;
    }
    if (++depth < limits::kSyntaxNesting)
      imported = NewNode(Form::kMember, name, std::move(imported));
  });
  return NewDeclaration(syntax.Find("asterisk") ? kWildcard : LastPiece(dotted, '.'),
                        std::move(imported));
}

Node FirstPart(Syntax syntax) { return syntax.FirstChild().Lower(); }

Node QualifiedType(Syntax syntax) {
  return NewNode(Form::kMember, LastPiece(syntax.text(), '.'), FirstPart(syntax));
}

Node Parameters(Syntax syntax) {
  if (syntax.type() == "identifier") return NewNode(Form::kList, syntax.Lower());
  Node list = NewNode(Form::kList);
  for (const Syntax parameter : syntax.Children()) {
    if (const Syntax variadic = parameter.Find("variable_declarator")) {
      list.children.push_back(NewNode(Form::kSpread, variadic["name"].Lower()));
    } else {
      list.children.push_back((parameter["name"] ? parameter["name"] : parameter).Lower());
    }
  }
  return list;
}

Node Method(Syntax syntax) {
  if (!syntax["body"]) return {};
  const bool is_static = static_cast<bool>(syntax.Find("modifiers").Find("static"));
  const bool constructs = syntax.type() == "constructor_declaration";
  return NewDeclaration(constructs ? kConstructor : syntax["name"].text(),
                        NewNode(is_static ? Form::kFunction : Form::kMethod,
                                Parameters(syntax["parameters"]), syntax["body"].Lower()));
}

Node Lambda(Syntax syntax) {
  Node body = syntax["body"].Lower();
  if (syntax["body"].type() != "block") body = NewNode(Form::kReturn, std::move(body));
  return NewNode(Form::kFunction, Parameters(syntax["parameters"]), std::move(body));
}

// An annotation is a member, such as "@Entity", whose value is a record of its elements.
Node Annotation(Syntax syntax) {
  Node elements = NewNode(Form::kRecord);
  for (const Syntax pair : syntax["arguments"].Children()) {
    if (!pair["key"]) continue;
    elements.children.push_back(
        NewNode(Form::kEntry, LowerRawText(pair["key"]), pair["value"].Lower()));
  }
  return NewDeclaration(absl::StrFormat("@%s", LastPiece(syntax["name"].text(), '.')),
                        std::move(elements));
}

Node Class(Syntax syntax) {
  Node body = NewNode(Form::kSequence, syntax.Find("modifiers").LowerChildren(Form::kSequence),
                      syntax["body"].Lower());
  for (const Syntax component : syntax["parameters"].Children()) {
    body.children.push_back(NewDeclaration(component["name"].text(), Node()));
  }
  // An interface may give constants and default methods.
  Node bases = syntax["superclass"].LowerChildren(Form::kList);
  if (const Syntax arguments = syntax["superclass"].FirstChild().Find("type_arguments")) {
    bases.children[0] =
        NewNode(Form::kIndex, std::move(bases.children[0]), arguments.LowerChildren(Form::kList));
  }
  const Syntax interfaces =
      syntax["interfaces"] ? syntax["interfaces"] : syntax.Find("extends_interfaces");
  for (const Syntax base : interfaces.FirstChild().Children())
    bases.children.push_back(base.Lower());
  return NewDeclaration(syntax["name"].text(),
                        NewNode(Form::kClass, std::move(bases), std::move(body)));
}

Node Variables(Syntax syntax) { return syntax.LowerChildren(Form::kSequence, "declarator"); }

Node Variable(Syntax syntax) {
  const Syntax value = syntax["value"];
  return NewDeclaration(syntax["name"].text(), value ? value.Lower() : Node());
}

// One with a body may override any method.
Node EnumConstant(Syntax syntax) {
  Node constant = syntax["arguments"].LowerChildren(Form::kOpaque);
  if (!syntax["body"]) constant.text = NodeText(kEnumConstant);
  return NewDeclaration(syntax["name"].text(), std::move(constant));
}

Node Call(Syntax syntax) {
  const Syntax name = syntax["name"];
  Node function = name.Lower();
  if (syntax["object"]) function = NewNode(Form::kMember, name.text(), syntax["object"].Lower());
  return NewCall(std::move(function), syntax["arguments"]);
}

Node New(Syntax syntax) {
  Node call = NewCall(syntax["type"].Lower(), syntax["arguments"]);
  const Syntax anonymous = syntax.Find("class_body");
  if (!anonymous) return call;
  return NewNode(Form::kOpaque, std::move(call),
                 NewNode(Form::kClass, NewNode(Form::kList), anonymous.Lower()));
}

Node OtherConstructor(Syntax syntax) {
  return NewCall(NewNode(Form::kMember, kConstructor, syntax["constructor"].Lower()),
                 syntax["arguments"]);
}

Node Array(Syntax syntax) {
  return syntax["value"] ? syntax["value"].Lower() : syntax.LowerChildren(Form::kOpaque);
}

Node For(Syntax syntax) {
  return NewNode(Form::kScope, NewNode(Form::kLoop, syntax["name"].Lower(), syntax["value"].Lower(),
                                       syntax["body"].Lower()));
}

Node Switch(Syntax syntax) {
  Node choice = NewNode(Form::kSwitch, syntax["condition"].Lower());
  for (const Syntax branch : syntax["body"].Children()) {
    Node labels = NewNode(Form::kList);
    Node body = NewNode(Form::kSequence);
    for (const Syntax part : branch.Children()) {
      if (part.type() != "switch_label") {
        body.children.push_back(part.Lower());
        continue;
      }
      for (const Syntax label : part.Children()) labels.children.push_back(label.Lower());
    }
    choice.children.push_back(branch.type() == "switch_rule"
                                  ? NewClosedCase(std::move(labels), std::move(body))
                                  : NewNode(Form::kCase, std::move(labels), std::move(body)));
  }
  return choice;
}

constexpr Lowering kLowerings[] = {
    {"program", File},
    {"expression_statement parenthesized_expression class_body interface_body enum_body "
     "enum_body_declarations constructor_body",
     Form::kSequence},
    {"block", Form::kScope},
    {"cast_expression", Form::kSequence, "value"},
    {"identifier type_identifier", Form::kName},
    {"generic_type class_literal", FirstPart},
    {"scoped_type_identifier", QualifiedType},
    {"decimal_integer_literal true false", Form::kConstant},
    {"null_literal", Form::kNull},
    {"this", Form::kSelf},
    {"super", Form::kSuper},
    {"string_literal", Form::kJoin},
    {"string_fragment multiline_string_fragment", LowerRawText},
    {"escape_sequence", LowerEscapedText},
    {"array_initializer", Form::kList},
    {"array_creation_expression", Array},
    {"field_access", Form::kMember, "object", "field"},
    {"array_access", Form::kIndex, "array index"},
    {"method_invocation", Call},
    {"object_creation_expression", New},
    {"explicit_constructor_invocation", OtherConstructor},
    {"binary_expression", Form::kOperator, "left right", "operator"},
    {"unary_expression", Form::kOperator, "operand", "operator"},
    {"local_variable_declaration field_declaration constant_declaration", Variables},
    {"variable_declarator resource", Variable},
    {"enum_constant", EnumConstant},
    {"assignment_expression", LowerAssignment},
    {"update_expression", LowerIncrement},
    {"package_declaration", LowerNothing},
    {"import_declaration", Import},
    {"if_statement ternary_expression", Form::kIf, "condition consequence alternative"},
    {"switch_expression", Switch},
    {"enhanced_for_statement", For},
    {"for_statement while_statement do_statement", LowerWhile},
    {"try_statement try_with_resources_statement", LowerTry},
    {"break_statement yield_statement", Form::kBreak},
    {"continue_statement", Form::kContinue},
    {"return_statement", Form::kReturn},
    {"throw_statement", Form::kThrow},
    {"method_declaration constructor_declaration", Method},
    {"lambda_expression", Lambda},
    {"annotation marker_annotation", Annotation},
    {"class_declaration interface_declaration enum_declaration record_declaration", Class},
};

}  // namespace
}  // namespace java

const Language& Java() {
  static constexpr Language kJava = {.extensions = "java",
                                     .grammar = [](std::string_view) { return tree_sitter_java(); },
                                     .lowerings = java::kLowerings,
                                     .packaging = Packaging::kClassFiles,
                                     .implicit_self = true,
                                     .overloads = true};
  return kJava;
}

}  // namespace dowser::scan
