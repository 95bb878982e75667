#include "emulator/datastore/query_lag.h"

#include "emulator/datastore/entities/index_value.h"
#include "emulator/datastore/entities/keys.h"
#include "emulator/datastore/limits.h"

namespace dowser::datastore {

void QueryLag::Add(std::string_view store_name, const store::Change& change) {
  if (consistency_ >= 1 || change.before == change.after) return;
  Group group =
      GroupOf(store_name, change.table, (change.after ? change.after : change.before)->key());
  unapplied_.erase(group);
  if (!Applies() && unapplied_.size() < limits::kLaggingWrites)
    unapplied_[std::move(group)] = change;
}

void QueryLag::CatchUp(std::string_view store_name, std::string_view table,
                       std::string_view row_key) {
  if (!unapplied_.empty()) unapplied_.erase(GroupOf(store_name, table, row_key));
}

store::Database QueryLag::View(std::string_view store_name, store::Database current) {
  std::erase_if(unapplied_, [&](const auto& entry) {
    if (std::get<0>(entry.first) != store_name) return false;
    // A write that did not pass through here, such as the console's, has applied the older one.
    const store::Change& change = entry.second;
    const store::Record& row = change.after ? *change.after : *change.before;
    if (current.FindRow(change.table, row.key()) != change.after) return true;
    current.Apply({change.table, change.after, change.before});
    return Applies();
  });
  return current;
}

void QueryLag::Forget(std::string_view store_name) {
  std::erase_if(unapplied_, [store_name](const auto& entry) {
    return store_name.empty() || std::get<0>(entry.first) == store_name;
  });
}

QueryLag::Group QueryLag::GroupOf(std::string_view store_name, std::string_view table,
                                  std::string_view row_key) {
  const TableNameParts parts = SplitTableName(table);
  std::vector<std::string> lineage;
  AppendLineage(row_key, lineage);
  return {std::string(store_name), TableName(parts.database, parts.space, ""),
          std::move(lineage[0])};
}

}  // namespace dowser::datastore
