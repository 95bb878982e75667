#include "emulator/faults.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "base/views.h"

namespace dowser {
namespace {

bool Matches(const FaultRule& rule, const Occasion& occasion) {
  return rule.api.value_or(occasion.api) == occasion.api &&
         (rule.operation.empty() ||
          absl::EqualsIgnoreCase(rule.operation, Absl(occasion.operation))) &&
         (rule.tenant.empty() || rule.tenant == occasion.tenant) &&
         (rule.subject.empty() || std::ranges::count(occasion.subjects, rule.subject) > 0);
}

}  // namespace

void Faults::Add(FaultRule rule) {
  rule.id = ++last_id_;
  dice_.emplace_back(rule.seed);
  rules_.push_back(std::move(rule));
}

void Faults::RemoveIf(const std::function<bool(const FaultRule&)>& unwanted) {
  for (auto i = std::ssize(rules_) - 1; i >= 0; --i) {
    if (!unwanted(rules_[i])) continue;
    rules_.erase(rules_.begin() + i);
    dice_.erase(dice_.begin() + i);
  }
}

bool Faults::Has(Fault fault) const {
  return std::ranges::count(rules_, fault, &FaultRule::fault) > 0;
}

const FaultRule* Faults::Draw(Fault fault, const Occasion& occasion) {
  for (size_t i = 0; i < rules_.size(); ++i) {
    FaultRule& rule = rules_[i];
    if (rule.fault != fault || rule.fired == rule.count || !Matches(rule, occasion)) continue;
    // The standard's distributions differ between libraries, and a seed must mean the same on all.
    if (static_cast<double>(dice_[i]() >> 11) * 0x1p-53 >= rule.probability) continue;
    ++rule.fired;
    return &rule;
  }
  return nullptr;
}

void Faults::DrawLatency(const Occasion& occasion) {
  if (const FaultRule* rule = Draw(Fault::kLatency, occasion)) latency_ = rule->duration;
}

}  // namespace dowser
