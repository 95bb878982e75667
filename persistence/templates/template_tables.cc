#include "persistence/templates/template_tables.h"

#include <optional>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "base/json_text.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "persistence/templates/template_resolver.h"

namespace dowser::persistence {
namespace {

// Templates give numbers and booleans as text as often as not, so the member's name decides.
absl::StatusOr<JsonText> TypedScalar(const std::string& key, const TemplateNode& node) {
  if (key.ends_with("Units") || key.ends_with("PerSecond") || key.ends_with("InDays")) {
    if (int64_t number = 0; absl::SimpleAtoi(node.text, &number)) return JsonText(number);
    return node.Error(key + " must be a whole number");
  }
  if (!key.ends_with("Enabled")) return JsonText(node.text);
  if (bool truth = false; absl::SimpleAtob(node.text, &truth)) return JsonText(truth);
  return node.Error(key + " must be true or false");
}

// Turns one table's properties into requests.
class TableTranslator {
 public:
  TableTranslator(TemplateResolver& resolver, const Notify& notify, const TemplateNode* properties,
                  TableSetup setup)
      : resolver_(resolver), notify_(notify), properties_(properties), setup_(std::move(setup)) {}

  absl::StatusOr<TableSetup> Translate() {
    const std::string& type = setup_.resource_type;
    create_ = {{"TableName", setup_.name}};
    RETURN_IF_ERROR(type == "AWS::Serverless::SimpleTable" ? SimpleKey() : Keys());
    RETURN_IF_ERROR(Billing(type));
    for (const char* key :
         {"OnDemandThroughput", "WarmThroughput", "TableClass", "DeletionProtectionEnabled"}) {
      RETURN_IF_ERROR(Copy(properties_, key, create_));
    }
    RETURN_IF_ERROR(Stream());
    Optional(Encryption(), "encryption settings");
    Optional(Tags(), "tags");
    setup_.requests.push_back({"CreateTable", JsonText::Object(create_).text()});
    RETURN_IF_ERROR(FollowUp("TimeToLiveSpecification", "Enabled", "UpdateTimeToLive"));
    RETURN_IF_ERROR(FollowUp("PointInTimeRecoverySpecification", "PointInTimeRecoveryEnabled",
                             "UpdateContinuousBackups"));
    return std::move(setup_);
  }

 private:
  static constexpr int kMaxLevels = 8;

  // These members of an index set up the cloud around it, or report on it.
  static bool IsSkipped(const std::string& key) {
    return key.ends_with("Settings") || key.starts_with("ContributorInsights") ||
           key.ends_with("DateTime");
  }

  // Nothing if the node has no value.
  absl::StatusOr<std::optional<JsonText>> ToJson(const std::string& key, const TemplateNode* given,
                                                 int level) {
    ASSIGN_OR_RETURN(const TemplateNode* node, resolver_.Resolve(given));
    if (node == nullptr) return std::nullopt;
    if (level > kMaxLevels) return node->Error("nested too deeply for a table's definition");
    if (node->type == TemplateNode::Type::kText) return TypedScalar(key, *node);
    std::vector<JsonText> items;
    for (const TemplateNode* item : node->items) {
      ASSIGN_OR_RETURN(const std::optional<JsonText> json, ToJson(key, item, level + 1));
      if (json) items.push_back(*json);
    }
    if (node->type == TemplateNode::Type::kList) {
      return items.empty() ? std::nullopt : std::optional(JsonText::Array(items));
    }
    // Descriptions and templates give an on-demand table a throughput of zero.
    ASSIGN_OR_RETURN(const TemplateNode* units, resolver_.Member(node, "ReadCapacityUnits"));
    if (units != nullptr && units->text == "0") return std::nullopt;
    JsonText::Members members;
    for (const auto& [name, value] : node->members) {
      if (!IsSkipped(name)) RETURN_IF_ERROR(Copy(node, name, members, level + 1));
    }
    return JsonText::Object(members);
  }

