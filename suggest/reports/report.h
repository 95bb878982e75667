#pragma once

// Findings, written out.

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "suggest/finding.h"

namespace dowser {

struct ReportStyle {
  bool colour = false;
  // Where SARIF puts a Datastore finding that is about no file, as code scanners show none without
  // one.
  std::string_view home_file;
  // Makes a path from the working folder into one from the repository's root, for SARIF.
  std::string (*path_from_root)(const std::string&) = nullptr;
};

// "1 error, 0 warnings, 2 notes.", or "No findings."
std::string CountFindings(std::span<const Finding> findings);

// Parts of a finding that the JSON and SARIF reports share.
JsonText EvidenceJson(const Finding& finding);
JsonText FixJson(const Fix& fix);

std::string TextReport(std::span<const Finding> findings, ReportStyle style);
std::string JsonReport(std::span<const Finding> findings, ReportStyle style = {});
std::string SarifReport(std::span<const Finding> findings, ReportStyle style = {});
// One file, which loads and runs nothing.
std::string HtmlReport(std::span<const Finding> findings, ReportStyle style = {});

// The start of such a page, up to its heading.
std::string HtmlHead(std::string_view title);

struct ReportFormat {
  std::string_view name;
  std::string (*write)(std::span<const Finding>, ReportStyle);
};

// The choices of `check --format`.
inline constexpr std::array kReportFormats = {
    ReportFormat{"text", TextReport},
    ReportFormat{"json", JsonReport},
    ReportFormat{"sarif", SarifReport},
    ReportFormat{"html", HtmlReport},
};

}  // namespace dowser
