#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace dowser::server {

// A control call's arguments: the members of a JSON object, and the parameters of a URL's
// query. It remembers the first thing that is wrong, so that a caller reads all and checks once.
class Arguments {
 public:
  // Either may be empty.
  explicit Arguments(std::string_view json, std::string_view query = {});

  // Whether it was given, and has not been read yet.
  bool Has(const std::string& name) const { return unread_.contains(name); }

  // Empty if absent.
  std::string Text(const std::string& name);
  // For one that may also be given as empty.
  std::string TextOrEmpty(const std::string& name);
  bool Flag(const std::string& name);
  std::optional<double> Number(const std::string& name, double least, double most);
  std::optional<int64_t> Integer(const std::string& name, int64_t least);

  void Fail(std::string_view message);

  const absl::Status& status() const { return status_; }

  // Also fails for an argument that nobody asked for.
  absl::Status Check() const;

 private:
  std::map<std::string, std::optional<std::string>> unread_;  // None for a list or an object.
  absl::Status status_;
};

}  // namespace dowser::server
