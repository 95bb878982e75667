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
      (!model.only_with.empty() && !has(model.only_with)) || has(model.only_without) ||
      (!model.types.empty() && !model.types.contains(write.type)) ||
      (side == kBefore ? write.before : write.after) == 0) {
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

// Of `bytes_of`, over the writes for which `counts` is above 0.
template <typename Counts, typename BytesOfWrite>
double MeanBytes(const TableWorkload& table, Counts counts, BytesOfWrite bytes_of) {
  double sum = 0;
  double count = 0;
  for (const WriteShape& write : table.writes) {
    if (counts(write) == 0) continue;
    sum += write.count * bytes_of(write);
    count += write.count;
  }
  return Ratio(sum, count);
}

auto EntryAfter(const TableWorkload& table, const IndexModel& model) {
  return
      [&](const WriteShape& write) { return EntryBytes(table.definition, model, write, kAfter); };
}

double ReadsIn(const std::vector<ResultClass>& classes) {
  double reads = 0;
  for (const ResultClass& results : classes) reads += results.reads;
  return reads;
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

// Sizes that the log has for these very results are used as far as they go, and means for the rest.
double PredictReadUnits(const TableWorkload& table, const IndexModel& model,
                        const AccessPattern& read, const PatternStats& stats, double surplus) {
  const double entry_bytes = MeanEntryBytes(table, model);
  const auto units_of = [&](const std::vector<ResultClass>& classes, double known_share,
                            double other_bytes) {
    double units = 0;
    for (const ResultClass& results : classes) {
      const double bytes = known_share * results.bytes + results.items * other_bytes;
      units += results.reads * EventualReadUnits(surplus * bytes / results.reads);
    }
    return units;
  };
  if (model.index.projection == ProjectionType::kAll || entry_bytes == 0) {
    return units_of(stats.results, 1, model.extra_bytes);
  }
  if (ReadsIn(stats.selections) < ReadsIn(stats.results)) {
    return units_of(stats.results, 0, entry_bytes);
  }
  const double selected_bytes =
      MeanBytes(table, EntryAfter(table, model), [&](const WriteShape& write) {
        double bytes = 0;
        for (const std::string& name : read.projection) bytes += BytesOf(write, kAfter, name);
        return bytes;
      });
  return units_of(stats.selections, 1, std::max(0.0, entry_bytes - selected_bytes));
}

double MeanEntryBytes(const TableWorkload& table, const IndexModel& model) {
  return MeanBytes(table, EntryAfter(table, model), EntryAfter(table, model));
}

double MeanAttributeBytes(const TableWorkload& table, const std::string& attribute) {
  const auto bytes_of = [&](const WriteShape& write) { return BytesOf(write, kAfter, attribute); };
  return MeanBytes(table, bytes_of, bytes_of);
}

double MeasuredWriteUnits(const TableWorkload& table, const std::string& index) {
  double units = 0;
  for (const auto& [pattern, stats] : table.patterns) {
    const auto found = stats.index_units.find(index);
    if (!pattern.is_read() && found != stats.index_units.end()) units += found->second;
  }
  return units;
}

bool AlwaysWith(const TableWorkload& table, const Names& present, const Names& others,
                const Names& types) {
  const auto is_certain = [&](const std::string& name) {
    return present.contains(name) || table.definition.key.Find(name) != nullptr;
  };
  if (std::ranges::all_of(others, is_certain)) return true;
  if (table.writes.empty() || table.shapeless_writes > 0) return false;
  return std::ranges::all_of(table.writes, [&](const WriteShape& write) {
    const auto has = [&](const std::string& name) { return BytesOf(write, kAfter, name) > 0; };
    if (write.after == 0 || (!types.empty() && !types.contains(write.type))) return true;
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
  return stats.results.empty() ? stats.count : ReadsIn(stats.results);
}

}  // namespace dowser::dynamodb
