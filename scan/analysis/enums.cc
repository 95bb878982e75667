// Apps name their properties by enums. A constant stays an unknown value, so that no test of it
// rules out a branch, but its fields and methods are known.

#include "scan/analysis/interpreter.h"
#include "scan/words.h"

namespace dowser::scan {

const Definition* Interpreter::EnumConstantOf(const Atom& atom) const {
  const Unknown* unknown = As<Unknown>(atom);
  const auto found = unknown ? enum_constants_.find(unknown->id) : enum_constants_.end();
  return found == enum_constants_.end() ? nullptr : found->second;
}

std::optional<Value> Interpreter::EnumMember(const Atom& owner, std::string_view name, int arity) {
  const Definition* constant = EnumConstantOf(owner);
  const Definition* type = constant ? FindClass(*constant->module, constant->owner()) : nullptr;
  if (type == nullptr || FindMembers(*type, name, arity).empty()) return std::nullopt;
  Frame frame = NewFrame(*constant->module, constant->owner(), std::nullopt);
  Invocation construction;
  construction.node = &constant->value();
  for (const Node& argument : constant->value().children) {
    construction.positional.push_back(EvaluateIn(frame, argument));
  }
  return Member(Instantiate({type}, construction)[0].atom, name, arity);
}

std::optional<Value> Interpreter::CallEnumMember(const Atom& receiver, const Invocation& call) {
  if (const std::optional<Value> method = EnumMember(receiver, call.name, call.arity())) {
    return Call(*method, call);
  }
  const Definition* constant = EnumConstantOf(receiver);
  if (constant == nullptr || !IsOneOf(call.name, "name toString")) return std::nullopt;
  return Only(Text{std::string(constant->own_name())});
}

}  // namespace dowser::scan
