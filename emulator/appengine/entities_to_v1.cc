#include <algorithm>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "base/short_text.h"
#include "base/status_macros.h"
#include "base/utf8.h"
#include "emulator/appengine/entities.h"
#include "emulator/datastore/entities/views.h"
#include "emulator/datastore/errors.h"
#include "emulator/datastore/limits.h"
#include "emulator/datastore/timestamps.h"

namespace dowser::appengine {
namespace {

using datastore::GivenValue;

void ReadUser(const v3::Value::User& user, GivenValue& value) {
  value.type = api::Value::kEntityValue;
  value.meaning = datastore::kUserMeaning;
  const auto add = [&value](std::string_view name, std::string_view text) {
    value.parts.push_back(
        {.name = name, .type = api::Value::kStringValue, .excluded = true, .text = text});
  };
  add("auth_domain", user.auth_domain());
  add("email", user.email());
  if (user.has_federated_identity()) add("federated_identity", user.federated_identity());
  if (user.has_federated_provider()) add("federated_provider", user.federated_provider());
  if (user.gaia_id() != 0) {
    value.parts.push_back({.name = "internal_id",
                           .type = api::Value::kIntegerValue,
                           .excluded = true,
                           .integer = user.gaia_id()});
  }
  if (user.has_user_id()) add("user_id", user.user_id());
}

}  // namespace

template <typename Partition, typename Path>
void Converter::ReadKey(const Partition& partition, const Path& path, api::Key& key) const {
  api::PartitionId& id = *key.mutable_partition_id();
  const std::string_view app = partition.app();
  id.set_project_id(std::string(app_.empty() ? ProjectOfApp(app) : app == app_ ? project_ : app));
  if (!partition.space().empty()) id.set_namespace_id(partition.space());
  if (!partition.database().empty() && partition.database() != "(default)")
    id.set_database_id(partition.database());
  for (const auto& step : path.step()) {
    api::Key::PathElement& element = *key.add_path();
    element.set_kind(step.kind());
    if (step.id() != 0) element.set_id(step.id());
    if (step.has_name()) element.set_name(step.name());
  }
}

// What it reads views the source, and the keys and parsed entities that it adds.
class Converter::Reader {
 public:
  Reader(const Converter& converter, datastore::DecodedEntity& out, ParsedEntities& parsed)
      : converter_(converter), keys_(out.keys), parsed_(parsed) {}

