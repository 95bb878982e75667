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

}  // namespace

Answer Catalogue(ControlCall& call) {
  const std::string access_key = call.AccessKey("access_key");
  RETURN_IF_ERROR(call.arguments.status());
  Caller caller = InternalCaller();
  caller.account = access_key;
  RETURN_IF_ERROR(call.parts.dynamodb.RemoveExpired(caller));
  const store::Databases& databases = call.parts.store.databases();
  // A worker has been started, or has become one by writing to a table.
  const std::vector<std::string> started = call.parts.workers.Names();
  std::set<std::string> workers(started.begin(), started.end());
  std::set<std::string> access_keys;
  for (const std::string& key : dynamodb::IsolatedKeys(databases))
    (Workers::IsName(key) ? workers : access_keys).insert(key);
  return call.ReplyJson({{"kinds", KindsJson(databases)},
                         {"tables", TablesJson(dynamodb::AccountIn(databases, access_key))},
                         {"access_keys", JsonText::Array(access_keys)},
                         {"workers", JsonText::Array(workers)}});
}

}  // namespace dowser::server::calls
