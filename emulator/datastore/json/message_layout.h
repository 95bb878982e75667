#pragma once

// What the JSON mapping asks of protobuf's descriptors, in a form that is quick to read.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/short_text.h"
#include "google/protobuf/descriptor.h"

namespace dowser::datastore {

struct MessageLayout;

struct FieldLayout {
  std::string_view json_name;
  std::string_view name;
  std::string opening;  // Such as `"values":[`.
  int number = 0;
  google::protobuf::FieldDescriptor::Type type{};
  bool is_repeated = false;
  bool is_map = false;
  bool is_null_value = false;
  uint64_t oneof_bit = 0;  // Zero if it is in no oneof.
  const MessageLayout* message = nullptr;
  const google::protobuf::FieldDescriptor* descriptor = nullptr;
};

struct MessageLayout {
  // Lasts as long as the calling thread.
  static const MessageLayout& Of(const google::protobuf::Descriptor& type);

  // By either of its names. Null if there is none.
  [[gnu::always_inline]] const FieldLayout* FieldNamed(std::string_view name) const {
    const FieldLayout* likely = likely_fields_[SlotOf(name)];
    return likely != nullptr && IsSameName(likely->json_name, name) ? likely : SearchFields(name);
  }

  // REQUIRES: There is one.
  const FieldLayout& FieldNumbered(size_t number) const { return fields[positions[number]]; }

  std::vector<FieldLayout> fields;
  std::vector<uint8_t> positions;  // In `fields`, by number.
  bool is_well_known = false;      // Such a type has a JSON form of its own.
  bool is_wrapper = false;
  bool is_timestamp = false;
  const google::protobuf::Descriptor* descriptor = nullptr;

 private:
  static constexpr size_t kSlots = 32;

  static size_t SlotOf(std::string_view name) {
    return name.empty() ? 0 : (name.size() + static_cast<unsigned char>(name[0])) % kSlots;
  }

  const FieldLayout* SearchFields(std::string_view name) const;

  std::array<const FieldLayout*, kSlots> likely_fields_{};  // The first whose JSON name has a slot.
};

}  // namespace dowser::datastore
