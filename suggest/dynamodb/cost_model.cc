#include "suggest/dynamodb/cost_model.h"

#include <algorithm>
#include <cmath>

#include "suggest/dynamodb/capacity.h"

namespace dowser::dynamodb {
namespace {

using Side = double WriteShape::Attribute::*;
constexpr Side kBefore = &WriteShape::Attribute::before;
constexpr Side kAfter = &WriteShape::Attribute::after;

size_t WholeBytes(double bytes) { return std::llround(std::min(bytes, 1e18)); }

double BytesOf(const WriteShape& write, Side side, const std::string& attribute) {
  const auto found = write.attributes.find(attribute);
  return found == write.attributes.end() ? 0 : found->second.*side;
}

// 0 if the item is not in the index.
double EntryBytes(const TableDefinition& table, const IndexModel& model, const WriteShape& write,
                  Side side) {
  const auto has = [&](const std::string& name) { return BytesOf(write, side, name) > 0; };
  if (!std::ranges::all_of(model.index.key.attributes, has, &KeyAttribute::name) ||
      (!model.only_with.empty() && !has(model.only_with)) || has(model.only_without)) {
    return 0;
  }
  if (model.index.projection == ProjectionType::kAll) {
    return model.extra_bytes + (side == kBefore ? write.before : write.after);
  }
  double bytes = model.extra_bytes;
  for (const auto& [name, attribute] : write.attributes) {
    if (table.Projects(model.index, name)) bytes += attribute.*side;
  }
  return bytes;
}

// Over the writes for which `bytes_of` is not 0.
template <typename BytesOfWrite>
double MeanBytes(const TableWorkload& table, BytesOfWrite bytes_of) {
  double sum = 0;
  double count = 0;
  for (const WriteShape& write : table.writes) {
    const double bytes = bytes_of(write);
    sum += write.count * bytes;
    if (bytes > 0) count += write.count;
  }
  return Ratio(sum, count);
}

}  // namespace

IndexModel ModelOfTable(const TableDefinition& table) { return {{.key = table.key}}; }

double PredictWriteUnits(const TableWorkload& table, const IndexModel& model) {
  double units = 0;
  double count = 0;
  for (const WriteShape& write : table.writes) {
    EntryChange change{WholeBytes(EntryBytes(table.definition, model, write, kBefore)),
                       WholeBytes(EntryBytes(table.definition, model, write, kAfter))};
    for (const auto& [name, attribute] : write.attributes) {
      if (!attribute.changed) continue;
      change.key_changed |= model.index.key.Find(name) != nullptr;
      change.content_changed |= table.definition.Projects(model.index, name);
    }
    units += write.count * IndexWriteUnits(change);
    count += write.count;
  }
  return units * (1 + Ratio(table.shapeless_writes, count));
}

double PredictReadUnits(const TableWorkload& table, const IndexModel& model,
                        const PatternStats& stats, double surplus) {
  const double entry_bytes = MeanEntryBytes(table, model);
  const bool whole = model.index.projection == ProjectionType::kAll || entry_bytes == 0;
  double units = 0;
  for (const ResultClass& results : stats.results) {
    const double bytes =
        whole ? results.bytes + results.items * model.extra_bytes : results.items * entry_bytes;
    units += results.reads * EventualReadUnits(surplus * bytes / results.reads);
  }
  return units;
}

double MeanEntryBytes(const TableWorkload& table, const IndexModel& model) {
  return MeanBytes(table, [&](const WriteShape& write) {
    return EntryBytes(table.definition, model, write, kAfter);
  });
}

double MeanAttributeBytes(const TableWorkload& table, const std::string& attribute) {
  return MeanBytes(table,
                   [&](const WriteShape& write) { return BytesOf(write, kAfter, attribute); });
}

double MeasuredWriteUnits(const TableWorkload& table, const std::string& index) {
  double units = 0;
  for (const auto& [pattern, stats] : table.patterns) {
    const auto found = stats.index_units.find(index);
    if (!pattern.is_read() && found != stats.index_units.end()) units += found->second;
  }
  return units;
}

bool AlwaysWith(const TableWorkload& table, const Names& present, const Names& others) {
  const auto is_certain = [&](const std::string& name) {
    return present.contains(name) || table.definition.key.Find(name) != nullptr;
  };
  if (std::ranges::all_of(others, is_certain)) return true;
  if (table.writes.empty() || table.shapeless_writes > 0) return false;
  return std::ranges::all_of(table.writes, [&](const WriteShape& write) {
    const auto has = [&](const std::string& name) { return BytesOf(write, kAfter, name) > 0; };
    return !std::ranges::all_of(present, has) || std::ranges::all_of(others, has);
  });
}

double EventualReadUnits(double bytes) {
  return ReadUnits(WholeBytes(bytes), Consistency::kEventual);
}

Names NamesOf(std::span<const KeyAttribute> key) {
  Names names;
  for (const KeyAttribute& attribute : key) names.insert(attribute.name);
  return names;
}

double ReadCount(const PatternStats& stats) {
  double reads = 0;
  for (const ResultClass& results : stats.results) reads += results.reads;
  return reads > 0 ? reads : stats.count;
}

}  // namespace dowser::dynamodb
