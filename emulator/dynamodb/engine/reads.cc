#include "emulator/dynamodb/engine/reads.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <set>

#include "absl/strings/str_join.h"
#include "base/sorted.h"
#include "emulator/dynamodb/errors.h"
#include "emulator/dynamodb/expressions/evaluate.h"
#include "emulator/dynamodb/limits.h"

namespace dowser::dynamodb {
namespace {

// The attributes in `expression` that the plan's index does not hold, as a list for an error.
std::string Unprojected(const ReadPlan& plan, const Expression& expression) {
  if (plan.index == nullptr || plan.index->projection == ProjectionType::kAll) return "";
  std::set<std::string> names;
  expression.ForEachAttribute([&](std::string_view name) {
    if (!plan.table->definition.Projects(*plan.index, name)) names.emplace(name);
  });
  return absl::StrJoin(names, ", ");
}

bool FilterFetches(const ReadPlan& plan) {
  return plan.filter_may_fetch && !Unprojected(plan, plan.filter).empty() && !plan.index->global;
}

// Whether each entry sends the read to the table for the rest of its item.
bool Fetches(const ReadPlan& plan) {
  if (plan.index == nullptr || plan.index->global) return false;
  return (plan.all_attributes && plan.index->projection != ProjectionType::kAll) ||
         !Unprojected(plan, plan.projection).empty() || FilterFetches(plan);
}

class PageReader {
 public:
  PageReader(const ReadPlan& plan, const store::Records& source)
      : plan_(plan),
        source_(source),
        fetches_(Fetches(plan)),
        filter_sees_entry_(!FilterFetches(plan) && !Unprojected(plan, plan.filter).empty()) {}

  Page Read(Context& context) {
    for (size_t i = plan_.first_range; i < plan_.ranges.size() && page_.last == nullptr; ++i) {
      page_.last_range = i;
      const size_t bytes_before = bytes_;
      ReadRange(plan_.ranges[i], i == plan_.first_range ? plan_.start_after : "");
      const double units = ReadUnits(bytes_ - bytes_before, plan_.consistency);
      if (plan_.index == nullptr) {
        capacity_.table += units;
      } else {
        capacity_.AddToIndex(plan_.table->definition.PositionOf(*plan_.index), units);
      }
    }
    if (plan_.projection) Select();
    Report(context);
    return std::move(page_);
  }

 private:
  // The range is counted out by rank, so that walking it compares no keys.
  void ReadRange(const KeyRange& range, std::string_view start_after) {
    const bool resumes = !start_after.empty();
    const std::string begin =
        resumes && !plan_.descending ? std::string(start_after) + '\0' : range.begin;
    const std::string_view end = resumes && plan_.descending ? start_after : range.end;
    if (begin >= end) return;
    auto cursor = plan_.descending ? source_.SeekBefore(end) : source_.Seek(begin);
    size_t left = std::min(source_.Rank(end) - source_.Rank(begin), plan_.limit - page_.examined);

    // Rows lie all over memory, so several are asked for before the first is needed.
    std::array<const store::Record*, 16> batch;
    while (left > 0) {
      const size_t count = std::min(left, batch.size());
      left -= count;
      for (size_t i = 0; i < count; ++i) {
        batch[i] = &*cursor;
        batch[i]->Prefetch();
        if (plan_.descending) {
          cursor.Previous();
        } else {
          cursor.Next();
        }
      }
      if (plan_.index != nullptr) {
        for (size_t i = 0; i < count; ++i) batch[i]->row().Prefetch();
      }
      for (size_t i = 0; i < count; ++i) {
        if (!Examine(*batch[i])) return;
      }
    }
  }

  // Returns whether the page has room for more.
  bool Examine(const store::Record& entry) {
    const store::Record& row = entry.row();
    const TableDefinition& table = plan_.table->definition;
    bytes_ += plan_.index == nullptr ? SizeOfRow(&row) : SizeOfEntry(table, *plan_.index, row);
    if (fetches_) {
      capacity_.table += ReadUnits(SizeOfRow(&row), plan_.consistency);
      fetched_bytes_ += RoundedReadBytes(SizeOfRow(&row));
    }
    const Value item = ItemOf(&row);
    if (Holds(plan_.filter,
              filter_sees_entry_ ? IndexEntry(table, *plan_.index, item, storage_) : item)) {
      page_.rows.push_back(&row);
    }
    if (++page_.examined < plan_.limit && bytes_ + fetched_bytes_ < limits::kPageBytes) return true;
    page_.last = &entry;
    return false;
  }

