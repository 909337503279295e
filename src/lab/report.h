#pragma once

#include "lab/results.h"

namespace splinecast::lab {

// `before`, if not null, is an earlier run to set beside this one. Both end with the findings.
std::string text_report(const Run& run, const Run* before = nullptr);
// One self-contained page, with plots.
std::string html_report(const Run& run, const Run* before = nullptr);

// What the numbers say, in plain sentences.
std::vector<std::string> findings(const Run& run);

// Such as "81.3 G" or "412 M".
std::string rate_text(double per_second);

}  // namespace splinecast::lab
