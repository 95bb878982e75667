// Which code a call reaches, and whether it is worth following.

#include <algorithm>

#include "scan/analysis/interpreter.h"
#include "scan/values/collections.h"
#include "scan/words.h"

namespace dowser::scan {
namespace {

constexpr int kDeepestQueryPart = 3;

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
  if (call.name == "getClass" && frame_->self) return CallMember(*frame_->self, call);
  if (FindVariable(call.name) == nullptr && !Matters(call)) return Skip(call);
  return Call(EvaluateName(call.name, call.arity()), call);
}

Invocation Interpreter::EvaluateArguments(const Node& node) {
  Invocation call;
  call.node = &node;
  call.name = node[0].form == Form::kIndex ? node[0][0].text : node[0].text;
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
         call.HasArgument([&](const Atom& atom) { return HoldsQueryPart(atom); });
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
    if (call.HasArgument(IsQuery)) Need(DoubtOf(atom));
    return Escape(call, DoubtOf(atom));
  });
}

Value Interpreter::CallMember(const Atom& receiver, const Invocation& call) {
  if (Query* query = Pointee<Query>(receiver)) {
    guidance_.traced.insert(call.node);
    return queries_.CallMethod(*query, call);
  }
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
  if (std::optional<Value> result = Reflect(type, receiver, call.name)) return *result;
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
  if (verb.does == Does::kKindOf) return KindOfEntity(library, call.positional[0]);
  guidance_.traced.insert(call.node);
  Trail trail = trail_;
  trail.push_back({frame_->module, call.node});
  return queries_.Call(library, verb, receiver, call, trail);
}

}  // namespace dowser::scan
