#include "lab/plots.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/words.h"
#include "lab/report.h"

namespace splinecast::lab {
namespace {

constexpr double plot_width = 760;

std::string svg(double height, std::string_view title, std::string_view body) {
  return fmt::format("<svg viewBox='0 0 {} {}' role='img' aria-label='{}'>\n{}</svg>\n", plot_width, height,
                     escaped(title), body);
}

std::string svg_text(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'>{}</text>\n", x, y, anchor, escaped(text));
}

std::string svg_line(double x1, double y1, double x2, double y2, std::string_view style) {
  return fmt::format("<line class='{}' x1='{:.1f}' y1='{:.1f}' x2='{:.1f}' y2='{:.1f}'/>\n", style, x1, y1, x2, y2);
}

// Whole powers of ten that cover some values, laid from one coordinate to another.
struct LogAxis {
  LogAxis(const std::vector<double>& values, double its_from, double its_to)
      : low(static_cast<int>(std::floor(std::log10(std::ranges::min(values))))),
        high(static_cast<int>(std::floor(std::log10(std::ranges::max(values)))) + 1),
        from(its_from),
        to(its_to) {}

  double at(double value) const { return from + (to - from) * (std::log10(value) - low) / (high - low); }

  int low, high;
  double from, to;
};

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : terminal_safe(text)) {
    const bool special = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    safe += special ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return safe;
}

std::string_view series_class(std::string_view series) {
  return series == "OpenCL" ? "cl" : series == "OpenGL" ? "gl" : "fragment";
}

std::string bar_plot(const Section& section, const Run* before) {
  constexpr double left = 215;
  constexpr double longest = plot_width - left - 70;
  constexpr double bar = 12;
  const auto length_of = [](const Result& it) { return it.is_frame() ? it.ms : it.samples_per_second(); };
  double largest = 1e-9;
  for (const Result* result : section.results) {
    const Result* then = before ? before->find(*result) : nullptr;
    largest = std::max({largest, length_of(*result), then ? length_of(*then) : 0});
  }

  std::string body;
  double y = 4;
  for (const std::string& label : section.labels) {
    const double top = y;
    for (const std::string& series : section.series) {
      const Result* result = section.find(label, series);
      if (!result) continue;
      double end = left + longest * length_of(*result) / largest;
      body +=
          fmt::format("<rect class='{}' x='{}' y='{}' width='{:.1f}' height='{}'><title>{}, error {}</title></rect>\n",
                      series_class(series), left, y, end - left, bar - 1, series, error_text(result->max_error));
      if (const Result* then = before ? before->find(*result) : nullptr) {
        const double x = left + longest * length_of(*then) / largest;
        body += svg_line(x, y, x, y + bar - 1, "before");
        end = std::max(end, x);
      }
      body += svg_text(end + 5, y + bar - 2.5, "start", speed_text(*result));
      y += bar;
    }
    body += svg_text(left - 8, (top + y) / 2 + 3.5, "end", label);
    y += 7;
  }
  return svg(y, section.title, body + svg_line(left, 0, left, y - 3, "rule"));
}

std::string speed_error_plot(const Section& section) {
  constexpr double bottom = 380;
  // An exact result has no logarithm, and is drawn at the axis.
  const double least_error = section.results.front()->is_frame() ? 1e-3 : 1e-8;
  std::vector<double> errors;
  std::vector<double> rates;
  for (const Result* result : section.results) {
    errors.push_back(std::max(result->max_error, least_error));
    rates.push_back(std::max(result->samples_per_second(), 1.0));
  }
  const LogAxis across(errors, 70, plot_width - 30);
  const LogAxis up(rates, bottom, 24);

  std::string body = svg_text(8, 12, "start", "Samples a second") +
                     svg_text((across.from + across.to) / 2, bottom + 36, "middle", "Largest error");
  for (int power = across.low; power <= across.high; ++power) {
    const double error = std::pow(10.0, power);
    body += svg_line(across.at(error), up.from, across.at(error), up.to, "rule");
    body += svg_text(across.at(error), bottom + 16, "middle",
                     fmt::format("{}1e{}", error < 2 * least_error ? "0 to " : "", power));
  }
  for (int power = up.low; power <= up.high; ++power) {
    const double y = up.at(std::pow(10.0, power));
    body += svg_line(across.from, y, across.to, y, "rule") +
            svg_text(across.from - 8, y + 4, "end", rate_text(std::pow(10.0, power)));
  }

  // A row's points are joined, and it is labelled beside the last, lower down where that place is taken.
  std::vector<std::pair<double, double>> taken;
  for (size_t i = 0; i < section.results.size(); ++i) {
    const Result& result = *section.results[i];
    const double x = across.at(errors[i]);
    const double y = up.at(rates[i]);
    body += fmt::format(
        "<circle class='{}' cx='{:.1f}' cy='{:.1f}' r='4.5'><title>{} in {}: {}, error {}</title></circle>\n",
        series_class(result.series()), x, y, escaped(result.label), result.series(), rate_text(rates[i]),
        error_text(result.max_error));
    if (i + 1 < section.results.size() && section.results[i + 1]->label == result.label) {
      body += svg_line(x, y, across.at(errors[i + 1]), up.at(rates[i + 1]), "pair");
      continue;
    }
    const bool leftward = x > plot_width - 170;
    const double start = leftward ? x - 150 : x + 16;
    double label_y = y;
    const auto collides = [&](const auto& it) {
      return std::abs(it.first - start) < 135 && std::abs(it.second - label_y) < 12;
    };
    while (std::ranges::any_of(taken, collides)) label_y += 4;
    taken.emplace_back(start, label_y);
    const double side = leftward ? -1 : 1;
    body += svg_line(x + 5 * side, y, x + 14 * side, label_y, "leader") +
            svg_text(x + 16 * side, label_y + 4, leftward ? "end" : "start", result.label);
  }
  return svg(bottom + 44, "Speed against error", body);
}

}  // namespace splinecast::lab
