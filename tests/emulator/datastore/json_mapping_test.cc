#include "emulator/datastore/json/json_mapping.h"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <random>

#include "emulator/datastore/json/json_to_entity.h"
#include "google/datastore/v1/datastore.pb.h"
#include "google/protobuf/util/json_util.h"
#include "google/protobuf/util/message_differencer.h"
#include "tests/support/status_matchers.h"

namespace dowser::datastore {
namespace {

using Value = google::datastore::v1::Value;
using google::protobuf::util::MessageDifferencer;

Value AnyValue(std::mt19937_64& random, int depth) {
  Value value;
  const std::vector<std::string> texts = {"", "plain", "\"\\\n\t\x01", "é\xe2\x80\xa8😀",
                                          std::string("a\0b", 3)};
  switch (random() % (depth < 3 ? 11 : 9)) {
    case 0:
      value.set_null_value(google::protobuf::NULL_VALUE);
      break;
    case 1:
      value.set_boolean_value(random() % 2 == 0);
      break;
    case 2:
      value.set_integer_value(static_cast<int64_t>(random()) >> random() % 64);
      break;
    case 3: {
      const auto number = std::bit_cast<double>(random());
      value.set_double_value(std::isnan(number) ? -HUGE_VAL : number);
      break;
    }
    case 4:
      value.mutable_timestamp_value()->set_seconds(
          static_cast<int64_t>(random() % 315'537'897'599) - 62'135'596'800);
      value.mutable_timestamp_value()->set_nanos(random() % 1000 * std::pow(1000, random() % 3));
      break;
    case 5:
      value.set_string_value(texts[random() % texts.size()]);
      break;
    case 6:
      value.set_blob_value(std::string(random() % 200, static_cast<char>(random())));
      break;
    case 7:
      value.mutable_geo_point_value()->set_latitude(static_cast<double>(random() % 3) / 7);
      break;
    case 8:
      value.mutable_key_value()->add_path()->set_id(static_cast<int64_t>(random()));
      value.mutable_key_value()->add_path()->set_kind(texts[random() % texts.size()]);
      value.mutable_key_value()->mutable_path(1)->set_name(texts[random() % texts.size()]);
      value.mutable_key_value()->mutable_partition_id()->set_project_id(
          texts[random() % texts.size()]);
      value.mutable_key_value()->mutable_partition_id()->set_database_id(
          texts[random() % texts.size()]);
      value.mutable_key_value()->mutable_partition_id()->set_namespace_id(
          texts[random() % texts.size()]);
      break;
    case 9:
      value.mutable_array_value();
      while (random() % 4 != 0)
        *value.mutable_array_value()->add_values() = AnyValue(random, depth + 1);
      break;
    default:
      for (auto& properties = *value.mutable_entity_value()->mutable_properties();
           random() % 4 != 0;) {
        properties[texts[random() % texts.size()]] = AnyValue(random, depth + 1);
      }
  }
  value.set_meaning(static_cast<int>(random() % 3) - 1);
  return value;
}

absl::StatusOr<Value> FromJson(std::string json) {
  const absl::StatusOr<std::string> wire = JsonToWire(*Value::descriptor(), json);
  if (!wire.ok()) return wire.status();
  Value value;
  if (!value.ParseFromString(*wire)) return absl::InvalidArgumentError("not a message");
  return value;
}

TEST(JsonMapping, AgreesWithProtobufsOwnInBothDirections) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 3000; ++i) {
    const Value value = AnyValue(random, 0);
    const std::string ours = WireToJson(*Value::descriptor(), value.SerializeAsString());
    Value read_by_library;
    ASSERT_TRUE(google::protobuf::util::JsonStringToMessage(ours, &read_by_library).ok()) << ours;
    ASSERT_TRUE(MessageDifferencer::Equals(read_by_library, value)) << ours;

    std::string theirs;
    google::protobuf::util::JsonPrintOptions options;
    options.preserve_proto_field_names = options.always_print_enums_as_ints = i % 2 == 0;
    ASSERT_TRUE(google::protobuf::util::MessageToJsonString(value, &theirs, options).ok());
    ASSERT_TRUE(MessageDifferencer::Equals(FromJson(theirs).value(), value)) << theirs;
  }
}

std::optional<api::Entity> Decoded(const std::string& json, DecodedEntity& decoded) {
  EntityJsonReader read;
  if (!read(json, decoded).ok()) return std::nullopt;
  EXPECT_TRUE(std::ranges::is_sorted(decoded.value.parts, {}, &GivenValue::name));
  api::Entity entity;
  ToMessage(decoded.value, entity);
  return entity;
}

TEST(JsonMapping, AnImportDecodesAnEntityAsARequestDoes) {
  std::mt19937_64 random(2);
  DecodedEntity reused;
  for (int i = 0; i < 1000; ++i) {
    api::Entity entity;
    entity.mutable_key()->add_path()->set_name(std::to_string(i));
    while (random() % 5 != 0) {
      Value value = AnyValue(random, 0);
      value.set_exclude_from_indexes(random() % 2 == 0);
      (*entity.mutable_properties())[std::to_string(random() % 20)] = value;
    }
    api::Entity expected;
    ToMessage(ToGiven(entity), expected);
    const std::string json = WireToJson(*api::Entity::descriptor(), entity.SerializeAsString());
    ASSERT_TRUE(MessageDifferencer::Equals(Decoded(json, reused).value(), expected)) << json;
  }
}

// Some member comes twice, first with a value that is probably of the wrong type.
TEST(JsonMapping, AnImportRefusesWhatARequestDoes) {
  std::mt19937_64 random(3);
  EntityJsonReader read;
  DecodedEntity decoded;
  const std::vector<std::string> others = {"null", "1.5", "true", "[]", "{}", R"("x")", "[null]"};
  int refused = 0;
  for (int i = 0; i < 5000; ++i) {
    api::Entity entity;
    (*entity.mutable_properties())["a"] = AnyValue(random, 0);
    std::string json = WireToJson(*api::Entity::descriptor(), entity.SerializeAsString());
    const size_t colon = json.find("\":", random() % json.size());
    if (colon == std::string::npos) continue;
    const size_t name = json.rfind('"', colon - 1);
    json.insert(name, json.substr(name, colon + 2 - name) + others[random() % others.size()] + ",");
    const absl::Status imported = read(json, decoded);
    const std::string text = json;
    ASSERT_EQ(imported, JsonToWire(*api::Entity::descriptor(), json).status()) << text;
    refused += imported.ok() ? 0 : 1;
  }
  EXPECT_GT(refused, 2000);
}

TEST(JsonMapping, AnImportTakesTheLastOfARepeatedNameAndOnlyUtf8) {
  DecodedEntity decoded;
  const std::optional<api::Entity> repeated =
      Decoded(R"({"properties": {"a": {"integerValue": 1}, "a": {"integerValue": 2}}})", decoded);
  EXPECT_EQ(repeated.value().properties().at("a").integer_value(), 2);
  EXPECT_EQ(decoded.value.parts.size(), 1);
  for (const char* json : {"{\"properties\": {\"\xff\": {\"nullValue\": null}}}",
                           "{\"properties\": {\"a\": {\"stringValue\": \"\xff\"}}}",
                           "{\"key\": {\"path\": [{\"kind\": \"\xff\"}]}}"}) {
    EXPECT_FALSE(Decoded(json, decoded)) << json;
  }
}

TEST(JsonMapping, TakesEverySpellingThatTheMappingAllows) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"({"integerValue": 1e3})", "integer_value: 1000"},
      {R"({"integerValue": "-1.050e2"})", "integer_value: -105"},
      {R"({"doubleValue": 0.00000000001e-2147483639})", "double_value: 0"},
      {R"({"doubleValue": "NaN"})", "double_value: nan"},
      {R"({"nullValue": "NULL_VALUE"})", "null_value: NULL_VALUE"},
      {R"({"blobValue": "-_8"})", R"(blob_value: "\373\377")"},
      {R"({"stringValue": null, "booleanValue": false})", "boolean_value: false"},
      {R"({"timestampValue": "1970-01-01T01:00:01+01:00"})", "timestamp_value { seconds: 1 }"}};
  for (const auto& [json, text] : cases) EXPECT_EQ(TextOf(FromJson(json).value()), text);
}

