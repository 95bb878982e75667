#include "observe/dynamodb/move_watch.h"

#include <string>
#include <utility>
#include <vector>

#include "emulator/dynamodb/tables/rows.h"
#include "observe/dynamodb/item_move.h"
#include "observe/dynamodb/records.h"

namespace dowser::observe {

void MoveWatch::Add(const dynamodb::Access& access, const Origin& origin, EntityName type) {
  Half& oldest = recent_[writes_++ % recent_.size()];
  if (access.before != nullptr && access.after != nullptr) {
    oldest.row.reset();
    return;
  }
  const bool deleted = access.after == nullptr;
  Half half{deleted ? access.before : access.after,
            type,
            dynamodb::Fingerprint::Of(origin.test),
            deleted,
            access.operation == "TransactWriteItems" || access.operation == "ExecuteTransaction",
            access.capacity.total()};
  for (Half& other : recent_) {
    if (!other.row || other.deleted == deleted || other.test != half.test || other.type != type) {
      continue;
    }
    if (other.row->key() == half.row->key()) {
      other.row.reset();
    } else if (deleted ? CountIfMove(half, other, origin) : CountIfMove(other, half, origin)) {
      other.row.reset();
      half.row.reset();
      break;
    }
  }
  oldest = std::move(half);
}

bool MoveWatch::CountIfMove(const Half& gone, const Half& come, const Origin& origin) {
  const dynamodb::Value old_item = dynamodb::ItemOf(gone.row.get());
  const dynamodb::Value item = dynamodb::ItemOf(come.row.get());
  const Likeness likeness =
      CompareItems(table_.key, types_.ContextOf(old_item), types_.ContextOf(item));
  const bool transactional = gone.transactional && come.transactional;
  // Neither set-up nor clean-up takes a transaction.
  const bool is_move =
      likeness == Likeness::kSameItem || (likeness == Likeness::kSameContent && transactional);
  if (!is_move) return false;

  std::vector<std::string> changed;
  for (const dynamodb::KeyAttribute& key : table_.key.attributes) {
    if (old_item.Find(key.name) != item.Find(key.name)) changed.push_back(key.name);
  }
  auto& tally = tallies_.Track<MoveRecord>({table_.name, std::move(changed), *come.type});
  ++tally.count;
  tally.askers.Note(origin);
  if (likeness == Likeness::kSameItem) ++tally.certain;
  if (transactional) ++tally.transactions;
  tally.half_units += HalfUnits(gone.units + come.units);
  tally.bytes += static_cast<int64_t>(dynamodb::SizeOfRow(come.row.get()));
  return true;
}

}  // namespace dowser::observe
