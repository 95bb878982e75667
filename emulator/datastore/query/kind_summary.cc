#include "emulator/datastore/query/kind_summary.h"

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "emulator/datastore/entities/profile.h"

// key := roots type excluded property-name, with a byte for each of the first three

namespace dowser::datastore {
namespace {

constexpr char kNoType = 0x7F;
constexpr size_t kBuiltInEntryOverhead = 32;

class KindSums : public store::SumDerivation {
 public:
  void AppendShares(const store::Record& row, std::vector<Share>& shares) const override {
    EntityProfile profile;
    profile.Read(row);
    const WriteShape& entity = profile.shape();
    const char roots = entity.path_length == 1 ? 1 : 0;
    Amounts whole = {1, static_cast<int64_t>(entity.entity_bytes)};
    for (const EntityProfile::Value& value : profile.values()) {
      const auto bytes = static_cast<int64_t>(value.name.size() + 1 + value.bytes);
      // Each indexed value has an ascending and a descending entry.
      const int64_t entries = value.ordered.empty() ? 0 : 2;
      const int64_t entry_bytes =
          entries * (bytes + static_cast<int64_t>(entity.key_bytes + entity.kind.size() + 1 +
                                                  kBuiltInEntryOverhead));
      std::string key = {roots, static_cast<char>(value.type), static_cast<char>(value.excluded)};
      shares.push_back({std::move(key.append(value.name)), {1, bytes, entries, entry_bytes}});
      whole[2] += entries;
      whole[3] += entry_bytes;
    }
    shares.push_back({{roots, kNoType, 0}, whole});
  }
};

class CompositeSums : public store::SumDerivation {
 public:
  explicit CompositeSums(Index index) : index_(std::move(index)) {}

  void AppendShares(const store::Record& row, std::vector<Share>& shares) const override {
    EntityProfile profile;
    profile.Read(row);
    const IndexEntries entries = CountEntries(index_, profile.shape());
    // Only an index in state ERROR is this large.
    const auto bounded = [](uint64_t amount) {
      return static_cast<int64_t>(std::min<uint64_t>(amount, UINT32_MAX));
    };
    if (entries.count > 0) shares.push_back({"", {bounded(entries.count), bounded(entries.bytes)}});
  }

 private:
  const Index index_;
};

}  // namespace

std::optional<IndexEntries> SumOfEntries(const KindSource& kind, const Index& index) {
  const auto define = [&] { return std::make_shared<CompositeSums>(index); };
  const store::Records* sums =
      kind.table.NeedIndex("sum of " + ToYamlItem(index), define, kind.latest, kind.background);
  if (sums == nullptr) return std::nullopt;
  if (sums->empty()) return IndexEntries();
  const auto amounts = store::SumDerivation::AmountsOf(*sums->Seek({}));
  return IndexEntries{static_cast<uint64_t>(amounts[0]), static_cast<uint64_t>(amounts[1])};
}

bool ForEachSummaryLine(const KindSource& kind, absl::FunctionRef<void(const SummaryLine&)> visit) {
  const store::Records* sums = kind.table.NeedIndex(
      "summary", [] { return std::make_shared<KindSums>(); }, kind.latest, kind.background);
  if (sums == nullptr) return false;
  sums->ForEach([&](const store::Record& entry) {
    const std::string_view key = entry.key();
    const auto [count, bytes, entries, entry_bytes] = store::SumDerivation::AmountsOf(entry);
    visit({.roots = key[0] != 0,
           .type = key[1] == kNoType ? std::nullopt : std::optional(static_cast<ValueType>(key[1])),
           .excluded = key[2] != 0,
           .property = key.substr(3),
           .figures = {count, bytes, entries, entry_bytes}});
  });
  return true;
}

}  // namespace dowser::datastore