TEST(JsonMapping, RefusesWhatItCannotReadExactly) {
  std::string deep;
  for (int i = 0; i < 100'000; ++i) deep += R"({"arrayValue":{"values":[)";
  for (int i = 0; i < 100'000; ++i) deep += "]}}";
  for (const std::string& json :
       std::vector<std::string>{"[",
                                "[]",
                                std::string("{}\0{}", 5),
                                R"({"stringValue": 1})",
                                R"({"nonsense": 1})",
                                R"({"integerValue": 1.5})",
                                R"({"integerValue": "9223372036854775808"})",
                                R"({"meaning": 3000000000})",
                                R"({"booleanValue": 1})",
                                R"({"blobValue": "!"})",
                                R"({"doubleValue": "1e999"})",
                                R"({"timestampValue": "now"})",
                                R"({"integerValue": 1, "stringValue": ""})",
                                R"({"stringValue": "\ud800"})",
                                "{\"stringValue\": \"\xff\"}",
                                R"({"integerValue": "0x10"})",
                                R"({"integerValue": 1e-400})",
                                R"({"integerValue": 4503599627370497.5})",
                                R"({"timestampValue": "1970-01-01T00:00:00Z\u0000x"})",
                                R"({"arrayValue": {"values": [null]}})",
                                deep}) {
    EXPECT_THAT(FromJson(json), dowser::testing::FailsWith(absl::StatusCode::kInvalidArgument, ""))
        << json.substr(0, 50);
  }
}

}  // namespace
}  // namespace dowser::datastore
