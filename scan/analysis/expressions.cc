#include <algorithm>

#include "scan/analysis/interpreter.h"
#include "scan/values/collections.h"
#include "scan/values/texts.h"
#include "scan/words.h"

namespace dowser::scan {
namespace {

// The operator that means the same with its operands swapped.
std::string Mirrored(std::string_view op) {
  std::string mirrored(op);
  if (op[0] == '<') mirrored[0] = '>';
  if (op[0] == '>') mirrored[0] = '<';
  return mirrored;
}

bool IsIdentityTest(std::string_view op) { return op.starts_with("is"); }

Guard Holds(State& state, std::string_view op, const Atom& left, const Atom& right) {
  if (op == "==" || op == "is") return state.Equal(left, right);
  if (op == "!=" || op == "is not") return state.Not(state.Equal(left, right));
  const int64_t* first = As<int64_t>(left);
  const int64_t* second = As<int64_t>(right);
  if (first == nullptr || second == nullptr) return state.Related(left, op, right);
  const bool holds =
      *first == *second ? op.ends_with('=') : (*first < *second) == op.starts_with('<');
  return holds ? kAlways : kNever;
}

// The values of Python's `text % values`.
Invocation AsFormatArguments(const Value& values) {
  Invocation arguments;
  const List* tuple = values.size() == 1 ? Pointee<List>(values[0].atom) : nullptr;
  const Object* record = values.size() == 1 ? Pointee<Object>(values[0].atom) : nullptr;
  if (tuple != nullptr) {
    for (const Item& item : tuple->items) arguments.positional.push_back(item.value);
  } else if (record != nullptr) {
    for (const auto& [key, value] : record->fields) {
      if (const Text* name = As<Text>(key)) arguments.named.emplace_back(name->text, value);
    }
  } else {
    arguments.positional.push_back(values);
  }
  return arguments;
}

}  // namespace

Value Interpreter::EvaluateList(const Node& node) {
  std::vector<Item> items;
  for (const Node& child : node.children) {
    if (child.form != Form::kSpread) {
      items.push_back({{}, Evaluate(child)});
      continue;
    }
    for (Item& item : Iterate(Evaluate(child[0]), child)) items.push_back(std::move(item));
  }
  return Only(NewList(state_, std::move(items)));
}

Value Interpreter::EvaluateRecord(const Node& node) {
  Object* record = NewRecord(state_);
  for (const Node& child : node.children) {
    if (child.form == Form::kSpread) SetFields(state_, *record, Evaluate(child[0]));
    if (child.form != Form::kEntry) continue;
    const Value key = Evaluate(child[0]);
    SetIndex(record, key, Evaluate(child[1]));
  }
  return Only(record);
}

Value Interpreter::EvaluateIndex(const Node& node) {
  const Value owners = Evaluate(node[0]);
  const Value key = Evaluate(node[1]);
  return state_.Map(owners, [&](const Atom& owner) {
    if (const Query* query = Pointee<Query>(owner)) queries_.Run(*query, node);
    // Only type arguments can follow a function.
    const External* external = As<External>(owner);
    if (Pointee<Closure>(owner) || (external && external->library)) return Only(owner);
    const List* list = Pointee<List>(owner);
    if (list != nullptr && node[1].form != Form::kOpaque) return ItemAt(state_, *list, key);
    Object* record = Pointee<Object>(owner);
    if (record != nullptr && !record->type) return LookUp(state_, *record, key, Only(Null()));
    const Class* type = As<Class>(owner);
    const std::optional<Model> model = type ? FindModel(*type) : std::nullopt;
    return state_.Map(state_.Refine(key), [&](const Atom& choice) {
      if (const int64_t* position = As<int64_t>(choice)) {
        return state_.UnknownMember(owner, std::to_string(*position), DoubtOf(owner));
      }
      const Text* name = As<Text>(choice);
      if (name == nullptr || !name->whole()) {
        return state_.NewUnknown(DoubtOf(owner) |= DoubtOf(choice));
      }
      if (model) return Only(Property{name->text, model->library});
      return state_.UnknownMember(owner, name->text, DoubtOf(owner));
    });
  });
}

Value Interpreter::EvaluateJoin(const Node& node) {
  Value text = Only(Text());
  for (const Node& piece : node.children) text = Concatenate(state_, text, Evaluate(piece));
  return text;
}

Value Interpreter::EvaluateOperator(const Node& node) {
  if (node.children.size() == 1) return EvaluateUnary(node);
  if (node.text == "&&" || node.text == "||") return EvaluateLogical(node);
  const Value left = Evaluate(node[0]);
  return Operate(node.text, left, Evaluate(node[1]));
}

Value Interpreter::EvaluateUnary(const Node& node) {
  Value operand = Evaluate(node[0]);
  if (node.text == "!") return state_.NewTest(state_.Not(state_.Truth(operand)), DoubtOf(operand));
  if (node.text == "&" && node[0].form == Form::kName) {
    // Whoever gets the address may fill the variable in.
    Value* variable = FindVariable(node[0].text);
    const Atom& held = operand[0].atom;
    if (variable && !Pointee<Query>(held) && !Pointee<Object>(held) && !As<Unknown>(held)) {
      state_.Store(*variable, state_.NewUnknown());
    }
  }
  if (IsOneOf(node.text, "& * +")) return operand;
  return state_.Map(operand, [&](const Atom& atom) {
    const Property* property = As<Property>(atom);
    if (property != nullptr && node.text == "-") return queries_.Descending(*property);
    return state_.NewUnknown(DoubtOf(atom));
  });
}

Value Interpreter::EvaluateLogical(const Node& node) {
  const Value left = Evaluate(node[0]);
  const Guard truth = state_.Truth(left);
  const Guard goes_on = node.text == "&&" ? truth : state_.Not(truth);
  Value choices;
  state_.Include(choices, left, state_.Not(goes_on));
  Guard result = node.text == "&&" ? kNever : truth;
  state_.When(goes_on, [&] {
    const Value right = Evaluate(node[1]);
    state_.Include(choices, right, goes_on);
    result = state_.Or(result, state_.And(goes_on, state_.Truth(right)));
  });
  const auto is_test = [](const Choice& c) { return As<Unknown>(c.atom) || As<bool>(c.atom); };
  if (std::ranges::all_of(choices, is_test)) return state_.NewTest(result, DoubtOf(choices));
  return state_.Join(choices);
}

Value Interpreter::Operate(std::string_view op, const Value& left, const Value& right) {
  const Doubt doubt = DoubtOf(left) |= DoubtOf(right);
  if (op == "in") return state_.NewTest(Contains(state_, right, left), doubt);
  if (op == "not in") return state_.NewTest(state_.Not(Contains(state_, right, left)), doubt);
  if (IsOneOf(op, "== != < <= > >=") || IsIdentityTest(op)) return Compare(op, left, right);
  const auto is_text = [](const Choice& choice) { return As<Text>(choice.atom) != nullptr; };
  if (op == "+" && (std::ranges::any_of(left, is_text) || std::ranges::any_of(right, is_text))) {
    return Concatenate(state_, left, right);
  }
  return state_.Map(left, [&](const Atom& atom) {
    const Text* text = As<Text>(atom);
    if (op == "%" && text) return FormatWithPercents(state_, *text, AsFormatArguments(right));
    if (op != "+" || !Pointee<List>(atom)) return state_.NewUnknown(doubt);
    std::vector<Item> items = ItemsOf(state_, Only(atom));
    for (Item& item : ItemsOf(state_, right)) items.push_back(std::move(item));
    return Only(NewList(state_, std::move(items)));
  });
}

// A comparison with a property is a filter.
Value Interpreter::Compare(std::string_view op, const Value& left, const Value& right) {
  Value choices;
  Guard is_test = kNever;
  Guard holds = kNever;
  const Value seconds = state_.Narrow(right);
  for (const auto& [first_guard, first] : state_.Narrow(left)) {
    if (const Property* property = As<Property>(first); property && !IsIdentityTest(op)) {
      state_.Include(choices, queries_.Compare(*property, op), first_guard);
      continue;
    }
    for (const auto& [second_guard, second] : seconds) {
      const Guard guard = state_.And(first_guard, second_guard);
      if (const Property* property = As<Property>(second); property && !IsIdentityTest(op)) {
        state_.Include(choices, queries_.Compare(*property, Mirrored(op)), guard);
        continue;
      }
      is_test = state_.Or(is_test, guard);
      holds = state_.Or(holds, state_.And(guard, Holds(state_, op, first, second)));
    }
  }
  state_.Include(choices, state_.NewTest(holds, DoubtOf(left) |= DoubtOf(right)), is_test);
  return state_.Join(choices);
}

Value Interpreter::EvaluateClosure(const Node& node) {
  Closure closure{frame_->module, frame_->owner, "", &node, frame_->self};
  if (!frame_->top_level) {
    closure.scope = frame_->scope;
    closure.trail = trail_;
    closure.made = state_.path;
  }
  return Only(state_.New(std::move(closure)));
}

}  // namespace dowser::scan
