#include "lab/tables.h"

#include <algorithm>

#include "base/error.h"
#include "base/words.h"
#include "lab/report.h"

namespace splinecast::lab {
namespace {

void add_once(std::vector<std::string>& list, const std::string& item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

std::string study_title(const Result& result) {
  static const std::map<std::string, std::string_view> titles = {
      {"flaws", "The classic test, one flaw removed at a time"},
      {"fetch", "Image or buffer"},
      {"filter", "Filters"},
      {"pattern", "Direction of access"},
      {"grid", "Size of the grid"},
      {"storage", "Texture formats"},
      {"dimensions", "2D against 3D, nearest against linear"},
      {"group", "Work-group shapes"},
      {"order", "The innermost axis of the 64 reads"},
      {"layout", "Linear against bricked buffers"},
      {"points", "Scattered points"},
      {"particles", "Particles"},
      {"orbit", "Rendering"},
      {"baselines", "Beside other raycasters"},
      {"edit", "From an edit to its frame"},
      {"routes", "Handing a picture to OpenGL"}};
  const auto found = titles.find(result.study);
  return std::string(found == titles.end() ? "Sampling" : found->second);
}

std::string study_note(const std::vector<const Result*>& results) {
  const Result& first = *results.front();
  if (first.suite == Suite::classic) return "Linear reads a second, of an 8^3 RGBA32F texture.";
  if (first.suite == Suite::forces) {
    return fmt::format("{} a second, {} at once on a grid of {}^3. Errors are against the CPU.",
                       first.study == "points" ? "Values and gradients" : "Particle steps", first.setting("count"),
                       first.setting("grid"));
  }
  if (first.suite == Suite::handover)
    return "Wall time of a 1920x1080 frame from a trivial kernel. With 'none', OpenGL paints it.";
  if (first.study == "edit")
    return "Wall time, with the fastest fetch. Errors are against the same frame with nothing skipped.";
  if (first.suite == Suite::baselines) {
    return fmt::format(
        "Kernel time of a frame of {} at {}, and its ratio to the faster plain trilinear. The error is the PSNR "
        "against "
        "our tricubic with steps of 1/16 voxel; higher is better.",
        first.setting("input"), first.setting("size"));
  }
  if (first.suite == Suite::render) {
    return fmt::format("Kernel time of a frame of {} at {}. Errors are against exact reads; 1 is black against white.",
                       first.setting("input"), first.setting("size"));
  }
  std::string note = "Samples a second, and errors on unit noise.";
  const auto shared = [&](const auto& value_of) {
    return std::ranges::all_of(results, [&](const Result* it) { return value_of(*it) == value_of(first); });
  };
  std::string constants;
  if (shared([](const Result& it) { return it.filter; })) constants += fmt::format(", filter {}", name(first.filter));
  for (const char* key : {"compute", "pattern", "grid"}) {
    if (shared([&](const Result& it) { return it.setting(key); }))
      constants += fmt::format(", {} {}", key, first.setting(key));
  }
  return constants.empty() ? note : fmt::format("{} All have{}.", note, constants.substr(1));
}

}  // namespace

std::string rate_text(double per_second) {
  const auto [unit, prefix] = per_second >= 999.5e6   ? std::pair(1e9, "G")
                              : per_second >= 999.5e3 ? std::pair(1e6, "M")
                                                      : std::pair(1e3, "k");
  const double value = per_second / unit;
  return fmt::format("{:.{}f} {}", value, value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2, prefix);
}

std::string error_text(double error) { return error == 0 ? "0" : fmt::format("{:.1e}", error); }
std::string ms_text(double ms) { return fmt::format("{:.{}f} ms", ms, ms >= 10 ? 1 : 2); }

std::string speed_text(const Result& result) {
  return result.is_frame() ? ms_text(result.ms) : rate_text(result.samples_per_second());
}

std::string table_text(const Table& table) {
  std::vector<std::vector<std::string>> lines{table.header};
  lines.insert(lines.end(), table.rows.begin(), table.rows.end());
  std::vector<size_t> widths(table.header.size());
  for (const auto& cells : lines) {
    for (size_t i = 0; i < cells.size(); ++i) widths[i] = std::max(widths[i], cells[i].size());
  }
  std::string text;
  for (const auto& cells : lines) {
    text += fmt::format("  {:<{}}", cells[0], widths[0]);
    for (size_t i = 1; i < cells.size(); ++i) text += fmt::format("  {:>{}}", cells[i], widths[i]);
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  return text;
}

const Result* Section::find(const std::string& label, const std::string& in_series) const {
  const auto found =
      std::ranges::find_if(results, [&](const Result* it) { return it->label == label && it->series() == in_series; });
  return found == results.end() ? nullptr : *found;
}

Table Section::table(const Run* before) const {
  const bool ratios = results.front()->extras.contains("to_plain");
  const auto error_of = [](const Result& it) {
    const bool as_psnr = it.suite == Suite::baselines && it.extras.contains("psnr");
    return as_psnr ? fmt::format("{:.1f} dB", it.extras.at("psnr")) : error_text(it.max_error);
  };
  Table made{{""}};
  for (const std::string& column : series) {
    made.header.push_back(column);
    made.header.emplace_back(before ? "before" : ratios ? "ratio" : "spread");
    if (before) made.header.emplace_back("speed-up");
    made.header.emplace_back("error");
  }
  for (const std::string& label : labels) {
    std::vector<std::string>& row = made.rows.emplace_back(1, label);
    for (const std::string& column : series) {
      const Result* now = find(label, column);
      row.push_back(now ? speed_text(*now) : "-");
      if (before) {
        const Result* then = now ? before->find(*now) : nullptr;
        row.push_back(then ? speed_text(*then) : "-");
        row.push_back(then ? fmt::format("{:.2f}x", now->speed() / then->speed()) : "-");
      } else if (ratios) {
        row.push_back(now ? fmt::format("{:.2f}", now->extras.at("to_plain")) : "-");
      } else {
        row.push_back(now ? fmt::format("{:.0f}%", 100 * now->spread) : "-");
      }
      row.push_back(now ? error_of(*now) : "-");
    }
  }
  return made;
}

std::vector<Section> sections_of(const Run& run) {
  std::vector<Section> sections;
  for (const Result& result : run.results) {
    const std::string title = study_title(result);
    if (sections.empty() || sections.back().title != title) sections.push_back({title});
    add_once(sections.back().labels, result.label);
    add_once(sections.back().series, result.series());
    sections.back().results.push_back(&result);
  }
  for (Section& section : sections) section.note = study_note(section.results);
  return sections;
}

std::vector<std::string> device_lines(const Run& run) {
  std::vector<std::string> lines;
  lines.reserve(run.devices.size());
  for (const auto& [api, device] : run.devices) {
    lines.push_back(fmt::format("{}: {}{}; {}", title(api), device.name, device.software ? " (a software device)" : "",
                                device.driver));
  }
  return lines;
}

std::string closing_text(const std::vector<std::string>& skipped, const std::vector<std::string>& sentences) {
  std::string text = skipped.empty() ? "" : "\nNot measured\n";
  for (const std::string& cause : skipped) text += wrapped(cause, "  - ");
  if (!sentences.empty()) text += "\nFindings\n";
  for (const std::string& sentence : sentences) text += wrapped(sentence, "  - ");
  return text.substr(0, text.size() - 1);
}

std::string text_report(const Run& run, const Run* before) {
  std::string text;
  for (const std::string& line : device_lines(run)) text += wrapped(line, "");
  if (before) {
    for (const std::string& line : device_lines(*before)) text += wrapped(line, "Before, ");
  }
  for (const Section& section : sections_of(run)) {
    text += fmt::format("\n{}\n{}{}", section.title, wrapped(section.note, "  "), table_text(section.table(before)));
  }
  return text + closing_text(run.skipped, findings(run));
}

}  // namespace splinecast::lab
