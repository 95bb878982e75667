#include "suggest/datastore/findings/reporter.h"

#include <algorithm>

#include "suggest/datastore/deploy_plan.h"
#include "suggest/datastore/json_forms.h"

namespace dowser::datastore {

Location Reporter::AtLine(int line) const {
  const std::string& file = review_.document.file;
  if (line < 1 || std::cmp_greater(line, lines_.size())) return {file};
  return {file, line, std::string(lines_[line - 1].content), lines_[line - 1].indent};
}

Location Reporter::AtIndex(size_t position) const {
  return AtLine(review_.document.entries[position].line);
}

void Reporter::AddQuery(const QueryShape& query, Finding& finding) const {
  finding.queries.push_back(ToGql(query));
  for (const SourceQuery* origin : origins_.Find(query)) {
    const Location& place = origin->place;
    finding.origins.push_back(OriginAt(place));
    if (finding.location.line == 0) finding.location = place;
  }
}

Fix Reporter::IndexFix(std::string advice, const std::vector<Index>& add,
                       const std::vector<Index>& remove) const {
  Fix fix{.advice = std::move(advice),
          .details = {{"add", ToJson(add)}, {"remove", ToJson(remove)}},
          .added = add,
          .removed = remove};
  if (add.empty() && remove.empty()) return fix;
  for (const Index& index : add) fix.snippet += ToYamlItem(index);
  DeployPlan plan = PlanDeployment(review_.document, review_.workload.databases, add, remove);
  if (!plan.command.empty()) fix.commands = {std::move(plan.command)};
  fix.caution = std::move(plan.caution);
  return fix;
}

std::string Reporter::CostOfEntries(int64_t entries) {
  return Counted(entries, "index entry", "index entries") +
         " per write, paid in storage and write latency, not in billed writes";
}

}  // namespace dowser::datastore
