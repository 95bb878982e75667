#include <algorithm>
#include <set>

#include "absl/strings/str_format.h"
#include "base/text.h"
#include "suggest/reports/report.h"

namespace dowser {
namespace {

constexpr size_t kQueriesShown = 3;

class FindingPrinter {
 public:
  explicit FindingPrinter(ReportStyle style) : style_(style) {}

  void Print(const Finding& finding) {
    PrintHeadline(finding);
    if (finding.location.line > 0) {
      absl::StrAppendFormat(&out_, "%8d | %s\n", finding.location.line,
                            Printable(finding.location.text));
    }
    const size_t shown = std::min(finding.queries.size(), kQueriesShown);
    for (size_t i = 0; i < shown; ++i) PrintPart("query:", finding.queries[i]);
    if (finding.queries.size() > shown) {
      PrintPart("", absl::StrFormat("and %d more", finding.queries.size() - shown));
    }
    PrintOrigins(finding);
    for (const Provenance& source : finding.rests_on) PrintPart("rests on:", Describe(source));
    if (!finding.cost.empty()) PrintPart("cost:", finding.cost);
    PrintPart("fix:", finding.fix.advice);
    for (const TextLine& line : SplitLines(finding.fix.snippet)) PrintIndented(line);
    for (const std::string& query : finding.fix.lost_queries) PrintPart("loses:", query);
    PrintDeployment(finding.fix);
    out_ += '\n';
  }

  std::string Take() { return std::move(out_); }

 private:
  std::string Painted(std::string_view code, std::string_view text) const {
    return style_.colour ? absl::StrFormat("\x1b[%sm%s\x1b[0m", code, text) : std::string(text);
  }

  void PrintHeadline(const Finding& finding) {
    static constexpr std::array kColours = {"1;36", "1;33", "1;31"};
    std::string place = finding.location.file.empty() ? finding.subject : finding.location.file;
    if (finding.location.line > 0) absl::StrAppendFormat(&place, ":%d", finding.location.line);
    absl::StrAppendFormat(
        &out_, "%s: %s: %s [%s]\n", Painted("1", Printable(place)),
        Painted(kColours[static_cast<size_t>(finding.severity)], Name(finding.severity)),
        Painted("1", Printable(finding.message)), finding.rule->name);
  }

  void PrintOrigins(const Finding& finding) {
    size_t shown = 0;
    for (const Origin& origin : finding.origins) {
      if (origin == OriginAt(finding.location) || shown++ >= kQueriesShown) continue;
      PrintPart(origin.from_root ? "also at:" : "from:", Describe(origin));
    }
  }

  // A command of several lines stands clear of the labels, so that it can be pasted whole.
  void PrintDeployment(const Fix& fix) {
    for (const std::string& command : fix.commands) {
      const std::vector<TextLine> lines = SplitLines(command);
      if (lines.size() == 1) {
        PrintPart("deploy:", command);
      } else if (!long_commands_.insert(command).second) {
        PrintPart("deploy:", "as for an earlier finding");
        return;
      } else {
        PrintPart("deploy:", "run this as one command:");
        for (const TextLine& line : lines) PrintIndented(line);
      }
    }
    if (!fix.caution.empty()) PrintPart("caution:", fix.caution);
  }

  void PrintIndented(const TextLine& line) {
    PrintPart("", std::string(line.indent + 2, ' ').append(line.content));
  }

  void PrintPart(std::string_view label, std::string_view text) {
    absl::StrAppendFormat(&out_, "%s %s\n", Painted("2", absl::StrFormat("%10s", label)),
                          Printable(text));
  }

  ReportStyle style_;
  std::string out_;
  std::set<std::string> long_commands_;  // Those printed so far.
};

}  // namespace

std::string CountFindings(std::span<const Finding> findings) {
  if (findings.empty()) return "No findings.";
  const auto count = [&](Severity severity) {
    const std::string name(Name(severity));
    return Counted(std::ranges::count(findings, severity, &Finding::severity), name, name + "s");
  };
  return absl::StrFormat("%s, %s, %s.", count(Severity::kError), count(Severity::kWarning),
                         count(Severity::kNote));
}

std::string TextReport(std::span<const Finding> findings, ReportStyle style) {
  FindingPrinter printer(style);
  for (const Finding& finding : findings) printer.Print(finding);
  return printer.Take() + CountFindings(findings) + "\n";
}

}  // namespace dowser