  void Select() {
    std::vector<std::string_view> names;
    plan_.projection.ForEachAttribute([&](std::string_view name) { names.push_back(name); });
    SortUnique(names);
    for (const store::Record* row : page_.rows) {
      auto next = names.begin();
      const auto is_selected = [&](std::string_view name) {
        int order = -1;
        while (order < 0 && next != names.end()) {
          order = CompareNames(*next, name);
          if (order <= 0) ++next;
        }
        return order == 0;
      };
      AppendAttributes(ItemOf(row), is_selected, page_.selected);
    }
  }

  void Report(Context& context) {
    Access access{
        .kind = plan_.key_condition.empty() ? AccessKind::kScan : AccessKind::kQuery,
        .index = plan_.index,
        .key_condition = plan_.key_condition,
        .filter = &plan_.filter,
        .projection = &plan_.projection,
        .consistency = plan_.consistency,
        .descending = plan_.descending,
        .limited = plan_.limit != ReadPlan::kNoLimit,
        .count_only = plan_.count_only,
        .fetches = fetches_,
        .returned = page_.rows,
        .selected = page_.selected,
        .items_read = page_.examined,
        .bytes = bytes_,
        .resumes = !plan_.start_after.empty(),
        .has_more = page_.last != nullptr,
        .capacity = capacity_,
    };
    context.ReportRead(*plan_.table, access);
  }

  const ReadPlan& plan_;
  const store::Records& source_;
  const bool fetches_;
  const bool filter_sees_entry_;
  Page page_;
  Capacity capacity_;
  size_t bytes_ = 0;
  size_t fetched_bytes_ = 0;
  std::string storage_;
};

}  // namespace

const store::Record* FindItem(Context& context, const Get& get) {
  return context.account.catalogue.Rows(*get.table, context.TimeSeen(get.consistency))
      .Find(get.key);
}

const store::Record* ReadItem(Context& context, const Get& get) {
  const store::Record* row = FindItem(context, get);
  ReportGet(context, get, row);
  return row;
}

void ReportGet(Context& context, const Get& get, const store::Record* row) {
  const size_t found = row == nullptr ? 0 : 1;
  Access access{
      .kind = AccessKind::kGet,
      .projection = get.projection,
      .consistency = get.consistency,
      .returned = {&row, found},
      .items_read = found,
      .bytes = SizeOfRow(row),
      .capacity = {.table = ReadUnits(SizeOfRow(row), get.consistency)},
  };
  context.ReportRead(*get.table, access);
}

absl::Status CheckProjected(const ReadPlan& plan) {
  if (plan.index == nullptr || !plan.index->global) return absl::OkStatus();
  if (plan.all_attributes && plan.index->projection != ProjectionType::kAll) {
    return errors::kSelectAllOfIndex(plan.index->name);
  }
  if (const std::string names = Unprojected(plan, plan.projection); !names.empty()) {
    return errors::kUnprojected(plan.index->name, names);
  }
  return absl::OkStatus();
}

absl::Status CheckFilterProjected(const ReadPlan& plan) {
  const std::string names = Unprojected(plan, plan.filter);
  return names.empty() ? absl::OkStatus() : errors::kUnprojectedFilter(plan.index->name, names);
}

absl::StatusOr<Page> ReadPage(Context& context, const ReadPlan& plan) {
  Catalogue& catalogue = context.account.catalogue;
  const std::optional<absl::Time> time = context.TimeSeen(plan.consistency);
  if (plan.index == nullptr)
    return PageReader(plan, catalogue.Rows(*plan.table, time)).Read(context);
  const store::Records* entries = catalogue.Entries(*plan.table, *plan.index, time);
  if (entries == nullptr) return errors::kIndexAwaited();
  return PageReader(plan, *entries).Read(context);
}

void ForEachItem(const ReadPlan& plan, const Page& page, absl::FunctionRef<void(Value)> visit) {
  if (plan.projection) {
    for (const Value item : Sequence<Value>(page.selected)) visit(item);
    return;
  }
  std::string storage;
  for (const store::Record* row : page.rows) {
    visit(plan.index == nullptr || plan.all_attributes
              ? ItemOf(row)
              : IndexEntry(plan.table->definition, *plan.index, ItemOf(row), storage));
  }
}

}  // namespace dowser::dynamodb
