#pragma once

// Entities in App Engine's form, which its API and managed exports use. It has fewer types than v1,
// and tells them apart by a property's "meaning".

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "emulator/datastore/entities/given.h"
#include "emulator/datastore/messages.h"
#include "v3_entity.pb.h"

namespace dowser::appengine {

namespace api = datastore::api;

enum Meaning {
  kTimestampMeaning = 7,
  kGeoPointMeaning = 9,
  kBlobMeaning = 14,
  kTextMeaning = 15,
  kIndexedBlobMeaning = 16,
  kEntityMeaning = 19,
  kCompressedMeaning = 22,
  kEmptyArrayMeaning = 24,
};

inline constexpr const char* kCompressedUri = "ZLIB";

using ParsedEntities = google::protobuf::RepeatedPtrField<v3::Entity>;

// An app's id without its partition, such as "s~" or "dev~".
inline std::string_view ProjectOfApp(std::string_view app) { return app.substr(app.find('~') + 1); }

// Converts between the two forms.
class Converter {
 public:
  // For exports, in which each app stands for the project of its name.
  Converter() = default;
  // `app` stands for `project`. Keys of other apps keep their whole id, so that they come back as
  // they were sent. Both must outlive this.
  Converter(std::string_view app, std::string_view project) : app_(app), project_(project) {}

  void ToV3(const api::Key& key, v3::Key& out) const;
  void ToV3(const api::Entity& entity, v3::Entity& out) const;

  void ToV1(const v3::Key& key, api::Key& out) const;
  absl::Status ToV1(const v3::Entity& entity, api::Entity& out) const;
  absl::Status ToV1(const v3::Property& property, api::Value& value) const;

  // For an entity in wire format. `out` views `parsed`. Both are cleared first.
  absl::Status Decode(std::string_view entity, ParsedEntities& parsed,
                      datastore::DecodedEntity& out) const;

 private:
  class Reader;

  // An entity's key and a key value have the same fields under different numbers.
  template <typename Partition, typename Path>
  void WriteKey(const api::Key& key, Partition& partition, Path& path) const;
  template <typename Partition, typename Path>
  void ReadKey(const Partition& partition, const Path& path, api::Key& key) const;

  void WriteValue(const api::Value& value, v3::Property& property) const;

  std::string_view app_;
  std::string_view project_;
};

}  // namespace dowser::appengine
