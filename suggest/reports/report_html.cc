#include <rapidjson/document.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/text.h"
#include "base/views.h"
#include "suggest/reports/report.h"

namespace dowser {
namespace {

// The policy allows the page's own style and nothing else, so it loads and runs nothing.
constexpr char kHtmlHead[] = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Dowser's advice</title>
<style>
:root { color-scheme: light dark; --page: #f5f7f8; --surface: #fff; --line: #e1e7ea;
  --text: #17242a; --muted: #5a6b73; --error: #bd2a38; --warning: #955a00; --note: #3560bb }
@media (prefers-color-scheme: dark) {
  :root { --page: #0e1316; --surface: #161d21; --line: #263137; --text: #e2eaed;
    --muted: #92a3ab; --error: #ff8b92; --warning: #eeb45c; --note: #8fb2ff }
}
body { max-width: 900px; margin: auto; padding: 32px 20px; font: 14px/1.5 Inter, system-ui, sans-serif;
  color: var(--text); background: var(--page); overflow-wrap: anywhere }
h1 { margin: 0; font-size: 22px } h2 { margin: 0; font-size: 15px } p { margin: 8px 0 }
header { display: flex; flex-wrap: wrap; gap: 8px; align-items: center }
header code { margin-left: auto } code, pre { font: 12.5px/1.55 ui-monospace, Menlo, monospace }
article { margin: 16px 0; padding: 14px 16px; border: 1px solid var(--line); border-radius: 10px;
  background: var(--surface); box-shadow: inset 3px 0 var(--tone); break-inside: avoid }
pre { margin: 8px 0; padding: 8px 12px; border-radius: 6px; background: var(--page); white-space: pre-wrap }
summary { cursor: pointer } summary, header code, .muted { color: var(--muted) }
.badge { padding: 1px 8px; border: 1px solid; border-radius: 99px; font-size: 12px; color: var(--tone) }
.error { --tone: var(--error) } .warning { --tone: var(--warning) } .note { --tone: var(--note) }
</style>
<h1>Dowser's advice</h1>
)";

std::string HtmlText(std::string_view text) {
  return absl::StrReplaceAll(Absl(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

// For one line, in which a user's control characters must be seen.
std::string HtmlLine(std::string_view text) { return HtmlText(Printable(text)); }

std::string HtmlBlock(const std::vector<std::string>& lines) {
  if (lines.empty()) return "";
  std::string block = "<pre>";
  for (const std::string& line : lines) absl::StrAppend(&block, HtmlLine(line), "\n");
  return block + "</pre>\n";
}

// A string, such as a template's lines, is shown as itself rather than as JSON.
std::string HtmlDetails(std::string_view title, const JsonText& content) {
  if (content.text() == "[]" || content.text() == "{}") return "";
  rapidjson::Document json;
  const std::string text = json.Parse(content.text()).IsString()
                               ? std::string(json.GetString(), json.GetStringLength())
                               : content.Pretty();
  return absl::StrFormat("<details><summary>%s</summary><pre>%s</pre></details>\n", title,
                         HtmlText(text));
}

std::string HtmlFinding(const Finding& finding) {
  const Location& location = finding.location;
  std::string html = absl::StrFormat(
      "<article class=\"%1$s\">\n<header><span class=\"badge\">%1$s</span><h2>%2$s</h2>%3$s"
      "<code>%4$s%5$s</code></header>\n<p>%6$s.</p>\n",
      Name(finding.severity), finding.rule->name, HtmlLine(finding.subject),
      HtmlLine(location.file), location.line > 0 ? absl::StrCat(":", location.line) : "",
      HtmlLine(finding.message));
  const Fix& fix = finding.fix;
  html += HtmlBlock(finding.queries);
  if (!finding.cost.empty())
    absl::StrAppend(&html, "<p><b>Cost:</b> ", HtmlLine(finding.cost), "</p>\n");
  absl::StrAppend(&html, "<p><b>Fix:</b> ", HtmlLine(fix.advice), "</p>\n");
  if (!fix.snippet.empty()) absl::StrAppend(&html, "<pre>", HtmlText(fix.snippet), "</pre>\n");
  if (!fix.lost_queries.empty()) {
    absl::StrAppend(&html, "<p>Unlogged queries that would lose their index:</p>",
                    HtmlBlock(fix.lost_queries));
  }
  if (!fix.commands.empty()) {
    absl::StrAppend(&html, "<p>To deploy:</p><pre>", HtmlText(absl::StrJoin(fix.commands, "\n")),
                    "</pre>\n");
  }
  if (!fix.caution.empty()) {
    absl::StrAppend(&html, "<p><b>Caution:</b> ", HtmlLine(fix.caution), ".</p>\n");
  }
  html += HtmlDetails("evidence", JsonText::Object(finding.evidence));
  for (const auto& [name, form] : fix.details) html += HtmlDetails("fix." + name, form);
  return html + "</article>\n";
}

}  // namespace

std::string HtmlReport(std::span<const Finding> findings, ReportStyle /*style*/) {
  std::string html =
      absl::StrCat(kHtmlHead, "<p class=\"muted\">", CountFindings(findings), "</p>\n");
  for (const Finding& finding : findings) html += HtmlFinding(finding);
  return html + "</html>\n";
}

}  // namespace dowser
