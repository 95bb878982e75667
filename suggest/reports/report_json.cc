#include "absl/time/time.h"
#include "suggest/reports/report.h"

namespace dowser {
namespace {

JsonText ProvenanceJson(const Provenance& source) {
  JsonText::Members members = {{"what", source.what}};
  if (!source.file.empty()) members.emplace_back("file", source.file);
  if (source.as_of > 0)
    members.emplace_back("as_of",
                         absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::FromUnixSeconds(source.as_of),
                                          absl::UTCTimeZone()));
  return JsonText::Object(members);
}

JsonText FindingJson(const Finding& finding) {
  JsonText::Members members = {{"rule", finding.rule->name}, {"severity", Name(finding.severity)},
                               {"api", finding.rule->api},   {"subject", finding.subject},
                               {"id", IdOf(finding)},        {"message", finding.message}};
  if (!finding.location.file.empty()) members.emplace_back("file", finding.location.file);
  if (finding.location.line > 0) members.emplace_back("line", finding.location.line);
  if (!finding.origins.empty()) {
    members.emplace_back("origins", OriginsJson(finding.origins));
  }
  members.emplace_back("evidence", EvidenceJson(finding));
  members.emplace_back("fix", FixJson(finding.fix));
  return JsonText::Object(members);
}

}  // namespace

JsonText EvidenceJson(const Finding& finding) {
  JsonText::Members members = finding.evidence;
  if (!finding.cost.empty()) members.emplace_back("cost", finding.cost);
  if (!finding.queries.empty()) members.emplace_back("queries", JsonText::Array(finding.queries));
  if (!finding.rests_on.empty())
    members.emplace_back("rests_on", JsonText::Array(finding.rests_on, ProvenanceJson));
  return JsonText::Object(members);
}

JsonText FixJson(const Fix& fix) {
  JsonText::Members members = fix.details;
  members.emplace_back("advice", fix.advice);
  if (!fix.snippet.empty()) members.emplace_back("snippet", fix.snippet);
  members.emplace_back("commands", JsonText::Array(fix.commands));
  if (!fix.caution.empty()) members.emplace_back("caution", fix.caution);
  if (!fix.lost_queries.empty()) {
    members.emplace_back("lost_queries", JsonText::Array(fix.lost_queries));
  }
  return JsonText::Object(members);
}

std::string JsonReport(std::span<const Finding> findings, ReportStyle /*style*/) {
  return JsonText::Object({{"findings", JsonText::Array(findings, FindingJson)}}).Pretty();
}

}  // namespace dowser
