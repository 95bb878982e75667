// Running one of the app's functions for a call.

#include <algorithm>
#include <utility>

#include "scan/analysis/interpreter.h"
#include "scan/limits.h"
#include "scan/values/collections.h"

namespace dowser::scan {

Value Interpreter::Invoke(Closure& closure, const Invocation& call) {
  // As in Python's `Base.method(self, ...)`.
  const bool takes_self = closure.function->form == Form::kMethod && closure.self &&
                          As<Class>(*closure.self) && !program_.language().implicit_self &&
                          !call.positional.empty() && closure.scope == nullptr;
  if (takes_self) {
    Closure bound = closure;
    Invocation rest = call;
    bound.self = call.positional[0][0].atom;
    rest.positional.erase(rest.positional.begin());
    return Invoke(bound, rest);
  }
  if (!CanEnter(closure)) {
    trace_.unfollowed.emplace(closure.name);
    return Escape(call, {});
  }
  trace_.followed.push_back(closure.function);
  guidance_.traced.insert(call.node);
  Trail trail = trail_;
  if (call.node != nullptr) trail.push_back({frame_->module, call.node});
  return Enter(closure, std::move(trail),
               [&](const Node& parameters) { BindParameters(parameters, call); });
}

// With every argument unknown.
Value Interpreter::InvokeBlindly(Closure& closure, Doubt doubt) {
  if (!CanEnter(closure)) return state_.NewUnknown(doubt);
  return Enter(closure, trail_, [&](const Node& parameters) {
    for (const Node& parameter : parameters.children) {
      Bind(parameter, state_.NewUnknown(doubt), Binding::kDeclare);
    }
  });
}

bool Interpreter::CanEnter(const Closure& closure) const {
  return !closure.function->IsUnread() && running_.size() < limits::kCallDepth &&
         std::ranges::count(running_, closure.function) == 0;
}

Value Interpreter::Enter(Closure& closure, Trail trail, absl::FunctionRef<void(const Node&)> bind) {
  closure.called = true;
  // A query in a closure belongs to the code around it, whoever calls it.
  if (closure.scope != nullptr) trail = closure.trail;
  std::swap(trail_, trail);
  running_.push_back(closure.function);
  Frame frame = NewFrame(*closure.module, closure.owner, closure.self, closure.scope);
  Frame* const outer = std::exchange(frame_, &frame);
  const Guard before = state_.path;
  bind((*closure.function)[0]);
  Evaluate((*closure.function)[1], Use::kEffect);
  frame_ = outer;
  running_.pop_back();
  std::swap(trail_, trail);

  state_.path = state_.Or(state_.path, frame.returns);
  // One that only throws or yields, or does nothing, stands for code that is elsewhere.
  if (state_.path == kNever) state_.path = before;
  if (frame.returned.empty()) return state_.NewUnknown();
  Guard without_value = state_.path;
  for (const Choice& choice : frame.returned)
    without_value = state_.Without(without_value, choice.guard);
  state_.Include(frame.returned, Only(Null()), without_value);
  return state_.Join(frame.returned);
}

void Interpreter::BindParameters(const Node& parameters, const Invocation& call) {
  const size_t certain = call.positional.size() - (call.spread ? 1 : 0);
  std::vector<Item> rest =
      call.spread ? ItemsOf(state_, call.positional.back()) : std::vector<Item>();
  std::vector<std::pair<std::string, Value>> named = call.named;
  size_t next = 0;
  for (const Node& parameter : parameters.children) {
    const Node& target = parameter.form == Form::kDefault ? parameter[0] : parameter;
    const auto by_name = std::ranges::find(named, std::string_view{target.text},
                                           &std::pair<std::string, Value>::first);
    if (parameter.form == Form::kSpread && parameter.text.empty()) {
      std::vector<Item> items;
      while (next < certain) items.push_back({{}, call.positional[next++]});
      for (Item& item : std::exchange(rest, {})) items.push_back(std::move(item));
      Bind(parameter[0], Only(NewList(state_, std::move(items))), Binding::kDeclare);
    } else if (parameter.form == Form::kSpread) {
      Object* record = NewRecord(state_);
      record->other_fields = call.other_names;
      for (auto& [name, value] : named) record->fields.emplace_back(Text{name}, std::move(value));
      Bind(parameter[0], Only(record), Binding::kDeclare);
    } else if (next < certain) {
      Bind(target, call.positional[next++], Binding::kDeclare);
    } else if (by_name != named.end()) {
      Bind(target, by_name->second, Binding::kDeclare);
      named.erase(by_name);
    } else if (!rest.empty() || call.other_names) {
      const Doubt doubt = rest.empty() ? *call.other_names : DoubtOf(rest.back().value);
      Bind(parameter, state_.NewUnknown(doubt), Binding::kDeclare);
    } else {
      Bind(parameter, Only(Null()), Binding::kDeclare);
    }
  }
}

}  // namespace dowser::scan
