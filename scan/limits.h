#pragma once

// What bounds a scan's time, memory and stack, as docs/scan.md states it. Code past a limit is
// listed as unresolved.

#include <cstddef>

namespace dowser::scan::limits {

// Of a whole scan, which stops at them.
inline constexpr size_t kFolderEntries = 1'000'000;
inline constexpr size_t kSourceBytes = 1 << 30;

// Of one file.
inline constexpr size_t kFileBytes = 2 << 20;
inline constexpr size_t kLineBytes = 300;     // That a finding quotes.
inline constexpr int kParserRounds = 50'000;  // Of 100 steps each.
inline constexpr int kSyntaxNesting = 250;
inline constexpr size_t kInnerNesting = 8;  // Of what one literal or comprehension is lowered to.

// Of one function, with all that it calls.
inline constexpr int kSteps = 300'000;
inline constexpr int kEvaluationNesting = 1000;
inline constexpr size_t kCallDepth = 12;
inline constexpr size_t kConditions = 5000;
// Steps of work on its conditions. Each function gets fewer once all together have taken many.
inline constexpr size_t kConditionSteps = 3'000'000;
inline constexpr size_t kFewerConditionSteps = 200'000;
inline constexpr size_t kManyConditionSteps = 12'000'000;
inline constexpr int kAttempts =
    8;  // Each follows the calls that the one before turned out to need.

// Of one call through an interface.
inline constexpr size_t kImplementations = 4;

// Of one class.
inline constexpr size_t kBases = 64;
inline constexpr size_t kHeirs = 1000;

// Of one value.
inline constexpr size_t kChoices = 1024;
inline constexpr size_t kTextChoices = 256;
inline constexpr size_t kItems = 512;
inline constexpr size_t kUnrolledItems = 32;  // A loop over more runs once, with any of them.
inline constexpr size_t kTextBytes = 8192;

// Of one query.
inline constexpr size_t kClauses = 2048;
inline constexpr size_t kBranches = 100;
inline constexpr size_t kForms = 4096;
inline constexpr size_t kSampledOrders =
    16;  // Choices of sorts and ranges, in one with more forms.
inline constexpr size_t kListingSteps = 8'000'000;

// Of the search for a helper's callers.
inline constexpr int kCallerLevels = 8;
inline constexpr size_t kCallerFiles = 300;

}  // namespace dowser::scan::limits
