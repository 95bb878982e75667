// JavaScript and TypeScript. TypeScript's grammars read both.

#include "scan/languages/language.h"
#include "scan/languages/syntax.h"
#include "scan/words.h"

extern "C" const TSLanguage* tree_sitter_tsx();
extern "C" const TSLanguage* tree_sitter_typescript();

namespace dowser::scan {
namespace javascript {
namespace {

Node Module(Syntax literal) {
  std::string_view path = literal.FirstChild().text();
  if (LanguageOf(path) == &JavaScript()) path = WithoutLastPiece(path, '.');
  return NewNode(Form::kImport, path);
}

// Of `{a, b as c}` in an import or export. `source` is absent in an export of this file's names.
void AddSpecifiers(Syntax specifiers, Syntax source, Node& declarations) {
  for (const Syntax specifier : specifiers.Children()) {
    const std::string_view name = specifier["name"].text();
    const std::string_view alias = specifier["alias"] ? specifier["alias"].text() : name;
    if (!source && alias == name) continue;
    declarations.children.push_back(NewDeclaration(
        alias, source ? NewNode(Form::kMember, name, Module(source)) : NewName(name)));
  }
}

Node Import(Syntax syntax) {
  if (const Syntax require = syntax.Find("import_require_clause")) {
    return NewDeclaration(require.FirstChild().text(), Module(require["source"]));
  }
  const Syntax source = syntax["source"];
  Node imports = NewNode(Form::kSequence);
  for (const Syntax part : syntax.Find("import_clause").Children()) {
    if (part.type() == "named_imports") {
      AddSpecifiers(part, source, imports);
    } else if (part.type() == "namespace_import") {
      imports.children.push_back(NewDeclaration(part.FirstChild().text(), Module(source)));
    } else {
      imports.children.push_back(
          NewDeclaration(part.text(), NewNode(Form::kMember, kDefaultExport, Module(source))));
    }
  }
  return imports;
}

Node Export(Syntax syntax) {
  if (syntax["value"]) return NewDeclaration(kDefaultExport, syntax["value"].Lower());
  if (syntax.Find("*")) return NewDeclaration(kWildcard, Module(syntax["source"]));
  const Syntax declaration = syntax["declaration"];
  Node exports = NewNode(Form::kSequence, declaration.Lower());
  if (syntax.Find("default")) {
    exports.children.push_back(NewDeclaration(kDefaultExport, NewName(declaration["name"].text())));
  }
  AddSpecifiers(syntax.Find("export_clause"), syntax["source"], exports);
  return exports;
}

// CommonJS exports by assigning.
Node Assignment(Syntax syntax) {
  const Syntax target = syntax["left"];
  const Syntax value = syntax["right"];
  if (target.text() == "module.exports") return NewDeclaration(kDefaultExport, value.Lower());
  if (!IsOneOf(target["object"].text(), "exports module.exports")) return LowerAssignment(syntax);
  const std::string_view name = target["property"].text();
  return name == value.text() ? Node() : NewDeclaration(name, value.Lower());
}

Node Call(Syntax syntax) {
  const Syntax function = syntax[syntax.type() == "new_expression" ? "constructor" : "function"];
  const Syntax arguments = syntax["arguments"];
  if (IsOneOf(function.text(), "require import") && arguments.FirstChild().type() == "string") {
    return Module(arguments.FirstChild());
  }
  Node callee = function.Lower();
  if (callee.form == Form::kSuper) callee = NewNode(Form::kMember, kConstructor, std::move(callee));
  return NewCall(std::move(callee), arguments);
}

Node Parameter(Syntax syntax) {
  if (!syntax["value"]) return syntax["pattern"].Lower();
  return NewNode(Form::kDefault, syntax["pattern"].Lower(), syntax["value"].Lower());
}

Node Closure(Syntax syntax) {
  Node parameters = syntax["parameters"].LowerChildren(Form::kList);
  if (syntax["parameter"]) parameters.children.push_back(syntax["parameter"].Lower());
  Node body = syntax["body"].Lower();
  if (syntax["body"].type() != "statement_block") body = NewNode(Form::kReturn, std::move(body));
  return NewNode(Form::kFunction, std::move(parameters), std::move(body));
}

Node Function(Syntax syntax) { return NewDeclaration(syntax["name"].text(), Closure(syntax)); }

Node Method(Syntax syntax) {
  Node method = Closure(syntax);
  if (!syntax.Find("static")) method.form = syntax.Find("get") ? Form::kGetter : Form::kMethod;
  // In TypeScript, a constructor's parameter with a modifier is also a field.
  for (const Syntax parameter : syntax["parameters"].Children()) {
    if (!parameter.Find("accessibility_modifier readonly")) continue;
    const std::string_view name = parameter["pattern"].text();
    Nodes& body = method.children[1].children;
    body.insert(
        body.begin(),
        NewNode(Form::kAssign, NewNode(Form::kMember, name, NewNode(Form::kSelf)), NewName(name)));
  }
  return NewDeclaration(syntax["name"].text(), std::move(method));
}

Node Field(Syntax syntax) {
  Node value = syntax["value"] ? syntax["value"].Lower() : Node();
  if (value.IsFunction() && !syntax.Find("static")) value.form = Form::kMethod;
  return NewDeclaration(syntax["name"].text(), std::move(value));
}

Node ClassValue(Syntax syntax) {
  const Syntax extends = syntax.Find("class_heritage").Find("extends_clause");
  return NewNode(Form::kClass, extends.LowerChildren(Form::kList, "value"), syntax["body"].Lower());
}

Node Class(Syntax syntax) { return NewDeclaration(syntax["name"].text(), ClassValue(syntax)); }

Node Key(Syntax key) {
  return key.type().find("identifier") == std::string_view::npos ? key.Lower() : LowerRawText(key);
}

// Of an object, an object's pattern, or an enum.
Node Entry(Syntax part) {
  if (IsOneOf(part.type(), "spread_element rest_pattern")) return part.Lower();
  if (part.type().starts_with("shorthand")) return NewNode(Form::kEntry, Key(part), part.Lower());
  if (part["left"]) return NewNode(Form::kEntry, Key(part["left"]), part.Lower());
  if (part["key"]) return NewNode(Form::kEntry, Key(part["key"]), part["value"].Lower());
  if (!part["name"]) return NewNode(Form::kEntry, Key(part), Node());
  Node declaration = part.Lower();
  declaration.children.resize(2);
  return NewNode(Form::kEntry, Key(part["name"]), std::move(declaration.children[1]));
}

Node Object(Syntax syntax) {
  Node record = NewNode(Form::kRecord);
  for (const Syntax part : syntax.Children()) record.children.push_back(Entry(part));
  return record;
}

Node Enum(Syntax syntax) { return NewDeclaration(syntax["name"].text(), Object(syntax["body"])); }

Node Variable(Syntax syntax) {
  return NewNode(Form::kDeclare, syntax["name"].Lower(), syntax["value"].Lower());
}

Node FunctionVariables(Syntax syntax) {
  Node variables = syntax.LowerChildren(Form::kSequence);
  for (Node& variable : variables.children) {
    if (variable.form == Form::kDeclare) variable.text = NodeText(kFunctionWide);
  }
  return variables;
}

Node Binary(Syntax syntax) {
  std::string_view op = syntax["operator"].text();
  if (op == "===" || op == "!==") op.remove_suffix(1);
  if (op == "??") op = "||";
  return NewNode(Form::kOperator, op, syntax["left"].Lower(), syntax["right"].Lower());
}

Node Cast(Syntax syntax) { return syntax.FirstChild().Lower(); }

Node For(Syntax syntax) {
  Node collection = syntax["right"].Lower();
  if (syntax["operator"].text() == "in") {
    collection = NewNode(Form::kCall, NewNode(Form::kMember, "keys", std::move(collection)));
  }
  return NewNode(Form::kScope, NewNode(Form::kLoop, syntax["left"].Lower(), std::move(collection),
                                       syntax["body"].Lower()));
}

Node Switch(Syntax syntax) {
  Node choice = NewNode(Form::kSwitch, syntax["value"].Lower());
  for (const Syntax branch : syntax["body"].Children()) {
    choice.children.push_back(NewNode(Form::kCase, branch.LowerChildren(Form::kList, "value"),
                                      branch.LowerChildren(Form::kSequence, "body")));
  }
  return choice;
}

constexpr Lowering kLowerings[] = {
    {"program expression_statement parenthesized_expression await_expression sequence_expression "
     "non_null_expression template_substitution computed_property_name else_clause "
     "lexical_declaration class_body",
     Form::kSequence},
    {"statement_block", Form::kScope},
    {"as_expression satisfies_expression", Cast},
    {"identifier shorthand_property_identifier shorthand_property_identifier_pattern", Form::kName},
    {"number true false", Form::kConstant},
    {"null undefined", Form::kNull},
    {"this", Form::kSelf},
    {"super", Form::kSuper},
    {"string template_string", Form::kJoin},
    {"string_fragment", LowerRawText},
    {"escape_sequence", LowerEscapedText},
    {"type_annotation type_alias_declaration interface_declaration", LowerNothing},
    {"array array_pattern", Form::kList},
    {"object object_pattern", Object},
    {"spread_element rest_pattern", Form::kSpread},
    {"member_expression", Form::kMember, "object", "property"},
    {"subscript_expression", Form::kIndex, "object index"},
    {"call_expression new_expression", Call},
    {"binary_expression", Binary},
    {"unary_expression", Form::kOperator, "argument", "operator"},
    {"variable_declarator", Variable},
    {"variable_declaration", FunctionVariables},
    {"assignment_pattern object_assignment_pattern", Form::kDefault, "left right"},
    {"assignment_expression", Assignment},
    {"augmented_assignment_expression", LowerAssignment},
    {"update_expression", LowerIncrement},
    {"import_statement", Import},
    {"export_statement", Export},
    {"if_statement ternary_expression", Form::kIf, "condition consequence alternative"},
    {"switch_statement", Switch},
    {"for_in_statement", For},
    {"for_statement while_statement do_statement", LowerWhile},
    {"try_statement", LowerTry},
    {"break_statement", Form::kBreak},
    {"continue_statement", Form::kContinue},
    {"return_statement", Form::kReturn},
    {"throw_statement", Form::kThrow},
    {"function_declaration generator_function_declaration", Function},
    {"function_expression generator_function arrow_function", Closure},
    {"required_parameter optional_parameter", Parameter},
    {"method_definition", Method},
    {"public_field_definition enum_assignment", Field},
    {"class_declaration abstract_class_declaration", Class},
    {"class", ClassValue},
    {"enum_declaration", Enum},
};

// Only in a .ts file is `<T>x` a cast, and not an element.
const TSLanguage* Grammar(std::string_view file) {
  return file.ends_with("ts") ? tree_sitter_typescript() : tree_sitter_tsx();
}

}  // namespace
}  // namespace javascript

const Language& JavaScript() {
  static constexpr Language kJavaScript = {.extensions = "js jsx mjs cjs ts tsx mts cts",
                                           .grammar = javascript::Grammar,
                                           .lowerings = javascript::kLowerings,
                                           .folder_module = "index",
                                           .package_folders = "src lib source",
                                           .imports_have_prefix = true};
  return kJavaScript;
}

}  // namespace dowser::scan
