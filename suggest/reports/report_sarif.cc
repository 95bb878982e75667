// SARIF 2.1.0, with every member that GitHub's code scanning requires.

#include <algorithm>
#include <boost/crc.hpp>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "suggest/reports/report.h"

namespace dowser {
namespace {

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

JsonText SarifText(std::string_view text) { return JsonText::Object({{"text", text}}); }

JsonText SarifRule(const Rule* rule) {
  const std::string help = absl::StrFormat(
      "Each finding gives its fix. See the section on %s in Dowser's %s.", rule->name,
      rule->api == "datastore" ? "docs/advisor.md" : "docs/dynamodb-advisor.md");
  return JsonText::Object(
      {{"id", SarifRuleId(*rule)},
       {"shortDescription", SarifText(rule->summary)},
       {"fullDescription", SarifText(absl::StrFormat("%s.", rule->summary))},
       {"help", SarifText(help)},
       {"defaultConfiguration", JsonText::Object({{"level", Name(rule->severity)}})}});
}

std::string SarifPath(const Location& place, const ReportStyle& style) {
  return FileUri(place.from_root || !style.path_from_root ? place.file
                                                          : style.path_from_root(place.file));
}

JsonText PhysicalLocation(const Location& place, const ReportStyle& style) {
  const int line = std::max(place.line, 1);
  return JsonText::Object(
      {{"artifactLocation", JsonText::Object({{"uri", SarifPath(place, style)}})},
       {"region", JsonText::Object({{"startLine", line},
                                    {"startColumn", 1},
                                    {"endLine", line},
                                    {"endColumn", place.indent + place.text.size() + 1}})}});
}

// A finding stands at its own line, or else at the first line that asked.
Location SarifPlace(const Finding& finding, const ReportStyle& style) {
  if (finding.location.line == 0 && !finding.origins.empty() && !finding.origins[0].file.empty())
    return PlaceOf(finding.origins[0]);
  const bool is_homeless = finding.location.file.empty() && finding.rule->api == "datastore";
  return is_homeless ? Location{std::string(style.home_file)} : finding.location;
}

JsonText SarifLocation(const Finding& finding, const ReportStyle& style) {
  const Location place = SarifPlace(finding, style);
  JsonText::Members location = {
      {"logicalLocations", JsonText::Array({JsonText::Object({{"name", finding.subject}})})}};
  if (!place.file.empty())
    location.emplace_back("physicalLocation", PhysicalLocation(place, style));
  return JsonText::Object(location);
}

// GitHub tells an alert by its rule, its file and this. It is made from the finding's id, so the
// alert outlasts edits around it; `seen` counts the findings with that id in that file.
std::string LineHash(const Finding& finding, std::map<std::string, int>& seen) {
  const std::string id = IdOf(finding);
  boost::crc_32_type checksum;
  checksum.process_bytes(id.data(), id.size());
  return absl::StrFormat("%08x:%d", checksum.checksum(), ++seen[id + "\n" + finding.location.file]);
}

// In a SARIF message, braces would be placeholders and square brackets links.
std::string SarifMessage(const Finding& finding) {
  std::string text = finding.message + ".";
  if (!finding.queries.empty()) absl::StrAppend(&text, "\nQuery: ", finding.queries[0]);
  if (!finding.origins.empty() && !finding.origins[0].test.empty())
    absl::StrAppend(&text, "\nTest: ", finding.origins[0].test);
  if (!finding.cost.empty()) absl::StrAppend(&text, "\nCost: ", finding.cost);
  absl::StrAppend(&text, "\nFix: ", finding.fix.advice, "\n", finding.fix.snippet);
  return absl::StrReplaceAll(
      absl::StripTrailingAsciiWhitespace(text),
      {{"\\", "\\\\"}, {"{", "{{"}, {"}", "}}"}, {"[", "\\["}, {"]", "\\]"}});
}

JsonText SarifResult(const Finding& finding, const ReportStyle& style,
                     const std::string& line_hash) {
  JsonText::Members result = {
      {"ruleId", SarifRuleId(*finding.rule)},
      {"ruleIndex", std::ranges::find(kRules, finding.rule) - kRules.begin()},
      {"level", Name(finding.severity)},
      {"message", SarifText(SarifMessage(finding))},
      {"locations", JsonText::Array({SarifLocation(finding, style)})},
      {"partialFingerprints",
       JsonText::Object({{"primaryLocationLineHash", line_hash}, {"dowser/v1", IdOf(finding)}})},
      {"properties", JsonText::Object({{"origins", OriginsJson(finding.origins)},
                                       {"evidence", EvidenceJson(finding)},
                                       {"fix", FixJson(finding.fix)}})}};
  std::set<Origin> lines;
  for (const Origin& origin : finding.origins) {
    if (!origin.file.empty()) lines.insert(OriginAt(PlaceOf(origin)));
  }
  lines.erase(OriginAt(SarifPlace(finding, style)));
  if (!lines.empty()) {
    result.emplace_back(
        "relatedLocations", JsonText::Array(lines, [&](const Origin& line) {
          return JsonText::Object({{"physicalLocation", PhysicalLocation(PlaceOf(line), style)}});
        }));
  }
  return JsonText::Object(result);
}

}  // namespace

std::string SarifReport(std::span<const Finding> findings, ReportStyle style) {
  std::map<std::string, int> seen;
  const auto result = [&](const Finding& finding) {
    return SarifResult(finding, style, LineHash(finding, seen));
  };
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
