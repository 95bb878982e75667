// The readers of files. Each may refuse its input, but not crash or hang.

#include <zlib.h>

#include <fstream>
#include <string>

#include "emulator/appengine/entities.h"
#include "observe/log_text.h"
#include "persistence/data_dir/frames.h"
#include "persistence/evidence.h"
#include "persistence/templates/table_files.h"
#include "persistence/transfer/leveldb_log.h"
#include "scan/scan.h"
#include "suggest/index_file/index_document.h"
#include "suggest/reports/report.h"
#include "tests/fuzz/targets.h"

namespace dowser::fuzz {
namespace {

// Edited() reads its result back, and fails unless that holds the right indexes.
void IndexFiles(std::string_view input) {
  const datastore::Index added{"New", true, {{"a"}, {"b", datastore::Direction::kDescending}}};
  for (const char* file : {"index.yaml", "datastore-indexes.xml"}) {
    const auto document = datastore::ParseIndexDocument(file, std::string(input));
    if (!document.ok()) continue;
    datastore::IndexChange change{.add = {added}};
    if (!document->indexes.empty()) change.remove = {input.size() % document->indexes.size()};
    const auto edited = datastore::Edited(*document, change);
    if (!edited.ok()) continue;
    const auto again = datastore::ParseIndexDocument(file, edited->text);
    Require(again.ok() && again->indexes == datastore::Changed(document->indexes, change),
            edited->text);
  }
}

std::string LittleEndian(uint32_t number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

std::string Checksum(std::string_view bytes) {
  return LittleEndian(crc32(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

// As it is, and as the payload of a frame whose checksums are right.
void DataFiles(std::string_view input) {
  const std::string head = LittleEndian(input.size()) + Checksum(input);
  for (const std::string& frames :
       {std::string(input), head + Checksum(head) + std::string(input) + std::string(input)}) {
    for (const auto on_damage : {persistence::OnDamage::kFail, persistence::OnDamage::kSkip}) {
      store::Databases databases;
      persistence::ReplayFrames(persistence::DataFileHeader() + frames, on_damage, databases)
          .IgnoreError();
    }
  }
}

void ShapeLogs(std::string_view input) {
  observe::LogRecords records;
  if (!observe::ParseLog("log", std::string(observe::kLogHeader) + std::string(input), records)
           .ok())
    return;
  const absl::StatusOr<Evidence> evidence = persistence::GatherEvidence(records);
  if (evidence.ok())
    JsonReport(CollectFindings(*evidence, datastore::NewIndexDocument("index.yaml")));
}

void Exports(std::string_view input) {
  const auto read = [](std::string_view record) {
    appengine::ParsedEntities parsed;
    datastore::DecodedEntity entity;
    return appengine::Converter().Decode(record, parsed, entity);
  };
  persistence::ForEachLogRecord(input, read).IgnoreError();
  read(input).IgnoreError();
}

void Templates(std::string_view input) {
  std::ofstream("template.yml", std::ios::binary) << input;
  persistence::TableVariables none;
  persistence::ReadTableFile("template.yml", none, [](std::string_view) {}).IgnoreError();
}

// In every language, since most of a seed is an error in the others.
void Source(std::string_view input) {
  const std::string text(input);
  const scan::SourceFile files[] = {
      {"a.go", text}, {"a.java", text}, {"a.py", text}, {"a.ts", text}};
  scan::Scan(files);
}

}  // namespace

Targets FileTargets() {
  return {{"index_files", IndexFiles}, {"data_files", DataFiles}, {"shape_logs", ShapeLogs},
          {"exports", Exports},        {"templates", Templates},  {"source", Source}};
}

}  // namespace dowser::fuzz
