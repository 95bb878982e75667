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
  Names unfollowed;                  // Of the functions that may have unseen callers.
  std::vector<Location> unreadable;  // Code that may start a query, and does not parse.
  std::vector<StrayClause> strays;   // Those that no analysis has traced to a query.
};

SearchResult Search(Program& program);

}  // namespace dowser::scan
