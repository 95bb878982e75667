#pragma once

#include <list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/store/record.h"
#include "emulator/store/tree.h"

namespace dowser::store {

using Records = Tree<const Record>;

// Defines an index by saying which entries a row has in it.
class Indexer {
 public:
  virtual ~Indexer() = default;

  // Appends the row's entry keys, which depend on nothing but the row. No two rows may share one.
  virtual void AppendEntryKeys(const Record& row, std::vector<std::string>& keys) const = 0;
};

// Rows in key order, and the indexes that readers have asked for so far. Copying takes time in the
// number of indexes, not of rows.
class Table : public boost::intrusive_ref_counter<Table, boost::thread_unsafe_counter> {
 public:
  explicit Table(std::string name) : name_(std::move(name)) {}

  std::string_view key() const { return name_; }
  const Records& rows() const { return rows_; }

  // Both return the row that was there before, if any, and keep every index up to date.
  RecordPtr Put(const RecordPtr& row);
  RecordPtr Erase(std::string_view key);

  // Indexes are a cache over the rows, so readers of a const table may add and drop them.
  // A name must always mean the same definition. The entries stay valid until the table changes.
  const Records* FindIndex(std::string_view name) const;
  const Records& BuildIndex(std::string name, std::shared_ptr<const Indexer> indexer) const;
  void DropIndex(std::string_view name) const;

  // Adds the indexes that only `other`, a version of this table, has. Takes time in the number of
  // rows that differ.
  void AdoptIndexes(const Table& other) const;

 private:
  struct Index {
    std::string name;
    std::shared_ptr<const Indexer> indexer;
    Records entries;
  };

  static void Reindex(std::list<Index>& indexes, const Record* before, const Record* after);

  std::string name_;
  Records rows_;
  mutable std::list<Index> indexes_;
};

}  // namespace dowser::store
