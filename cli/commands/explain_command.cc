#include "base/status_macros.h"
#include "cli/commands/advice_io.h"
#include "cli/exit_status.h"
#include "emulator/datastore/gql_shape.h"
#include "suggest/datastore/explanation.h"

namespace dowser::cli {

absl::StatusOr<int> RunExplain(const ExplainOptions& options) {
  ASSIGN_OR_RETURN(const datastore::QueryShape shape, datastore::ShapeOfGql(options.gql));
  ASSIGN_OR_RETURN(const persistence::IndexFile file, OpenIndexFile(options.index_file));
  RETURN_IF_ERROR(PrintResult(options.format == "json"
                                  ? ExplainAsJson(shape, *file.document()).Pretty()
                                  : ExplainAsText(shape, *file.document())));
  return kExitOk;
}

}  // namespace dowser::cli
