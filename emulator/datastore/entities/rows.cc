#include "emulator/datastore/entities/rows.h"

#include <string>

#include "emulator/datastore/timestamps.h"

namespace dowser::datastore {

store::RecordPtr MakeRow(std::string_view row_key, std::string_view entity, EntityTimes times) {
  std::string result;
  result.reserve(entity.size() + 64);
  wire::AddBytes(result, api::EntityResult::kEntityFieldNumber, entity);
  wire::AddInteger(result, api::EntityResult::kVersionFieldNumber, times.version);
  AddTimestamp(result, api::EntityResult::kUpdateTimeFieldNumber, times.version);
  AddTimestamp(result, api::EntityResult::kCreateTimeFieldNumber, times.created);
  return store::Record::Row(row_key, result);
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
