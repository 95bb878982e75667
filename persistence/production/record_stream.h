#pragma once

#include <rapidjson/document.h>

#include <boost/filesystem/path.hpp>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace dowser::persistence {

// A part of a record. Whatever is absent or of another type reads as empty, since exports vary.
class Part {
 public:
  explicit Part(const rapidjson::Value* value = nullptr) : value_(value) {}

  explicit operator bool() const { return value_ != nullptr && !value_->IsNull(); }
  const rapidjson::Value& json() const { return *value_; }

  // The member of this name, in any letter case.
  Part operator[](std::string_view name) const;
  Part FirstOf(std::initializer_list<std::string_view> names) const;

  std::string_view Text() const;
  bool IsTrue() const { return value_ != nullptr && value_->IsTrue(); }
  // Also of a number in quotes.
  double Number() const;
  // In seconds since 1970, from RFC 3339 or a number.
  int64_t Time() const;
  std::vector<Part> Items() const;

 private:
  const rapidjson::Value* value_;
};

// Passes on each record of a file, which may be gzipped, while it holds only that one. Records are
// the values of a JSON file or of JSON lines, the elements of such an array or of CloudTrail's
// "Records", or the documents of a YAML stream. No error quotes the file.
absl::Status ForEachRecord(const boost::filesystem::path& file,
                           absl::FunctionRef<absl::Status(Part)> take);

}  // namespace dowser::persistence