  absl::Status Copy(const TemplateNode* from, const std::string& key, JsonText::Members& into,
                    int level = 0) {
    ASSIGN_OR_RETURN(const TemplateNode* value, resolver_.Member(from, key));
    ASSIGN_OR_RETURN(const std::optional<JsonText> json, ToJson(key, value, level));
    if (json) into.emplace_back(key, *json);
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> TextOr(const std::vector<std::string>& path, std::string otherwise) {
    ASSIGN_OR_RETURN(const TemplateNode* node, resolver_.Lookup(properties_, path));
    if (node == nullptr) return otherwise;
    return resolver_.Text(node, *node);
  }

  absl::StatusOr<bool> IsTrue(const std::vector<std::string>& path, bool otherwise) {
    ASSIGN_OR_RETURN(const TemplateNode* node, resolver_.Lookup(properties_, path));
    if (node == nullptr) return otherwise;
    ASSIGN_OR_RETURN(const JsonText truth, TypedScalar(path.back(), *node));
    return truth.text() == "true";
  }

  // For settings that change no answer to a read or a write.
  void Optional(const absl::Status& outcome, std::string_view what) {
    if (outcome.ok()) return;
    notify_(absl::StrFormat("%s; table %s is created without its %s", outcome.message(),
                            Printable(setup_.name), what));
  }

  absl::Status Keys() {
    for (const char* key :
         {"AttributeDefinitions", "KeySchema", "GlobalSecondaryIndexes", "LocalSecondaryIndexes"}) {
      RETURN_IF_ERROR(Copy(properties_, key, create_));
    }
    return absl::OkStatus();
  }

  absl::Status SimpleKey() {
    ASSIGN_OR_RETURN(const std::string name, TextOr({"PrimaryKey", "Name"}, "id"));
    ASSIGN_OR_RETURN(std::string type, TextOr({"PrimaryKey", "Type"}, "String"));
    if (type == "String" || type == "Number" || type == "Binary") type.resize(1);
    const auto one = [&](const char* member, const std::string& value) {
      return JsonText::Array({JsonText::Object({{"AttributeName", name}, {member, value}})});
    };
    create_.emplace_back("AttributeDefinitions", one("AttributeType", type));
    create_.emplace_back("KeySchema", one("KeyType", "HASH"));
    return absl::OkStatus();
  }

  // A global table's throughput is set by autoscaling, so here it is on demand.
  absl::Status Billing(std::string_view type) {
    const size_t before = create_.size();
    RETURN_IF_ERROR(Copy(properties_, "ProvisionedThroughput", create_));
    const bool on_demand = type == "AWS::DynamoDB::GlobalTable" ||
                           (type == "AWS::Serverless::SimpleTable" && create_.size() == before);
    ASSIGN_OR_RETURN(std::string mode,
                     TextOr({"BillingModeSummary", "BillingMode"}, "PROVISIONED"));
    ASSIGN_OR_RETURN(mode, TextOr({"BillingMode"}, mode));
    create_.emplace_back("BillingMode", on_demand ? "PAY_PER_REQUEST" : mode);
    return absl::OkStatus();
  }

  absl::Status Stream() {
    ASSIGN_OR_RETURN(const std::string view, TextOr({"StreamSpecification", "StreamViewType"}, ""));
    ASSIGN_OR_RETURN(const bool enabled,
                     IsTrue({"StreamSpecification", "StreamEnabled"}, !view.empty()));
    if (!enabled) return absl::OkStatus();
    create_.emplace_back("StreamSpecification",
                         JsonText::Object({{"StreamEnabled", true}, {"StreamViewType", view}}));
    return absl::OkStatus();
  }

  absl::Status Encryption() {
    ASSIGN_OR_RETURN(bool enabled, IsTrue({"SSESpecification", "Enabled"}, false));
    ASSIGN_OR_RETURN(enabled, IsTrue({"SSESpecification", "SSEEnabled"}, enabled));
    ASSIGN_OR_RETURN(const std::string key, TextOr({"SSESpecification", "KMSMasterKeyId"}, ""));
    create_.emplace_back("SSESpecification",
                         JsonText::Object({{"Enabled", enabled}, {"KMSMasterKeyId", key}}));
    return absl::OkStatus();
  }

  // SAM gives them as a map.
  absl::Status Tags() {
    ASSIGN_OR_RETURN(const TemplateNode* tags, resolver_.Member(properties_, "Tags"));
    if (tags == nullptr || tags->members.empty()) return Copy(properties_, "Tags", create_);
    std::vector<JsonText> list;
    for (const auto& [key, value] : tags->members) {
      ASSIGN_OR_RETURN(const std::string text, resolver_.Text(value, *tags));
      list.push_back(JsonText::Object({{"Key", key}, {"Value", text}}));
    }
    create_.emplace_back("Tags", JsonText::Array(list));
    return absl::OkStatus();
  }

  // A setting that CreateTable does not take.
  absl::Status FollowUp(const std::string& key, const std::string& flag,
                        std::string_view operation) {
    ASSIGN_OR_RETURN(const bool enabled, IsTrue({key, flag}, false));
    if (!enabled) return absl::OkStatus();
    JsonText::Members request = {{"TableName", setup_.name}};
    RETURN_IF_ERROR(Copy(properties_, key, request));
    setup_.requests.push_back({operation, JsonText::Object(request).text(), key});
    return absl::OkStatus();
  }

  TemplateResolver& resolver_;
  const Notify& notify_;
  const TemplateNode* const properties_;
  TableSetup setup_;
  JsonText::Members create_;
};

class TableFinder {
 public:
  TableFinder(TemplateResolver& resolver, TableVariables& variables, const Notify& notify)
      : resolver_(resolver), variables_(variables), notify_(notify) {}

