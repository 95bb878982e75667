#pragma once

// Decides which routines to analyse: those that start a query, and then the callers of those that
// leave one open.

#include <vector>

#include "scan/analysis/interpreter.h"

namespace dowser::scan {

struct Analysis {
  const Routine* routine = nullptr;
  Trace trace;
};

struct SearchResult {
  std::vector<Analysis> analyses;
  Names unfollowed;                       // Of the functions that may have unseen callers.
  std::vector<const Module*> unreadable;  // Files that may start a query, and do not parse.
};

SearchResult Search(Program& program);

}  // namespace dowser::scan
