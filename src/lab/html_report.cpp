#include "base/error.h"
#include "lab/plots.h"
#include "lab/report.h"

namespace splinecast::lab {
namespace {

constexpr std::string_view page_start = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Splinecast benchmark</title>
<style>
:root { color-scheme: light dark; --ink: #1d232b; --faint: #5d6875; --rule: #d9dee4; --paper: #fff; }
@media (prefers-color-scheme: dark) { :root { --ink: #e4e8ee; --faint: #9aa5b3; --rule: #39414c; --paper: #171b21; } }
body { max-width: 800px; margin: 2em auto; padding: 0 1em; font: 15px/1.5 system-ui, sans-serif; }
body { color: var(--ink); background: var(--paper); }
h2 { margin: 2em 0 0.2em; font-size: 1.2em; }
p { margin: 0.2em 0; color: var(--faint); overflow-wrap: anywhere; }
li { margin: 0.3em 0; }
svg { width: 100%; margin-top: 0.6em; font-size: 11px; fill: var(--ink); }
.gl { color: #2f7fd1; } .cl { color: #e8832a; } .fragment { color: #8a8fa0; }
rect, circle { fill: currentColor; } circle { fill-opacity: 0.85; }
.rule { stroke: var(--rule); } .leader { stroke: var(--faint); } .before { stroke: var(--ink); stroke-width: 2; }
.pair { stroke: var(--faint); stroke-dasharray: 2 3; }
details { overflow-x: auto; } summary { color: var(--faint); cursor: pointer; }
table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: 2px 8px; border-bottom: 1px solid var(--rule); text-align: right; white-space: nowrap; }
td:first-child { text-align: left; }
</style>
<h1>Splinecast benchmark</h1>
)";

std::string elements(std::string_view tag, const std::vector<std::string>& texts, std::string_view prefix = "") {
  std::string html;
  for (const std::string& text : texts) html += fmt::format("<{0}>{1}{2}</{0}>", tag, prefix, escaped(text));
  return html + '\n';
}

std::string html_table(const Table& table) {
  std::string html = "<table>\n<tr>" + elements("th", table.header);
  for (const auto& row : table.rows) html += "<tr>" + elements("td", row);
  return html + "</table>\n";
}

std::string legend(const Section& section, bool with_before) {
  std::string html = "<p>";
  for (const std::string& series : section.series) {
    html += fmt::format("<span class='{}'>&#9632;</span> {} &ensp;", series_class(series), series);
  }
  return html + (with_before ? "<b>|</b> before</p>\n" : "</p>\n");
}

}  // namespace

std::string html_report(const Run& run, const Run* before) {
  std::string html = std::string(page_start) + elements("p", device_lines(run));
  if (before) html += elements("p", device_lines(*before), "Before, ");
  html += fmt::format("<h2>Findings</h2>\n<ul>{}</ul>\n", elements("li", findings(run)));

  for (const Section& section : sections_of(run)) {
    html += fmt::format("<h2>{}</h2>\n<p>{}</p>\n{}{}", escaped(section.title), escaped(section.note),
                        legend(section, before != nullptr), bar_plot(section, before));
    html += fmt::format("<details><summary>Figures</summary>\n{}</details>\n", html_table(section.table(before)));
    const std::string& study = section.results.front()->study;
    const bool errors_vary = study == "fetch" || study == "storage" || study == "chosen" || study == "orbit";
    if (errors_vary && section.labels.size() > 1) {
      html += "<h3>Speed against error</h3>\n" + speed_error_plot(section);
    }
  }
  if (!run.skipped.empty()) html += fmt::format("<h2>Not measured</h2>\n<ul>{}</ul>\n", elements("li", run.skipped));
  return html + "</html>\n";
}

}  // namespace splinecast::lab
