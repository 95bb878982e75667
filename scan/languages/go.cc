#include "absl/strings/str_format.h"
#include "scan/languages/language.h"
#include "scan/languages/syntax.h"
#include "scan/limits.h"
#include "scan/words.h"

extern "C" const TSLanguage* tree_sitter_go();

namespace dowser::scan {
namespace go {
namespace {

Node Package(Syntax /*syntax*/) { return NewDeclaration(kWildcard, NewNode(Form::kImport, ".")); }

bool IsMajorVersion(std::string_view piece) {
  return piece.size() > 1 && piece[0] == 'v' && absl::ascii_isdigit(piece[1]);
}

Node Import(Syntax syntax) {
  std::string_view path = syntax["path"].FirstChild().text();
  if (IsMajorVersion(LastPiece(path, '/'))) path = WithoutLastPiece(path, '/');
  const std::string_view name = syntax["name"] ? syntax["name"].text() : LastPiece(path, '/');
  return NewDeclaration(name == "." ? kWildcard : name, NewNode(Form::kImport, path));
}

// Without pointers and type arguments.
Syntax BareType(Syntax type) {
  while (IsOneOf(type.type(), "pointer_type generic_type")) type = type.FirstChild();
  return type;
}

Node Parameters(Syntax syntax) {
  Node list = NewNode(Form::kList);
  for (const Syntax group : syntax.Children()) {
    for (const Syntax name : group.Children("name")) {
      const bool variadic = group.type().starts_with("variadic");
      list.children.push_back(variadic ? NewNode(Form::kSpread, name.Lower()) : name.Lower());
    }
    if (!group["name"]) list.children.emplace_back();
  }
  return list;
}

Node Closure(Syntax syntax) {
  Node results = NewNode(Form::kDeclare, Parameters(syntax["result"]), Node());
  Node body = NewNode(Form::kOpaque, std::move(results), syntax["body"].Lower());
  return NewNode(Form::kFunction, Parameters(syntax["parameters"]), std::move(body));
}

Node Function(Syntax syntax) { return NewDeclaration(syntax["name"].text(), Closure(syntax)); }

Node Method(Syntax syntax) {
  const Syntax receiver = syntax["receiver"].FirstChild();
  Node method = Closure(syntax);
  method.form = Form::kMethod;
  Nodes& body = method.children[1].children;
  body.insert(body.begin(), NewDeclaration(receiver["name"].text(), NewNode(Form::kSelf)));
  return NewDeclaration(
      absl::StrFormat("%s.%s", BareType(receiver["type"]).text(), syntax["name"].text()),
      std::move(method));
}

// Of goon's tag `goon:"kind,Name"`. Other packages can set an exported field to another kind.
Node TaggedKind(std::string_view field, std::string_view after_tag) {
  const std::string_view options = after_tag.substr(0, after_tag.find('"'));
  if (!options.starts_with(',') || absl::ascii_isupper(field[0])) return {};
  return NewNode(Form::kText, options.substr(1));
}

// A struct is a class whose bases are its embedded types. Any other type is a conversion.
Node Type(Syntax syntax) {
  const Syntax type = syntax["type"];
  if (type.type() != "struct_type") return NewDeclaration(syntax["name"].text(), NewName("string"));
  Node bases = NewNode(Form::kList);
  Node fields = NewNode(Form::kSequence);
  Node kind;
  for (const Syntax field : type.FirstChild().Children()) {
    if (!field["name"]) bases.children.push_back(BareType(field["type"]).Lower());
    for (const Syntax name : field.Children("name")) {
      fields.children.push_back(NewDeclaration(name.text(), Node()));
      HasWord(field["tag"].text(), "goon:\"kind", [&](std::string_view, std::string_view after) {
        kind = NewDeclaration(kTaggedKind, TaggedKind(name.text(), after));
        return true;
      });
    }
  }
  fields.children.push_back(std::move(kind));
  return NewDeclaration(syntax["name"].text(),
                        NewNode(Form::kClass, std::move(bases), std::move(fields)));
}

Node ZeroValue(Syntax type) {
  if (type.type() == "slice_type") return NewNode(Form::kList);
  if (IsOneOf(type.type(), "pointer_type function_type")) return NewNode(Form::kNull);
  if (type.text() == "string") return NewNode(Form::kText);
  if (type.text() == "bool") return NewNode(Form::kConstant, "false");
  return {};
}

Node Variables(Syntax syntax) {
  Node declarations = NewNode(Form::kSequence);
  const std::vector<Syntax> names = syntax.Children("name");
  const std::vector<Syntax> values = syntax["value"].Children();
  if (!values.empty() && values.size() != names.size()) {
    return NewNode(Form::kDeclare, syntax.LowerChildren(Form::kList, "name"), values[0].Lower());
  }
  for (size_t i = 0; i < names.size(); ++i) {
    declarations.children.push_back(NewDeclaration(
        names[i].text(), values.empty() ? ZeroValue(syntax["type"]) : values[i].Lower()));
  }
  return declarations;
}

Node Expressions(Syntax syntax) {
  Node list = syntax.LowerChildren(Form::kList);
  if (list.children.size() == 1) return std::move(list.children[0]);
  return list;
}

// `type` is absent where an element of another literal leaves it out and it cannot be told.
Node Literal(Syntax type, Syntax body, size_t depth) {
  const bool is_map = type.type() == "map_type";
  const bool is_list = type.type() == "slice_type" || type.type().ends_with("array_type");
  const bool is_named = IsOneOf(type.type(), "type_identifier qualified_type");
  const Syntax element_type = BareType(type[is_map ? "value" : "element"]);
  const auto lower = [&](Syntax element) {
    const Syntax value = element.FirstChild();
    const bool nested = value.type() == "literal_value" && depth < limits::kInnerNesting;
    return nested ? Literal(element_type, value, depth + 1) : value.Lower();
  };
  const std::vector<Syntax> fields = type.FirstChild().Children();

  Node node = NewNode(is_list ? Form::kList : Form::kRecord);
  if (is_named) node = NewNode(Form::kCall, type.Lower());
  for (const Syntax element : body.Children()) {
    const Syntax key = element["key"];
    Node value = lower(key ? element["value"] : element);
    const size_t position = node.children.size();
    if (is_named && key) {
      value = NewNode(Form::kNamed, key.text(), std::move(value));
    } else if (is_map) {
      value = NewNode(Form::kEntry, lower(key), std::move(value));
    } else if (!is_named && !is_list) {
      const Syntax name = key || position >= fields.size() ? key : fields[position]["name"];
      value = NewNode(Form::kEntry, LowerRawText(name), std::move(value));
    }
    node.children.push_back(std::move(value));
  }
  return node;
}

Node CompositeLiteral(Syntax syntax) {
  return Literal(BareType(syntax["type"]), syntax["body"], 0);
}

Node Call(Syntax syntax) {
  const std::string_view name = syntax["function"].text();
  const Syntax first = syntax["arguments"].FirstChild();
  if (name == "make") return first.type() == "map_type" ? NewNode(Form::kRecord) : ZeroValue(first);
  if (name == "new" && first) return NewNode(Form::kCall, first.Lower());
  Node call = NewCall(syntax["function"].Lower(), syntax["arguments"]);
  if (name == "panic") return NewNode(Form::kThrow, std::move(call));
  if (name != "append" || !first) return call;
  call.children.erase(call.children.begin());
  call.children[0] = NewNode(Form::kSpread, std::move(call.children[0]));
  return NewNode(Form::kList, std::move(call.children));
}

// `x = append(x, ...)` changes the list in place.
Node Assignment(Syntax syntax) {
  Node node = LowerAssignment(syntax);
  const Syntax call = syntax["right"].FirstChild();
  if (node[1].form == Form::kList && call["function"].text() == "append" &&
      call["arguments"].FirstChild().text() == syntax["left"].text()) {
    node.form = Form::kUpdate;
    node.text = NodeText("+=");
    Nodes& items = node.children[1].children;
    items.erase(items.begin());
  }
  return node;
}

Node If(Syntax syntax) {
  return NewNode(Form::kScope, syntax["initializer"].Lower(),
                 NewNode(Form::kIf, syntax["condition"].Lower(), syntax["consequence"].Lower(),
                         syntax["alternative"].Lower()));
}

Node For(Syntax syntax) {
  const Syntax range = syntax.Find("range_clause");
  if (!range) return LowerWhile(syntax);
  Node pairs = NewNode(Form::kCall, NewNode(Form::kMember, "entries", range["right"].Lower()));
  return NewNode(Form::kScope, NewNode(Form::kLoop, range["left"].LowerChildren(Form::kList),
                                       std::move(pairs), syntax["body"].Lower()));
}

Node Switch(Syntax syntax) {
  const Syntax subject = syntax["value"];
  Node choice =
      NewNode(Form::kSwitch, subject ? subject.Lower() : NewNode(Form::kConstant, "true"));
  for (const Syntax branch : syntax.Children()) {
    if (!branch.type().ends_with("_case")) continue;
    Node labels = branch["value"].LowerChildren(Form::kList);
    if (IsOneOf(branch.type(), "type_case communication_case")) labels.children.emplace_back();
    const Syntax statements = branch.Find("statement_list");
    Node body = NewNode(Form::kScope, branch["communication"].Lower(), statements.Lower());
    choice.children.push_back(statements.Find("fallthrough_statement")
                                  ? NewNode(Form::kCase, std::move(labels), std::move(body))
                                  : NewClosedCase(std::move(labels), std::move(body)));
  }
  return NewNode(Form::kScope, syntax["initializer"].Lower(),
                 NewNode(Form::kDeclare, syntax["alias"].Lower(), Node()), std::move(choice));
}

constexpr Lowering kLowerings[] = {
    {"source_file statement_list expression_statement parenthesized_expression "
     "import_declaration import_spec_list const_declaration var_declaration var_spec_list "
     "type_declaration",
     Form::kSequence},
    {"block", Form::kScope},
    {"type_assertion_expression type_conversion_expression", Form::kSequence, "operand"},
    {"identifier type_identifier package_identifier", Form::kName},
    {"int_literal true false", Form::kConstant},
    {"nil", Form::kNull},
    {"interpreted_string_literal raw_string_literal", Form::kJoin},
    {"interpreted_string_literal_content raw_string_literal_content", LowerRawText},
    {"escape_sequence", LowerEscapedText},
    {"expression_list", Expressions},
    {"composite_literal", CompositeLiteral},
    {"variadic_argument", Form::kSpread},
    {"selector_expression", Form::kMember, "operand", "field"},
    {"qualified_type", Form::kMember, "package", "name"},
    {"index_expression", Form::kIndex, "operand index"},
    {"call_expression", Call},
    {"binary_expression", Form::kOperator, "left right", "operator"},
    {"unary_expression", Form::kOperator, "operand", "operator"},
    {"short_var_declaration", Form::kDeclare, "left right"},
    {"const_spec var_spec", Variables},
    {"assignment_statement", Assignment},
    {"inc_statement dec_statement", LowerIncrement},
    {"package_clause", Package},
    {"import_spec", Import},
    {"if_statement", If},
    {"expression_switch_statement type_switch_statement select_statement", Switch},
    {"for_statement", For},
    {"break_statement", Form::kBreak},
    {"continue_statement", Form::kContinue},
    {"return_statement", Form::kReturn},
    {"function_declaration", Function},
    {"method_declaration", Method},
    {"func_literal", Closure},
    {"type_spec", Type},
};

}  // namespace
}  // namespace go

const Language& Go() {
  static constexpr Language kGo = {.extensions = "go",
                                   .grammar = [](std::string_view) { return tree_sitter_go(); },
                                   .lowerings = go::kLowerings,
                                   .packaging = Packaging::kFolders,
                                   .imports_have_prefix = true};
  return kGo;
}

}  // namespace dowser::scan
