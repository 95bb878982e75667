#include "suggest/dynamodb/search_findings.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "suggest/dynamodb/read_costs.h"

namespace dowser::dynamodb {
namespace {

constexpr char kSearchEngineAdvice[] =
    "feed a search engine such as OpenSearch from the table's stream, or make one selective filter "
    "compulsory and index that";

// The attributes with many values that every one of the Scans tests for equality.
Names CompulsoryFilters(const TableReview& review, const std::vector<FilteredRead>& reads) {
  Names names = reads[0].is_scan() ? reads[0].equalities : Names();
  std::erase_if(names, [&](const std::string& name) {
    return review.HasFewValues(name) ||
           !std::ranges::all_of(reads, [&](auto& read) { return read.equalities.contains(name); });
  });
  return names;
}

// Tests try a few of the combinations that a search page allows, so those are counted instead.
bool IsSearchPage(const TableReview& review, const std::set<Names>& combinations, Names optional) {
  std::erase_if(optional, [&](const std::string& name) {
    return std::ranges::all_of(combinations,
                               [&](const Names& each) { return each.contains(name); });
  });
  const auto combines = [&](const Names& each) {
    return std::ranges::count_if(each, [&](auto& name) { return optional.contains(name); }) > 1;
  };
  // Two of the filters must be seen both together and apart, or they are separate patterns.
  const auto extends_another = [&](const Names& each) {
    return combines(each) && std::ranges::any_of(combinations, [&](const Names& other) {
             const auto is_shared = [&](auto& name) {
               return each.contains(name) && optional.contains(name);
             };
             return other != each && std::ranges::any_of(other, is_shared);
           });
  };
  return std::exp2(optional.size()) >= static_cast<double>(review.settings.filter_combinations) &&
         combinations.size() >= (optional.size() > 3 ? 3 : 4) &&
         std::ranges::any_of(combinations, extends_another);
}

void SayWhenItMatters(const TableReview& review, const FilteredRead& read, Finding& finding) {
  const double items =
      std::ceil(Ratio(1024 * static_cast<double>(review.settings.large_collection_kb),
                      review.ItemBytes(*read.stats)));
  finding.severity = Severity::kNote;
  finding.evidence.emplace_back("break_even_items", items);
  absl::StrAppendFormat(&finding.fix.advice, "; below %d KB, or about %s, filtering will do",
                        review.settings.large_collection_kb, Times(items, "item", "items"));
}

}  // namespace

bool ReportSearchPage(TableReview& review, std::vector<FilteredRead>& reads) {
  std::set<Names> combinations;
  Names attributes;
  for (const FilteredRead& read : reads) {
    const Names names = FilteredOn(read);
    attributes.insert(names.begin(), names.end());
    if (!names.empty()) combinations.insert(names);
  }
  if (!IsSearchPage(review, combinations, attributes)) return false;
  if (const Names compulsory = CompulsoryFilters(review, reads); !compulsory.empty()) {
    for (FilteredRead& read : reads) {
      read = {.pattern = read.pattern,
              .stats = read.stats,
              .equalities = compulsory,
              .type_tests = read.type_tests};
    }
    return false;
  }
  const FilteredRead& first = reads[0];
  const bool is_large =
      std::ranges::any_of(reads, [&](auto& read) { return ReadsMuch(review, read); });
  const bool is_sized = ItemsInProduction(review, first) > 0;
  const AccessPattern source{.operation = first.is_scan() ? "Scan" : "Query",
                             .table = review.table.name,
                             .index = first.pattern->index,
                             .key = first.pattern->key};
  Advice& advice = review.Report(
      kNeedsSearchEngine, first.types(), Describe(source),
      absl::StrFormat(
          "reads%s filter on %d combinations of %s, and no set of indexes fits them all",
          ForTypes(first.types()), combinations.size(), Listed(attributes)));
  for (const FilteredRead& read : reads) Cite(*read.pattern, *read.stats, advice);
  Finding& finding = advice.finding;
  finding.evidence.emplace_back("combinations", combinations.size());
  finding.evidence.emplace_back("attributes", JsonText::Array(attributes));
  finding.fix.advice = kSearchEngineAdvice;
  if (!is_large && (is_sized || !first.is_scan())) SayWhenItMatters(review, first, finding);
  return true;
}

bool ReportTextSearch(TableReview& review, const FilteredRead& read) {
  Names attributes;
  for (const AttributeUse& use : read.pattern->filter) {
    const auto known = review.workload.attributes.find(use.attribute);
    if (use.op == "contains" && known != review.workload.attributes.end() &&
        std::ranges::count(known->second.types, "S") > 0) {
      attributes.insert(use.attribute);
    }
  }
  if (attributes.empty()) return false;
  Advice& advice =
      review.Report(kNeedsSearchEngine, read.types(), Describe(*read.pattern),
                    absl::StrFormat("a Scan%s looks for text inside %s, which no key can do",
                                    ForTypes(read.types()), Listed(attributes)));
  Cite(*read.pattern, *read.stats, advice);
  advice.finding.evidence.emplace_back("attributes", JsonText::Array(attributes));
  advice.finding.fix.advice = kSearchEngineAdvice;
  if (!ReadsMuch(review, read)) SayWhenItMatters(review, read, advice.finding);
  return true;
}

}  // namespace dowser::dynamodb
