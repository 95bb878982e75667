#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "emulator/dynamodb/wire/json.h"

namespace dowser::dynamodb {

// What AWS's service model asks of one member of a request.
struct Rule {
  bool required = false;
  // Of a number's value, or else of the length.
  int64_t least = std::numeric_limits<int64_t>::min();
  int64_t most = std::numeric_limits<int64_t>::max();
  bool resource_name = false;  // Only the characters that a table's name may have.
  std::string_view choices;    // Of an enumeration, as errors list them: "A, B".
  bool terse = false;          // Errors name the member as it is sent, and do not echo its value.
};

inline constexpr Rule kRequired{.required = true};

bool IsResourceName(std::string_view text);

// What is wrong with a request so far.
struct Problems {
  absl::Status unreadable;
  std::vector<std::string> violations;
};

// Reads one object of a request. It remembers what it finds wrong and reads that as absent, so
// a handler can read every member and then call Check once.
class Input {
 public:
  Input(Json object, Problems& problems, std::string path = "")
      : object_(object), problems_(&problems), path_(std::move(path)) {}

  // False for an absent object, all of whose members are absent without that being a problem.
  explicit operator bool() const { return static_cast<bool>(object_); }
  Json json() const { return object_; }
  bool Has(std::string_view name) const { return static_cast<bool>(object_.Find(name)); }

  std::optional<std::string_view> String(std::string_view name, const Rule& rule = {}) const;
  std::optional<int64_t> Integer(std::string_view name, const Rule& rule = {}) const;
  std::optional<bool> Bool(std::string_view name, const Rule& rule = {}) const;
  Json List(std::string_view name, const Rule& rule = {}) const;
  Json Map(std::string_view name, const Rule& rule = {}) const;
  Input Object(std::string_view name, const Rule& rule = {}) const;
  std::vector<Input> Objects(std::string_view name, const Rule& rule = {}) const;
  std::vector<std::string_view> Strings(std::string_view name, const Rule& rule = {}) const;

  // The members of a map whose values are objects.
  std::vector<std::pair<std::string_view, Input>> NamedObjects(std::string_view name,
                                                               const Rule& rule = {}) const;

  // Records that the member, shown as `value`, fails `constraint`.
  void Violate(std::string_view name, const Rule& rule, std::string_view value,
               std::string_view constraint) const;

  // The request's problems so far, as one error.
  absl::Status Check() const;

 private:
  Json Member(std::string_view name, Json::Kind kind, const Rule& rule) const;
  bool Accept(Json json, Json::Kind kind) const;
  void CheckBounds(std::string_view name, Json member, Json::Kind kind, const Rule& rule) const;
  std::string PathTo(std::string_view name, const Rule& rule) const;

  Json object_;
  Problems* problems_;
  std::string path_;  // Empty, or ending in a dot.
};

}  // namespace dowser::dynamodb
