#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "persistence/transfer/importer.h"

namespace dowser::persistence {

// Hands a file's entities to an importer in order, having decoded and checked them on all cores.
class EntityQueue {
 public:
  // Each thread calls a copy of its own. The entity may view that copy until its next call.
  using Decode = std::function<absl::Status(std::string_view record, datastore::DecodedEntity&)>;
  // Adds to an error where its record stands.
  using Blame = std::function<absl::Status(int64_t place, std::string_view record,
                                           const absl::Status& error)>;

  EntityQueue(Importer& importer, Decode decode, Blame blame)
      : importer_(importer), decode_(std::move(decode)), blame_(std::move(blame)) {}

  // An error may be of any record so far.
  absl::Status Add(std::string_view record, int64_t place);
  absl::Status Flush();

 private:
  struct Record {
    int64_t place;
    size_t size;
    std::optional<Importer::PreparedEntity> prepared;
  };
  struct Batch {
    std::string bytes;
    std::vector<Record> records;
  };

  Batch Prepared(Batch batch) const;
  absl::Status PutOldest();
  absl::Status Put(Batch batch);

  Importer& importer_;
  const Decode decode_;
  const Blame blame_;
  Batch filling_;
  std::deque<std::future<Batch>> preparing_;
};

}  // namespace dowser::persistence