  absl::Status Parse(std::string_view bytes, GivenValue& out, int depth) {
    if (depth > datastore::limits::kEntityNesting)
      return datastore::errors::kNestedTooDeeply(datastore::limits::kEntityNesting);
    v3::Entity& entity = *parsed_.Add();
    if (!entity.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
      return absl::InvalidArgumentError("it is not an entity");
    return Entity(entity, out, depth);
  }

  absl::Status Entity(const v3::Entity& entity, GivenValue& out, int depth) {
    api::Key& key = *keys_.Add();
    if (!entity.key().path().step().empty()) {
      converter_.ToV1(entity.key(), key);
      out.key = &key;
    }
    const int indexed = entity.indexed_size();
    const auto at = [&](int i) -> const v3::Property& {
      return i < indexed ? entity.indexed(i) : entity.unindexed(i - indexed);
    };
    // An array is a property for each element. Their positions keep them in order.
    using Place = std::pair<std::string_view, int>;
    absl::InlinedVector<Place, 32> sorted;
    for (int i = 0; i < indexed + entity.unindexed_size(); ++i)
      sorted.emplace_back(at(i).name(), i);
    std::ranges::sort(sorted, [](const Place& a, const Place& b) {
      const int order = CompareNames(a.first, b.first);
      return order != 0 ? order < 0 : a.second < b.second;
    });
    out.parts.reserve(sorted.size());
    for (const auto& [name, position] : sorted) {
      if (out.parts.empty() || !IsSameName(out.parts.back().name, name))
        out.parts.emplace_back().name = name;
      RETURN_IF_ERROR(Property(at(position), position >= indexed, out.parts.back(), depth));
    }
    return absl::OkStatus();
  }

  // `value` has its flag `excluded` already.
  absl::Status Value(const v3::Property& property, GivenValue& value, int depth) {
    const v3::Value& in = property.value();
    const int meaning = property.meaning();
    if (in.has_integer() && meaning == kTimestampMeaning && datastore::IsValidTime(in.integer())) {
      value.type = api::Value::kTimestampValue;
      value.integer = in.integer();
    } else if (in.has_text() && meaning == kEntityMeaning) {
      value.type = api::Value::kEntityValue;
      return Parse(in.text(), value, depth + 1);
    } else if (in.has_text() &&
               (meaning == kBlobMeaning || meaning == kIndexedBlobMeaning || !IsUtf8(in.text()))) {
      value.type = api::Value::kBlobValue;
      value.text = in.text();
      if (meaning == kIndexedBlobMeaning && value.excluded) value.meaning = meaning;
      if (property.meaning_uri() == kCompressedUri) value.meaning = kCompressedMeaning;
    } else if (in.has_point()) {
      value.type = api::Value::kGeoPointValue;
      value.real = in.point().latitude();
      value.longitude = in.point().longitude();
    } else if (in.has_user()) {
      ReadUser(in.user(), value);
    } else {
      value.meaning = meaning;
      Plain(in, value);
    }
    return absl::OkStatus();
  }

 private:
  // `value` has what came before under that name.
  absl::Status Property(const v3::Property& property, bool excluded, GivenValue& value, int depth) {
    const bool is_empty_array = property.meaning() == kEmptyArrayMeaning;
    const bool is_of_vector =
        property.meaning() == datastore::kVectorMeaning && property.value().has_real();
    if (!is_empty_array && !is_of_vector && !property.multiple()) {
      if (value.type != api::Value::VALUE_TYPE_NOT_SET) value = {.name = value.name};
      value.excluded = excluded;
      return Value(property, value, depth);
    }
    if (value.type != api::Value::kArrayValue)
      value = {.name = value.name, .type = api::Value::kArrayValue};
    if (is_empty_array) return absl::OkStatus();
    constexpr size_t kUsualElements = 4;
    value.parts.reserve(kUsualElements);
    GivenValue& element = value.parts.emplace_back();
    if (!is_of_vector) {
      element.excluded = excluded;
      return Value(property, element, depth);
    }
    value.meaning = datastore::kVectorMeaning;
    value.excluded = excluded;
    element = {.type = api::Value::kDoubleValue, .real = property.value().real()};
    return absl::OkStatus();
  }

  void Plain(const v3::Value& in, GivenValue& value) {
    if (in.has_link()) {
      value.type = api::Value::kKeyValue;
      api::Key& key = *keys_.Add();
      converter_.ReadKey(in.link(), in.link(), key);
      value.key = &key;
    } else if (in.has_text()) {
      value.type = api::Value::kStringValue;
      value.text = in.text();
    } else if (in.has_real()) {
      value.type = api::Value::kDoubleValue;
      value.real = in.real();
    } else if (in.has_integer()) {
      value.type = api::Value::kIntegerValue;
      value.integer = in.integer();
    } else if (in.has_boolean()) {
      value.type = api::Value::kBooleanValue;
      value.integer = in.boolean() ? 1 : 0;
    } else {
      value.type = api::Value::kNullValue;
    }
  }

  const Converter& converter_;
  google::protobuf::RepeatedPtrField<api::Key>& keys_;
  ParsedEntities& parsed_;
};

void Converter::ToV1(const v3::Key& key, api::Key& out) const { ReadKey(key, key.path(), out); }

absl::Status Converter::ToV1(const v3::Entity& entity, api::Entity& out) const {
  datastore::DecodedEntity decoded;
  ParsedEntities parsed;
  RETURN_IF_ERROR(Reader(*this, decoded, parsed).Entity(entity, decoded.value, 0));
  ToMessage(decoded.value, out);
  return absl::OkStatus();
}

absl::Status Converter::ToV1(const v3::Property& property, api::Value& value) const {
  datastore::DecodedEntity decoded;
  ParsedEntities parsed;
  RETURN_IF_ERROR(Reader(*this, decoded, parsed).Value(property, decoded.value, 0));
  ToMessage(decoded.value, value);
  return absl::OkStatus();
}

absl::Status Converter::Decode(std::string_view entity, ParsedEntities& parsed,
                               datastore::DecodedEntity& out) const {
  parsed.Clear();
  out.Clear();
  return Reader(*this, out, parsed).Parse(entity, out.value, 0);
}

}  // namespace dowser::appengine
