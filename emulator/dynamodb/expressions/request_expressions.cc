#include "emulator/dynamodb/expressions/request_expressions.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "base/views.h"
#include "emulator/dynamodb/errors.h"
#include "emulator/dynamodb/expressions/legacy.h"
#include "emulator/dynamodb/limits.h"

namespace dowser::dynamodb {
namespace {

constexpr std::string_view kNamesParameter = "ExpressionAttributeNames";
constexpr std::string_view kValuesParameter = "ExpressionAttributeValues";

// A request's "#names" and ":values".
class Placeholders {
 public:
  absl::Status Read(Json names, Json values, const ValueReader& reader) {
    RETURN_IF_ERROR(CheckKeys(kNamesParameter, '#', names));
    RETURN_IF_ERROR(CheckKeys(kValuesParameter, ':', values));
    size_t bytes = 0;
    for (size_t i = 0; i < names.size(); ++i) {
      RETURN_IF_ERROR(names[i].Expect(Json::Kind::kString));
      if (names[i].string().empty()) {
        return errors::kPlaceholderValue(kNamesParameter, "Empty attribute name", names.NameAt(i));
      }
      entries_.push_back({.key = names.NameAt(i), .name = names[i].string()});
      bytes += entries_.back().key.size() + entries_.back().name.size();
    }
    for (size_t i = 0; i < values.size(); ++i) {
      const absl::StatusOr<Value> value = reader.ReadValue(values[i]);
      if (!value.ok()) return Explain(value.status(), values.NameAt(i), reader.wording());
      entries_.push_back({.key = values.NameAt(i), .value = *value});
      bytes += entries_.back().key.size() + SizeOf(*value);
    }
    std::ranges::sort(entries_, {}, &Entry::key);
    return bytes > limits::kAllPlaceholdersBytes ? errors::kPlaceholdersTooLarge()
                                                 : absl::OkStatus();
  }

  // Replaces the tree's placeholders and checks it, reporting the first fault in written order.
  absl::Status Bind(Expression& node) {
    for (PathStep& step : node.path) {
      if (!step.name.starts_with('#')) continue;
      const Entry* entry = Use(step.name);
      if (entry == nullptr) return errors::kUndefinedName(step.name);
      step.name = entry->name;
    }
    if (node.op == Op::kValue) {
      const Entry* entry = Use(node.placeholder);
      if (entry == nullptr) return errors::kUndefinedValue(node.placeholder);
      node.value = entry->value;
    }
    for (Expression& operand : node.operands) RETURN_IF_ERROR(Bind(operand));
    return node.op == Op::kList ? SortByPath(node) : CheckOperands(node);
  }

  absl::Status CheckAllUsed() const {
    RETURN_IF_ERROR(CheckUsed(kNamesParameter, '#'));
    return CheckUsed(kValuesParameter, ':');
  }

 private:
  struct Entry {
    std::string_view key;
    std::string_view name;
    Value value;
    bool used = false;
  };

  static absl::Status CheckKeys(std::string_view parameter, char sigil, Json map) {
    if (map && map.size() == 0) return errors::kNoPlaceholders(parameter);
    for (size_t i = 0; i < map.size(); ++i) {
      const std::string_view key = map.NameAt(i);
      if (key.size() > limits::kPlaceholderBytes) {
        return errors::kLongPlaceholder(parameter, key.size());
      }
      const auto is_word = [](char c) { return absl::ascii_isalnum(c) || c == '_'; };
      if (key.size() < 2 || key[0] != sigil || !std::ranges::all_of(key.substr(1), is_word)) {
        return errors::kPlaceholderSyntax(parameter, key);
      }
    }
    return absl::OkStatus();
  }

  static absl::Status Explain(const absl::Status& error, std::string_view key, Wording wording) {
    if (wording != Wording::kOlder || errors::KindOf(error) == errors::Kind::kSerialization) {
      return error;
    }
    return errors::kPlaceholderValue(kValuesParameter, View(error.message()), key);
  }

  const Entry* Use(std::string_view key) {
    Entry* found = std::ranges::lower_bound(entries_, key, {}, &Entry::key);
    if (found == entries_.end() || found->key != key) return nullptr;
    found->used = true;
    return found;
  }

