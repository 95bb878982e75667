#include <set>

#include "base/status_macros.h"
#include "emulator/datastore/entities/keys.h"
#include "emulator/datastore/projects.h"
#include "emulator/dynamodb/accounts.h"
#include "emulator/dynamodb/engine/catalogue.h"
#include "server/control/calls.h"

namespace dowser::server::calls {
namespace {

JsonText KindsJson(const store::Databases& databases) {
  std::vector<JsonText> kinds;
  for (const auto& [name, database] : databases) {
    const std::string_view project = datastore::ProjectOf(name);
    if (project.empty()) continue;
    database.tables().ForEach([&](const store::Table& table) {
      const datastore::TableNameParts parts = datastore::SplitTableName(table.key());
      if (parts.kind.empty()) return;
      kinds.push_back(JsonText::Object({{"project", project},
                                        {"database", parts.database},
                                        {"namespace", parts.space},
                                        {"kind", parts.kind},
                                        {"count", table.rows().size()}}));
    });
  }
  return JsonText::Array(kinds);
}

JsonText TablesJson(const store::Database& account) {
  std::vector<JsonText> tables;
  if (const store::Table* definitions = account.FindTable(dynamodb::Catalogue::kTablesTable)) {
    definitions->rows().ForEach([&](const store::Record& definition) {
      const store::Table* rows = account.FindTable(definition.key());
      tables.push_back(JsonText::Object(
          {{"table", definition.key()}, {"count", rows == nullptr ? 0 : rows->rows().size()}}));
    });
  }
  return JsonText::Array(tables);
}

// Those that were started, and those that became workers by writing to a table.
JsonText WorkersJson(const ControlledParts& parts) {
  const std::vector<std::string> started = parts.workers.Names();
  std::set<std::string> names(started.begin(), started.end());
  for (const std::string& key : dynamodb::IsolatedKeys(parts.store.databases())) {
    if (Workers::IsName(key)) names.insert(key);
  }
  return JsonText::Array(names);
}

}  // namespace

Answer Catalogue(ControlCall& call) {
  const std::string access_key = call.AccessKey("access_key");
  RETURN_IF_ERROR(call.arguments.status());
  Caller caller = InternalCaller();
  caller.account = access_key;
  RETURN_IF_ERROR(call.parts.dynamodb.RemoveExpired(caller));
  const store::Store& store = call.parts.store;
  return call.ReplyJson(
      {{"kinds", KindsJson(store.databases())},
       {"tables", TablesJson(dynamodb::AccountIn(store.databases(), access_key))},
       {"access_keys", JsonText::Array(dynamodb::IsolatedKeys(store.LastingDatabases()))},
       {"workers", WorkersJson(call.parts)}});
}

}  // namespace dowser::server::calls
