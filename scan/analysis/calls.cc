// Which code a call reaches, and what becomes of its arguments if that is unknown.

#include <algorithm>

#include "absl/strings/str_format.h"
#include "scan/analysis/interpreter.h"
#include "scan/values/collections.h"
#include "scan/words.h"

namespace dowser::scan {
namespace {

constexpr int kDeepestQueryPart = 3;

// Calls that only look at their arguments.
constexpr std::string_view kOnlookers =
    "print println printf Print Printf Println log debug info warn warning error exception fine "
    "severe trace Debugf Infof Warningf Errorf Fatalf repr hasattr stringify "
    "checkNotNull requireNonNull";

// Whether a method so named, as `find_recent` or `NewQuery` is, can hardly be a library's too.
bool IsDistinctive(std::string_view name) {
  return name.size() > 1 && std::any_of(name.begin() + 1, name.end(),
                                        [](char c) { return c == '_' || absl::ascii_isupper(c); });
}

template <typename Matches>
bool HasArgument(const Invocation& call, Matches matches) {
  bool found = false;
  call.ForEachValue([&](const Value& value) {
    for (const Choice& choice : value) found = found || matches(choice.atom);
  });
  return found;
}

// Of a member of an unknown value, or of a class from another package.
bool MayBeModel(const Atom& atom) {
  const External* member = As<External>(atom);
  if (member == nullptr) return As<Unknown>(atom) != nullptr;
  const std::string_view owner = LastPiece(WithoutLastPiece(member->path, '/'), '/');
  return member->library == nullptr && !owner.empty() && absl::ascii_isupper(owner[0]);
}

bool IsQuery(const Atom& atom) { return Pointee<Query>(atom) != nullptr; }

}  // namespace

Value Interpreter::EvaluateCall(const Node& node) {
  const Node& function = node[0];
  if (function.form == Form::kMember) {
    const Form owner = function[0].form;
    if (owner == Form::kSuper || (owner == Form::kSelf && function.text == kConstructor)) {
      return CallInOwnClass(EvaluateArguments(node), /*in_bases=*/owner == Form::kSuper);
    }
    const Value receivers = Evaluate(function[0]);
    const Invocation call = EvaluateArguments(node);
    return state_.Map(receivers, [&](const Atom& receiver) { return CallMember(receiver, call); });
  }
  const Invocation call = EvaluateArguments(node);
  if (function.form != Form::kName) return Call(Evaluate(function), call);
  if (FindVariable(call.name) == nullptr && !Matters(call)) return Skip(call);
  return Call(EvaluateName(call.name, call.arity()), call);
}

Invocation Interpreter::EvaluateArguments(const Node& node) {
  Invocation call;
  call.node = &node;
  call.name = node[0].text;
  if (program_.IsLibraryCall(call.name)) reached_.insert(&node[0]);
  std::vector<Item> items;
  for (size_t i = 1; i < node.children.size(); ++i) {
    const Node& argument = node[i];
    if (argument.form == Form::kNamed) {
      call.named.emplace_back(argument.text, Evaluate(argument[0]));
    } else if (argument.form != Form::kSpread) {
      items.push_back({{}, Evaluate(argument)});
    } else if (argument.text.empty()) {
      for (Item& item : Iterate(Evaluate(argument[0]), argument)) items.push_back(std::move(item));
    } else {
      Object* names = NewRecord(state_);
      SetFields(state_, *names, Evaluate(argument[0]));
      if (names->other_fields) call.other_names = names->other_fields;
      for (const auto& [key, value] : names->fields) {
        if (const Text* name = As<Text>(key)) call.named.emplace_back(name->text, value);
      }
    }
  }
  const auto rest = std::ranges::find_if(items, [&](const Item& item) {
    return IsRepeated(item) || state_.Without(state_.path, item.presence.guard) != kNever;
  });
  for (auto item = items.begin(); item != rest; ++item) call.positional.push_back(item->value);
  call.spread = rest != items.end();
  if (call.spread) call.positional.push_back(Only(NewList(state_, {rest, items.end()})));
  return call;
}

bool Interpreter::Matters(const Invocation& call) {
  return guidance_.helpers.contains(call.name) || guidance_.needed.contains(call.node) ||
         program_.IsLibraryCall(call.name) || IsBuiltin(call.name) ||
         call.name.ends_with("Property") || call.name == kConstructor ||
         HasArgument(call, [&](const Atom& atom) { return HoldsQueryPart(atom); });
}

bool Interpreter::HoldsQueryPart(const Atom& atom, int depth) {
  if (IsQuery(atom) || Pointee<const Clause>(atom) || As<Property>(atom)) return true;
  if (const Closure* closure = Pointee<Closure>(atom)) {
    return closure->scope != nullptr &&
           HasMention(*closure->function, true, [&](const Node& mention, bool called) {
             return called && program_.StartsQuery(mention);
           });
  }
  if (depth == kDeepestQueryPart) return false;
  const auto holds = [&](const Value& value) {
    return std::ranges::any_of(value,
                               [&](const Choice& c) { return HoldsQueryPart(c.atom, depth + 1); });
  };
  if (const List* list = Pointee<List>(atom))
    return std::ranges::any_of(list->items, holds, &Item::value);
  const Object* object = Pointee<Object>(atom);
  if (object == nullptr || object->typical) return false;
  // An object whose class makes queries may be a builder, which any call could change.
  return (object->type && program_.IsQueryFile(*object->type->definition->module)) ||
         std::ranges::any_of(object->fields, holds, &std::pair<Atom, Value>::second);
}

Value Interpreter::Skip(const Invocation& call) {
  trace_.skipped.emplace(call.name);
  return Escape(call, {.skipped = call.node});
}

Value Interpreter::Call(const Value& function, const Invocation& call) {
  return state_.Map(function, [&](const Atom& atom) {
    if (Closure* closure = Pointee<Closure>(atom)) return Invoke(*closure, call);
    if (const Class* type = As<Class>(atom)) return Instantiate(*type, call);
    if (const External* external = As<External>(atom)) return CallExternal(*external, call);
    if (const Property* property = As<Property>(atom); property && !property->method.empty()) {
      Invocation named = call;
      named.name = property->method;
      return CallMember(atom, named);
    }
    if (As<Imported>(atom)) {
      const Value exported = Member(atom, kDefaultExport);
      if (!As<Imported>(exported[0].atom)) return Call(exported, call);
    }
    if (As<Null>(atom) && function.size() > 1) state_.path = kNever;
    if (HasArgument(call, IsQuery)) Need(DoubtOf(atom));
    return Escape(call, DoubtOf(atom));
  });
}

Value Interpreter::CallMember(const Atom& receiver, const Invocation& call) {
  if (Query* query = Pointee<Query>(receiver)) return queries_.CallMethod(*query, call);
  if (Pointee<const Clause>(receiver)) return Only(receiver);  // Such as giving it an alias.
  if (List* list = Pointee<List>(receiver)) return CallListMethod(*list, call);
  if (const Text* text = As<Text>(receiver)) return CallTextMethod(*text, call);
  if (const Property* property = As<Property>(receiver)) {
    const Verb* verb = property->library->Find(On::kProperty, call.name, call.positional.size());
    return verb ? CallLibrary(*property->library, *verb, &receiver, call) : Escape(call, {});
  }
  if (As<External>(receiver)) return Call(Member(receiver, call.name), call);
  if (As<Null>(receiver)) return state_.NewUnknown();
  Object* object = Pointee<Object>(receiver);
  if (object != nullptr && !object->type) return CallRecordMethod(*object, call);
  if (As<Class>(receiver) || object != nullptr) {
    return CallClassMember(object ? *object->type : *As<Class>(receiver), receiver, call);
  }
  if (!As<Imported>(receiver)) return CallUnknownMember(receiver, call);
  if (!Matters(call)) return Skip(call);
  return state_.Map(Member(receiver, call.name, call.arity()), [&](const Atom& member) {
    // The module may export a client.
    return As<Unknown>(member) ? CallUnknownMember(member, call) : Call(Only(member), call);
  });
}

Value Interpreter::CallClassMember(const Class& type, const Atom& receiver,
                                   const Invocation& call) {
  if (call.name == "getClass") return Only(type);
  if (call.name == "getSimpleName") return ClassMember(type, "__name__", kNotCalled);
  if (!Matters(call) && !HoldsQueryPart(receiver)) {
    Escape(receiver, {.skipped = call.node});
    return Skip(call);
  }
  const Value member = Member(receiver, call.name, call.arity());
  if (member.size() > 1 || !As<Unknown>(member[0].atom)) return Call(member, call);
  if (std::optional<Value> result = CallModel(type, call)) return *result;
  // The method may come from a base that is not the app's.
  if (std::optional<Value> result = CallClient(member[0].atom, call)) return *result;
  return Call(member, call);
}

std::optional<Value> Interpreter::CallModel(const Class& type, const Invocation& call) {
  const std::optional<Model> model = FindModel(type);
  if (!model) return std::nullopt;
  if (call.name == model->library->models.kind_method) return model->kind;
  const Verb* verb = model->library->Find(On::kModel, call.name, call.positional.size());
  if (verb == nullptr) return std::nullopt;
  const Atom receiver = type;
  return CallLibrary(*model->library, *verb, &receiver, call);
}

// A call on `super`, or of another constructor, starts from the class in which it stands.
Value Interpreter::CallInOwnClass(const Invocation& call, bool in_bases) {
  const Definition* owner = FindClass(*frame_->module, frame_->owner);
  if (owner == nullptr || !frame_->self) return Escape(call, {});
  const Atom self = *frame_->self;
  const std::vector<const Definition*> members =
      FindMembers(*owner, call.name, call.arity(), in_bases);
  if (!members.empty()) return Call(BindMembers(members, self), call);
  const Class* type = As<Class>(self);
  if (std::optional<Value> result = type ? CallModel(*type, call) : std::nullopt) return *result;
  return Escape(call, {});
}

Value Interpreter::CallExternal(const External& function, const Invocation& call) {
  Invocation named = call;
  named.name = LastPiece(function.path, '/');
  if (IsPropertyType(function)) return NewProperty(function, call, /*positional=*/true);
  if (function.library != nullptr) {
    // `EQUAL.of(...)` is a call of the operator.
    const std::string_view verb_name =
        named.name == "of" ? LastPiece(WithoutLastPiece(function.path, '/'), '/') : named.name;
    if (const Verb* verb =
            function.library->Find(On::kLibrary, verb_name, call.positional.size())) {
      named.name = verb_name;
      return CallLibrary(*function.library, *verb, nullptr, named);
    }
  }
  if (std::optional<Value> result = CallBuiltin(function, named)) return *result;
  const bool is_member = function.path.find('/') != std::string::npos;
  if (std::optional<Value> result = is_member ? CallClient(function, named) : std::nullopt) {
    return *result;
  }
  return Escape(named, {});
}

Value Interpreter::CallLibrary(const Library& library, const Verb& verb, const Atom* receiver,
                               const Invocation& call) {
  Trail trail = trail_;
  trail.push_back({frame_->module, call.node});
  return queries_.Call(library, verb, receiver, call, trail);
}

Value Interpreter::CallUnknownMember(const Atom& receiver, const Invocation& call) {
  const Doubt doubt = DoubtOf(receiver);
  const bool may_matter = guidance_.helpers.contains(call.name) ||
                          HasArgument(call, [&](const Atom& atom) { return HoldsQueryPart(atom); });
  if (std::optional<Value> result = CallClient(receiver, call)) return *result;
  if (may_matter) Need(doubt);
  const bool wanted =
      may_matter || program_.StartsQuery((*call.node)[0]) || guidance_.needed.contains(call.node);
  const Routine* method =
      wanted && IsDistinctive(call.name)
          ? program_.SoleRoutine(call.name, call.arity() + std::ssize(call.named))
          : nullptr;
  if (method != nullptr) {
    Closure closure{method->module, method->owner, method->name, method->code};
    const Definition* type = FindClass(*method->module, method->owner);
    if (type != nullptr && HeirsOf(*type).empty()) {
      closure.self = Class{type};
      if (method->code->form != Form::kFunction) closure.self = TypicalInstance({type}, doubt);
    }
    if (type == nullptr || closure.self) return Invoke(closure, call);
  }
  trace_.skipped.emplace(call.name);
  trace_.unfollowed.emplace(call.name);
  return Escape(call, doubt);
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
  const auto is_plain = [&](const Library& library, const Verb& verb) {
    if (verb.does == Does::kRun) return HasArgument(call, IsQuery);
    return !call.positional.empty() || verb.does == Does::kEnter ||
           std::ranges::any_of(call.named, [&](const auto& argument) {
             return library.MeaningOf(argument.first) == Arg::kKind;
           });
  };
  // Other libraries have a `query` too, but pass it SQL or a table's class.
  const auto may_be_model = [&](const Library&, const Verb& verb) {
    if (call.positional.empty() || verb.arguments[0] != Arg::kFilters) return true;
    const Atom& first = call.positional[0][0].atom;
    return !As<Text>(first) && !As<Class>(first) && !Pointee<Object>(first);
  };
  if (std::optional<Value> result = find(On::kAnything, is_plain)) return result;
  if (std::optional<Value> result =
          MayBeModel(receiver) ? find(On::kModel, may_be_model) : std::nullopt) {
    return result;
  }
  return find(On::kAnything,
              [](const Library&, const Verb& verb) { return verb.does == Does::kStart; });
}

Value Interpreter::Escape(const Invocation& call, Doubt doubt) {
  if (IsOneOf(call.name, kOnlookers) || call.node == nullptr) return state_.NewUnknown(doubt);
  call.ForEachValue([&](const Value& value) {
    ForEachQuery(state_, value, [&](Query& query) {
      queries_.LoseSightOf(
          query, *call.node,
          absl::StrFormat("the query is passed to `%s`, which the scan cannot follow", call.name),
          doubt);
    });
    for (const Choice& choice : value) Escape(choice.atom, doubt);
  });
  return state_.NewUnknown(doubt);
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
