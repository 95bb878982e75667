#include <algorithm>
#include <utility>

#include "scan/analysis/interpreter.h"
#include "scan/limits.h"
#include "scan/values/collections.h"
#include "scan/words.h"

namespace dowser::scan {
namespace {

// Whether a word may be in the header of a class, after its name.
bool MayBeBase(std::string_view before, std::string_view /*after*/) {
  const std::string_view header = before.substr(before.find_last_of(":;{}") + 1);
  return HasWord(header, "class", [](std::string_view, std::string_view rest) {
    return rest.find('(') != std::string_view::npos ||
           rest.find("extends") != std::string_view::npos;
  });
}

void ListFields(const Node& body, std::vector<std::string_view>& fields) {
  if (body.form == Form::kDeclare && !body[1].IsFunction()) fields.push_back(body[0].text);
  if (body.form != Form::kSequence) return;
  for (const Node& child : body.children) ListFields(child, fields);
}

}  // namespace

std::optional<Class> Interpreter::ClassOf(const Routine& routine) {
  const Definition* type = FindClass(*routine.module, routine.owner);
  if (type == nullptr) return std::nullopt;
  return Class{type, /*or_heir=*/!HeirsOf(*type).empty()};
}

std::vector<Class> Interpreter::HeirsThatDiffer(const Class& type, const Names& members) {
  // A base model's methods are for those of its heirs that are seen to use them.
  if (!type.or_heir || FindModel(type)) return {};
  std::vector<Class> heirs;
  for (const Definition* heir : HeirsOf(*type.definition)) {
    const auto declares = [&](std::string_view name) {
      return !heir->module->Find(Qualified(heir->name, name)).empty();
    };
    if (std::ranges::any_of(members, declares) || declares(kConstructor) ||
        members.contains("__name__") || heir->value()[0].children.size() > 1) {
      heirs.push_back({heir, !HeirsOf(*heir).empty()});
    }
  }
  return heirs;
}

const Definition* Interpreter::FindClass(const Module& module, std::string_view name) {
  if (name.empty()) return nullptr;
  const std::vector<Definition>* found = &module.Find(name);
  if (found->empty()) found = &program_.FindInFolder(WithoutLastPiece(module.path(), '/'), name);
  return !found->empty() && found->back().value().form == Form::kClass ? &found->back() : nullptr;
}

// The class, and then its bases, depth first.
const std::vector<Atom>& Interpreter::Lineage(const Definition& type) {
  const auto [known, is_new] = lineages_.try_emplace(&type, 1, Class{&type});
  std::vector<Atom>& lineage = known->second;
  if (!is_new) return lineage;
  const Guard outer_path = std::exchange(state_.path, kAlways);
  Frame frame = NewFrame(*type.module, type.owner(), std::nullopt);
  frame.top_level = true;
  for (const Node& name : type.value()[0].children) {
    // `Base[T]` is `Base`.
    const Atom base = EvaluateIn(frame, name.form == Form::kIndex ? name[0] : name)[0].atom;
    const Class* own = As<Class>(base);
    ++nesting_;
    for (const Atom& older : own ? std::vector(Lineage(*own->definition)) : std::vector{base}) {
      if (lineage.size() <= limits::kBases && std::ranges::count(lineage, older) == 0)
        lineage.push_back(older);
    }
    --nesting_;
  }
  state_.path = outer_path;
  return lineage;
}

const std::vector<const Definition*>& Interpreter::HeirsOf(const Definition& type) {
  const auto [known, is_new] = guidance_.heirs.try_emplace(&type);
  std::vector<const Definition*>& heirs = known->second;
  if (!is_new) return heirs;
  std::vector<const Definition*> parents = {&type};
  while (!parents.empty() && heirs.size() < limits::kHeirs) {
    const std::string_view name = parents.back()->own_name();
    parents.pop_back();
    for (const Module* module : program_.LoadFilesWith(name, MayBeBase)) {
      for (const std::string& candidate : module->classes()) {
        const Definition* heir = FindClass(*module, candidate);
        if (heir == nullptr || heir == &type) continue;
        const auto is_parent = [&](const Node& base, bool) { return base.text == name; };
        if (!HasMention(heir->value()[0], false, is_parent) || std::ranges::count(heirs, heir) > 0)
          continue;
        if (std::ranges::count(Lineage(*heir), Atom(Class{&type})) == 0) continue;
        heirs.push_back(heir);
        parents.push_back(heir);
      }
    }
  }
  return heirs;
}

// More than one only if they are overloads.
std::vector<const Definition*> Interpreter::FindMembers(const Definition& type,
                                                        std::string_view name, int arity,
                                                        bool in_bases) {
  const Language& language = program_.language();
  trace_.members.emplace(name);
  std::vector<const Definition*> members;
  const std::vector<Atom>& lineage = Lineage(type);
  for (size_t i = in_bases ? 1 : 0; i < lineage.size() && members.empty(); ++i) {
    const Class* base = As<Class>(lineage[i]);
    if (base == nullptr) continue;
    const Module& module = *base->definition->module;
    const std::string qualified = Qualified(base->definition->name, name);
    const std::vector<Definition>* found = &module.Find(qualified);
    if (found->empty() && language.packaging == Packaging::kFolders) {
      found = &program_.FindInFolder(WithoutLastPiece(module.path(), '/'), qualified);
    }
    for (const Definition& member : *found) {
      if (!language.overloads) return {&member};
      const Node& code = member.value();
      const bool fits = code.IsFunction() ? arity != kNotCalled && code.Accepts(arity)
                                          : arity == kNotCalled || code.form == Form::kClass;
      if (fits) members.push_back(&member);
    }
  }
  return members;
}

// Types are not known, so overloads of one length are alternatives, but none calls itself.
Value Interpreter::BindMembers(const std::vector<const Definition*>& members, const Atom& self) {
  Value choices;
  Guard rest = kAlways;
  for (const Definition* member : members) {
    if (members.size() > 1 && std::ranges::count(running_, &member->value()) > 0) continue;
    Value value = ValueOf(*member);
    if (member->value().IsFunction()) {
      Closure& method = *Pointee<Closure>(value[0].atom);
      const Object* object = Pointee<Object>(self);
      const bool on_class = method.function->form == Form::kFunction;
      method.self = on_class && object != nullptr && object->type ? Atom(*object->type) : self;
      if (method.function->form == Form::kGetter && object != nullptr) value = Invoke(method, {});
    }
    if (members.size() == 1) return value;
    const Guard chosen = state_.And(rest, state_.Fresh());
    state_.Include(choices, value, chosen);
    rest = state_.Without(rest, chosen);
  }
  return state_.Narrow(choices);
}

Value Interpreter::ClassMember(const Class& type, std::string_view name, int arity) {
  const std::vector<const Definition*> members = FindMembers(*type.definition, name, arity);
  if (!members.empty()) return BindMembers(members, type);
  if (const std::optional<Model> model = FindModel(type)) {
    if (IsOneOf(name, model->library->models.key_attributes)) {
      return Only(Property{std::string(datastore::kKeyProperty), model->library});
    }
    if (name == "_properties") return Only(type);  // Indexing a model gives a property.
  }
  if (IsOneOf(name, "__name__ name") && !type.or_heir) {
    return Only(Text{std::string(type.definition->own_name())});
  }
  return state_.UnknownMember(type, name, {.from_caller = type.or_heir});
}

Value Interpreter::ObjectMember(Object& object, std::string_view name, int arity) {
  const Atom key = Text{std::string(name)};
  if (!object.type) return LookUp(state_, object, Only(key), Only(Null()));
  const bool may_be_field = arity == kNotCalled || !program_.language().overloads;
  if (const Value* field = may_be_field ? FindField(object, key) : nullptr) return *field;
  if (name == "__class__" || (name == kConstructor && arity == kNotCalled))
    return Only(*object.type);

  Value unknown = state_.UnknownMember(&object, name, object.other_fields.value_or(Doubt()));
  const std::vector<const Definition*> members = FindMembers(*object.type->definition, name, arity);
  if (members.empty()) return unknown;
  const Node& code = members[0]->value();
  if (code.form == Form::kOpaque) return unknown;
  if (code.IsFunction() || code.form == Form::kClass) return BindMembers(members, &object);
  if (object.typical) {
    Value shared = ValueOf(*members[0]);
    const bool differs = As<Property>(shared[0].atom) ||
                         (As<Unknown>(shared[0].atom) && DoubtOf(shared).skipped == nullptr);
    return differs ? unknown : shared;
  }
  // Each object has its own copy of a field's first value.
  object.fields.emplace_back(key, unknown);
  const Guard outer_path = std::exchange(state_.path, kAlways);
  const Value first = EvaluateDefinition(*members[0], &object);
  state_.path = outer_path;
  return *FindField(object, key) = first;
}

Value Interpreter::Instantiate(const Class& type, const Invocation& call) {
  const Definition& definition = *type.definition;
  const std::vector<const Definition*> constructors =
      FindMembers(definition, kConstructor, call.arity());
  if (const External* base = LibraryBase(definition, IsPropertyType)) {
    return NewProperty(*base, call, /*positional=*/constructors.empty());
  }
  if (FindModel(type)) {
    Escape(call, {});
    return Only(state_.New(Object{.type = type, .typical = true}));
  }

  Object* object = state_.New(Object{.type = Class{&definition}});
  if (!definition.owner().empty()) object->outer = frame_->self;
  if (!constructors.empty()) {
    Call(BindMembers(constructors, object), call);
    return Only(object);
  }
  std::vector<std::string_view> fields;
  ListFields(definition.value()[1], fields);
  for (size_t i = 0; i < std::min(fields.size(), call.positional.size()); ++i) {
    object->fields.emplace_back(Text{std::string(fields[i])}, call.positional[i]);
  }
  for (const auto& [name, value] : call.named) object->fields.emplace_back(Text{name}, value);
  for (const auto& [name, value] : object->fields) NoteHolder(value, "." + As<Text>(name)->text);
  return Only(object);
}

// What its constructor leaves, without the fields that other code changes.
Object* Interpreter::TypicalInstance(const Class& type, Doubt doubt) {
  const Definition& definition = *type.definition;
  Object* object = state_.New(Object{.type = type, .other_fields = doubt, .typical = true});
  if (const Definition* outer = FindClass(*definition.module, definition.owner())) {
    object->outer =
        state_.New(Object{.type = Class{outer, true}, .other_fields = doubt, .typical = true});
  }
  const size_t outcomes = queries_.outcomes().size();
  const size_t origins = state_.All<Origin>().size();
  if (const Definition* constructor = FindConstructor(definition);
      constructor && !FindModel(type)) {
    InvokeBlindly(*Pointee<Closure>(BindMembers({constructor}, object)[0].atom), doubt);
  }
  // The constructor has an analysis of its own.
  queries_.outcomes().resize(outcomes);
  for (size_t i = origins; i < state_.All<Origin>().size(); ++i) {
    Origin& origin = state_.All<Origin>()[i];
    origin.used = origin.inherited = true;
  }
  std::erase_if(object->fields, [&](const std::pair<Atom, Value>& field) {
    const Atom& held = field.second[0].atom;
    if (As<Null>(held) || As<bool>(held) || !As<Text>(field.first)) return true;
    return std::ranges::any_of(Lineage(definition), [&](const Atom& base) {
      return As<Class>(base) &&
             As<Class>(base)->definition->module->ChangesMember(As<Text>(field.first)->text);
    });
  });

  return object;
}

// The first that the class declares or inherits.
const Definition* Interpreter::FindConstructor(const Definition& type) {
  for (const Atom& atom : Lineage(type)) {
    const Class* base = As<Class>(atom);
    if (base == nullptr) continue;
    const Definition& owner = *base->definition;
    const std::vector<Definition>& found = owner.module->Find(Qualified(owner.name, kConstructor));
    if (!found.empty() && found[0].value().IsFunction()) return found.data();
  }
  return nullptr;
}

// The calls by which Java and Go ask about a class.
std::optional<Value> Interpreter::Reflect(const Class& type, const Atom& receiver,
                                          std::string_view method) {
  if (method == "getClass") return Only(type);
  if (As<Class>(receiver) == nullptr) return std::nullopt;
  if (method == "Elem") return Only(type);
  if (IsOneOf(method, "getSimpleName Name")) return ClassMember(type, "__name__", kNotCalled);
  if (method != "getGenericSuperclass") return std::nullopt;
  trace_.members.emplace("__name__");  // The answer differs for each heir.
  const Nodes& bases = type.definition->value()[0].children;
  if (type.or_heir || bases.empty() || bases[0].form != Form::kIndex) {
    return state_.NewUnknown({.from_caller = type.or_heir});
  }
  Frame frame = NewFrame(*type.definition->module, type.definition->owner(), std::nullopt);
  return EvaluateIn(frame, bases[0][1]);
}

}  // namespace dowser::scan
