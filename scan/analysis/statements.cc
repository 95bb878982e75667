#include <algorithm>
#include <utility>

#include "scan/analysis/interpreter.h"
#include "scan/values/collections.h"

namespace dowser::scan {
namespace {

// Such as a variable has before a loop's first round gives it a real one.
bool IsStartingValue(const Choice& choice) {
  const Text* text = As<Text>(choice.atom);
  return As<Null>(choice.atom) || As<bool>(choice.atom) || As<int64_t>(choice.atom) ||
         (text != nullptr && text->text.empty());
}

}  // namespace

Value Interpreter::EvaluateSequence(const Node& node, Use use) {
  Value value;
  for (const Node& child : node.children) {
    value = Evaluate(child, &child == &node.children.back() ? use : Use::kEffect);
  }
  return value;
}

Value Interpreter::EvaluateScope(const Node& node, Use use) {
  Scope* const outer = std::exchange(frame_->scope, state_.New(Scope{frame_->scope}));
  Value value = EvaluateSequence(node, use);
  frame_->scope = outer;
  return value;
}

Value Interpreter::EvaluateIf(const Node& node, Use use) {
  Value choices;
  Guard untaken = kAlways;
  for (size_t i = 0; i < node.children.size() && untaken != kNever; i += 2) {
    const bool is_else = i + 1 == node.children.size();
    Guard truth = is_else ? kAlways : kNever;
    if (!is_else) state_.When(untaken, [&] { truth = state_.Truth(Evaluate(node[i])); });
    const Guard taken = state_.And(untaken, truth);
    state_.When(taken, [&] {
      const Value value = Evaluate(node[is_else ? i : i + 1], use);
      if (use == Use::kValue && state_.path != kNever) state_.Include(choices, value, taken);
    });
    untaken = state_.Without(untaken, truth);
  }
  return state_.Join(choices);
}

Value Interpreter::EvaluateSwitch(const Node& node) {
  const Value subject = Evaluate(node[0]);
  const bool on_conditions = node[0].text == "true";
  std::vector<Guard> matches(node.children.size(), kNever);
  Guard unmatched = state_.path;
  for (size_t i = 1; i < node.children.size(); ++i) {
    for (const Node& label : node[i][0].children) {
      const Value value = Evaluate(label);
      const Guard match = state_.Truth(on_conditions ? value : Operate("==", subject, value));
      matches[i] = state_.Or(matches[i], state_.And(unmatched, match));
      unmatched = state_.Without(unmatched, match);
    }
  }
  const Guard outer_breaks = std::exchange(frame_->breaks, kNever);
  state_.path = kNever;
  for (size_t i = 1; i < node.children.size(); ++i) {
    if (node[i][0].children.empty()) matches[i] = std::exchange(unmatched, kNever);
    state_.path = state_.Or(state_.path, matches[i]);
    Evaluate(node[i][1], Use::kEffect);
  }
  const Guard breaks = std::exchange(frame_->breaks, outer_breaks);
  state_.path = state_.Or(state_.Or(state_.path, breaks), unmatched);
  return state_.NewUnknown();
}

// Where an attempt fails is unknown, so a handler is an alternative to all of it.
Value Interpreter::EvaluateTry(const Node& node) {
  const Guard before = state_.path;
  Guard succeeds = kAlways;
  std::vector<Guard> failures;
  for (size_t i = 0; i < node[1].children.size(); ++i) {
    failures.push_back(state_.And(succeeds, state_.Fresh()));
    succeeds = state_.Without(succeeds, failures.back());
  }
  state_.When(succeeds, [&] { Evaluate(node[0], Use::kEffect); });
  for (size_t i = 0; i < failures.size(); ++i) {
    state_.When(failures[i], [&] { Evaluate(node[1][i], Use::kEffect); });
  }
  const Guard after = std::exchange(state_.path, before);
  Evaluate(node[2], Use::kEffect);
  state_.path = state_.And(state_.path, after);
  return {};
}

Value Interpreter::EvaluateLoop(const Node& node, Use use) {
  std::vector<Item> items = Iterate(Evaluate(node[1]), node);
  const Guard outer_breaks = std::exchange(frame_->breaks, kNever);
  const Guard outer_continues = std::exchange(frame_->continues, kNever);
  Value results = ForEachItem(state_, std::move(items), [&](const Item& item, List& list) {
    if (IsRepeated(item)) ForgetLoopVariables(node[2]);
    Bind(node[0], item.value, Binding::kDeclare);
    Value value = Evaluate(node[2], use);
    if (use == Use::kValue) Append(state_, list, {{}, std::move(value)});
    state_.path = state_.Or(state_.path, std::exchange(frame_->continues, kNever));
  });
  state_.path = state_.Or(state_.path, std::exchange(frame_->breaks, outer_breaks));
  frame_->continues = outer_continues;
  return results;
}

// The body runs once for all its rounds, so it must allow for what an earlier round assigned.
void Interpreter::ForgetLoopVariables(const Node& body) {
  const bool declares_here = body.form == Form::kDeclare && frame_->scope == frame_->function_scope;
  if (declares_here || body.form == Form::kAssign || body.form == Form::kUpdate) {
    ForEachBoundName(body[0], [&](std::string_view name) {
      Value* variable = FindVariable(name);
      if (variable == nullptr || !std::ranges::all_of(state_.Narrow(*variable), IsStartingValue)) {
        return;
      }
      state_.When(state_.Fresh(), [&] { state_.Store(*variable, state_.NewUnknown()); });
    });
  }
  for (const Node& child : body.children) ForgetLoopVariables(child);
}

Value Interpreter::EvaluateJump(const Node& node) {
  const Value value = EvaluateSequence(node, Use::kValue);
  const Guard path = std::exchange(state_.path, kNever);
  if (node.form == Form::kBreak) frame_->breaks = state_.Or(frame_->breaks, path);
  if (node.form == Form::kContinue) frame_->continues = state_.Or(frame_->continues, path);
  if (node.form == Form::kReturn) {
    frame_->returns = state_.Or(frame_->returns, path);
    state_.Include(frame_->returned, value, path);
  }
  return {};
}

std::vector<Item> Interpreter::Iterate(const Value& collection, const Node& place) {
  for (const Choice& choice : state_.Narrow(collection)) {
    const Query* query = Pointee<Query>(choice.atom);
    if (query != nullptr) state_.When(choice.guard, [&] { queries_.Run(*query, place); });
    // A wrapper runs its query when it is iterated.
    const Object* object = Pointee<Object>(choice.atom);
    if (object == nullptr || !object->type || !HoldsQueryPart(choice.atom)) continue;
    Invocation call;
    call.node = &place;
    call.name = program_.language().overloads ? "iterator" : "__iter__";
    state_.When(choice.guard, [&] { Call(Member(choice.atom, call.name, 0), call); });
  }
  return ItemsOf(state_, collection);
}

}  // namespace dowser::scan
