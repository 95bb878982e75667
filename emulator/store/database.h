#pragma once

#include <string>
#include <string_view>

#include "emulator/store/record.h"
#include "emulator/store/table.h"
#include "emulator/store/tree.h"

namespace dowser::store {

// One step of a commit. With `after` it writes that row; with only `before` it deletes that row;
// with neither it deletes every row of the table.
struct Change {
  std::string table;
  RecordPtr before;
  RecordPtr after;
};

// Tables by name. A copy is a snapshot, indexes included, and takes constant time.
// A table exists for as long as it has rows.
class Database {
 public:
  const Tree<Table>& tables() const { return tables_; }

  // Both are null if absent, and valid until this database changes.
  const Table* FindTable(std::string_view name) const { return tables_.Find(name); }
  const Record* FindRow(std::string_view table, std::string_view key) const;

  void Apply(const Change& change);

 private:
  Tree<Table> tables_;
};

}  // namespace dowser::store
