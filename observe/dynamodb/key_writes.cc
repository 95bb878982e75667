#include "observe/dynamodb/key_writes.h"

#include "base/views.h"
#include "emulator/dynamodb/tables/rows.h"

namespace dowser::observe {

KeyWrites::Summary& KeyWrites::SummaryOf(ByIndex& summaries, const std::string& index) {
  return summaries.try_emplace(index, kMaxKeys).first->second;
}

void KeyWrites::Accessed(const dynamodb::Access& access, const Origin& origin) {
  next_.Accessed(access, origin);
  const store::Record* row = access.after != nullptr ? access.after : access.before;
  if (row == nullptr || access.condition_failed || access.kind == dynamodb::AccessKind::kCheck) {
    return;
  }
  const dynamodb::TableDefinition& table = *access.table;
  if (tables_.size() == kMaxTables && !tables_.contains(table.name)) tables_.clear();
  ByIndex& summaries = tables_[table.name];
  ReadPartitionValues(table.key, dynamodb::ItemOf(row), key_);
  SummaryOf(summaries, "").Add(key_);
  for (size_t i = 0; i < access.capacity.indexes.size(); ++i) {
    if (access.capacity.indexes[i] == 0) continue;
    CountIndexWrite(access, table.indexes[i], SummaryOf(summaries, table.indexes[i].name));
  }
}

// An entry that moves is a write under each of its two keys.
void KeyWrites::CountIndexWrite(const dynamodb::Access& access,
                                const dynamodb::IndexDefinition& index, Summary& summary) {
  ReadPartitionValues(index.key, dynamodb::ItemOf(access.after), key_);
  ReadPartitionValues(index.key, dynamodb::ItemOf(access.before), old_key_);
  if (!key_.empty()) summary.Add(key_);
  if (!old_key_.empty() && old_key_ != key_) summary.Add(old_key_);
}

const KeyWrites::Summary* KeyWrites::Find(std::string_view table, std::string_view index) const {
  const auto summaries = tables_.find(Absl(table));
  if (summaries == tables_.end()) return nullptr;
  const auto summary = summaries->second.find(Absl(index));
  return summary == summaries->second.end() ? nullptr : &summary->second;
}

}  // namespace dowser::observe
