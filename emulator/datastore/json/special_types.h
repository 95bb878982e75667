#pragma once

// Types that have a JSON form of their own.

#include "google/protobuf/descriptor.h"

namespace dowser::datastore {

inline bool IsWrapper(const google::protobuf::Descriptor& type) {
  return type.well_known_type() >= google::protobuf::Descriptor::WELLKNOWNTYPE_DOUBLEVALUE &&
         type.well_known_type() <= google::protobuf::Descriptor::WELLKNOWNTYPE_BOOLVALUE;
}

inline bool IsNullValue(const google::protobuf::FieldDescriptor& field) {
  return field.type() == google::protobuf::FieldDescriptor::TYPE_ENUM &&
         field.enum_type()->full_name() == "google.protobuf.NullValue";
}

}  // namespace dowser::datastore
