#pragma once

// One piece of advice, for either API.

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_text.h"
#include "suggest/advice_settings.h"
#include "suggest/datastore/index.h"
#include "suggest/location.h"
#include "suggest/origin.h"
#include "suggest/provenance.h"
#include "suggest/rules.h"

namespace dowser {

struct Fix {
  std::string advice;
  std::string snippet;                // Lines to paste, each ending in a newline.
  std::vector<std::string> commands;  // Shell commands that deploy it, perhaps of several lines.
  std::string caution;                // What to know before running them.
  std::vector<std::string>
      lost_queries;           // Those that no one is known to run, and that it would break.
  JsonText::Members details;  // For programs: the API's own members of `fix`.
  std::vector<datastore::Index> added;    // To the index file,
  std::vector<datastore::Index> removed;  // and from it.
};

// Its strings hold users' names as they are; each format escapes them.
struct Finding {
  const Rule* rule = nullptr;
  std::string subject;  // The kind or table.
  // Tells apart the findings of one rule and subject. It holds no count or line number, so that a
  // baseline still knows the finding after the next run or edit.
  std::string topic;
  std::string message;  // Gives the evidence in words and numbers.
  Location location;
  std::vector<std::string> queries;
  JsonText::Members evidence;
  Fix fix;
  Severity severity = rule->severity;
  std::string cost;  // Before and after the fix, in words; may be empty.
  // If it gathers several things: the topic that a finding about each alone would have.
  std::vector<std::string> subtopics;
  std::vector<Origin> origins;    // CollectFindings() adds those that the log has for `queries`.
  std::set<Provenance> rests_on;  // Only where there is evidence from production.
};

std::string_view Name(Severity severity);

// What a baseline knows a finding by.
std::string IdOf(const Finding& finding);

// Whether a baseline has the finding, or one for each of its subtopics. If so, those ids are taken
// out of `baseline`, as each stands for one finding.
bool TakeFromBaseline(const Finding& finding, std::multiset<std::string>& baseline);

// Whether the settings silence it, or call its subject test-only.
bool IsSilenced(const AdviceSettings& settings, const Finding& finding);

// Drops the silenced findings and puts the rest in order, the gravest first.
void SiftFindings(const AdviceSettings& settings, std::vector<Finding>& findings);

}  // namespace dowser
