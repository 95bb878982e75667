#include "emulator/datastore/entities/rows.h"

#include <string>

#include "base/byte_writer.h"
#include "emulator/datastore/timestamps.h"

namespace dowser::datastore {

store::RecordPtr MakeRow(std::string_view row_key, std::string_view entity, EntityTimes times) {
  constexpr size_t kMostBytesAround = 64;
  thread_local std::string around;
  ByteWriter out(around, kMostBytesAround);
  wire::AddTag(out, api::EntityResult::kEntityFieldNumber,
               protozero::pbf_wire_type::length_delimited);
  wire::AddVarint(out, entity.size());
  const size_t before = out.size();
  wire::AddInteger(out, api::EntityResult::kVersionFieldNumber, times.version);
  AddTimestamp(out, api::EntityResult::kUpdateTimeFieldNumber, times.version);
  AddTimestamp(out, api::EntityResult::kCreateTimeFieldNumber, times.created);
  const std::string_view written(around.data(), out.size());
  return store::Record::Row(row_key, written.substr(0, before), entity, written.substr(before));
}

EntityTimes TimesOf(const store::Record& row) {
  EntityTimes times;
  wire::Reader fields(row.value());
  fields.next(api::EntityResult::kVersionFieldNumber);
  times.version = fields.get_int64();
  fields.next(api::EntityResult::kCreateTimeFieldNumber);
  times.created = ReadTimestamp(fields.get_text());
  return times;
}

}  // namespace dowser::datastore
