#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/messages.h"
#include "base/os/files.h"
#include "base/os/process.h"
#include "base/os/terminal.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "cli/commands/advice_io.h"
#include "cli/exit_status.h"
#include "persistence/baseline.h"
#include "scan/source_tree.h"
#include "suggest/reports/report.h"
#include "suggest/reports/scan_report.h"

namespace dowser::cli {
namespace {

bool WantsColour() {
  return os::OutputIsTerminal() && os::FirstSet({"NO_COLOR"}).empty() &&
         os::FirstSet({"TERM"}) != "dumb";
}

// A file that is not a baseline is never overwritten.
absl::Status UpdateBaseline(const std::string& file, const std::vector<Finding>& findings) {
  if (file.empty()) return absl::InvalidArgumentError("--update-baseline needs --baseline FILE");
  const absl::Status old = persistence::ReadBaseline(file).status();
  if (!absl::IsNotFound(old)) RETURN_IF_ERROR(old);
  RETURN_IF_ERROR(os::ReplaceFile(file, JsonReport(findings)));
  Say("wrote " + Printable(file));
  return absl::OkStatus();
}

absl::Status LeaveOutBaseline(const std::string& file, std::vector<Finding>& findings) {
  absl::StatusOr<std::multiset<std::string>> known = persistence::ReadBaseline(file);
  if (absl::IsNotFound(known.status())) {
    return absl::NotFoundError(
        absl::StrCat(known.status().message(), "; --update-baseline creates it"));
  }
  RETURN_IF_ERROR(known.status());
  const size_t old = std::erase_if(
      findings, [&](const Finding& finding) { return TakeFromBaseline(finding, *known); });
  Say(absl::StrFormat(
      "left out %s in %s%s", Counted(old, "finding", "findings"), Printable(file),
      known->empty()
          ? ""
          : "; it also has " + Counted(std::ssize(*known), "finding that is", "findings that are") +
                " gone"));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<int> RunCheck(const CheckOptions& options) {
  ASSIGN_OR_RETURN(const Evidence evidence, LoadEvidence(options.advice));
  ASSIGN_OR_RETURN(const persistence::IndexFile file,
                   OpenIndexFile(options.advice.index_file, evidence));
  const bool has_log = evidence.datastore.runs > 0;
  if (!file.exists() && !has_log && !evidence.HasDatastore() && evidence.dynamodb.empty()) {
    return absl::FailedPreconditionError(
        "there is nothing to check: no logged request, no index file and no query in the source. "
        "Run `dowser exec -- YOUR TESTS` first, in this folder");
  }
  std::vector<Finding> findings = CollectFindings(evidence, *file.document());
  if (!evidence.datastore.source.empty()) {
    Say(SummariseCoverage(evidence.datastore) + "; `dowser scan` lists them");
  }
  if (options.update_baseline) RETURN_IF_ERROR(UpdateBaseline(options.baseline, findings));
  if (!options.baseline.empty()) RETURN_IF_ERROR(LeaveOutBaseline(options.baseline, findings));

  const auto* format = std::ranges::find(kReportFormats, options.format, &ReportFormat::name);
  RETURN_IF_ERROR(PrintResult(
      format->write(findings, {WantsColour(), options.advice.index_file, scan::PathFromRoot})));
  if (options.fail_on == "never") return kExitOk;
  const Severity limit = options.fail_on == "warning" ? Severity::kWarning : Severity::kError;
  const auto fails = [&](const Finding& finding) { return finding.severity >= limit; };
  return std::ranges::any_of(findings, fails) ? kExitFindings : kExitOk;
}

}  // namespace dowser::cli
