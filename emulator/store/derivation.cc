#include "emulator/store/derivation.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "base/short_text.h"
#include "boost/endian/conversion.hpp"

namespace dowser::store {
namespace {

struct UnsortedEntry {
  std::pair<uint64_t, uint64_t> head;  // The key's first bytes, which mostly decide its place.
  size_t start;
  size_t size;
  const Record* row;
};

std::pair<uint64_t, uint64_t> HeadOf(std::string_view key) {
  std::array<unsigned char, 16> bytes{};
  std::memcpy(bytes.data(), key.data(), std::min(key.size(), bytes.size()));
  return {boost::endian::load_big_u64(bytes.data()), boost::endian::load_big_u64(&bytes[8])};
}

void AddAmounts(const SumDerivation::Amounts& amounts, int64_t sign, SumDerivation::Amounts& sums) {
  for (size_t i = 0; i < sums.size(); ++i) sums[i] += sign * amounts[i];
}

void AddToEntry(std::string_view key, const SumDerivation::Amounts& amounts, int64_t sign,
                Records& entries) {
  const Record* entry = entries.Find(key);
  SumDerivation::Amounts sums =
      entry == nullptr ? SumDerivation::Amounts() : SumDerivation::AmountsOf(*entry);
  AddAmounts(amounts, sign, sums);
  if (std::ranges::all_of(sums, std::logical_not())) {
    entries.Erase(key);
  } else {
    const std::string_view bytes(reinterpret_cast<const char*>(sums.data()), sizeof sums);
    entries.Put(Record::Row(key, bytes));
  }
}

}  // namespace

Records Indexer::EntriesOf(const Records& rows) const {
  std::string all_keys;
  std::vector<UnsortedEntry> sorted;
  sorted.reserve(rows.size());
  std::vector<std::string> keys;
  ReadRows(rows, [&](const Record& row) {
    keys.clear();
    AppendEntryKeys(row, keys);
    for (const std::string& key : keys) {
      sorted.push_back({HeadOf(key), all_keys.size(), key.size(), &row});
      all_keys += key;
    }
  });
  const auto key_of = [&](const UnsortedEntry& entry) {
    return std::string_view(all_keys.data() + entry.start, entry.size);
  };
  std::ranges::sort(sorted, [&](const UnsortedEntry& a, const UnsortedEntry& b) {
    return a.head != b.head ? a.head < b.head : key_of(a) < key_of(b);
  });
  // Made in order, they lie in order in memory, where a walk reads them several times faster.
  Records entries;
  for (const UnsortedEntry& entry : sorted) entries.Put(Record::Entry(key_of(entry), *entry.row));
  return entries;
}

void Indexer::Update(const Record* before, const Record* after, Records& entries) const {
  std::vector<std::string> old_keys;
  std::vector<std::string> new_keys;
  if (before != nullptr) AppendEntryKeys(*before, old_keys);
  if (after != nullptr) AppendEntryKeys(*after, new_keys);
  if (old_keys != new_keys) {
    for (const std::string& key : old_keys) entries.Erase(key);
  }
  for (const std::string& key : new_keys) entries.Put(Record::Entry(key, *after));
}

SumDerivation::Amounts SumDerivation::AmountsOf(const Record& entry) {
  Amounts amounts;
  std::memcpy(amounts.data(), entry.value().data(), sizeof amounts);
  return amounts;
}

Records SumDerivation::EntriesOf(const Records& rows) const {
  absl::flat_hash_map<std::string, Amounts> sums;
  std::vector<Share> shares;
  auto latest = sums.end();  // Neighbours mostly add to the same sum.
  ReadRows(rows, [&](const Record& row) {
    shares.clear();
    AppendShares(row, shares);
    for (const Share& share : shares) {
      if (latest == sums.end() || !IsSameName(latest->first, share.key))
        latest = sums.try_emplace(share.key).first;
      AddAmounts(share.amounts, 1, latest->second);
    }
  });
  Records entries;
  for (const auto& [key, amounts] : sums) AddToEntry(key, amounts, 1, entries);
  return entries;
}

void SumDerivation::Update(const Record* before, const Record* after, Records& entries) const {
  std::vector<Share> old_shares;
  std::vector<Share> new_shares;
  if (before != nullptr) AppendShares(*before, old_shares);
  if (after != nullptr) AppendShares(*after, new_shares);
  if (old_shares == new_shares) return;
  for (const Share& share : old_shares) AddToEntry(share.key, share.amounts, -1, entries);
  for (const Share& share : new_shares) AddToEntry(share.key, share.amounts, 1, entries);
}

}  // namespace dowser::store
