#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "emulator/datastore/methods/call.h"

namespace dowser::datastore {

// Works out what a commit's mutations would change, without changing anything.
class MutationBatch {
 public:
  // One entity's fate.
  struct Target {
    store::Change change;
    std::string row_key;
    api::Mutation::OperationCase last_operation = api::Mutation::OPERATION_NOT_SET;
    bool id_allocated = false;
  };

  MutationBatch(const Call& call, bool transactional, int64_t time);

  // Completes incomplete keys in `mutations`, and appends a MutationResult for each to `response`.
  absl::Status Apply(google::protobuf::RepeatedPtrField<api::Mutation>& mutations,
                     std::string& response);

  const std::vector<Target>& targets() const { return targets_; }

  // The targets that differ from what is stored, and the id counter.
  std::vector<store::Change> Changes() const;

 private:
  // Both return a place in targets_.
  size_t TargetAt(Location location);
  size_t Allocate(api::Key& key);

  absl::Status ApplyOne(api::Mutation& mutation, Target& target, api::MutationResult& result) const;
  absl::Status CheckSequence(api::Mutation::OperationCase next,
                             api::Mutation::OperationCase last) const;
  absl::StatusOr<std::string> Compose(api::Mutation& mutation, const store::Record* current,
                                      api::MutationResult& result) const;

  const Call& call_;
  const store::Database& data_;
  bool transactional_;
  int64_t time_;
  IdAllocator ids_;
  std::vector<Target> targets_;
  absl::flat_hash_map<Location, size_t> places_;
};

}  // namespace dowser::datastore
