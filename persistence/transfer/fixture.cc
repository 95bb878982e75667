#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/json_reader.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "base/views.h"
#include "emulator/datastore/json/json_mapping.h"
#include "emulator/datastore/json/json_to_entity.h"
#include "emulator/dynamodb/dump.h"
#include "emulator/dynamodb/wire/json.h"
#include "persistence/transfer/entity_queue.h"
#include "persistence/transfer/formats.h"
#include "persistence/transfer/line_files.h"

namespace dowser::persistence {
namespace {

using dynamodb::Json;

class FixtureReader {
 public:
  FixtureReader(const std::string& table, Importer& importer)
      : table_(table), importer_(importer) {}

  // Null if `text` is not a JSON object. Valid until the next call.
  Json Parse(std::string_view text) {
    scratch_ = text;
    return parser_.ParseObject(scratch_).value_or(Json());
  }

  // REQUIRES: it is no entity.
  absl::Status Record(Json record) {
    if (record.Find("KeySchema")) return importer_.CreateTable(record);
    if (const Json item = record.Find("Item")) return Item(item, record.Find("TableName"));
    const Json items = record.Find("Items");
    if (!items.Expect(Json::Kind::kList).ok()) {
      return absl::InvalidArgumentError(
          R"(expected an entity with a "key", a table with a "KeySchema", an "Item" or "Items")");
    }
    if (record.Find("LastEvaluatedKey") || record.Find("NextToken")) {
      return absl::InvalidArgumentError(
          "it is only one page of a scan; scan the whole table, or remove its LastEvaluatedKey or "
          "NextToken");
    }
    for (size_t i = 0; i < items.size(); ++i) {
      if (const absl::Status put = Item(items[i], {}); !put.ok()) {
        return absl::InvalidArgumentError(absl::StrCat("item ", i + 1, ": ", put.message()));
      }
    }
    return absl::OkStatus();
  }

 private:
  absl::Status Item(Json item, Json own_table) {
    if (!own_table) return importer_.PutItem(table_, item);
    RETURN_IF_ERROR(own_table.Expect(Json::Kind::kString));
    return importer_.PutItem(own_table.string(), item);
  }

  const std::string& table_;
  Importer& importer_;
  dynamodb::JsonParser parser_;
  std::string scratch_;
};

absl::Status WhyNoRecord(const std::string& file, int line, std::string_view text) {
  // UTF-16 and lone CRs show on the first line.
  if (line == 1) RETURN_IF_ERROR(CheckPlainText(file, text));
  if (text.starts_with('[')) {
    return ErrorAt(file, line, "expected one JSON object on each line, not a list of them");
  }
  rapidjson::Document for_its_error;
  RETURN_IF_ERROR(ParseJson(file, line, text, for_its_error));
  return ErrorAt(file, line, "expected a JSON object in UTF-8");
}

}  // namespace

absl::Status ReadFixture(const boost::filesystem::path& file, const std::string& table,
                         Importer& importer) {
  RETURN_IF_ERROR(importer.transfer().CheckReach(file));
  ASSIGN_OR_RETURN(LineFile lines, LineFile::ToRead(file));
  FixtureReader reader(table, importer);
  const auto why_no_record = [&](int64_t line, std::string_view text) {
    return WhyNoRecord(file.string(), line, View(absl::StripAsciiWhitespace(Absl(text))));
  };
  EntityQueue entities(importer, datastore::EntityJsonReader(),
                       [&](int64_t line, std::string_view text, const absl::Status& error) {
                         return reader.Parse(text)
                                    ? ErrorAt(file.string(), line, View(error.message()))
                                    : why_no_record(line, text);
                       });
  for (int number = 1;; ++number) {
    ASSIGN_OR_RETURN(std::string_view text, lines.ReadLine());
    if (text.empty()) return entities.Flush();
    if (number == 1) text = WithoutBom(text);
    // Most entities begin with their key, and need not be parsed twice.
    if (text.starts_with(R"({"key")")) {
      RETURN_IF_ERROR(entities.Add(text, number));
      continue;
    }
    const absl::string_view content = absl::StripAsciiWhitespace(Absl(text));
    if (content.empty()) continue;
    // The AWS CLI prints one document over many lines.
    if (content == "{") {
      ASSIGN_OR_RETURN(text, lines.WithTheRest(text));
    }
    const Json record = reader.Parse(text);
    if (record && record.Find("key")) {
      RETURN_IF_ERROR(entities.Add(text, number));
      continue;
    }
    RETURN_IF_ERROR(entities.Flush());
    if (!record) return why_no_record(number, text);
    if (const absl::Status read = reader.Record(record); !read.ok()) {
      return ErrorAt(file.string(), number, View(read.message()));
    }
  }
}

absl::Status WriteFixture(Exporter& exporter) {
  const Transfer& transfer = exporter.transfer;
  ASSIGN_OR_RETURN(LineFile lines, LineFile::ToWrite(transfer.path, /*gzipped=*/false));
  // Naming a project or a table leaves the other API out.
  const bool of_entities = !transfer.entities.project.empty();
  const bool of_items = !transfer.table.empty() || !transfer.access_key.empty();
  if (of_entities || !of_items) {
    RETURN_IF_ERROR(exporter.ForEachEntity([&lines](std::string_view entity) {
      return lines.WriteLine(datastore::WireToJson(*datastore::api::Entity::descriptor(), entity));
    }));
  }
  if (of_entities && !of_items) return lines.Close();

  RETURN_IF_ERROR(exporter.tables.status());
  for (const dynamodb::TableDump& table : *exporter.tables) {
    RETURN_IF_ERROR(lines.WriteLine(table.request));
    exporter.moved.Count(&Moved::tables, transfer);
    const std::string start =
        absl::StrCat(R"({"TableName":)", DoubleQuoted(table.name), R"(,"Item":)");
    for (const store::Record* row : table.RowsByKey()) {
      RETURN_IF_ERROR(lines.WriteLine(absl::StrCat(start, dynamodb::ItemJson(*row), "}")));
      exporter.moved.Count(&Moved::items, transfer);
    }
  }
  return lines.Close();
}

}  // namespace dowser::persistence
