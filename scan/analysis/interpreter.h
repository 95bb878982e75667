#pragma once

// Runs one routine of the common form on values that stand for every input. Each file of this
// folder that is named below holds one part of it.

#include <deque>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/node_hash_map.h"
#include "absl/functional/function_ref.h"
#include "scan/program/program.h"
#include "scan/queries/query_tracker.h"
#include "scan/values/state.h"

namespace dowser::scan {

using Names = std::set<std::string, std::less<>>;

// What analyses have learnt for the next. Most calls have nothing to do with queries, so one is
// followed only if it passes a part of a query, or is listed here.
struct Guidance {
  Names helpers;                            // Functions that leave a query to their callers.
  absl::flat_hash_set<const Node*> needed;  // Calls whose results a query turned out to need.
  absl::flat_hash_set<const Node*> traced;  // Calls that were seen to reach a query or a function.
  absl::node_hash_map<const Definition*, std::vector<const Definition*>> heirs;
  size_t condition_steps = 0;  // So far.
};

// What an analysis found.
struct Trace {
  std::vector<Outcome> outcomes;
  Names holders;     // As in Origin, of the queries that were left to others.
  Names members;     // That were looked up in classes.
  Names skipped;     // Of calls that did not seem to matter.
  Names unfollowed;  // Of calls and functions that may matter, but could not be followed.
  std::vector<StrayClause> strays;    // Given to calls that could not be followed.
  std::vector<const Node*> followed;  // Functions.
  std::vector<const Node*> needed;    // Skipped calls that do matter.
  bool exhausted = false;             // It ended at a limit,
  bool misses_queries = false;        // and before the start of some query.
};

// Whether it is a library's class of properties, such as ndb.StringProperty.
bool IsPropertyType(const External& type);

class Interpreter {
 public:
  Interpreter(Program& program, Guidance& guidance);

  // Once only. `self` is the class that a method is to be called on.
  Trace Run(const Routine& routine, std::optional<Class> self);

  std::optional<Class> ClassOf(const Routine& routine);
  // Those for which a method that uses `members` may not do the same as for their base.
  std::vector<Class> HeirsThatDiffer(const Class& type, const Names& members);

 private:
  static constexpr int kNotCalled = -1;  // In place of a number of arguments.

  struct Frame {
    const Module* module = nullptr;
    std::string_view owner;
    std::optional<Atom> self;
    bool top_level = false;  // Of a file or a class.
    Scope* function_scope = nullptr;
    Scope* scope = nullptr;

    Value returned;
    // The paths that have left by each kind of jump.
    Guard returns = kNever;
    Guard breaks = kNever;
    Guard continues = kNever;
  };

  enum class Use { kEffect, kValue };
  enum class Binding { kDeclare, kDeclareInFunction, kAssign };

  // interpreter.cc
  Value Evaluate(const Node& node, Use use = Use::kValue);
  Value EvaluateForm(const Node& node, Use use);
  Frame NewFrame(const Module& module, std::string_view owner, std::optional<Atom> self,
                 Scope* parent = nullptr);
  Value EvaluateIn(Frame& frame, const Node& node, Use use = Use::kValue);
  bool IsBoundToQuery(const Closure& closure);
  Value RunRoutine(const Routine& routine, std::optional<Class> self);
  void LeaveQueries(const Value& returned);
  bool IsExhausted() const { return trace_.exhausted || state_.exhausted(); }
  void GiveUp(const Routine& routine);
  void Need(Doubt doubt);

  // statements.cc
  Value EvaluateSequence(const Node& node, Use use);
  Value EvaluateScope(const Node& node, Use use);
  Value EvaluateIf(const Node& node, Use use);
  Value EvaluateSwitch(const Node& node);
  Value EvaluateTry(const Node& node);
  Value EvaluateLoop(const Node& node, Use use);
  void ForgetLoopVariables(const Node& body);
  Value EvaluateJump(const Node& node);
  std::vector<Item> Iterate(const Value& collection, const Node& place);

  // assignments.cc
  Value EvaluateDeclaration(const Node& node);
  Value EvaluateUpdate(const Node& node);
  void Bind(const Node& target, const Value& value, Binding binding);
  Value WithDefault(const Value& value, const Node& otherwise);
  void BindName(const std::string& name, const Value& value, Binding binding);
  void BindItems(const Node& targets, const Value& value, Binding binding);
  void SetMember(const Atom& owner, const std::string& name, const Value& value);
  void SetIndex(const Atom& owner, const Value& key, const Value& value);
  void NoteHolder(const Value& value, const std::string& holder);

  // expressions.cc
  Value EvaluateList(const Node& node);
  Value EvaluateRecord(const Node& node);
  Value EvaluateIndex(const Node& node);
  Value EvaluateJoin(const Node& node);
  Value EvaluateOperator(const Node& node);
  Value EvaluateUnary(const Node& node);
  Value EvaluateLogical(const Node& node);
  Value Operate(std::string_view op, const Value& left, const Value& right);
  Value Compare(std::string_view op, const Value& left, const Value& right);
  Value EvaluateClosure(const Node& node);

