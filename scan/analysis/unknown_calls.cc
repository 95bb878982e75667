// Calls on values whose type is unknown, and what becomes of arguments that go out of sight.

#include <algorithm>

#include "absl/strings/str_format.h"
#include "scan/analysis/interpreter.h"
#include "scan/limits.h"
#include "scan/queries/forms.h"
#include "scan/values/collections.h"
#include "scan/words.h"

namespace dowser::scan {
namespace {

// Calls that only look at their arguments.
constexpr std::string_view kOnlookers =
    "print println printf Print Printf Println log debug info warn warning error exception fine "
    "severe trace Debugf Infof Warningf Errorf Fatalf Sprintf repr hasattr stringify "
    "checkNotNull requireNonNull";
// Calls that go through the results of the queries that they are given, to show them.
constexpr std::string_view kPresenters =
    "render render_template render_to_response render_to_string dumps jsonify";

// Whether a method so named, as `find_recent` or `NewQuery` is, can hardly be a library's too.
bool IsDistinctive(std::string_view name) {
  return name.size() > 1 && std::any_of(name.begin() + 1, name.end(),
                                        [](char c) { return c == '_' || absl::ascii_isupper(c); });
}

// Of a member of an unknown value, or of a class from another package.
bool MayBeModel(const Atom& atom) {
  const External* member = As<External>(atom);
  if (member == nullptr) return As<Unknown>(atom) != nullptr;
  const std::string_view owner = LastPiece(WithoutLastPiece(member->path, '/'), '/');
  return member->library == nullptr && !owner.empty() && absl::ascii_isupper(owner[0]);
}

}  // namespace

Value Interpreter::CallUnknownMember(const Atom& receiver, const Invocation& call) {
  if (std::optional<Value> result = CallEnumMember(receiver, call)) return *result;
  const Doubt doubt = DoubtOf(receiver);
  const bool may_matter = guidance_.helpers.contains(call.name) ||
                          call.HasArgument([&](const Atom& atom) { return HoldsQueryPart(atom); });
  if (std::optional<Value> result = CallClient(receiver, call)) return *result;
  if (may_matter) Need(doubt);
  if (may_matter || program_.StartsQuery((*call.node)[0]) || guidance_.needed.contains(call.node)) {
    if (std::optional<Value> result = CallImplementations(call, doubt)) return *result;
  }
  trace_.skipped.emplace(call.name);
  trace_.unfollowed.emplace(call.name);
  return Escape(call, doubt);
}

// Through an interface or an injected field, a call can only reach a method of its name. Methods of
// one name may have nothing else in common, so several are followed only if they wrap the client.
std::optional<Value> Interpreter::CallImplementations(const Invocation& call, Doubt doubt) {
  if (!IsDistinctive(call.name)) return std::nullopt;
  std::vector<const Routine*> methods =
      program_.Implementations(call.name, call.arity() + std::ssize(call.named));
  if (methods.size() > 1) {
    if (!program_.IsLibraryCall(call.name) || methods.size() > limits::kImplementations)
      return std::nullopt;
    std::erase_if(methods,
                  [&](auto* method) { return std::ranges::count(running_, method->code) > 0; });
  }
  Value choices;
  Guard rest = kAlways;
  for (const Routine* method : methods) {
    Closure closure{method->module, method->owner, method->name, method->code};
    if (const Definition* type = FindClass(*method->module, method->owner)) {
      if (!HeirsOf(*type).empty()) return std::nullopt;
      closure.self = Class{type};
      if (method->code->form != Form::kFunction) closure.self = TypicalInstance({type}, doubt);
    }
    const Guard chosen = method == methods.back() ? rest : state_.And(rest, state_.Fresh());
    choices.push_back({chosen, state_.New(std::move(closure))});
    rest = state_.Without(rest, chosen);
  }
  if (choices.empty()) return std::nullopt;
  return Call(choices, call);
}

// A call on something unknown that shows, by its name, what that is.
std::optional<Value> Interpreter::CallClient(const Atom& receiver, const Invocation& call) {
  if (!program_.IsLibraryCall(call.name)) return std::nullopt;
  const auto find = [&](On on, auto accept) -> std::optional<Value> {
    for (const Library* library : program_.libraries()) {
      const Verb* verb = library->Find(on, call.name, call.positional.size());
      if (verb && accept(*library, *verb)) return CallLibrary(*library, *verb, &receiver, call);
    }
    return std::nullopt;
  };
  const auto is_unmistakable = [&](const Library& library, const Verb& verb) {
    if (verb.does == Does::kRun) return call.HasArgument(IsQuery);
    return !call.positional.empty() || verb.does == Does::kEnter ||
           std::ranges::any_of(call.named, [&](const auto& argument) {
             return library.MeaningOf(argument.first) == Arg::kKind;
           });
  };
  // Other libraries have a `query` too, but pass it SQL or a table's class.
  const auto may_be_model = [&](const Library&, const Verb& verb) {
    if (!MayBeModel(receiver)) return false;
    if (call.positional.empty() || verb.arguments[0] != Arg::kFilters) return true;
    const Atom& first = call.positional[0][0].atom;
    return !As<Text>(first) && !As<Class>(first) && !Pointee<Object>(first);
  };
  if (std::optional<Value> result = find(On::kAnything, is_unmistakable)) return result;
  if (std::optional<Value> result = find(On::kModel, may_be_model)) {
    return result;
  }
  return find(On::kAnything,
              [](const Library&, const Verb& verb) { return verb.does == Does::kStart; });
}

Value Interpreter::Escape(const Invocation& call, Doubt doubt) {
  if (IsOneOf(call.name, kOnlookers) || call.node == nullptr) return state_.NewUnknown(doubt);
  call.ForEachValue([&](const Value& value) {
    ForEachQuery(state_, value, [&](Query& query) {
      if (IsOneOf(call.name, kPresenters)) return queries_.Run(query, *call.node);
      queries_.LoseSightOf(
          query, *call.node,
          absl::StrFormat("the query is passed to `%s`, which the scan cannot follow", call.name),
          doubt);
    });
    for (const Choice& choice : value) {
      NoteStrays(choice.atom, *call.node);
      Escape(choice.atom, doubt);
    }
  });
  return state_.NewUnknown(doubt);
}

void Interpreter::NoteStrays(const Atom& argument, const Node& call) {
  if (const Clause* clause = Pointee<const Clause>(argument)) NoteStrays(*clause, call);
  const List* list = Pointee<List>(argument);
  if (list == nullptr) return;
  for (const Item& item : list->items) {
    for (const Choice& choice : item.value) {
      if (const Clause* clause = Pointee<const Clause>(choice.atom)) NoteStrays(*clause, call);
    }
  }
}

void Interpreter::NoteStrays(const Clause& clause, const Node& call) {
  std::vector<Step> steps;
  Flatten(state_, clause.parts, steps);
  for (const Step& step : steps) {
    if (step.clause->type == Clause::Type::kFilter || step.clause->type == Clause::Type::kSort) {
      trace_.strays.push_back({frame_->module, &call, step.clause->name});
    }
  }
}

// Unknown code may call a function, and fill in a list or an object.
void Interpreter::Escape(const Atom& argument, Doubt doubt) {
  if (Closure* closure = Pointee<Closure>(argument)) {
    if (closure->scope != nullptr) {
      state_.Repeat([&] { InvokeBlindly(*closure, doubt); });
    } else {
      trace_.unfollowed.emplace(closure->name);
    }
  }
  const bool was_skipped = doubt.skipped != nullptr;
  if (List* list = Pointee<List>(argument); list && (was_skipped || list->items.empty())) {
    Append(state_, *list, UnknownItems(state_, doubt));
  }
  Object* object = Pointee<Object>(argument);
  if (object == nullptr || object->typical || !(was_skipped || object->fields.empty())) return;
  object->other_fields = doubt;
  if (!object->type) return;
  for (auto& [name, field] : object->fields) state_.Store(field, state_.NewUnknown(doubt));
}

}  // namespace dowser::scan
