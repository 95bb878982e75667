#include "suggest/finding.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "absl/strings/str_format.h"

namespace dowser {

std::string_view Name(Severity severity) {
  static constexpr std::array<std::string_view, 3> kNames = {"note", "warning", "error"};
  return kNames[static_cast<size_t>(severity)];
}

std::string IdOf(const Finding& finding) {
  return absl::StrFormat("%s/%s/%s/%s/%s", finding.rule->api, finding.rule->name,
                         Name(finding.severity), finding.subject, finding.topic);
}

bool IsSilenced(const AdviceSettings& settings, const Finding& finding) {
  return std::ranges::any_of(settings.silences, [&](const Silence& silence) {
    return silence.rule == finding.rule->name &&
           (silence.subject.empty() || silence.subject == finding.subject);
  });
}

void SiftFindings(const AdviceSettings& settings, std::vector<Finding>& findings) {
  std::erase_if(findings, [&](const Finding& finding) { return IsSilenced(settings, finding); });
  std::ranges::stable_sort(findings, [](const Finding& a, const Finding& b) {
    return std::tie(b.severity, a.rule->api, a.subject, a.rule->name, a.location.line) <
           std::tie(a.severity, b.rule->api, b.subject, b.rule->name, b.location.line);
  });
}

}  // namespace dowser
