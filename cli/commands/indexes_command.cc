#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "cli/commands/advice_io.h"
#include "cli/exit_status.h"
#include "suggest/datastore/json_forms.h"

namespace dowser::cli {

absl::StatusOr<int> RunIndexes(const IndexesOptions& options) {
  ASSIGN_OR_RETURN(const persistence::IndexFile file, OpenIndexFile(options.index_file));
  const datastore::IndexDocument& document = *file.document();
  std::string text;
  if (options.format == "json") {
    text = ToJson(document.indexes).text() + "\n";
  } else if (options.format == "text") {
    for (const datastore::Index& index : document.generated) {
      absl::StrAppendFormat(&text, "%s: %s\n", datastore::kGeneratedIndexFile, Describe(index));
    }
    for (size_t i = document.generated.size(); i < document.indexes.size(); ++i) {
      absl::StrAppendFormat(&text, "%s:%d: %s%s\n", Printable(document.file),
                            document.entries[i].line, Describe(document.indexes[i]),
                            document.entries[i].keep ? " (keep)" : "");
    }
  } else {
    ASSIGN_OR_RETURN(text, Converted(document, options.format, NamedDatabases(options.databases)));
  }
  RETURN_IF_ERROR(PrintResult(text));
  return kExitOk;
}

}  // namespace dowser::cli
