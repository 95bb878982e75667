#include "emulator/datastore/query/row_scanner.h"

#include <algorithm>
#include <utility>

#include "emulator/datastore/query/cursor.h"

namespace dowser::datastore {
namespace {

constexpr size_t kValuesWorthKeeping = 24;

bool ComesLater(const RowSource* a, const RowSource* b) {
  return a->row().position > b->row().position;
}

}  // namespace

RowScanner::RowScanner(std::span<const KindSource> kinds, const Layout& layout, std::string begin,
                       std::string end)
    : layout_(layout), begin_(std::move(begin)), end_(std::move(end)) {
  for (const KindSource& kind : kinds) {
    for (const BranchLayout& branch : layout.branches) {
      AddRowSources(kind, layout, branch, sources_);
    }
  }
  // Rows of one entity that differ only in projected columns are all wanted.
  sources_.repeats &= std::ranges::any_of(layout.columns, [](const Column& column) {
    return !column.projected && column.sort.property != kKeyProperty;
  });
}

const Row* RowScanner::Next() {
  if (!started_) {
    Start();
  } else if (layout_.distinct || heap_.size() > 1) {
    MovePast(GroupOf(heap_.front()->row()));
  } else if (!heap_.front()->Next()) {
    heap_.clear();
  }
  while (!heap_.empty() && heap_.front()->row().position < end_) {
    const Row& row = heap_.front()->row();
    ++rows_read_;
    if (!sources_.repeats || IsFirstOfEntity(row)) return &row;
    MovePast(row.position);
  }
  return nullptr;
}

std::string_view RowScanner::GroupOf(const Row& row) const {
  if (!layout_.distinct) return row.position;
  size_t size = 0;
  for (size_t i = 0; i < layout_.distinct_columns; ++i) {
    size += IndexValueSize(row.position.substr(size));
  }
  return row.position.substr(0, size);
}

std::optional<int64_t> RowScanner::Count() const {
  if (sources_.repeats || layout_.distinct || layout_.branches.size() > 1) return std::nullopt;
  int64_t total = 0;
  for (const std::unique_ptr<RowSource>& source : sources_.all) {
    const std::optional<int64_t> count = source->Count(begin_, end_);
    if (!count) return std::nullopt;
    total += *count;
  }
  return total;
}

int64_t RowScanner::entries_read(bool joins) const {
  int64_t total = rows_read_;
  for (const std::unique_ptr<RowSource>& source : sources_.all) {
    total += source->entries_passed();
    if (joins) total += source->entries_unjoined();
  }
  return total;
}

void RowScanner::Start() {
  started_ = true;
  for (const std::unique_ptr<RowSource>& source : sources_.all) {
    if (source->Seek(begin_)) heap_.push_back(source.get());
  }
  std::make_heap(heap_.begin(), heap_.end(), ComesLater);
}

[[gnu::flatten]] void RowScanner::MovePast(std::string_view group) {
  passed_ = group;  // A source may overwrite it as it moves.
  while (!heap_.empty() && heap_.front()->row().position.starts_with(passed_)) {
    std::pop_heap(heap_.begin(), heap_.end(), ComesLater);
    RowSource& source = *heap_.back();
    const bool whole = source.row().position.size() == passed_.size();
    if (whole ? source.Next() : source.Seek(Gap{passed_, /*after=*/true}.Bound())) {
      std::push_heap(heap_.begin(), heap_.end(), ComesLater);
    } else {
      heap_.pop_back();
    }
  }
}

bool RowScanner::IsFirstOfEntity(const Row& row) {
  std::vector<EntityRows> fresh;
  const std::vector<EntityRows>* by_branch = &fresh;
  if (const auto kept = long_entities_.find(row.entity); kept != long_entities_.end()) {
    by_branch = &kept->second;
  } else {
    size_t most_values = 0;
    fresh.reserve(layout_.branches.size());
    for (const BranchLayout& branch : layout_.branches) {
      most_values =
          std::max(most_values, fresh.emplace_back(*row.entity, layout_, branch).values_read());
    }
    if (most_values > kValuesWorthKeeping)
      by_branch = &(long_entities_[row.entity] = std::move(fresh));
  }
  const ColumnValues values = SplitPosition(row.position);
  return std::none_of(by_branch->begin(), by_branch->end(),
                      [&](const EntityRows& rows) { return rows.Precedes(values, layout_); });
}

}  // namespace dowser::datastore
