#include "scan/languages/language.h"
#include "scan/languages/syntax.h"
#include "scan/limits.h"
#include "scan/words.h"

extern "C" const TSLanguage* tree_sitter_python();

namespace dowser::scan {
namespace python {
namespace {

std::string ModulePath(std::string_view dotted) {
  const size_t dots = std::min(dotted.find_first_not_of('.'), dotted.size());
  std::string path = dots == 0 ? "" : "./";
  for (size_t level = 1; level < dots; ++level) path += "../";
  return path + DotsAsSlashes(dotted.substr(dots));
}

Node Import(Syntax syntax) {
  const Syntax from = syntax["module_name"];
  const Node module = NewNode(Form::kImport, ModulePath(from.text()));
  if (syntax.Find("wildcard_import")) return NewDeclaration(kWildcard, module);
  Node imports = NewNode(Form::kSequence);
  for (const Syntax item : syntax.Children("name")) {
    const Syntax alias = item["alias"];
    std::string_view name = alias ? item["name"].text() : item.text();
    if (!from && !alias) name = name.substr(0, name.find('.'));
    imports.children.push_back(NewDeclaration(
        alias ? alias.text() : name,
        from ? NewNode(Form::kMember, name, module) : NewNode(Form::kImport, ModulePath(name))));
  }
  return imports;
}

std::string_view MemberName(std::string_view name) {
  return name == "__init__" ? kConstructor : name;
}

Node Function(Syntax syntax) {
  return NewDeclaration(MemberName(syntax["name"].text()),
                        NewNode(Form::kFunction, syntax["parameters"].Lower(),
                                NewNode(Form::kOpaque, syntax["body"].Lower())));
}

Node Lambda(Syntax syntax) {
  return NewNode(Form::kFunction, syntax["parameters"].LowerChildren(Form::kList),
                 NewNode(Form::kReturn, syntax["body"].Lower()));
}

Node Parameters(Syntax syntax) {
  Node list = NewNode(Form::kList);
  for (const Syntax parameter : syntax.Children()) {
    if (parameter.type().ends_with("_separator")) continue;
    const bool typed = parameter.type() == "typed_parameter";
    list.children.push_back((typed ? parameter.FirstChild() : parameter).Lower());
  }
  return list;
}

// Makes the first parameter of `function` stand for self, as its decorators say.
void MakeMethod(Syntax definition, Node& function) {
  function.form = Form::kMethod;
  for (const Syntax decorator : definition.Children()) {
    if (decorator.type() != "decorator") continue;
    const std::string_view name = LastPiece(decorator.FirstChild().text(), '.');
    if (IsOneOf(name, "property cached_property")) function.form = Form::kGetter;
    if (IsOneOf(name, "classmethod staticmethod")) function.form = Form::kFunction;
    if (name == "staticmethod") return;
  }
  Nodes& parameters = function.children[0].children;
  if (parameters.empty() || parameters[0].form != Form::kName) return;
  Nodes& body = function.children[1].children;
  body.insert(body.begin(), NewDeclaration(parameters[0].text, NewNode(Form::kSelf)));
  parameters.erase(parameters.begin());
}

Node Class(Syntax syntax) {
  Node body = NewNode(Form::kSequence);
  for (const Syntax statement : syntax["body"].Children()) {
    Node& member = body.children.emplace_back(statement.Lower());
    if (member.form == Form::kDeclare && statement.type().ends_with("_definition") &&
        member[1].IsFunction()) {
      MakeMethod(statement, member.children[1]);
      // As in `@ndb.ComputedProperty`.
      const Syntax decorator = statement.Find("decorator").FirstChild();
      if (decorator.text().ends_with("Property")) {
        member.children[1] = NewNode(Form::kCall, decorator.Lower(), std::move(member.children[1]));
      }
    }
  }
  return NewDeclaration(
      syntax["name"].text(),
      NewNode(Form::kClass, syntax["superclasses"].LowerChildren(Form::kList), std::move(body)));
}

Node Attribute(Syntax syntax) {
  return NewNode(Form::kMember, MemberName(syntax["attribute"].text()), syntax["object"].Lower());
}

Node Subscript(Syntax syntax) {
  const Syntax index = syntax["subscript"];
  if (index.type() == "slice" && index.text().ends_with(':') && index.Children().size() == 1) {
    return NewCall(NewNode(Form::kMember, "slice", syntax["value"].Lower()), index);
  }
  return NewNode(Form::kIndex, syntax["value"].Lower(), index.Lower());
}

Node Call(Syntax syntax) {
  if (syntax["function"].text() == "super") return NewNode(Form::kSuper);
  const Syntax arguments = syntax["arguments"];
  if (IsOneOf(syntax["function"].text(), "cast typing.cast t.cast")) {
    if (const std::vector<Syntax> parts = arguments.Children(); parts.size() == 2)
      return parts[1].Lower();
  }
  if (arguments.type() == "argument_list") return NewCall(syntax["function"].Lower(), arguments);
  return NewNode(Form::kCall, syntax["function"].Lower(), arguments.Lower());
}

Node NamedSpread(Syntax syntax) {
  return NewNode(Form::kSpread, "**", syntax.FirstChild().Lower());
}

Node Assignment(Syntax syntax) {
  const Syntax value = syntax["right"];
  return NewNode(Form::kDeclare, syntax["left"].Lower(), value ? value.Lower() : Node());
}

Node Alias(Syntax syntax) {
  return NewNode(Form::kDeclare, syntax["alias"].FirstChild().Lower(),
                 NewNode(Form::kOpaque, syntax.FirstChild().Lower()));
}

// A name that a function may assign for the whole module has no known value.
Node Global(Syntax syntax) {
  return NewNode(Form::kAssign, syntax.LowerChildren(Form::kList), Node());
}

Node Comparison(Syntax syntax) {
  Node node = syntax.LowerChildren(Form::kOperator);
  if (node.children.size() != 2) return NewNode(Form::kOpaque, std::move(node.children));
  node.text = NodeText(syntax["operators"].type());
  if (node.text == "<>") node.text = NodeText("!=");
  return node;
}

Node Logical(Syntax syntax) {
  return NewNode(Form::kOperator, syntax["operator"].text() == "and" ? "&&" : "||",
                 syntax["left"].Lower(), syntax["right"].Lower());
}

Node Not(Syntax syntax) { return NewNode(Form::kOperator, "!", syntax["argument"].Lower()); }

Node Conditional(Syntax syntax) {
  Node node = syntax.LowerChildren(Form::kIf);
  node.children.resize(3);
  std::swap(node.children[0], node.children[1]);
  return node;
}

Node If(Syntax syntax) {
  Node chain = NewNode(Form::kIf, syntax["condition"].Lower(), syntax["consequence"].Lower());
  for (const Syntax branch : syntax.Children("alternative")) {
    const Syntax condition = branch["condition"];
    if (condition) chain.children.push_back(condition.Lower());
    chain.children.push_back(branch[condition ? "consequence" : "body"].Lower());
  }
  return chain;
}

Node Match(Syntax syntax) {
  Node choice = NewNode(Form::kSwitch, syntax["subject"].Lower());
  for (const Syntax branch : syntax["body"].Children()) {
    Node labels = NewNode(Form::kList);
    if (branch.FirstChild().text() != "_") labels.children.emplace_back();
    choice.children.push_back(NewClosedCase(std::move(labels), branch["consequence"].Lower()));
  }
  return choice;
}

Node For(Syntax syntax) {
  return NewNode(
      Form::kSequence,
      NewNode(Form::kLoop, syntax["left"].Lower(), syntax["right"].Lower(), syntax["body"].Lower()),
      syntax["alternative"].Lower());
}

Node While(Syntax syntax) {
  return NewNode(Form::kSequence, syntax["condition"].Lower(),
                 NewNode(Form::kLoop, Node(), Node(), syntax["body"].Lower()),
                 syntax["alternative"].Lower());
}

Node Comprehension(Syntax syntax) {
  const std::vector<Syntax> clauses = syntax.Children();
  if (clauses.size() > limits::kInnerNesting) return syntax.LowerChildren(Form::kOpaque);
  Node node = syntax["body"].Lower();
  const bool is_dictionary = node.form == Form::kEntry;
  if (is_dictionary) node.form = Form::kList;
  int loops = 0;
  for (size_t i = clauses.size(); i-- > 1;) {
    if (clauses[i].type() == "if_clause") {
      node = NewNode(Form::kIf, clauses[i].FirstChild().Lower(), std::move(node),
                     NewNode(Form::kContinue));
    } else {
      node = NewNode(Form::kLoop, clauses[i]["left"].Lower(), clauses[i]["right"].Lower(),
                     std::move(node));
      ++loops;
    }
  }
  if (loops > 1) node = NewNode(Form::kOpaque, std::move(node));
  if (is_dictionary) node = NewNode(Form::kCall, NewName("dict"), std::move(node));
  return NewNode(Form::kScope, std::move(node));
}

// An ndb tasklet returns by raising.
Node Raise(Syntax syntax) {
  const Syntax thrown = syntax.FirstChild();
  if (LastPiece(thrown["function"].text(), '.') != "Return")
    return syntax.LowerChildren(Form::kThrow);
  return NewNode(Form::kReturn, thrown["arguments"].LowerChildren(Form::kSequence));
}

Node Boolean(Syntax syntax) { return NewNode(Form::kConstant, syntax.type()); }

constexpr Lowering kLowerings[] = {
    {"module block expression_statement parenthesized_expression await yield", Form::kSequence},
    {"decorated_definition", Form::kSequence, "definition"},
    {"identifier", Form::kName},
    {"integer", Form::kConstant},
    {"true false", Boolean},
    {"none", Form::kNull},
    {"string concatenated_string", Form::kJoin},
    {"string_start string_end type", LowerNothing},
    {"string_content", LowerEscapedText},
    {"interpolation", Form::kSequence, "expression"},
    {"list tuple set expression_list pattern_list tuple_pattern list_pattern", Form::kList},
    {"list_splat list_splat_pattern", Form::kSpread},
    {"dictionary_splat dictionary_splat_pattern", NamedSpread},
    {"dictionary", Form::kRecord},
    {"pair", Form::kEntry, "key value"},
    {"attribute", Attribute},
    {"subscript", Subscript},
    {"call", Call},
    {"keyword_argument", Form::kNamed, "value", "name"},
    {"binary_operator", Form::kOperator, "left right", "operator"},
    {"unary_operator", Form::kOperator, "argument", "operator"},
    {"comparison_operator", Comparison},
    {"boolean_operator", Logical},
    {"not_operator", Not},
    {"assignment", Assignment},
    {"augmented_assignment", LowerAssignment},
    {"named_expression", Form::kDeclare, "name value"},
    {"as_pattern", Alias},
    {"global_statement nonlocal_statement", Global},
    {"import_statement import_from_statement", Import},
    {"if_statement", If},
    {"conditional_expression", Conditional},
    {"match_statement", Match},
    {"for_statement", For},
    {"while_statement", While},
    {"list_comprehension set_comprehension dictionary_comprehension generator_expression",
     Comprehension},
    {"try_statement", LowerTry},
    {"break_statement", Form::kBreak},
    {"continue_statement", Form::kContinue},
    {"return_statement", Form::kReturn},
    {"raise_statement", Raise},
    {"function_definition", Function},
    {"lambda", Lambda},
    {"parameters", Parameters},
    {"default_parameter typed_default_parameter", Form::kDefault, "name value"},
    {"class_definition", Class},
};

}  // namespace
}  // namespace python

const Language& Python() {
  static constexpr Language kPython = {
      .extensions = "py",
      .grammar = [](std::string_view) { return tree_sitter_python(); },
      .lowerings = python::kLowerings,
      .folder_module = "__init__"};
  return kPython;
}

}  // namespace dowser::scan
