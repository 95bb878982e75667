#include "observe/dynamodb/move_watch.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/views.h"
#include "emulator/dynamodb/tables/rows.h"
#include "observe/dynamodb/records.h"

namespace dowser::observe {
namespace {

// Whether an attribute would change in a mere move: it repeats part of the key, or dates the write.
bool GoesWithKey(const dynamodb::Attribute& attribute, const dynamodb::KeySchema& schema,
                 dynamodb::Value item, dynamodb::Value old_item) {
  for (const dynamodb::KeyAttribute& key : schema.attributes) {
    const dynamodb::Value value = item.Find(key.name);
    if (value != old_item.Find(key.name) && attribute.value.payload().size() > 1 &&
        absl::StrContains(Absl(value.payload()), Absl(attribute.value.payload()))) {
      return true;
    }
  }
  const std::string name = absl::AsciiStrToLower(Absl(attribute.name()));
  return absl::StrContains(name, "updated") || absl::StrContains(name, "modified") ||
         name == "version";
}

// A hash of what two items share outside their keys, unless that is nothing or they differ in more.
std::optional<uint64_t> SharedContent(const dynamodb::KeySchema& schema, dynamodb::Value old_item,
                                      dynamodb::Value item) {
  dynamodb::Fingerprint content;
  bool shares = false;
  auto old = old_item.attributes().begin();
  for (const dynamodb::Attribute attribute : item.attributes()) {
    if (old == old_item.attributes().end() || (*old).name() != attribute.name()) return {};
    const bool same = (*old).value == attribute.value;
    ++old;
    if (schema.Find(attribute.name()) != nullptr) continue;
    if (!same && !GoesWithKey(attribute, schema, item, old_item)) return {};
    if (same) content.Add(attribute.value.encoded());
    shares |= same;
  }
  if (!shares || old != old_item.attributes().end()) return {};
  return content.value();
}

}  // namespace

void MoveWatch::Add(const dynamodb::Access& access, const Origin& origin, int64_t& exchanges) {
  Half& oldest = recent_[writes_++ % recent_.size()];
  if (access.before != nullptr && access.after != nullptr) {
    oldest.row.reset();
    return;
  }
  const bool deleted = access.after == nullptr;
  Half half{deleted ? access.before : access.after, access.table, deleted,
            access.operation == "TransactWriteItems" || access.operation == "ExecuteTransaction",
            access.capacity.total()};
  bool exchanged = false;
  for (Half& other : recent_) {
    if (!other.row || other.table != half.table || other.deleted == deleted) continue;
    if (other.row->key() == half.row->key()) {
      other.row.reset();
      continue;
    }
    exchanged = true;
    if (deleted ? CountIfMove(half, other, origin) : CountIfMove(other, half, origin)) {
      other.row.reset();
      half.row.reset();
      break;
    }
  }
  if (exchanged) ++exchanges;
  oldest = std::move(half);
}

bool MoveWatch::CountIfMove(const Half& gone, const Half& come, const Origin& origin) {
  const dynamodb::TableDefinition& table = *come.table;
  const dynamodb::Value old_item = dynamodb::ItemOf(gone.row.get());
  const dynamodb::Value item = dynamodb::ItemOf(come.row.get());
  const std::optional<uint64_t> content = SharedContent(table.key, old_item, item);
  if (!content) return false;
  // Tests that each delete their item and put the same fixture under a new key look like one item
  // moving, but do not do so in a transaction.
  const bool transactional = gone.transactional && come.transactional;
  const bool repeats = std::exchange(last_content_, *content) == *content && !transactional;

  std::vector<std::string> changed;
  for (const dynamodb::KeyAttribute& key : table.key.attributes) {
    if (old_item.Find(key.name) != item.Find(key.name)) changed.push_back(key.name);
  }
  Tally<MoveRecord>& tally = tallies_.Track<MoveRecord>({table.name, std::move(changed)});
  ++tally.count;
  tally.askers.Note(origin);
  if (repeats) ++tally.repeats;
  if (transactional) ++tally.transactions;
  tally.half_units += HalfUnits(gone.units + come.units);
  tally.bytes += static_cast<int64_t>(dynamodb::SizeOfRow(come.row.get()));
  return true;
}

}  // namespace dowser::observe
