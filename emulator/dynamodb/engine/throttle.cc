#include "emulator/dynamodb/engine/throttle.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "emulator/dynamodb/errors.h"
#include "emulator/dynamodb/tables/rows.h"
#include "emulator/dynamodb/wire/json_writer.h"

namespace dowser::dynamodb {
namespace {

// https://docs.aws.amazon.com/amazondynamodb/latest/developerguide/burst-adaptive-capacity.html
constexpr double kBankedSeconds = 300;
constexpr Throughput kPartitionThroughput{.read = 3000, .write = 1000};

bool IsWrite(const Access& access) {
  return access.kind != AccessKind::kGet && access.kind != AccessKind::kQuery &&
         access.kind != AccessKind::kScan;
}

// The row whose partition the access falls on, if it falls on one.
const store::Record* RowOf(const Access& access) {
  if (IsWrite(access)) return access.after != nullptr ? access.after : access.before;
  return access.kind == AccessKind::kScan || access.returned.empty() ? nullptr : access.returned[0];
}

// A local index spends its table's units.
double UnitsOn(const Table& table, const IndexDefinition* global, const Capacity& capacity) {
  double units = global == nullptr ? capacity.table : 0;
  for (size_t i = 0; i < capacity.indexes.size(); ++i) {
    const IndexDefinition& index = table.definition.indexes[i];
    if (global == (index.global ? &index : nullptr)) units += capacity.indexes[i];
  }
  return units;
}

}  // namespace

struct Throttle::Demand {
  std::string name;
  const IndexDefinition* index;  // Null for the table.
  bool of_partition;
  double rate;
  double units;
};

absl::Status Throttle::Check(const Table& table, const Access& access, absl::Time now) {
  for (const Demand& demand : DemandsOf(table, access)) {
    if (BalanceFor(demand, now).units > 0) continue;
    const bool on_demand = table.definition.on_demand;
    const std::string reason = absl::StrCat(demand.index == nullptr ? "Table" : "Index",
                                            IsWrite(access) ? "Write" : "Read",
                                            demand.of_partition ? "KeyRange"
                                            : on_demand         ? "MaxOnDemand"
                                                                : "Provisioned",
                                            "ThroughputExceeded");
    const std::string members = WriteJson([&](JsonWriter& out) {
      out.Key(on_demand ? "throttlingReasons" : "ThrottlingReasons")
          .BeginList()
          .BeginObject()
          .Key("reason")
          .String(reason);
      out.Key("resource")
          .String(table.Arn() + (demand.index == nullptr ? "" : "/index/" + demand.index->name));
      out.EndObject().EndList();
    });
    const errors::Error& error = on_demand                 ? errors::kOnDemandExceeded
                                 : demand.index == nullptr ? errors::kThroughputExceeded
                                                           : errors::kIndexThroughputExceeded;
    return errors::WithMembers(error(), members);
  }
  return absl::OkStatus();
}

void Throttle::Spend(const Table& table, const Access& access, absl::Time now) {
  for (const Demand& demand : DemandsOf(table, access)) {
    Balance& balance = BalanceFor(demand, now);
    balance.units -= demand.units;
    if (demand.of_partition) balance.full = now + absl::Seconds(1 - balance.units / demand.rate);
  }
  if (balances_.size() < sweep_at_) return;
  absl::erase_if(balances_, [now](const auto& entry) { return entry.second.full <= now; });
  sweep_at_ = 2 * balances_.size() + 1000;
}

std::vector<Throttle::Demand> Throttle::DemandsOf(const Table& table, const Access& access) {
  const auto rate = IsWrite(access) ? &Throughput::write : &Throughput::read;
  const store::Record* row = RowOf(access);
  std::vector<Demand> demands;
  const auto add = [&](const IndexDefinition* index, const ThroughputSettings& settings) {
    const std::string name = absl::StrCat(table.id, IsWrite(access) ? "/w/" : "/r/",
                                          index == nullptr ? "" : index->name, "/");
    const double units = UnitsOn(table, index, access.capacity);
    const Throughput& allowed =
        table.definition.on_demand ? settings.on_demand_limit : settings.provisioned;
    if (allowed.*rate > 0)
      demands.push_back({name, index, false, static_cast<double>(allowed.*rate), units});
    if (row == nullptr) return;
    const std::string key = index == nullptr ? std::string(row->key())
                                             : EncodeEntryKey(*index, ItemOf(row), row->key());
    if (key.empty()) return;
    demands.push_back({name + key.substr(0, kKeyHashBytes), index, true,
                       static_cast<double>(kPartitionThroughput.*rate), units});
  };
  if (access.index == nullptr || !access.index->global) add(nullptr, table.throughput);
  for (const IndexDefinition& index : table.definition.indexes) {
    if (index.global && (IsWrite(access) || access.index == &index)) {
      add(&index, table.index_throughput[table.definition.PositionOf(index)]);
    }
  }
  return demands;
}

// A balance starts at one second's worth, so that a test need not first use up five minutes'.
Throttle::Balance& Throttle::BalanceFor(const Demand& demand, absl::Time now) {
  const absl::Time full = demand.of_partition ? now : absl::InfiniteFuture();
  Balance& balance =
      balances_.try_emplace(demand.name, Balance{demand.rate, now, full}).first->second;
  const double earned = demand.rate * absl::ToDoubleSeconds(now - std::exchange(balance.time, now));
  balance.units =
      std::min(balance.units + earned, demand.rate * (demand.of_partition ? 1 : kBankedSeconds));
  return balance;
}

}  // namespace dowser::dynamodb
