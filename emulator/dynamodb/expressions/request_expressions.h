#pragma once

#include <initializer_list>
#include <string_view>

#include "absl/status/statusor.h"
#include "emulator/dynamodb/expressions/expression.h"
#include "emulator/dynamodb/expressions/parser.h"
#include "emulator/dynamodb/wire/input.h"
#include "emulator/dynamodb/wire/value_reader.h"

namespace dowser::dynamodb {

// An expression parameter, and the one that did its job before expressions.
struct ExpressionParameter {
  std::string_view name;
  std::string_view legacy_name;
  Grammar grammar;
};

inline constexpr ExpressionParameter kUpdateParameter{"UpdateExpression", "AttributeUpdates",
                                                      Grammar::kUpdate};
inline constexpr ExpressionParameter kConditionParameter{"ConditionExpression", "Expected",
                                                         Grammar::kCondition};
inline constexpr ExpressionParameter kKeyConditionParameter{"KeyConditionExpression",
                                                            "KeyConditions", Grammar::kCondition};
inline constexpr ExpressionParameter kQueryFilterParameter{"FilterExpression", "QueryFilter",
                                                           Grammar::kCondition};
inline constexpr ExpressionParameter kScanFilterParameter{"FilterExpression", "ScanFilter",
                                                          Grammar::kCondition};
inline constexpr ExpressionParameter kProjectionParameter{"ProjectionExpression", "AttributesToGet",
                                                          Grammar::kProjection};

struct WantedExpression {
  const ExpressionParameter& parameter;
  Expression& tree;  // Left as none if the request gives it in neither form.
};

// Reads all the expressions of a request, or of one action of it, and binds their placeholders.
absl::Status ReadExpressions(const Input& input, std::initializer_list<WantedExpression> wanted,
                             const ValueReader& values, ExpressionCache& cache);

}  // namespace dowser::dynamodb
