// What a name or a member stands for.

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "scan/analysis/interpreter.h"
#include "scan/values/collections.h"
#include "scan/words.h"

namespace dowser::scan {
namespace {

// Such as a global has that other code is to fill in.
bool IsPlaceholder(const Choice& choice) {
  const List* list = Pointee<List>(choice.atom);
  const Text* text = As<Text>(choice.atom);
  return As<Null>(choice.atom) || As<bool>(choice.atom) || (list && list->items.empty()) ||
         (text && text->text.empty());
}

// Whether an assignment to something of the same name leaves it as it is.
bool IsLasting(const Choice& choice) {
  return As<Property>(choice.atom) || As<Unknown>(choice.atom) || As<Imported>(choice.atom) ||
         As<External>(choice.atom) || Pointee<Query>(choice.atom);
}

}  // namespace

Value* Interpreter::FindVariable(std::string_view name) {
  for (Scope* scope = frame_->scope; scope != nullptr; scope = scope->parent) {
    const auto found = scope->variables.find(name);
    if (found != scope->variables.end()) return &found->second;
  }
  return nullptr;
}

Value Interpreter::EvaluateName(std::string_view name, int arity) {
  // Where methods are overloaded, they have names of their own.
  const bool may_be_variable = arity == kNotCalled || !program_.language().overloads;
  if (const Value* variable = may_be_variable ? FindVariable(name) : nullptr) return *variable;
  if (const std::optional<Atom> owner = ImplicitOwnerOf(name, arity)) {
    return Member(*owner, name, arity);
  }
  return FindGlobal(*frame_->module, name, arity).value_or(Only(External{std::string(name)}));
}

// The object or class whose member a bare name is.
std::optional<Atom> Interpreter::ImplicitOwnerOf(std::string_view name, int arity) {
  if (!program_.language().implicit_self && !frame_->top_level) return std::nullopt;
  std::optional<Atom> self = frame_->self;
  for (std::string_view owner = frame_->owner; !owner.empty();
       owner = WithoutLastPiece(owner, '.')) {
    const Definition* type = FindClass(*frame_->module, owner);
    if (type == nullptr) break;
    if (!FindMembers(*type, name, arity).empty()) return self.value_or(Class{type});
    const Object* object = self ? Pointee<Object>(*self) : nullptr;
    self = object != nullptr ? object->outer : std::nullopt;
  }
  return std::nullopt;
}

std::optional<Value> Interpreter::FindGlobal(const Module& module, std::string_view name,
                                             int arity) {
  if (const std::vector<Definition>& own = module.Find(name); !own.empty()) {
    const bool imports_methods = arity != kNotCalled && program_.language().overloads &&
                                 own[0].IsImport() && own[0].value().form == Form::kMember;
    if (!imports_methods) return ValueOf(own);
    Frame frame = NewFrame(module, "", std::nullopt);
    return state_.Map(EvaluateIn(frame, own[0].value()[0]),
                      [&](const Atom& owner) { return Member(owner, name, arity); });
  }
  if (!searching_.insert(&module).second) return std::nullopt;
  const absl::Cleanup done = [&] { searching_.erase(&module); };
  std::optional<Value> in_library;
  const std::vector<Definition>& wildcards = module.Find(kWildcard);
  const bool last_wins = program_.language().packaging == Packaging::kFiles;
  for (size_t i = 0; i < wildcards.size(); ++i) {
    const Atom source = ValueOf(wildcards[last_wins ? wildcards.size() - 1 - i : i])[0].atom;
    if (const Imported* imported = As<Imported>(source)) {
      if (std::optional<Value> found = FindInModule(*imported, name, arity)) return found;
    } else if (const Class* type = As<Class>(source)) {
      if (!FindMembers(*type->definition, name, arity).empty()) return Member(source, name, arity);
    } else if (const External* external = As<External>(source); external && external->library) {
      if (!in_library || external->library->Find(On::kLibrary, name, 0)) {
        in_library = Member(source, name);
      }
    }
  }
  return in_library;
}

std::optional<Value> Interpreter::FindInModule(const Imported& module, std::string_view name,
                                               int arity) {
  const Language& language = program_.language();
  if (language.packaging != Packaging::kFiles) {
    const std::vector<Definition>& shared = program_.FindInFolder(module.path, name);
    if (!shared.empty()) return ValueOf(shared);
    if (language.packaging == Packaging::kFolders) return std::nullopt;
  }
  // Python's packages have their modules as members.
  const std::string inner = PathIn(module.path, name);
  if (!language.imports_have_prefix && program_.HasModule(inner)) return Only(Imported{inner});
  const Module* file = program_.Load(module.path);
  // A Java package whose name has a capital is taken for a class's file when it is imported.
  if (file == nullptr && language.packaging == Packaging::kClassFiles &&
      name == LastPiece(module.path, '/')) {
    return Only(module);
  }
  if (file == nullptr) return std::nullopt;
  if (std::optional<Value> found = FindGlobal(*file, name, arity)) return found;
  const std::vector<Definition>& exported = file->Find(kDefaultExport);
  if (exported.empty() || !searching_.insert(file).second) return std::nullopt;
  const absl::Cleanup done = [&] { searching_.erase(file); };
  return state_.Map(ValueOf(exported),
                    [&](const Atom& whole) { return Member(whole, name, arity); });
}

Value Interpreter::Import(std::string_view path) {
  const Language& language = program_.language();
  if (!LeadsToLibrary(language, path)) {
    if (std::optional<std::string> own = program_.Resolve(*frame_->module, path)) {
      return Only(Imported{std::move(*own)});
    }
  }
  return Only(External{std::string(path), LibraryAt(language, path)});
}

// Of several declarations of one name, an import is the one for type checkers or the one that is
// tried first.
Value Interpreter::ValueOf(const std::vector<Definition>& definitions) {
  const auto import = std::ranges::find_if(definitions, &Definition::IsImport);
  if (import != definitions.end()) return ValueOf(*import);
  const Node& last = definitions.back().value();
  if (definitions.size() == 1 || last.IsFunction() || last.form == Form::kClass) {
    return ValueOf(definitions.back());
  }
  return state_.UnknownMember(Imported{definitions[0].module->path()}, definitions[0].name, {});
}

Value Interpreter::ValueOf(const Definition& definition) {
  const Node& code = definition.value();
  const Module& module = *definition.module;
  if (code.form == Form::kClass) return Only(Class{&definition});
  if (code.IsFunction()) {
    return Only(state_.New(Closure{&module, definition.owner(), definition.own_name(), &code}));
  }
  // A definition that refers to itself finds this unknown.
  const auto [known, is_new] = globals_.try_emplace(&definition, state_.NewUnknown());
  if (!is_new) return known->second;

  // A query in a global belongs to each routine that uses it, as if that had called a helper.
  const Trail outer_trail = trail_;
  if (mention_.node != nullptr) trail_.push_back(mention_);
  const Guard outer_path = std::exchange(state_.path, kAlways);
  Value value = EvaluateDefinition(definition, std::nullopt);
  state_.path = outer_path;
  trail_ = outer_trail;

  const bool is_member = !definition.owner().empty();
  const bool changes = is_member ? module.ChangesMember(definition.own_name())
                                 : module.ChangesVariable(definition.name);
  // `Model.update(...)` looks like the change of a record.
  const bool imports_class = definition.IsImport() && As<Class>(value[0].atom) != nullptr;
  const bool is_filled_in = std::ranges::all_of(value, IsPlaceholder) &&
                            (!is_member || program_.AssignsFromOutside(definition.own_name()));
  if ((changes && !imports_class && !std::ranges::all_of(value, IsLasting)) || is_filled_in) {
    value = state_.NewUnknown();
  }
  for (Choice& choice : value) {
    Property* property = std::get_if<Property>(&choice.atom);
    if (property && property->name.empty() && is_member) property->name = definition.own_name();
  }
  if (const Unknown* unknown = As<Unknown>(value[0].atom);
      unknown && code.form == Form::kOpaque && code.text == kEnumConstant) {
    enum_constants_[unknown->id] = &definition;
  }
  return globals_[&definition] = value;
}

Value Interpreter::EvaluateDefinition(const Definition& definition, std::optional<Atom> self) {
  Frame frame = NewFrame(*definition.module, definition.owner(), std::move(self));
  frame.top_level = true;
  Value value = EvaluateIn(frame, definition.value());
  const Node& target = (*definition.declaration)[0];
  if (target.form == Form::kName) return value;
  Frame* const outer = std::exchange(frame_, &frame);
  Bind(target, value, Binding::kDeclare);
  const Value* part = FindVariable(definition.own_name());
  frame_ = outer;
  return part == nullptr ? state_.NewUnknown() : *part;
}

Value Interpreter::Member(const Value& owner, std::string_view name) {
  return state_.Map(owner, [&](const Atom& atom) { return Member(atom, name); });
}

Value Interpreter::Member(const Atom& owner, std::string_view name, int arity) {
  if (const External* external = As<External>(owner)) {
    const std::string path = PathIn(external->path, name);
    const Library* library = external->library;
    return Only(External{path, library ? library : LibraryAt(program_.language(), path)});
  }
  if (const Imported* module = As<Imported>(owner)) {
    // A file without a default export is imported whole.
    const Module* file = name == kDefaultExport ? program_.Load(module->path) : nullptr;
    if (file != nullptr && file->Find(name).empty()) return Only(owner);
    if (std::optional<Value> found = FindInModule(*module, name, arity)) return *found;
  }
  if (const Class* type = As<Class>(owner)) return ClassMember(*type, name, arity);
  if (Object* object = Pointee<Object>(owner)) return ObjectMember(*object, name, arity);
  if (const Property* property = As<Property>(owner)) return SubProperty(*property, name);
  if (const List* list = Pointee<List>(owner); list && name == "length") {
    return LengthOf(state_, *list);
  }
  if (std::optional<Value> member = EnumMember(owner, name, arity)) return *member;
  return state_.UnknownMember(owner, name, DoubtOf(owner));
}

}  // namespace dowser::scan
