#include "emulator/store/database.h"

namespace dowser::store {

const Record* Database::FindRow(std::string_view table, std::string_view key) const {
  const Table* found = FindTable(table);
  return found == nullptr ? nullptr : found->rows().Find(key);
}

void Database::Apply(const Change& change) {
  Table* table = tables_.FindToChange(change.table);
  if (change.after) {
    if (table == nullptr) {
      table = new Table(change.table);
      tables_.Put(table);
    }
    table->Put(change.after);
  } else if (table != nullptr) {
    if (change.before) table->Erase(change.before->key());
    if (!change.before || table->rows().empty()) tables_.Erase(change.table);
  }
}

}  // namespace dowser::store
