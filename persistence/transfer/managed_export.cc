#include <array>

#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "base/os/files.h"
#include "base/os/open_files.h"
#include "base/status_macros.h"
#include "emulator/appengine/entities.h"
#include "emulator/datastore/entities/encoding.h"
#include "managed_export.pb.h"
#include "persistence/transfer/entity_queue.h"
#include "persistence/transfer/formats.h"
#include "persistence/transfer/leveldb_log.h"

namespace dowser::persistence {
namespace {

namespace fs = boost::filesystem;

constexpr std::string_view kOverallFirstRecord = "3";
constexpr const char* kPartMetadata =
    "all_namespaces/all_kinds/all_namespaces_all_kinds.export_metadata";
constexpr const char* kPartData = "output-0";
constexpr size_t kWriteBytes = 256 << 10;

absl::Status InFile(const fs::path& file, const absl::Status& error) {
  return error.ok() ? error
                    : absl::InvalidArgumentError(
                          absl::StrFormat("%s: %s", file.string(), error.message()));
}

absl::StatusOr<os::MappedFile> OpenWithinReach(const fs::path& file, const Importer& importer) {
  RETURN_IF_ERROR(importer.transfer().CheckReach(file));
  return os::MappedFile::Open(file);
}

class ManagedDecoder {
 public:
  absl::Status operator()(std::string_view record, datastore::DecodedEntity& entity) {
    return appengine::Converter().Decode(record, parsed_, entity);
  }

 private:
  appengine::ParsedEntities parsed_;
};

// Adds their number to `records`.
absl::Status ReadEntities(std::string_view log, Importer& importer, int64_t& records) {
  EntityQueue entities(importer, ManagedDecoder(),
                       [](int64_t number, std::string_view, const absl::Status& error) {
                         return absl::InvalidArgumentError(
                             absl::StrFormat("record %d: %s", number, error.message()));
                       });
  int64_t number = 0;
  absl::Status added;
  const absl::Status read = ForEachLogRecord(
      log, [&](std::string_view record) { return added = entities.Add(record, ++number); });
  RETURN_IF_ERROR(added);
  RETURN_IF_ERROR(read);
  records += number;
  return entities.Flush();
}

absl::Status ReadPart(const fs::path& metadata_file, const managed::Overall::Part& part,
                      Importer& importer) {
  ASSIGN_OR_RETURN(const os::MappedFile text, OpenWithinReach(metadata_file, importer));
  managed::Metadata metadata;
  if (!metadata.ParseFromString(std::string(text.contents()))) {
    return InFile(metadata_file, absl::InvalidArgumentError("it is not an export's metadata"));
  }
  int64_t records = 0;
  for (const managed::Metadata::Kind& kind : metadata.kinds()) {
    for (const std::string& name : kind.files()) {
      const fs::path file = metadata_file.parent_path() / name;
      ASSIGN_OR_RETURN(const os::MappedFile data, OpenWithinReach(file, importer));
      RETURN_IF_ERROR(InFile(file, ReadEntities(data.contents(), importer, records)));
    }
  }
  if (records >= part.entities()) return absl::OkStatus();
  return InFile(metadata_file,
                absl::InvalidArgumentError(absl::StrFormat(
                    "its files hold %d of the export's %d entities", records, part.entities())));
}

// Returns its size.
absl::StatusOr<size_t> WriteEntities(const fs::path& file, Exporter& exporter) {
  ASSIGN_OR_RETURN(os::OutputFile output, os::OutputFile::Create(file));
  std::string unwritten;
  alignas(8) std::array<char, 16 << 10> first_block;
  appengine::v3::Entity record;
  RETURN_IF_ERROR(exporter.ForEachEntity([&](std::string_view stored) {
    google::protobuf::Arena arena(first_block.data(), first_block.size());
    auto& entity = datastore::NewOn<datastore::api::Entity>(arena);
    datastore::ParseMessage(stored, entity);
    record.Clear();
    appengine::Converter().ToV3(entity, record);
    AppendLogRecord(record.SerializeAsString(), output.size(), unwritten);
    return unwritten.size() < kWriteBytes ? absl::OkStatus()
                                          : output.Write(std::exchange(unwritten, {}));
  }));
  RETURN_IF_ERROR(output.Write(unwritten));
  RETURN_IF_ERROR(output.Sync());
  return output.size();
}

}  // namespace

absl::Status ReadManagedExport(const fs::path& overall_metadata, Importer& importer) {
  ASSIGN_OR_RETURN(const os::MappedFile file, OpenWithinReach(overall_metadata, importer));
  managed::Overall overall;
  int records = 0;
  RETURN_IF_ERROR(
      InFile(overall_metadata, ForEachLogRecord(file.contents(), [&](std::string_view record) {
               const bool read = records++ == 0 || overall.MergeFromString(std::string(record));
               return read ? absl::OkStatus()
                           : absl::InvalidArgumentError("it is not an export's metadata");
             })));
  if (records == 0) return InFile(overall_metadata, absl::InvalidArgumentError("it is empty"));
  for (const managed::Overall::Part& part : overall.parts()) {
    RETURN_IF_ERROR(
        ReadPart(overall_metadata.parent_path() / part.metadata_path(), part, importer));
  }
  return absl::OkStatus();
}

absl::Status WriteManagedExport(Exporter& exporter) {
  const fs::path& folder = exporter.transfer.path;
  const fs::path metadata_file = folder / kPartMetadata;
  managed::Metadata metadata;
  metadata.mutable_run()->set_name(OverallMetadataIn(folder).stem().string());
  metadata.mutable_run()->set_start_micros(absl::ToUnixMicros(absl::Now()));
  RETURN_IF_ERROR(os::CreateNewFolder(metadata_file.parent_path()));
  ASSIGN_OR_RETURN(const size_t bytes,
                   WriteEntities(metadata_file.parent_path() / kPartData, exporter));
  metadata.mutable_run()->set_end_micros(absl::ToUnixMicros(absl::Now()));
  managed::Metadata::Kind& all_kinds = *metadata.add_kinds();
  all_kinds.set_name("");
  all_kinds.add_files(kPartData);
  RETURN_IF_ERROR(os::ReplaceFile(metadata_file, metadata.SerializeAsString()));

  managed::Overall overall;
  managed::Overall::Part& part = *overall.add_parts();
  part.mutable_scope()->set_kinds(2);
  part.mutable_scope()->set_namespaces(3);
  part.set_metadata_path(kPartMetadata);
  part.set_entities(exporter.moved.entities);
  part.set_bytes(static_cast<int64_t>(bytes));
  std::string log;
  AppendLogRecord(kOverallFirstRecord, 0, log);
  AppendLogRecord(overall.SerializeAsString(), 0, log);
  return os::ReplaceFile(OverallMetadataIn(folder), log);
}

}  // namespace dowser::persistence