  absl::StatusOr<std::vector<TableSetup>> Find(const TemplateNode& root) {
    for (const TemplateNode* part : root.items.empty() ? std::vector{&root} : root.items) {
      if (part != nullptr) RETURN_IF_ERROR(AddRequest(*part));
    }
    ASSIGN_OR_RETURN(const auto sections, resolver_.Sections("Resources"));
    for (const TemplateNode* section : sections) {
      for (const auto& [id, resource] : section->members)
        RETURN_IF_ERROR(AddResource(id, resource));
    }
    return std::move(tables_);
  }

 private:
  absl::Status AddRequest(const TemplateNode& part) {
    const TemplateNode* described = part.Find("Table");
    const TemplateNode& request = described == nullptr ? part : *described;
    if (request.Find("KeySchema") == nullptr) return absl::OkStatus();
    if (request.Find("TableName") == nullptr) return request.Error("this table has no TableName");
    ASSIGN_OR_RETURN(const std::string name, resolver_.Text(request.Find("TableName"), request));
    return AddTable(&request, {name, request.origin});
  }

  absl::Status AddResource(const std::string& id, const TemplateNode* given) {
    if (given != nullptr && id.starts_with("Fn::ForEach")) {
      notify_(given->origin +
              ": Dowser does not expand Fn::ForEach, so any tables in it are left out");
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(const TemplateNode* resource, resolver_.Resolve(given));
    ASSIGN_OR_RETURN(const TemplateNode* type, resolver_.Member(resource, "Type"));
    if (type == nullptr ||
        (type->text != "AWS::DynamoDB::Table" && type->text != "AWS::DynamoDB::GlobalTable" &&
         type->text != "AWS::Serverless::SimpleTable")) {
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(const TemplateNode* condition, resolver_.Member(resource, "Condition"));
    if (condition != nullptr) {
      ASSIGN_OR_RETURN(const bool wanted, resolver_.ConditionHolds(condition->text, *condition));
      if (!wanted) return absl::OkStatus();
    }
    const TemplateNode* properties = resource->Find("Properties");
    ASSIGN_OR_RETURN(const std::string name, NameOf(id, *resource, properties));
    return AddTable(
        properties,
        {.name = name, .origin = resource->origin, .logical_id = id, .resource_type = type->text});
  }

  absl::StatusOr<std::string> NameOf(const std::string& id, const TemplateNode& resource,
                                     const TemplateNode* properties) {
    if (const std::string* supplied = variables_.Use(id)) return *supplied;
    ASSIGN_OR_RETURN(const TemplateNode* name, resolver_.Member(properties, "TableName"));
    if (name != nullptr) return resolver_.Text(name, resource);
    notify_(
        Printable(absl::StrFormat("%s: AWS would make up this table's name; it is %s here, unless "
                                  "you give --table-var %s=NAME",
                                  resource.origin, id, ShellWord(id))));
    return id;
  }

  absl::Status AddTable(const TemplateNode* properties, TableSetup setup) {
    ASSIGN_OR_RETURN(tables_.emplace_back(),
                     TableTranslator(resolver_, notify_, properties, std::move(setup)).Translate());
    return absl::OkStatus();
  }

  TemplateResolver& resolver_;
  TableVariables& variables_;
  const Notify& notify_;
  std::vector<TableSetup> tables_;
};

}  // namespace

absl::StatusOr<std::vector<TableSetup>> TemplateTables(const std::string& file,
                                                       std::string_view text,
                                                       TableVariables& variables,
                                                       const Notify& notify) {
  TemplateNodes nodes;
  ASSIGN_OR_RETURN(const TemplateNode* root, nodes.Parse(file, text));
  if (root == nullptr) return std::vector<TableSetup>();
  TemplateResolver resolver(file, *root, nodes, variables);
  return TableFinder(resolver, variables, notify).Find(*root);
}

}  // namespace dowser::persistence
