#include "base/status_macros.h"
#include "cli/commands/advice_io.h"
#include "cli/exit_status.h"
#include "suggest/reports/scan_report.h"

namespace dowser::cli {

absl::StatusOr<int> RunScan(const ScanOptions& options) {
  ASSIGN_OR_RETURN(const Evidence evidence, LoadEvidence(options.advice));
  ASSIGN_OR_RETURN(const persistence::IndexFile file, OpenIndexFile(options.advice.index_file));
  const datastore::Planner planner(file.document()->indexes);
  RETURN_IF_ERROR(PrintResult(options.format == "json"
                                  ? ScanAsJson(evidence.datastore, planner).Pretty()
                                  : ScanAsText(evidence.datastore, planner)));
  return kExitOk;
}

}  // namespace dowser::cli
