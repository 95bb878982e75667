#include "base/status_macros.h"
#include "cli/commands/advice_io.h"
#include "cli/exit_status.h"
#include "suggest/reports/chart_report.h"

namespace dowser::cli {

absl::StatusOr<int> RunPatterns(const PatternsOptions& options) {
  AdviceOptions sources;
  sources.shape_logs = options.shape_logs;
  sources.no_source = true;
  ASSIGN_OR_RETURN(const Evidence evidence, LoadEvidence(sources));
  if (evidence.dynamodb.empty()) {
    return absl::NotFoundError(
        "the shape log has no DynamoDB table; run your tests under `dowser exec` first");
  }
  const dynamodb::AccessChart chart = ChartOf(evidence.dynamodb, evidence.settings.prices);
  auto* write = ChartAsText;
  if (options.format == "json") write = ChartAsJson;
  if (options.format == "html") write = ChartAsHtml;
  RETURN_IF_ERROR(PrintResult(write(chart)));
  return kExitOk;
}

}  // namespace dowser::cli
