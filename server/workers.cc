#include "server/workers.h"

#include <algorithm>
#include <memory>
#include <random>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "base/limits.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "emulator/datastore/projects.h"
#include "emulator/dynamodb/accounts.h"

namespace dowser::server {
namespace {

constexpr std::string_view kWorkerPrefix = "dowser-worker-";

// The project or access key.
std::string OwnerOf(std::string_view store_name) {
  return std::string(store_name.substr(store_name.rfind('/') + 1));
}

// It must do as a project's id and as an access key.
bool IsPlainWord(std::string_view text) {
  constexpr size_t kLongest = 32;
  return !text.empty() && text.size() <= kLongest && std::ranges::all_of(text, absl::ascii_isalnum);
}

}  // namespace

bool Workers::IsName(std::string_view name) { return name.starts_with(kWorkerPrefix); }

bool Workers::OwnsDatabase(std::string_view store_name) {
  return IsName(store_name.substr(store_name.rfind('/') + 1));
}

Workers::Run Workers::BeginRun() {
  const std::string run = absl::StrFormat("%08x", std::random_device()());
  runs_.insert(run);
  const auto end = [run](Workers* self) {
    self->runs_.erase(run);
    const auto is_of_run = [&](const std::string& name) {
      const auto worker = self->workers_.find(name);
      return worker != self->workers_.end() && worker->second.run == run;
    };
    self->ReleaseIf(is_of_run).IgnoreError();
  };
  return {run, std::shared_ptr<Workers>(this, end)};
}

absl::StatusOr<std::string> Workers::Start(const std::string& run, const std::string& id) {
  if (!IsPlainWord(run) || !IsPlainWord(id)) {
    return absl::InvalidArgumentError(R"("run" and "id" must each be 1 to 32 letters or digits.)");
  }
  const std::string name = absl::StrFormat("%s%s-%s", kWorkerPrefix, run, id);
  ASSIGN_OR_RETURN(Worker* const worker, Find(name));
  worker->run = run;
  faults_.RemoveIf([&](const FaultRule& rule) { return rule.tenant == name; });
  RETURN_IF_ERROR(Reset(name));
  return name;
}

absl::Status Workers::Reset(const std::string& name) {
  RETURN_IF_ERROR(Find(name).status());
  return checkpoints_.Reset({name, name}, {});
}

absl::Status Workers::SaveCheckpoint(const std::string& name, const std::string& checkpoint) {
  ASSIGN_OR_RETURN(Worker* const worker, Find(name));
  auto& saved = worker->checkpoints;
  if (saved.size() == limits::kCheckpoints && !saved.contains(checkpoint))
    return TooManyCheckpoints();
  const std::string project = datastore::StoreNameOf(name);
  saved[checkpoint] = {{project, store_.Read(project)},
                       {dynamodb::StoreNameOf(name),
                        dynamodb::AsOwnAccount(dynamodb::AccountIn(store_.databases(), name))}};
  return absl::OkStatus();
}

absl::Status Workers::RestoreCheckpoint(const std::string& name, const std::string& checkpoint) {
  ASSIGN_OR_RETURN(const Worker* const worker, Find(name));
  const auto found = worker->checkpoints.find(checkpoint);
  if (found == worker->checkpoints.end()) return NoSuchCheckpoint(checkpoint);
  return store_.Replace(found->second);
}

absl::Status Workers::Release(const std::string& name) {
  RETURN_IF_ERROR(Find(name).status());
  return ReleaseIf([&](const std::string& other) { return other == name; });
}

absl::Status Workers::ReleaseAllOutsideRuns() {
  return ReleaseIf([this](const std::string& name) {
    const auto worker = workers_.find(name);
    return worker == workers_.end() || !runs_.contains(worker->second.run);
  });
}

std::vector<std::string> Workers::Names() const {
  std::vector<std::string> names;
  names.reserve(workers_.size());
  for (const auto& [name, worker] : workers_) names.push_back(name);
  return names;
}

absl::StatusOr<Workers::Worker*> Workers::Find(const std::string& name) {
  if (!IsName(name)) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "%s is not a worker's name, which begins with %s.", DoubleQuoted(name), kWorkerPrefix));
  }
  if (workers_.size() == limits::kWorkers && !workers_.contains(name)) {
    return absl::ResourceExhaustedError(
        absl::StrFormat("There are %d workers already.", limits::kWorkers));
  }
  return &workers_[name];
}

absl::Status Workers::ReleaseIf(const std::function<bool(const std::string&)>& is_done) {
  const auto is_gone = [&](std::string_view store_name) {
    return OwnsDatabase(store_name) && is_done(OwnerOf(store_name));
  };
  store::Databases emptied;
  for (const auto& [store_name, database] : store_.databases()) {
    if (is_gone(store_name)) emptied.try_emplace(store_name);
  }
  checkpoints_.Forget(is_gone);
  faults_.RemoveIf(
      [&](const FaultRule& rule) { return IsName(rule.tenant) && is_done(rule.tenant); });
  std::erase_if(workers_, [&](const auto& entry) { return is_done(entry.first); });
  return store_.Replace(emptied);
}

}  // namespace dowser::server
