// gcloud's two listings, and Terraform's state or plan.

#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "base/views.h"
#include "persistence/production/exports.h"

namespace dowser::persistence {
namespace {

using datastore::IndexState;

// Firestore's API puts backticks around a name that is not a plain word.
std::string PropertyOfPath(std::string_view path) {
  if (path == "__name__") return std::string(datastore::kKeyProperty);
  std::string name;
  for (size_t i = 0; i < path.size(); ++i) {
    if (path[i] == '`') continue;
    if (path[i] == '\\' && i + 1 < path.size()) ++i;
    name += path[i];
  }
  return name;
}

// All three forms differ only in the names of their members.
datastore::Index ListedIndex(std::string_view kind, Part record) {
  datastore::Index index{std::string(kind)};
  index.ancestor = record["ancestor"].Text() == "ALL_ANCESTORS" ||
                   record.FirstOf({"queryScope", "query_scope"}).Text() == "COLLECTION_RECURSIVE";
  for (const Part field : record.FirstOf({"properties", "fields"}).Items()) {
    const Part path = field.FirstOf({"fieldPath", "field_path"});
    datastore::IndexColumn column{path ? PropertyOfPath(path.Text())
                                       : std::string(field["name"].Text())};
    if (field.FirstOf({"direction", "order"}).Text() == "DESCENDING")
      column.direction = datastore::Direction::kDescending;
    Part vector = field.FirstOf({"vectorConfig", "vector_config"});
    for (const Part block : vector.Items()) vector = block;
    column.vector_dimension = static_cast<int>(std::min(vector["dimension"].Number(), 1e6));
    // Firestore lists the implied key before a vector.
    if (column.vector_dimension > 0 && !index.columns.empty() &&
        index.columns.back().property == datastore::kKeyProperty)
      index.columns.pop_back();
    index.columns.push_back(std::move(column));
  }
  return AsDeployed(std::move(index));
}

datastore::Deployment& DeploymentOf(std::string_view database, Exports& exports) {
  datastore::Deployment& deployment =
      exports.deployments[database == "(default)" ? "" : std::string(database)];
  deployment.source = exports.Source("production's list of indexes");
  return deployment;
}

Reading AddListedIndex(std::string_view database, std::string_view kind, std::string_view id,
                       Part record, Exports& exports) {
  const std::string_view state = record["state"].Text();
  const bool is_native = record.FirstOf({"fields"}) &&
                         record.FirstOf({"apiScope", "api_scope"}).Text() != "DATASTORE_MODE_API";
  datastore::Index index = ListedIndex(kind, record);
  if (is_native || kind.empty()) return Reading::kNothing;
  datastore::Deployment& deployment = DeploymentOf(database, exports);
  if (state == "DELETING") return Reading::kTaken;
  const auto [entry, is_new] = deployment.indexes.try_emplace(std::move(index));
  datastore::DeployedIndex& deployed = entry->second;
  if (!id.empty()) deployed.id = id.substr(id.rfind('/') + 1);
  // Terraform knows no state, and must not hide what a listing says.
  if (state == "CREATING") deployed.state = IndexState::kBuilding;
  if (state == "ERROR" || state == "NEEDS_REPAIR") deployed.state = IndexState::kBroken;
  return Reading::kTaken;
}

bool ReadTerraformModule(Part module, Exports& exports) {
  bool any = false;
  for (const Part resource : module["resources"].Items()) {
    const std::string_view type = resource["type"].Text();
    if (type != "google_firestore_index" && type != "google_datastore_index") continue;
    const Part values = resource["values"];
    any |= AddListedIndex(values["database"].Text(), values.FirstOf({"collection", "kind"}).Text(),
                          values.FirstOf({"index_id", "name"}).Text(), values,
                          exports) == Reading::kTaken;
  }
  for (const Part child : module["child_modules"].Items())
    any |= ReadTerraformModule(child, exports);
  return any;
}

}  // namespace

Reading ReadListedIndex(Part record, Exports& exports) {
  if (record["indexId"] && record["kind"])
    return AddListedIndex("", record["kind"].Text(), record["indexId"].Text(), record, exports);
  // projects/P/databases/D/collectionGroups/KIND/indexes/ID
  const std::vector<absl::string_view> name = absl::StrSplit(Absl(record["name"].Text()), '/');
  if (name.size() != 8 || name[4] != "collectionGroups") return Reading::kOther;
  return AddListedIndex(View(name[3]), View(name[5]), View(name[7]), record, exports);
}

Reading ReadTerraformState(Part record, Exports& exports) {
  if (!record["format_version"]) return Reading::kOther;
  // Of a plan, only what is there already counts.
  const Part state = record["planned_values"] ? record["prior_state"] : record;
  return ReadTerraformModule(state["values"]["root_module"], exports) ? Reading::kTaken
                                                                      : Reading::kNothing;
}

}  // namespace dowser::persistence
