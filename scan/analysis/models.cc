// Classes that stand for kinds, and their properties.

#include <algorithm>

#include "scan/analysis/interpreter.h"
#include "scan/values/collections.h"
#include "scan/words.h"

namespace dowser::scan {
namespace {

bool IsModelBase(const External& base) {
  return IsOneOf(LastPiece(base.path, '/'), base.library->models.bases);
}

bool IsPolymorphicBase(const External& base) {
  return LastPiece(base.path, '/') == base.library->models.polymorphic_base;
}

Value NameAsText(const Definition& definition) {
  return Only(Text{std::string(definition.own_name())});
}

}  // namespace

bool IsPropertyType(const External& type) {
  return type.library && !type.library->models.bases.empty() && type.path.ends_with("Property");
}

const External* Interpreter::LibraryBase(const Definition& type, bool (*matches)(const External&)) {
  for (const Atom& atom : Lineage(type)) {
    const External* base = As<External>(atom);
    if (base != nullptr && base->library != nullptr && matches(*base)) return base;
  }
  return nullptr;
}

// A class with a library's properties is its model, even if its base is in another package.
const Library* Interpreter::LibraryOfProperties(const Definition& type) {
  const std::vector<Atom>& lineage = Lineage(type);
  if (std::ranges::all_of(lineage, [](const Atom& base) { return As<Class>(base); }))
    return nullptr;
  for (const Atom& atom : lineage) {
    const Class* base = As<Class>(atom);
    if (base == nullptr) continue;
    for (const Node& member : base->definition->value()[1].children) {
      if (member.form != Form::kDeclare || member[1].form != Form::kCall) continue;
      if (!member[1][0].text.ends_with("Property")) continue;
      Frame frame = NewFrame(*base->definition->module, "", std::nullopt);
      const Atom maker = EvaluateIn(frame, member[1][0])[0].atom;
      const External* external = As<External>(maker);
      if (external != nullptr && IsPropertyType(*external)) return external->library;
    }
  }
  return nullptr;
}

std::optional<Model> Interpreter::FindModel(const Class& type) {
  const Definition& definition = *type.definition;
  const External* base = LibraryBase(definition, IsModelBase);
  const Library* library = base != nullptr ? base->library : LibraryOfProperties(definition);
  if (library == nullptr) return FindAnnotatedModel(definition);

  Model model{library};
  const Definition* root = &definition;
  const bool polymorphic = LibraryBase(definition, IsPolymorphicBase) != nullptr;
  for (const Atom& atom : Lineage(definition)) {
    const Class* older = As<Class>(atom);
    if (older && LibraryBase(*older->definition, IsPolymorphicBase)) root = older->definition;
  }
  model.shares_kind = root != &definition;

  const std::vector<const Definition*> namers =
      FindMembers(definition, library->models.kind_method);
  if (type.or_heir && !polymorphic) {
    model.kind = state_.NewUnknown({.from_caller = true});
  } else if (!namers.empty() && namers[0]->value().form == Form::kFunction) {
    model.kind = Call(BindMembers(namers, type), {});
  } else {
    model.kind = NameAsText(*root);
  }
  return model;
}

std::optional<Model> Interpreter::FindAnnotatedModel(const Definition& type) {
  for (const Library* library : program_.libraries()) {
    const ModelRules& rules = library->models;
    if (rules.kind_annotation.empty()) continue;
    const std::vector<const Definition*> marks = FindMembers(type, rules.kind_annotation);
    if (marks.empty()) continue;
    Object* elements = Pointee<Object>(ValueOf(*marks[0])[0].atom);
    const Value* name = elements == nullptr ? nullptr : FindField(*elements, Text{"name"});
    return Model{library, name ? *name : Only(Text{std::string(LastPiece(marks[0]->owner(), '.'))}),
                 !type.module->Find(Qualified(type.name, rules.heir_annotation)).empty()};
  }
  return std::nullopt;
}

Value Interpreter::KindOfEntity(const Library& library, const Value& entity) {
  const bool is_renamed = !program_.LoadFilesWith(library.models.kind_setting, Anywhere).empty();
  return state_.Map(entity, [&](const Atom& atom) {
    const Object* object = Pointee<Object>(atom);
    if (object == nullptr || !object->type) return state_.NewUnknown(DoubtOf(atom));
    const Definition& type = *object->type->definition;
    const std::vector<Definition>& tagged = type.module->Find(Qualified(type.name, kTaggedKind));
    if (!tagged.empty()) return ValueOf(tagged[0]);
    return is_renamed ? state_.NewUnknown() : NameAsText(type);
  });
}

// `positional` says whether the positional arguments are those of the library's own constructor.
Value Interpreter::NewProperty(const External& type, const Invocation& call, bool positional) {
  Property property{.library = type.library};
  const Value* indexed = call.Named("indexed");
  property.indexed =
      indexed ? state_.CanHold(state_.Truth(*indexed))
              : !IsOneOf(LastPiece(type.path, '/'), type.library->models.unindexed_types);
  const Value* name = call.Named("name");
  const auto may_be_name = [](const Choice& choice) {
    return As<Text>(choice.atom) || DoubtOf(choice.atom).from_caller;
  };
  for (const Value& argument : call.positional) {
    const Class* structure = As<Class>(argument[0].atom);
    if (structure && type.path.ends_with("/StructuredProperty")) {
      property.structure = structure->definition;
    }
    const bool names = positional && type.library->models.name_is_positional && name == nullptr;
    if (names && std::ranges::any_of(argument, may_be_name)) name = &argument;
  }
  if (name == nullptr) return Only(property);
  return state_.Map(state_.Refine(*name), [&](const Atom& atom) {
    const Text* text = As<Text>(atom);
    if (As<Null>(atom)) return Only(property);
    if (text == nullptr || !text->whole()) return state_.NewUnknown(DoubtOf(atom));
    return Only(Property{text->text, property.library, property.structure, property.indexed});
  });
}

Value Interpreter::SubProperty(const Property& property, std::string_view name) {
  if (name == "_name" || (name == "name" && property.structure == nullptr)) {
    return Only(Text{property.name});
  }
  if (name == "_indexed") return Only(property.indexed);
  if (property.library->Find(On::kProperty, name, 1) != nullptr) {
    Property method = property;
    method.method = name;
    return Only(std::move(method));
  }
  if (property.structure == nullptr) return state_.NewUnknown();
  return state_.Map(ClassMember({property.structure}, name, kNotCalled), [&](const Atom& atom) {
    const Property* inner = As<Property>(atom);
    if (inner == nullptr) return state_.NewUnknown(DoubtOf(atom));
    return Only(Property{Qualified(property.name, inner->name), inner->library, inner->structure,
                         inner->indexed});
  });
}

}  // namespace dowser::scan