  // names.cc
  Value* FindVariable(std::string_view name);
  Value EvaluateName(std::string_view name, int arity = kNotCalled);
  std::optional<Atom> ImplicitOwnerOf(std::string_view name, int arity);
  std::optional<Value> FindGlobal(const Module& module, std::string_view name, int arity);
  std::optional<Value> FindInModule(const Imported& module, std::string_view name, int arity);
  Value Import(std::string_view path);
  Value ValueOf(const std::vector<Definition>& definitions);
  Value ValueOf(const Definition& definition);
  Value EvaluateDefinition(const Definition& definition, std::optional<Atom> self);
  Value Member(const Value& owner, std::string_view name);
  Value Member(const Atom& owner, std::string_view name, int arity = kNotCalled);

  // classes.cc
  const Definition* FindClass(const Module& module, std::string_view name);
  const std::vector<Atom>& Lineage(const Definition& type);
  const std::vector<const Definition*>& HeirsOf(const Definition& type);
  std::vector<const Definition*> FindMembers(const Definition& type, std::string_view name,
                                             int arity = kNotCalled, bool in_bases = false);
  Value BindMembers(const std::vector<const Definition*>& members, const Atom& self);
  Value ClassMember(const Class& type, std::string_view name, int arity);
  Value ObjectMember(Object& object, std::string_view name, int arity);
  Value Instantiate(const Class& type, const Invocation& call);
  Object* TypicalInstance(const Class& type, Doubt doubt);
  const Definition* FindConstructor(const Definition& type);
  std::optional<Value> Reflect(const Class& type, const Atom& receiver, std::string_view method);

  // models.cc
  std::optional<Model> FindModel(const Class& type);
  std::optional<Model> FindAnnotatedModel(const Definition& type);
  Value KindOfEntity(const Library& library, const Value& entity);
  const Library* LibraryOfProperties(const Definition& type);
  const External* LibraryBase(const Definition& type, bool (*matches)(const External&));
  Value NewProperty(const External& type, const Invocation& call, bool positional);
  Value SubProperty(const Property& property, std::string_view name);

  // enums.cc
  const Definition* EnumConstantOf(const Atom& atom) const;
  std::optional<Value> EnumMember(const Atom& owner, std::string_view name, int arity);
  std::optional<Value> CallEnumMember(const Atom& receiver, const Invocation& call);

  // calls.cc
  Value EvaluateCall(const Node& node);
  Invocation EvaluateArguments(const Node& node);
  bool Matters(const Invocation& call);
  bool HoldsQueryPart(const Atom& atom, int depth = 0);
  Value Skip(const Invocation& call);
  Value Call(const Value& function, const Invocation& call);
  Value CallMember(const Atom& receiver, const Invocation& call);
  Value CallClassMember(const Class& type, const Atom& receiver, const Invocation& call);
  std::optional<Value> CallModel(const Class& type, const Invocation& call);
  Value CallInOwnClass(const Invocation& call, bool in_bases);
  Value CallExternal(const External& function, const Invocation& call);
  Value CallLibrary(const Library& library, const Verb& verb, const Atom* receiver,
                    const Invocation& call);

  // unknown_calls.cc
  Value CallUnknownMember(const Atom& receiver, const Invocation& call);
  std::optional<Value> CallImplementations(const Invocation& call, Doubt doubt);
  std::optional<Value> CallClient(const Atom& receiver, const Invocation& call);
  Value Escape(const Invocation& call, Doubt doubt);
  void Escape(const Atom& argument, Doubt doubt);
  void NoteStrays(const Atom& argument, const Node& call);
  void NoteStrays(const Clause& clause, const Node& call);

  // functions.cc
  Value Invoke(Closure& closure, const Invocation& call);
  Value InvokeBlindly(Closure& closure, Doubt doubt);
  bool CanEnter(const Closure& closure) const;
  Value Enter(Closure& closure, Trail trail, absl::FunctionRef<void(const Node&)> bind);
  void BindParameters(const Node& parameters, const Invocation& call);

  // builtins.cc
  static bool IsBuiltin(std::string_view name);
  std::optional<Value> CallBuiltin(const External& function, const Invocation& call);
  void FillRecord(Object& record, const Value& from);
  Value IsInstance(const Value& value, const Value& type);
  Value GetAttribute(const Value& owner, const Value& names);
  Value CallListMethod(List& list, const Invocation& call);
  void RemoveItems(List& list, const Invocation& call);
  Value CallRecordMethod(Object& record, const Invocation& call);
  Value CallTextMethod(const Text& text, const Invocation& call);

  Program& program_;
  Guidance& guidance_;
  State state_;
  QueryTracker queries_;
  Trace trace_;

  Frame* frame_ = nullptr;
  Trail trail_;                       // Of the calls that are running.
  std::vector<const Node*> running_;  // Their functions.
  Place mention_;                     // The name or member that is being looked up.
  int steps_ = 0;
  int nesting_ = 0;
  absl::flat_hash_set<const Node*> reached_;  // What has been called, among the library's names.

  absl::flat_hash_map<const Definition*, Value> globals_;
  absl::flat_hash_map<int, const Definition*> enum_constants_;  // By the id of their Unknown.
  absl::node_hash_map<const Definition*, std::vector<Atom>> lineages_;
  std::deque<Definition> local_classes_;          // Only their bases and fields are known.
  absl::flat_hash_set<const Module*> searching_;  // Modules may pass on each other's names.
};

}  // namespace dowser::scan
