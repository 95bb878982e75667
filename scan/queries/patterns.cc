#include "scan/queries/patterns.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <variant>

namespace dowser::scan {
namespace {

using datastore::FilterShape;
using datastore::QueryShape;
using datastore::Sort;

// What a form may have or lack: an ancestor, a filter or its order.
using Term = std::variant<std::monostate, FilterShape, std::vector<Sort>>;
using Terms = std::vector<int>;  // Ascending positions in a list of them.

// Takes the terms out of `shape`.
std::vector<Term> TakeTerms(QueryShape& shape) {
  std::vector<Term> terms;
  if (std::exchange(shape.ancestor, false)) terms.emplace_back();
  for (const FilterShape& filter : std::vector(shape.branches[0])) {
    const auto has_once = [&](const auto& branch) {
      return std::ranges::count(branch, filter) == 1;
    };
    const auto has_more = [](const auto& branch) { return branch.size() > 1; };
    if (!std::ranges::all_of(shape.branches, has_once)) continue;
    if (shape.branches.size() > 1 && !std::ranges::all_of(shape.branches, has_more)) continue;
    terms.emplace_back(filter);
    for (std::vector<FilterShape>& branch : shape.branches) std::erase(branch, filter);
  }
  std::ranges::sort(shape.branches);
  if (!shape.sorts.empty()) terms.emplace_back(std::exchange(shape.sorts, {}));
  shape.range_order.clear();
  return terms;
}

// Forms that differ only in their terms.
class Family {
 public:
  void Add(const QueryShape& form, const std::vector<Term>& terms) {
    Terms positions;
    for (const Term& term : terms) {
      const auto [known, is_new] = positions_.try_emplace(term, terms_.size());
      if (is_new) terms_.push_back(term);
      positions.push_back(known->second);
    }
    std::ranges::sort(positions);
    forms_.try_emplace(std::move(positions), &form);
  }

  // Starting from the smallest forms, each pattern takes in as many larger ones as it can.
  void Cover(std::vector<Pattern>& patterns) {
    std::vector<Terms> by_size;
    for (const auto& [terms, form] : forms_) by_size.push_back(terms);
    std::ranges::stable_sort(by_size, {}, &Terms::size);
    for (const Terms& base : by_size) {
      while (covered_.size() < forms_.size()) {
        std::optional<Pattern> pattern = Grow(base, by_size);
        if (!pattern) break;
        patterns.push_back(*std::move(pattern));
      }
    }
  }

 private:
  // Nothing if it would cover no new form.
  std::optional<Pattern> Grow(const Terms& base, const std::vector<Terms>& by_size) {
    std::vector<Terms> cube = {base};
    std::vector<Terms> parts;
    const auto take_in = [&](bool covered) {
      for (const Terms& larger : by_size) {
        if (larger.size() <= base.size() || !std::ranges::includes(larger, base)) continue;
        if (covered_.contains(larger) != covered) continue;
        Terms part;
        std::ranges::set_difference(larger, base, std::back_inserter(part));
        if (CanBeOptional(part) && Extend(cube, part)) parts.push_back(std::move(part));
      }
    };
    take_in(/*covered=*/false);
    if (parts.empty() && covered_.contains(base)) return std::nullopt;
    take_in(/*covered=*/true);

    Pattern pattern{ToGql(*forms_.at(base), Describe(parts))};
    for (const Terms& terms : cube) pattern.forms.push_back(*forms_.at(terms));
    covered_.insert(cube.begin(), cube.end());
    return pattern;
  }

  // Brackets can hold several filters, or else the ancestor or the order.
  bool CanBeOptional(const Terms& part) const {
    return part.size() == 1 || std::ranges::all_of(part, [&](int term) {
             return std::holds_alternative<FilterShape>(terms_[term]);
           });
  }

  // Doubles `cube`, if each of its forms also exists with `part`.
  bool Extend(std::vector<Terms>& cube, const Terms& part) const {
    // The largest form is the likeliest to fail.
    Terms largest;
    std::ranges::merge(cube.back(), part, std::back_inserter(largest));
    if (!forms_.contains(largest)) return false;
    std::vector<Terms> more;
    for (const Terms& terms : cube) {
      std::ranges::merge(terms, part, std::back_inserter(more.emplace_back()));
      if (!forms_.contains(more.back())) return false;
    }
    cube.insert(cube.end(), more.begin(), more.end());
    return true;
  }

  datastore::OptionalParts Describe(const std::vector<Terms>& parts) const {
    datastore::OptionalParts optional;
    for (const Terms& part : parts) {
      const Term& first = terms_[part[0]];
      if (std::holds_alternative<std::monostate>(first)) {
        optional.ancestor = true;
      } else if (const auto* sorts = std::get_if<std::vector<Sort>>(&first)) {
        optional.sorts = *sorts;
      } else {
        std::vector<FilterShape>& filters = optional.filters.emplace_back();
        for (const int term : part) filters.push_back(std::get<FilterShape>(terms_[term]));
        std::ranges::sort(filters);
      }
    }
    std::ranges::sort(optional.filters);
    return optional;
  }

  std::vector<Term> terms_;
  std::map<Term, int> positions_;
  std::map<Terms, const QueryShape*> forms_;
  std::set<Terms> covered_;
};

}  // namespace

std::vector<Pattern> PatternsOf(const std::vector<QueryShape>& forms) {
  std::map<QueryShape, Family> families;
  for (const QueryShape& form : forms) {
    QueryShape rest = form;
    const std::vector<Term> terms = TakeTerms(rest);
    families[rest].Add(form, terms);
  }
  std::vector<Pattern> patterns;
  for (auto& [rest, family] : families) family.Cover(patterns);
  return patterns;
}

}  // namespace dowser::scan
