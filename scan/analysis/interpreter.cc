#include "scan/analysis/interpreter.h"

#include <utility>

#include "absl/strings/numbers.h"
#include "base/views.h"
#include "scan/limits.h"
#include "scan/values/collections.h"

namespace dowser::scan {

Interpreter::Interpreter(Program& program, Guidance& guidance)
    : program_(program),
      guidance_(guidance),
      state_(guidance.condition_steps < limits::kManyConditionSteps ? limits::kConditionSteps
                                                                    : limits::kFewerConditionSteps),
      queries_(state_, [this](const Class& type) { return FindModel(type); }) {}

Trace Interpreter::Run(const Routine& routine, std::optional<Class> self) {
  Frame frame = NewFrame(*routine.module, routine.owner, std::nullopt);
  frame.top_level = true;
  frame_ = &frame;
  const Value returned = RunRoutine(routine, self);

  // A closure that nothing was seen to call may still be called. This may make more of them.
  const Guard exit = state_.path;
  for (size_t i = 0; i < state_.All<Closure>().size(); ++i) {  // NOLINT(modernize-loop-convert)
    Closure& closure = state_.All<Closure>()[i];
    if (closure.called || (closure.scope == nullptr && !IsBoundToQuery(closure))) continue;
    state_.path = closure.made;
    InvokeBlindly(closure, {});
  }
  state_.path = exit;
  if (!IsExhausted()) LeaveQueries(returned);
  if (IsExhausted()) GiveUp(routine);

  trace_.outcomes = std::move(queries_.outcomes());
  for (Outcome& outcome : trace_.outcomes) {
    outcome.routine = &routine;
    trace_.needed.insert(trace_.needed.end(), outcome.skipped.begin(), outcome.skipped.end());
  }

  guidance_.condition_steps += state_.steps();
  frame_ = nullptr;
  return std::move(trace_);
}

// As `handler.serve` is, when it is given to a router and the handler holds a query.
bool Interpreter::IsBoundToQuery(const Closure& closure) {
  const Object* self = closure.self ? Pointee<Object>(*closure.self) : nullptr;
  if (self == nullptr || self->typical) return false;
  bool holds = false;
  ForEachQuery(state_, Only(*closure.self), [&](Query&) { holds = true; });
  return holds;
}

Value Interpreter::RunRoutine(const Routine& routine, std::optional<Class> self) {
  const Node& code = *routine.code;
  const Doubt from_caller{.from_caller = true};
  if (self) frame_->self = *self;
  if (!code.IsFunction()) {
    Evaluate(code, Use::kEffect);
    return {};
  }
  if (self && routine.name == kConstructor) {
    frame_->self = state_.New(Object{.type = self, .typical = true});
  } else if (self && code.form != Form::kFunction) {
    frame_->self = TypicalInstance(*self, from_caller);
  }
  Closure closure{routine.module, routine.owner, routine.name, &code, frame_->self};
  return InvokeBlindly(closure, from_caller);
}

void Interpreter::LeaveQueries(const Value& returned) {
  ForEachQuery(state_, returned, [&](Query& query) {
    queries_.Leave(query, /*for_others=*/true);
    query.origin->used = true;
  });
  const Guard exit = state_.path;
  for (const Query& query : state_.All<Query>()) {
    if (query.superseded || query.origin->used) continue;
    state_.path = state_.And(exit, query.made);
    if (state_.path == kNever) state_.path = query.made;
    queries_.Leave(query, !query.origin->holders.empty());
  }
  for (const Origin& origin : state_.All<Origin>()) {
    trace_.holders.insert(origin.holders.begin(), origin.holders.end());
  }
}

void Interpreter::GiveUp(const Routine& routine) {
  trace_.exhausted = true;
  queries_.GiveUp(*routine.code);
  routine.Mentions([&](const Node& mention, bool called) {
    trace_.unfollowed.emplace(mention.text);
    trace_.misses_queries |=
        called && program_.StartsQuery(mention) && !reached_.contains(&mention);
    return false;
  });
}

void Interpreter::Need(Doubt doubt) {
  if (doubt.skipped != nullptr) trace_.needed.push_back(doubt.skipped);
}

Interpreter::Frame Interpreter::NewFrame(const Module& module, std::string_view owner,
                                         std::optional<Atom> self, Scope* parent) {
  Scope* scope = state_.New(Scope{parent});
  return {.module = &module,
          .owner = owner,
          .self = std::move(self),
          .function_scope = scope,
          .scope = scope};
}

Value Interpreter::EvaluateIn(Frame& frame, const Node& node, Use use) {
  Frame* const outer = std::exchange(frame_, &frame);
  Value value = Evaluate(node, use);
  frame_ = outer;
  return value;
}

Value Interpreter::Evaluate(const Node& node, Use use) {
  trace_.exhausted |= ++steps_ > limits::kSteps || nesting_ == limits::kEvaluationNesting;
  if (IsExhausted()) state_.path = kNever;
  if (state_.path == kNever) return state_.NewUnknown();
  ++nesting_;
  Value value = EvaluateForm(node, use);
  --nesting_;
  return value.empty() ? Only(Null()) : value;
}

// A statement has no value.
Value Interpreter::EvaluateForm(const Node& node, Use use) {
  switch (node.form) {
    case Form::kSequence:
      return EvaluateSequence(node, use);
    case Form::kScope:
      return EvaluateScope(node, use);
    case Form::kText:
      return Only(Text{std::string(node.text)});
    case Form::kConstant:
      if (node.text == "true" || node.text == "false") return Only(node.text == "true");
      if (int64_t number = 0; absl::SimpleAtoi(Absl(node.text), &number)) return Only(number);
      return state_.NewUnknown();
    case Form::kNull:
      return {};
    case Form::kName:
      mention_ = {frame_->module, &node};
      return EvaluateName(node.text);
    case Form::kSelf:
    case Form::kSuper:
      return frame_->self ? Only(*frame_->self) : state_.NewUnknown({.from_caller = true});
    case Form::kImport:
      return Import(node.text);
    case Form::kMember: {
      const Value owner = Evaluate(node[0]);
      mention_ = {frame_->module, &node};
      return Member(owner, node.text);
    }
    case Form::kIndex:
      return EvaluateIndex(node);
    case Form::kCall:
      return EvaluateCall(node);
    case Form::kOperator:
      return EvaluateOperator(node);
    case Form::kJoin:
      return EvaluateJoin(node);
    case Form::kList:
      return EvaluateList(node);
    case Form::kRecord:
      return EvaluateRecord(node);
    case Form::kDeclare:
    case Form::kAssign:
      return EvaluateDeclaration(node);
    case Form::kUpdate:
      return EvaluateUpdate(node);
    case Form::kIf:
      return EvaluateIf(node, use);
    case Form::kSwitch:
      return EvaluateSwitch(node);
    case Form::kTry:
      return EvaluateTry(node);
    case Form::kLoop:
      return EvaluateLoop(node, use);
    case Form::kBreak:
    case Form::kContinue:
    case Form::kReturn:
    case Form::kThrow:
      return EvaluateJump(node);
    case Form::kFunction:
    case Form::kMethod:
    case Form::kGetter:
      return EvaluateClosure(node);
    case Form::kClass:
      // The methods of a local or anonymous class are closures.
      if (!frame_->top_level) EvaluateScope(node, Use::kEffect);
      return state_.NewUnknown();
    default:
      for (const Node& child : node.children) Evaluate(child, Use::kEffect);
      return state_.NewUnknown();
  }
}

}  // namespace dowser::scan
