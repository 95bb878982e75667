#pragma once

#include <string>

namespace dowser::cli {

// Of `import` and `export`.
struct TransferOptions {
  std::string path;
  std::string format;  // Of an export.
  std::string project;
  std::string table;
  std::string access_key;
  std::string data_dir;  // If set, that is worked on directly, and not a running server.
  std::string url = "http://127.0.0.1:8081";
};

// Each returns the exit status.
int RunImport(const TransferOptions& options);
int RunExport(const TransferOptions& options);
int RunSalvage(const std::string& from, const std::string& to);

}  // namespace dowser::cli
