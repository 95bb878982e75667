// What the languages themselves do with lists, records and strings. Their names do not clash, so
// one set serves all.

#include "scan/analysis/interpreter.h"
#include "scan/values/collections.h"
#include "scan/values/texts.h"
#include "scan/words.h"

namespace dowser::scan {
namespace {

constexpr std::string_view kListOfArguments =
    "asList singletonList singleton newArrayList newLinkedList newHashSet";
constexpr std::string_view kListTypes = "List Set ImmutableList ImmutableSet Stream";
constexpr std::string_view kCopyOfList =
    "list tuple set frozenset iter sorted ArrayList LinkedList HashSet copyOf";
constexpr std::string_view kConsumers = "next zip map filter sum min max any all reversed";
// All their functions only go through what they are given.
constexpr std::string_view kConsumerOwners =
    "itertools more_itertools chain Iterables Iterators Streams StreamSupport FluentIterable Maps "
    "Sets _";
constexpr std::string_view kNewRecord = "dict fromEntries HashMap LinkedHashMap newHashMap";
constexpr std::string_view kConversions = "str string String valueOf freeze";
constexpr std::string_view kOthers =
    "len enumerate callable isinstance getattr type TypeOf Sprintf format";

Invocation WithoutFirst(Invocation call) {
  call.positional.erase(call.positional.begin());
  return call;
}

}  // namespace

bool Interpreter::IsBuiltin(std::string_view name) {
  for (const std::string_view names :
       {kListOfArguments, kCopyOfList, kConsumers, kNewRecord, kConversions, kOthers}) {
    if (IsOneOf(name, names)) return true;
  }
  return false;
}

std::optional<Value> Interpreter::CallBuiltin(const External& function, const Invocation& call) {
  const std::string_view name = call.name;
  const std::string_view owner = LastPiece(WithoutLastPiece(function.path, '/'), '/');
  const std::vector<Value>& arguments = call.positional;
  const bool lists = IsOneOf(name, kListOfArguments) ||
                     (IsOneOf(name, "of builder Builder") && IsOneOf(owner, kListTypes));
  const bool has_list = arguments.size() == 1 && Pointee<List>(arguments[0][0].atom);
  if (IsOneOf(name, kCopyOfList) || (lists && has_list)) {
    const bool is_empty = arguments.empty() || As<int64_t>(arguments[0][0].atom);
    return Only(
        NewList(state_, is_empty ? std::vector<Item>() : Iterate(arguments[0], *call.node)));
  }
  if (lists) {
    List* list = NewList(state_);
    for (const Value& argument : arguments) list->items.push_back({{}, argument});
    return Only(list);
  }
  if (IsOneOf(name, kNewRecord)) {
    Object* record = NewRecord(state_);
    for (const Value& argument : arguments) FillRecord(*record, argument);
    for (const auto& [key, value] : call.named) SetField(state_, *record, Text{key}, value);
    return Only(record);
  }
  if (owner.empty() ? IsOneOf(name, kConsumers) : IsOneOf(owner, kConsumerOwners)) {
    for (const Value& argument : arguments) {
      ForEachQuery(state_, argument, [&](Query& query) { queries_.Run(query, *call.node); });
    }
    return state_.NewUnknown();
  }
  if (arguments.empty()) return std::nullopt;
  if (IsOneOf(name, "Boolean bool"))
    return state_.NewTest(state_.Truth(arguments[0]), DoubtOf(arguments[0]));
  if (IsOneOf(name, kConversions) && arguments.size() == 1) return arguments[0];
  if (owner == "operator" && arguments.size() == 2 && OperatorNamed(name)) {
    const std::string_view op = Symbol(*OperatorNamed(name));
    return Operate(op == "=" ? "==" : op, arguments[0], arguments[1]);
  }
  if (name == "callable") {
    return state_.Map(arguments[0], [&](const Atom& atom) {
      return As<Unknown>(atom) || As<External>(atom)
                 ? state_.NewUnknown()
                 : Only(Pointee<Closure>(atom) || As<Class>(atom));
    });
  }
  if (name == "isinstance" && arguments.size() == 2) return IsInstance(arguments[0], arguments[1]);
  if (name == "getattr" && arguments.size() > 1) return GetAttribute(arguments[0], arguments[1]);
  const bool is_method = (owner == "Object" && IsOneOf(name, "entries keys values")) ||
                         IsOneOf(name, "len enumerate type TypeOf Sprintf") ||
                         (owner == "String" && name == "format") || owner == "strings";
  if (!is_method) return std::nullopt;
  Invocation method = WithoutFirst(call);
  if (name == "format") method.name = "Sprintf";
  return state_.Map(arguments[0], [&](const Atom& first) {
    if (IsOneOf(name, "type TypeOf")) return Member(first, "__class__");
    if (Pointee<Query>(first)) return Only(NewList(state_, Iterate(Only(first), *call.node)));
    return As<Unknown>(first) ? state_.UnknownMember(first, name, DoubtOf(first))
                              : CallMember(first, method);
  });
}

// From another record, or from a list of pairs.
void Interpreter::FillRecord(Object& record, const Value& from) {
  const List* pairs = from.size() == 1 ? Pointee<List>(from[0].atom) : nullptr;
  if (pairs == nullptr) return SetFields(state_, record, from);
  for (const Item& item : pairs->items) {
    const List* pair = item.value.size() == 1 ? Pointee<List>(item.value[0].atom) : nullptr;
    state_.When(item.presence.guard, [&] {
      if (pair == nullptr || pair->items.size() != 2)
        return SetFields(state_, record, state_.NewUnknown(DoubtOf(item.value)));
      SetIndex(&record, pair->items[0].value, pair->items[1].value);
    });
  }
}

Value Interpreter::IsInstance(const Value& value, const Value& type) {
  const External* builtin = type.size() == 1 ? As<External>(type[0].atom) : nullptr;
  const bool is_text = builtin && IsOneOf(builtin->path, "str basestring");
  const bool is_list = builtin && builtin->path == "list";
  Guard holds = kNever;
  for (const auto& [guard, atom] : state_.Narrow(value)) {
    Guard is = state_.Related(atom, "isinstance", type[0].atom);
    if (As<Null>(atom)) is = kNever;
    if (As<Text>(atom) && (is_text || is_list)) is = is_text ? kAlways : kNever;
    if (Pointee<List>(atom) && is_text) is = kNever;
    holds = state_.Or(holds, state_.And(guard, is));
  }
  return state_.NewTest(holds, DoubtOf(value));
}

Value Interpreter::GetAttribute(const Value& owner, const Value& names) {
  return state_.Map(state_.Refine(names), [&](const Atom& atom) {
    const Text* name = As<Text>(atom);
    if (name != nullptr && name->whole()) return Member(owner, name->text);
    return state_.NewUnknown(DoubtOf(owner) |= DoubtOf(atom));
  });
}

Value Interpreter::CallListMethod(List& list, const Invocation& call) {
  const std::string_view name = call.name;
  const std::vector<Value>& arguments = call.positional;
  Value self = Only(&list);
  if (IsOneOf(name, "size len")) return LengthOf(state_, list);
  if (name == "isEmpty") return state_.NewTest(state_.Not(state_.Truth(self)), {});
  if (IsOneOf(name, "toArray build stream copy values toList collect getActualTypeArguments"))
    return self;
  if (IsOneOf(name, "entries enumerate")) return Only(NewList(state_, EntriesOf(state_, &list)));
  if (IsOneOf(name, "pop shift remove clear splice")) {
    RemoveItems(list, call);
    return state_.NewUnknown();
  }
  if (arguments.empty()) return state_.NewUnknown();
  if (IsOneOf(name, kAddOne) || IsOneOf(name, kAddMany) || name == "insert") {
    // Java's `add(position, item)` is an insertion too.
    const bool inserts = arguments.size() == 2 && As<int64_t>(arguments[0][0].atom);
    for (size_t i = inserts ? 1 : 0; i < arguments.size(); ++i) {
      const bool many = IsOneOf(name, kAddMany) || (call.spread && i + 1 == arguments.size());
      for (const Item& item :
           many ? Iterate(arguments[i], *call.node) : std::vector<Item>{{{}, arguments[i]}}) {
        Append(state_, list, item);
      }
    }
    return self;
  }
  if (name == "get") return ItemAt(state_, list, arguments[0]);
  if (name == "concat") return Operate("+", self, arguments[0]);
  if (name == "join") return JoinTexts(state_, list.items, arguments[0]);
  if (IsOneOf(name, "contains includes")) return Operate("in", arguments[0], self);
  if (!IsOneOf(name, "forEach map filter")) return Escape(call, {});
  return ForEachItem(state_, list.items, [&](const Item& item, List& results) {
    Invocation round;
    round.node = call.node;
    round.positional = {item.value, state_.NewUnknown()};
    const Value result = Call(arguments[0], round);
    if (name != "filter") return Append(state_, results, {{}, result});
    state_.When(state_.Truth(result), [&] { Append(state_, results, {{}, item.value}); });
  });
}

// Unless the call names the item, any may be gone.
void Interpreter::RemoveItems(List& list, const Invocation& call) {
  const bool names_item =
      call.name == "remove" && call.arity() == 1 && As<Text>(call.positional[0][0].atom);
  for (Item& item : list.items) {
    Guard gone = kAlways;
    if (call.name != "clear") {
      gone =
          names_item ? state_.Truth(Operate("==", item.value, call.positional[0])) : state_.Fresh();
    }
    item.presence.guard = state_.Without(item.presence.guard, state_.And(state_.path, gone));
  }
}

Value Interpreter::CallRecordMethod(Object& record, const Invocation& call) {
  const std::string_view name = call.name;
  const std::vector<Value>& arguments = call.positional;
  const Value self = Only(&record);
  if (const Value* field = FindField(record, Text{std::string(name)})) {
    Closure* method = Pointee<Closure>(field->front().atom);
    if (method == nullptr) return Call(Value(*field), call);
    if (method->scope == nullptr && !Matters(call)) return Skip(call);
    if (method->function->form == Form::kMethod) method->self = &record;
    return Invoke(*method, call);
  }
  if (IsOneOf(name, "keys keySet")) return Only(NewList(state_, ItemsOf(state_, self)));
  if (IsOneOf(name, "items iteritems entries values")) {
    List* entries = NewList(state_, EntriesOf(state_, &record));
    for (Item& entry : entries->items) {
      if (name == "values") entry.value = Pointee<List>(entry.value[0].atom)->items[1].value;
    }
    return Only(entries);
  }
  if (name == "copy") return Only(state_.New(record));
  if (IsOneOf(name, kAddMany)) {
    for (const Value& argument : arguments) SetFields(state_, record, argument);
    for (const auto& [key, value] : call.named) SetField(state_, record, Text{key}, value);
    return state_.NewUnknown();
  }
  if (arguments.empty()) return state_.NewUnknown();
  if (IsOneOf(name, kAddEntry) && arguments.size() == 2) {
    SetIndex(&record, arguments[0], arguments[1]);
    return state_.NewUnknown();
  }
  if (IsOneOf(name, "has containsKey hasOwnProperty")) return Operate("in", arguments[0], self);
  if (!IsOneOf(name, "get getOrDefault pop")) return Escape(call, {});
  return LookUp(state_, record, arguments[0], arguments.size() > 1 ? arguments[1] : Only(Null()));
}

Value Interpreter::CallTextMethod(const Text& text, const Invocation& call) {
  const std::string_view name = call.name;
  if (name == "format") return FormatWithBraces(state_, text, call);
  if (IsOneOf(name, "Sprintf formatted")) return FormatWithPercents(state_, text, call);

  if (std::optional<Atom> result = ComputeText(text, call)) return Only(*std::move(result));
  if (call.positional.size() == 1) {
    if (name == "join") return JoinTexts(state_, ItemsOf(state_, call.positional[0]), Only(text));
    if (name == "concat") return Concatenate(state_, Only(text), call.positional[0]);
    if (name == "equals") return Operate("==", Only(text), call.positional[0]);
  }
  return state_.NewUnknown(text.doubt);
}

}  // namespace dowser::scan
