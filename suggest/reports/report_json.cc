#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "suggest/reports/report.h"

namespace dowser {
namespace {

JsonText EvidenceJson(const Finding& finding) {
  JsonText::Members members = finding.evidence;
  if (!finding.cost.empty()) members.emplace_back("cost", finding.cost);
  if (!finding.queries.empty()) members.emplace_back("queries", JsonText::Array(finding.queries));
  return JsonText::Object(members);
}

JsonText FixJson(const Fix& fix) {
  JsonText::Members members = fix.details;
  members.emplace_back("advice", fix.advice);
  members.emplace_back("commands", JsonText::Array(fix.commands));
  if (!fix.caution.empty()) members.emplace_back("caution", fix.caution);
  if (!fix.lost_queries.empty()) {
    members.emplace_back("lost_queries", JsonText::Array(fix.lost_queries));
  }
  return JsonText::Object(members);
}

JsonText FindingJson(const Finding& finding) {
  JsonText::Members members = {{"rule", finding.rule->name}, {"severity", Name(finding.severity)},
                               {"api", finding.rule->api},   {"subject", finding.subject},
                               {"id", IdOf(finding)},        {"message", finding.message}};
  if (!finding.location.file.empty()) members.emplace_back("file", finding.location.file);
  if (finding.location.line > 0) members.emplace_back("line", finding.location.line);
  members.emplace_back("evidence", EvidenceJson(finding));
  members.emplace_back("fix", FixJson(finding.fix));
  return JsonText::Object(members);
}

std::string FileUri(std::string_view file) {
  std::string uri = file.starts_with('/') ? "file://" : "";
  for (const unsigned char c : file) {
    if (absl::ascii_isalnum(c) || std::string_view("/-._~").find(c) != std::string_view::npos) {
      uri += static_cast<char>(c);
    } else {
      absl::StrAppendFormat(&uri, "%%%02X", c);
    }
  }
  return uri;
}

// Rules of the two APIs may have the same name.
std::string SarifRuleId(const Rule& rule) {
  return rule.api == "datastore" ? std::string(rule.name)
                                 : absl::StrFormat("%s/%s", rule.api, rule.name);
}

JsonText SarifRule(const Rule* rule) {
  return JsonText::Object(
      {{"id", SarifRuleId(*rule)},
       {"shortDescription", JsonText::Object({{"text", rule->summary}})},
       {"defaultConfiguration", JsonText::Object({{"level", Name(rule->severity)}})}});
}

JsonText SarifLocation(const Finding& finding, std::string_view file) {
  if (!finding.location.file.empty()) file = finding.location.file;
  JsonText::Members location = {
      {"logicalLocations", JsonText::Array({JsonText::Object({{"name", finding.subject}})})}};
  if (!file.empty()) {
    const int line = std::max(finding.location.line, 1);
    location.emplace_back(
        "physicalLocation",
        JsonText::Object({{"artifactLocation", JsonText::Object({{"uri", FileUri(file)}})},
                          {"region", JsonText::Object({{"startLine", line}})}}));
  }
  return JsonText::Object(location);
}

// In a SARIF message, braces would be placeholders and square brackets links.
std::string SarifMessage(const Finding& finding) {
  std::string text = finding.message + ".";
  if (!finding.queries.empty()) absl::StrAppend(&text, "\nQuery: ", finding.queries[0]);
  if (!finding.cost.empty()) absl::StrAppend(&text, "\nCost: ", finding.cost);
  absl::StrAppend(&text, "\nFix: ", finding.fix.advice, "\n", finding.fix.snippet);
  return absl::StrReplaceAll(
      absl::StripTrailingAsciiWhitespace(text),
      {{"\\", "\\\\"}, {"{", "{{"}, {"}", "}}"}, {"[", "\\["}, {"]", "\\]"}});
}

JsonText SarifResult(const Finding& finding, std::string_view home_file) {
  return JsonText::Object(
      {{"ruleId", SarifRuleId(*finding.rule)},
       {"ruleIndex", std::ranges::find(kRules, finding.rule) - kRules.begin()},
       {"level", Name(finding.severity)},
       {"message", JsonText::Object({{"text", SarifMessage(finding)}})},
       {"locations", JsonText::Array({SarifLocation(finding, home_file)})},
       {"partialFingerprints", JsonText::Object({{"dowser/v1", IdOf(finding)}})},
       {"properties",
        JsonText::Object({{"evidence", EvidenceJson(finding)}, {"fix", FixJson(finding.fix)}})}});
}

}  // namespace

std::string JsonReport(std::span<const Finding> findings, ReportStyle /*style*/) {
  return JsonText::Object({{"findings", JsonText::Array(findings, FindingJson)}}).Pretty();
}

std::string SarifReport(std::span<const Finding> findings, ReportStyle style) {
  const auto result = [&](const Finding& finding) { return SarifResult(finding, style.home_file); };
  const JsonText driver =
      JsonText::Object({{"name", "Dowser"}, {"rules", JsonText::Array(kRules, SarifRule)}});
  const JsonText run = JsonText::Object({{"tool", JsonText::Object({{"driver", driver}})},
                                         {"results", JsonText::Array(findings, result)}});
  return JsonText::Object({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                           {"version", "2.1.0"},
                           {"runs", JsonText::Array({run})}})
      .Pretty();
}

}  // namespace dowser