  absl::Status CheckUsed(std::string_view parameter, char sigil) const {
    std::vector<absl::string_view> unused;
    for (const Entry& entry : entries_) {
      if (!entry.used && entry.key.front() == sigil) unused.push_back(Absl(entry.key));
    }
    if (unused.empty()) return absl::OkStatus();
    return errors::kUnusedPlaceholders(parameter, absl::StrJoin(unused, ", "));
  }

  absl::InlinedVector<Entry, 8> entries_;
};

using ParameterNames = absl::InlinedVector<absl::string_view, 4>;

// For a request without expressions.
absl::Status RefusePlaceholders(const Input& input, std::initializer_list<WantedExpression> wanted,
                                Wording wording) {
  if (input.Has(kNamesParameter)) return errors::kPlaceholdersAlone(kNamesParameter, "");
  if (!input.Has(kValuesParameter)) return absl::OkStatus();
  ParameterNames absent;
  for (const WantedExpression& one : wanted) {
    if (one.parameter.grammar != Grammar::kProjection) absent.push_back(Absl(one.parameter.name));
  }
  const std::string reason = absl::StrFormat(": %s %s null", absl::StrJoin(absent, " and "),
                                             absent.size() == 1 ? "is" : "are");
  return errors::kPlaceholdersAlone(kValuesParameter, wording == Wording::kOlder ? reason : "");
}

absl::StatusOr<Expression> Lower(const Input& input, const ExpressionParameter& parameter,
                                 const ValueReader& values) {
  if (parameter.grammar == Grammar::kUpdate) return LowerAttributeUpdates(input, values);
  if (parameter.grammar == Grammar::kProjection) return LowerAttributesToGet(input);
  return LowerConditions(input, parameter.legacy_name, values);
}

absl::Status ParseAndBind(std::string_view text, const WantedExpression& wanted,
                          ExpressionCache& cache, Placeholders& placeholders) {
  const Grammar grammar = wanted.parameter.grammar;
  if (text.empty() && grammar == Grammar::kUpdate) return errors::kEmptyUpdateExpression();
  absl::StatusOr<Expression> tree = cache.Parse(grammar, text);
  const absl::Status bound = tree.ok() ? placeholders.Bind(*tree) : tree.status();
  if (!bound.ok()) return errors::kInExpression(wanted.parameter.name, View(bound.message()));
  wanted.tree = *std::move(tree);
  return absl::OkStatus();
}

}  // namespace

absl::Status ReadExpressions(const Input& input, std::initializer_list<WantedExpression> wanted,
                             const ValueReader& values, ExpressionCache& cache) {
  ParameterNames modern;
  ParameterNames legacy;
  for (const auto& [parameter, tree] : wanted) {
    if (input.String(parameter.name)) modern.push_back(Absl(parameter.name));
    if (input.Has(parameter.legacy_name)) legacy.push_back(Absl(parameter.legacy_name));
  }
  if (input.Has("ConditionalOperator")) legacy.push_back("ConditionalOperator");
  const Json names = input.Map(kNamesParameter);
  const Json value_map = input.Map(kValuesParameter);
  RETURN_IF_ERROR(input.Check());

  if (modern.empty()) {
    RETURN_IF_ERROR(RefusePlaceholders(input, wanted, values.wording()));
    if (legacy.empty()) return absl::OkStatus();
    for (const auto& [parameter, tree] : wanted) {
      ASSIGN_OR_RETURN(tree, Lower(input, parameter, values));
    }
    return absl::OkStatus();
  }
  // KeyConditions alone of the old parameters may stand beside expressions for the other parts.
  const auto* key = std::ranges::find(legacy, Absl(kKeyConditionParameter.legacy_name));
  const bool has_legacy_key = key != legacy.end() && !input.Has(kKeyConditionParameter.name);
  if (has_legacy_key) legacy.erase(key);
  if (!legacy.empty()) {
    return errors::kMixedStyles(absl::StrJoin(legacy, ", "), absl::StrJoin(modern, ", "));
  }
  Placeholders placeholders;
  RETURN_IF_ERROR(placeholders.Read(names, value_map, values));
  for (const WantedExpression& one : wanted) {
    if (const auto text = input.String(one.parameter.name)) {
      RETURN_IF_ERROR(ParseAndBind(*text, one, cache, placeholders));
    } else if (has_legacy_key && one.parameter.name == kKeyConditionParameter.name) {
      ASSIGN_OR_RETURN(one.tree, Lower(input, one.parameter, values));
    }
  }
  return placeholders.CheckAllUsed();
}

}  // namespace dowser::dynamodb
