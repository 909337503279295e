#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/text.h"
#include "lab/comparison.h"
#include "lab/report.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

void ask_where_to_export(Context& context, const Sweep& sweep, const std::string& suggestion) {
  const auto save = [run = sweep.run](const std::string& path) {
    const bool page = lowercase(std::filesystem::path(path).extension().string()).starts_with(".htm");
    return action::SaveText{path, page ? lab::html_report(run) : lab::to_csv(run)};
  };
  context.file_request = {FileRequest::Kind::save, "Save the figures", save, suggestion};
}

void sweep_heading(Context& context, const Sweep& sweep, const std::string& stem) {
  Controls& ui = context.ui;
  ImGui::AlignTextToFramePadding();
  write("Every back end and fetch", colours::text, Font::strong);
  ImGui::SameLine();
  write(sweep.running ? fmt::format("{:.0f}% done", 100 * sweep.share_done)
                      : fmt::format("at {} × {}", sweep.size.x, sweep.size.y),
        colours::dim);
  align_right(2 * (px(96) + ImGui::GetStyle().ItemSpacing.x) + ImGui::GetFrameHeight());
  ImGui::BeginDisabled(sweep.running);
  if (ui.button("Save CSV…", "Save the figures as a table.", px(96)))
    ask_where_to_export(context, sweep, stem + "-speed.csv");
  ImGui::SameLine();
  if (ui.button("Save page…", "Save the figures as an HTML page, with plots.", px(96)))
    ask_where_to_export(context, sweep, stem + "-speed.html");
  ImGui::EndDisabled();
  ImGui::SameLine();
  if (ui.icon_button("Close", Icon::cross, "Stop, and put the chart away."))
    context.actions.emplace_back(action::StopSweep{});
}

void sweep_chart(Controls& ui, const std::vector<lab::Result>& results) {
  double fastest = 0;
  double worst = 2.0 / 255;
  for (const lab::Result& result : results) {
    fastest = std::max(fastest, result.samples_per_second());
    worst = std::max(worst, result.max_error);
  }
  const RateUnit unit(fastest);
  const float line = px(18);
  ImGui::Dummy({ImGui::GetContentRegionAvail().x, line * static_cast<float>(results.size() + 1)});
  const Rect box = last_item();
  ui.describe("Chart", "Errors are against exact float reads with nothing skipped, in levels of the 8-bit picture.");
  const Painter paint;
  const float speed_x = box.low.x + px(124);
  const float error_x = box.at({0.68, 0}).x;
  float y = box.low.y + line / 2;
  paint.text({speed_x, y}, {0, 0.5}, "Throughput, " + unit.name, colours::dim, Font::small);
  paint.text({error_x, y}, {0, 0.5}, "Largest error, of 255", colours::dim, Font::small);
  const auto bar = [&](float left, float right, double share, ImU32 colour, const std::string& label) {
    const float end = left + std::max(static_cast<float>(share) * (right - left), px(1));
    paint.fill({{left, y - px(6)}, {end, y + px(6)}}, colour, 2);
    paint.text({end + px(6), y}, {0, 0.5}, label, colours::text, Font::small);
  };
  for (const lab::Result& result : results) {
    y += line;
    paint.text({box.low.x, y}, {0, 0.5}, name(result.fetch), colours::text, Font::small);
    paint.text({speed_x - px(8), y}, {1, 0.5}, result.series(), api_colour(result.backend), Font::small);
    bar(speed_x, error_x - px(120), fastest > 0 ? result.samples_per_second() / fastest : 0, api_colour(result.backend),
        fmt::format("{}  ({} ms)", brief(result.samples_per_second() / unit.size), brief(result.ms)));
    const auto psnr = result.extras.find("psnr");
    bar(error_x, box.high.x - px(90), result.max_error / worst, colours::red,
        fmt::format("{:.0f}", 255 * result.max_error) +
            (psnr == result.extras.end() ? "" : fmt::format("  ({:.0f} dB)", psnr->second)));
  }
}

}  // namespace

void sweep_dock(Context& context, const Sweep& sweep, const Hardware& hardware, const std::string& stem, Rect& room) {
  // While it runs there is room for all that may come, so that the picture is not resized at each result.
  const size_t to_come = lab::ComparisonOptions().fetches.size() * (hardware.has_both() ? 2 : 1);
  const size_t rows = std::max(sweep.running ? to_come : 0, sweep.run.results.size() + sweep.run.skipped.size());
  const Dock dock("sweep", room, 62 + 18 * static_cast<float>(rows));
  const Controls::Scope scope(context.ui, "Sweep");
  sweep_heading(context, sweep, stem);
  sweep_chart(context.ui, sweep.run.results);
  for (const std::string& skipped : sweep.run.skipped) write_wrapped("Not measured: " + printable(skipped));
}

}  // namespace splinecast::ui
