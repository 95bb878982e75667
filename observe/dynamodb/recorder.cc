#include "observe/dynamodb/recorder.h"

#include "absl/time/clock.h"
#include "suggest/dynamodb/table_family.h"

namespace dowser::observe {

void DynamoDbRecorder::TableDefined(const dynamodb::Table& defined) {
  last_address_ = nullptr;
  if (TableWatch* table = Watch(defined.definition)) table->Defined(defined);
  if (const auto found = resources_.find(defined.name()); found != resources_.end()) {
    ResourceRecord::Shape resource = found->second;
    resource.table = Logged(defined.definition).name;
    tallies_.Track<ResourceRecord>(resource).last_defined = absl::ToUnixMicros(absl::Now());
  }
}

void DynamoDbRecorder::TableCreated(const std::string& name, const Origin& origin) {
  if (origin.file.empty()) return;
  tallies_.Track<CreationRecord>(dynamodb::WithoutRandomParts(name))
      .writers.Note({origin.file, origin.line});
}

void DynamoDbRecorder::Accessed(const dynamodb::Access& access, const Origin& origin) {
  double& units = IsRead(access.kind) ? read_units_ : write_units_;
  units += access.capacity.total();
  if (access.table != last_address_) {
    const auto found = by_address_.find(access.table);
    last_table_ = found == by_address_.end() ? Watch(*access.table) : found->second;
    last_address_ = access.table;
  }
  if (last_table_ != nullptr) last_table_->Accessed(access, origin);
}

dynamodb::TableDefinition DynamoDbRecorder::Logged(
    const dynamodb::TableDefinition& definition) const {
  dynamodb::TableDefinition logged = definition;
  const std::string family = dynamodb::WithoutRandomParts(definition.name);
  if (dynamodb::IsFamilyName(family)) {
    logged.name = WithKeyNames(family, definition.key);
    return logged;
  }
  // Now and then a random ending looks like a word.
  logged.name = WithKeyNames(dynamodb::WithoutLastPart(definition.name), definition.key);
  return tables_.contains(logged) ? logged : definition;
}

TableWatch* DynamoDbRecorder::Watch(const dynamodb::TableDefinition& definition) {
  if (by_address_.size() >= 2 * kMaxTables) by_address_.clear();
  TableWatch*& table = by_address_[&definition];
  const dynamodb::TableDefinition logged = Logged(definition);
  if (tables_.size() >= kMaxTables && !tables_.contains(logged)) return table = nullptr;
  auto& [kept, watch] = *tables_.try_emplace(logged).first;
  if (!watch) {
    ItemWatch& items = items_.try_emplace(kept.name, tallies_, kept.name).first->second;
    watch.emplace(tallies_, kept, settings_.TypesOf(definition.name), items, sequences_);
  }
  return table = &*watch;
}

}  // namespace dowser::observe
