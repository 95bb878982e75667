#include "emulator/datastore/json/message_layout.h"

#include <algorithm>

#include "absl/container/node_hash_map.h"
#include "absl/strings/str_cat.h"
#include "base/short_text.h"

namespace dowser::datastore {
namespace {

bool IsWrapper(const google::protobuf::Descriptor& type) {
  return type.well_known_type() >= google::protobuf::Descriptor::WELLKNOWNTYPE_DOUBLEVALUE &&
         type.well_known_type() <= google::protobuf::Descriptor::WELLKNOWNTYPE_BOOLVALUE;
}

bool IsNullValue(const google::protobuf::FieldDescriptor& field) {
  return field.type() == google::protobuf::FieldDescriptor::TYPE_ENUM &&
         field.enum_type()->full_name() == "google.protobuf.NullValue";
}

std::string OpeningOf(const google::protobuf::FieldDescriptor& field) {
  const char* collection = field.is_map() ? "{" : "[";
  return absl::StrCat("\"", field.json_name(), "\":", field.is_repeated() ? collection : "");
}

}  // namespace

const MessageLayout& MessageLayout::Of(const google::protobuf::Descriptor& type) {
  thread_local absl::node_hash_map<const google::protobuf::Descriptor*, MessageLayout> known;
  const auto [entry, is_new] = known.try_emplace(&type);
  MessageLayout& layout = entry->second;
  if (!is_new) return layout;
  layout.descriptor = &type;
  layout.is_well_known =
      type.well_known_type() != google::protobuf::Descriptor::WELLKNOWNTYPE_UNSPECIFIED;
  layout.is_wrapper = IsWrapper(type);
  layout.is_timestamp =
      type.well_known_type() == google::protobuf::Descriptor::WELLKNOWNTYPE_TIMESTAMP;
  layout.fields.reserve(type.field_count());
  for (int i = 0; i < type.field_count(); ++i) {
    const google::protobuf::FieldDescriptor& field = *type.field(i);
    const google::protobuf::OneofDescriptor* oneof = field.containing_oneof();
    layout.positions.resize(std::max<size_t>(layout.positions.size(), field.number() + 1));
    layout.positions[field.number()] = i;
    layout.fields.push_back(
        {.json_name = field.json_name(),
         .name = field.name(),
         .opening = OpeningOf(field),
         .number = field.number(),
         .type = field.type(),
         .is_repeated = field.is_repeated(),
         .is_map = field.is_map(),
         .is_null_value = IsNullValue(field),
         .oneof_bit = oneof == nullptr ? 0 : uint64_t{1} << oneof->index(),
         .message = field.message_type() == nullptr ? nullptr : &Of(*field.message_type()),
         .descriptor = &field});
    const FieldLayout*& likely = layout.likely_fields_[SlotOf(field.json_name())];
    if (likely == nullptr) likely = &layout.fields.back();
  }
  return layout;
}

const FieldLayout* MessageLayout::SearchFields(std::string_view name) const {
  for (const FieldLayout& field : fields) {
    if (IsSameName(field.json_name, name)) return &field;
  }
  for (const FieldLayout& field : fields) {
    if (IsSameName(field.name, name)) return &field;
  }
  return nullptr;
}

}  // namespace dowser::datastore
