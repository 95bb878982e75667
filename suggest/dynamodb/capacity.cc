#include "suggest/dynamodb/capacity.h"

#include <algorithm>
#include <numeric>

namespace dowser::dynamodb {
namespace {

constexpr double kTransactionFactor = 2;

size_t WholeUnits(size_t bytes, size_t unit) {
  return std::max<size_t>(1, (bytes + unit - 1) / unit);
}

double WriteUnits(size_t bytes) { return static_cast<double>(WholeUnits(bytes, kWriteUnitBytes)); }

}  // namespace

size_t RoundedReadBytes(size_t bytes) { return WholeUnits(bytes, kReadUnitBytes) * kReadUnitBytes; }

double ReadUnits(size_t bytes, Consistency consistency) {
  const auto units = static_cast<double>(WholeUnits(bytes, kReadUnitBytes));
  if (consistency == Consistency::kEventual) return units / 2;
  return consistency == Consistency::kStrong ? units : units * kTransactionFactor;
}

double TableWriteUnits(size_t bytes, bool transactional) {
  return WriteUnits(bytes) * (transactional ? kTransactionFactor : 1);
}

double IndexWriteUnits(const EntryChange& change) {
  const size_t larger = std::max(change.bytes_before, change.bytes_after);
  if (larger == 0) return 0;
  if (change.bytes_before == 0 || change.bytes_after == 0) return WriteUnits(larger);
  if (change.key_changed) return WriteUnits(change.bytes_before) + WriteUnits(change.bytes_after);
  return change.content_changed ? WriteUnits(larger) : 0;
}

void Capacity::AddToIndex(size_t position, double units) {
  if (indexes.size() <= position) indexes.resize(position + 1);
  indexes[position] += units;
}

void Capacity::Add(const Capacity& other) {
  table += other.table;
  for (size_t i = 0; i < other.indexes.size(); ++i) AddToIndex(i, other.indexes[i]);
}

double Capacity::total() const { return std::accumulate(indexes.begin(), indexes.end(), table); }

}  // namespace dowser::dynamodb
