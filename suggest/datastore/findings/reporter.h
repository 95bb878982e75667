#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "suggest/advice_settings.h"
#include "suggest/datastore/review.h"
#include "suggest/finding.h"

namespace dowser::datastore {

inline constexpr char kAddIndexAdvice[] = "run `dowser suggest --write`, or add this:";

// Collects the findings on one review, and makes the parts that they have in common.
class Reporter {
 public:
  Reporter(const Review& review, const AdviceSettings& settings)
      : review_(review),
        settings_(settings),
        lines_(SplitLines(review.document.text)),
        origins_(review.workload.source) {}

  const Review& review() const { return review_; }
  const AdviceSettings& settings() const { return settings_; }
  const OriginFinder& origins() const { return origins_; }

  // The reference is valid until the next finding is added.
  Finding& Add(Finding finding) { return findings_.emplace_back(std::move(finding)); }
  std::vector<Finding> Take() { return std::move(findings_); }

  // In the index file, which as a whole is line 0.
  Location AtLine(int line) const;
  Location AtIndex(size_t position) const;

  // Lists `query` in the finding, with the lines of the source that make it. A finding without a
  // line takes the first.
  void AddQuery(const QueryShape& query, Finding& finding) const;

  // A fix that adds and removes these indexes, if any, with the plan that deploys the change.
  Fix IndexFix(std::string advice, const std::vector<Index>& add = {},
               const std::vector<Index>& remove = {}) const;

  // Finding::cost for so many index entries on each write.
  static std::string CostOfEntries(int64_t entries);

 private:
  const Review& review_;
  const AdviceSettings& settings_;
  const std::vector<TextLine> lines_;
  const OriginFinder origins_;
  std::vector<Finding> findings_;
};

}  // namespace dowser::datastore
