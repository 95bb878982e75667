#include "scan/analysis/interpreter.h"
#include "scan/values/collections.h"

namespace dowser::scan {

Value Interpreter::EvaluateDeclaration(const Node& node) {
  // These are looked up when they are used, so that a file is parsed only if it is needed.
  const Definition definition{frame_->module, "", &node};
  const bool is_lazy =
      node[1].IsFunction() || node[1].form == Form::kClass || definition.IsImport();
  if (frame_->top_level && node.form == Form::kDeclare && is_lazy) return {};

  Value value = Evaluate(node[1]);
  if (node[1].form == Form::kClass) {
    value = Only(Class{&local_classes_.emplace_back(
        Definition{frame_->module, std::string(node[0].text), &node})});
  }
  Binding binding = node.form == Form::kDeclare ? Binding::kDeclare : Binding::kAssign;
  if (node.text == kFunctionWide) binding = Binding::kDeclareInFunction;
  Bind(node[0], value, binding);
  return value;
}

Value Interpreter::EvaluateUpdate(const Node& node) {
  const std::string_view op = std::string_view(node.text).substr(0, node.text.size() - 1);
  const Value old = Evaluate(node[0]);
  const Value operand = Evaluate(node[1]);
  const Value updated = state_.Map(old, [&](const Atom& atom) {
    List* list = Pointee<List>(atom);
    if (list == nullptr || op != "+") return Operate(op, Only(atom), operand);
    for (const Item& item : Iterate(operand, node)) Append(state_, *list, item);
    return Only(atom);
  });
  Bind(node[0], updated, Binding::kAssign);
  return {};
}

void Interpreter::Bind(const Node& target, const Value& value, Binding binding) {
  const auto for_each_owner = [&](auto set) {
    for (const Choice& owner : state_.Narrow(Evaluate(target[0]))) {
      state_.When(owner.guard, [&] { set(owner.atom); });
    }
  };
  switch (target.form) {
    case Form::kName:
      return BindName(std::string(target.text), value, binding);
    case Form::kMember:
      return for_each_owner(
          [&](const Atom& owner) { SetMember(owner, std::string(target.text), value); });
    case Form::kIndex:
      return for_each_owner(
          [&](const Atom& owner) { SetIndex(owner, Evaluate(target[1]), value); });
    case Form::kList:
      return BindItems(target, value, binding);
    case Form::kRecord:
      for (const Node& entry : target.children) {
        if (entry.form == Form::kSpread) Bind(entry, value, binding);
        if (entry.form == Form::kEntry) Bind(entry[1], Member(value, entry[0].text), binding);
      }
      return;
    case Form::kSpread:
      return Bind(target[0], state_.NewUnknown(DoubtOf(value)), binding);
    case Form::kDefault:
      return Bind(target[0], WithDefault(value, target[1]), binding);
    default:
      return;
  }
}

// An unknown value may be a missing one.
Value Interpreter::WithDefault(const Value& value, const Node& otherwise) {
  return state_.Map(value, [&](const Atom& atom) {
    if (As<Null>(atom)) return Evaluate(otherwise);
    if (!As<Unknown>(atom)) return Only(atom);
    const Guard missing = state_.Fresh();
    Value choices = {{state_.Not(missing), atom}};
    state_.Include(choices, Evaluate(otherwise), missing);
    return choices;
  });
}

void Interpreter::BindName(const std::string& name, const Value& value, Binding binding) {
  if (frame_->top_level) NoteHolder(value, name);
  if (binding == Binding::kAssign) {
    if (Value* variable = FindVariable(name)) return state_.Store(*variable, value);
    if (const std::optional<Atom> owner = ImplicitOwnerOf(name, kNotCalled)) {
      return SetMember(*owner, name, value);
    }
  }
  Scope& scope = *(binding == Binding::kDeclare ? frame_->scope : frame_->function_scope);
  const auto [variable, is_new] = scope.variables.try_emplace(name, value);
  if (!is_new) state_.Store(variable->second, value);
}

void Interpreter::BindItems(const Node& targets, const Value& value, Binding binding) {
  bool after_spread = false;
  for (size_t i = 0; i < targets.children.size(); ++i) {
    const Value item = state_.Map(value, [&](const Atom& atom) {
      const List* list = Pointee<List>(atom);
      if (list && !after_spread) return ItemAt(state_, *list, Only(static_cast<int64_t>(i)));
      // As in Go's `value, found := table[key]`.
      const bool is_value = i == 0 && !As<Unknown>(atom) && targets.children.size() == 2;
      return is_value ? Only(atom) : state_.NewUnknown(DoubtOf(atom));
    });
    Bind(targets[i], item, binding);
    after_spread |= targets[i].form == Form::kSpread;
  }
}

void Interpreter::SetMember(const Atom& owner, const std::string& name, const Value& value) {
  if (Query* query = Pointee<Query>(owner)) return queries_.SetAttribute(*query, name, value);
  if (Object* object = Pointee<Object>(owner)) SetField(state_, *object, Text{name}, value);
  ForEachQuery(state_, value, [&](Query&) { Need(DoubtOf(owner)); });
  NoteHolder(value, "." + name);
}

void Interpreter::SetIndex(const Atom& owner, const Value& key, const Value& value) {
  if (List* list = Pointee<List>(owner)) Append(state_, *list, {{state_.Fresh()}, value});
  Object* record = Pointee<Object>(owner);
  if (record == nullptr) return;
  for (const Choice& choice : state_.Refine(key)) {
    state_.When(choice.guard, [&] { SetField(state_, *record, choice.atom, value); });
  }
}

void Interpreter::NoteHolder(const Value& value, const std::string& holder) {
  ForEachQuery(state_, value, [&](Query& query) { query.origin->holders.push_back(holder); });
}

}  // namespace dowser::scan
