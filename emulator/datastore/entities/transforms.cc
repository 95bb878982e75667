#include "emulator/datastore/entities/transforms.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "base/status_macros.h"
#include "emulator/datastore/entities/encoding.h"
#include "emulator/datastore/entities/index_value.h"
#include "emulator/datastore/entities/property_paths.h"
#include "emulator/datastore/errors.h"
#include "emulator/datastore/timestamps.h"
#include "emulator/store/ordered_bytes.h"

namespace dowser::datastore {
namespace {

using Transform = api::PropertyTransform;

bool IsNumber(const api::Value& value) {
  return value.has_integer_value() || value.has_double_value();
}

double AsDouble(const api::Value& number) {
  return number.has_integer_value() ? static_cast<double>(number.integer_value())
                                    : number.double_value();
}

// The integer that a number equals, if there is one.
std::optional<int64_t> AsInteger(const api::Value& number) {
  if (number.has_integer_value()) return number.integer_value();
  const double real = number.double_value();
  if (real != std::trunc(real) || real < -0x1p63 || real >= 0x1p63) return std::nullopt;
  return static_cast<int64_t>(real);
}

// Exact, also for integers that no double holds. REQUIRES: neither is NaN.
bool IsLess(const api::Value& a, const api::Value& b) {
  const std::optional<int64_t> left = AsInteger(a);
  const std::optional<int64_t> right = AsInteger(b);
  if (left && right) return *left < *right;
  return AsDouble(a) < AsDouble(b) || (left && AsDouble(b) == 0x1p63);
}

void Increment(const api::Value& by, api::Value& target) {
  if (by.has_double_value() || target.has_double_value()) {
    return target.set_double_value(AsDouble(target) + AsDouble(by));
  }
  using Limits = std::numeric_limits<int64_t>;
  int64_t sum = 0;
  if (__builtin_add_overflow(target.integer_value(), by.integer_value(), &sum)) {
    sum = by.integer_value() > 0 ? Limits::max() : Limits::min();
  }
  target.set_integer_value(sum);
}

absl::Status Calculate(const Transform& transform, api::Value& target) {
  const api::Value& operand = transform.has_increment() ? transform.increment()
                              : transform.has_maximum() ? transform.maximum()
                                                        : transform.minimum();
  if (!IsNumber(operand)) return errors::kTransformNeedsNumber(transform.property());
  if (IsNumber(target) && transform.has_increment()) {
    Increment(operand, target);
    target.set_exclude_from_indexes(operand.exclude_from_indexes());
  } else if (!IsNumber(target) || std::isnan(AsDouble(operand)) ||
             (!std::isnan(AsDouble(target)) &&
              (transform.has_maximum() ? IsLess(target, operand) : IsLess(operand, target)))) {
    target = operand;
  }
  return absl::OkStatus();
}

// Appends bytes that are equal for values that array transforms take as the same.
absl::Status AppendIdentity(const api::Value& value, const Scope& scope, std::string& out) {
  const std::optional<int64_t> integer = IsNumber(value) ? AsInteger(value) : std::nullopt;
  out.push_back(static_cast<char>(integer ? api::Value::kIntegerValue : value.value_type_case()));
  if (integer) {
    store::AppendOrderedInt64(*integer, out);
  } else if (value.has_string_value() || value.has_blob_value()) {
    store::AppendOrderedString(value.has_blob_value() ? value.blob_value() : value.string_value(),
                               out);
  } else if (value.has_array_value()) {
    store::AppendOrderedUint64(value.array_value().values_size(), out);
    for (const api::Value& element : value.array_value().values()) {
      RETURN_IF_ERROR(AppendIdentity(element, scope, out));
    }
  } else if (value.has_entity_value()) {
    const api::Entity& entity = value.entity_value();
    std::string key;
    if (!entity.key().path().empty()) AppendKey(entity.key(), scope, key);
    store::AppendOrderedString(key, out);
    store::AppendOrderedUint64(entity.properties_size(), out);
    std::map<std::string_view, const api::Value*> sorted;
    for (const auto& [name, property] : entity.properties()) sorted[name] = &property;
    for (const auto& [name, property] : sorted) {
      store::AppendOrderedString(name, out);
      RETURN_IF_ERROR(AppendIdentity(*property, scope, out));
    }
  } else {
    ASSIGN_OR_RETURN(const std::string encoded, EncodeOperand(value, "transform", scope));
    AppendIndexValue(ReadValue(encoded), out);
  }
  return absl::OkStatus();
}

// Adds to `out` each of `values` that is like none of `known`, and if `unique` like no earlier one.
absl::Status AddUnlike(const api::ArrayValue& values, const api::ArrayValue& known, bool unique,
                       const Scope& scope, api::ArrayValue& out) {
  absl::flat_hash_set<std::string> seen;
  for (const api::Value& value : known.values()) {
    std::string identity;
    RETURN_IF_ERROR(AppendIdentity(value, scope, identity));
    seen.insert(std::move(identity));
  }
  for (const api::Value& value : values.values()) {
    std::string identity;
    RETURN_IF_ERROR(AppendIdentity(value, scope, identity));
    if (unique ? seen.insert(identity).second : !seen.contains(identity)) *out.add_values() = value;
  }
  return absl::OkStatus();
}

absl::Status ChangeArray(const Transform& transform, const Scope& scope, api::Value& target) {
  if (!target.has_array_value() || target.meaning() == kVectorMeaning) target.Clear();
  api::ArrayValue& array = *target.mutable_array_value();
  if (transform.has_append_missing_elements()) {
    return AddUnlike(transform.append_missing_elements(), array, /*unique=*/true, scope, array);
  }
  api::ArrayValue before;
  before.Swap(&array);
  return AddUnlike(before, transform.remove_all_from_array(), /*unique=*/false, scope, array);
}

}  // namespace

absl::StatusOr<api::Value> ApplyTransform(const Transform& transform, const Scope& scope,
                                          int64_t now, api::Entity& entity) {
  ASSIGN_OR_RETURN(const PropertyPath path, ParsePropertyPath(transform.property()));
  api::Value& target = ValueAt(entity, path);
  api::Value result;
  switch (transform.transform_type_case()) {
    case Transform::kSetToServerValue:
      if (transform.set_to_server_value() != Transform::REQUEST_TIME) break;
      *result.mutable_timestamp_value() = ToTimestamp(now - now % 1000);
      target = result;
      return result;
    case Transform::kIncrement:
    case Transform::kMaximum:
    case Transform::kMinimum:
      RETURN_IF_ERROR(Calculate(transform, target));
      return target;
    case Transform::kAppendMissingElements:
    case Transform::kRemoveAllFromArray:
      RETURN_IF_ERROR(ChangeArray(transform, scope, target));
      result.set_null_value(google::protobuf::NULL_VALUE);
      return result;
    case Transform::TRANSFORM_TYPE_NOT_SET:
      break;
  }
  return errors::kNoTransform(transform.property());
}

}  // namespace dowser::datastore
