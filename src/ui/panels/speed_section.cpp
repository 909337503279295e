#include <fmt/core.h>

#include <algorithm>

#include "ui/panels/panels.h"
#include "ui/widgets/plot.h"

namespace splinecast::ui {
namespace {

constexpr std::array both_apis{gpu::Api::gl, gpu::Api::cl};

template <typename Figure>
Plot history_plot(const Meter& meter, const std::string& title, const Figure& figure) {
  const auto count = static_cast<double>(meter.frames().size());
  Plot plot{title, "frames", -std::max(count - 1, 20.0), 0, true};
  for (const gpu::Api api : both_apis) {
    Curve& curve = plot.curves.emplace_back(Curve{"", api_colour(api)});
    double age = -count;
    for (const FrameStats& frame : meter.frames()) {
      age += 1;
      if (frame.api != api) continue;
      // A line is not drawn across frames that the other back end had to itself.
      if (!curve.points.empty() && age - curve.points.back().x > 2) curve.points.emplace_back(age, NAN);
      curve.points.emplace_back(age, figure(frame));
    }
  }
  return plot;
}

void speed_plots(Controls& ui, const Meter& meter) {
  double fastest = 0;
  for (const FrameStats& frame : meter.frames()) fastest = std::max(fastest, throughput(frame));
  const RateUnit unit(fastest);
  Plot rate = history_plot(meter, "Throughput, " + unit.name,
                           [&](const FrameStats& frame) { return throughput(frame) / unit.size; });
  Plot time = history_plot(meter, "Frame time, ms", [](const FrameStats& frame) { return frame.frame_ms; });
  for (const gpu::Api api : both_apis) {
    const std::optional<Meter::Medians> medians = meter.medians(api);
    if (!medians) continue;
    rate.curves[static_cast<size_t>(api)].readout = brief(medians->throughput / unit.size);
    time.curves[static_cast<size_t>(api)].readout = brief(medians->frame_ms);
  }
  rate.x_unit.clear();
  // A frame that waited for the compiler would flatten all the rest.
  std::vector<double> times;
  for (const FrameStats& frame : meter.frames()) times.push_back(frame.frame_ms);
  std::ranges::sort(times);
  if (times.size() >= 8) time.ceiling = 1.5 * times[times.size() * 7 / 8 - 1];
  const float height = std::clamp(ImGui::GetIO().DisplaySize.y * 0.16F - px(22), px(90), px(150));
  draw_plot(rate, {ImGui::GetContentRegionAvail().x, height});
  ui.describe("Throughput", "Samples that the kernel counted, over the time that the device's own timer gave.");
  draw_plot(time, {ImGui::GetContentRegionAvail().x, height + px(6)});
  ui.describe("Frame time", "Wall time from the start of a frame until its picture is ready for display.");
}

void time_table(Controls& ui, const Meter& meter) {
  const float line = text_size("", Font::small).y + px(1);
  ImGui::Dummy({ImGui::GetContentRegionAvail().x, 3 * line});
  const Rect box = last_item();
  ui.describe("Times",
              "Medians of the last frames. Kernel is the device's timer; hand-over is acquiring and releasing "
              "shared memory; copy is moving data between the two through the host.");
  const Painter paint;
  const auto cell = [&](int row, int column, std::string_view text, ImU32 colour) {
    const glm::vec2 at(box.at({column == 0 ? 0 : 0.22 + 0.26 * column, 0}) +
                       glm::vec2(0, static_cast<float>(row) * line));
    paint.text(at, {column == 0 ? 0 : 1, 0}, text, colour, Font::small);
  };
  int column = 0;
  for (const char* heading : {"ms", "kernel", "hand-over", "copy"}) cell(0, column++, heading, colours::faint);
  for (const gpu::Api api : both_apis) {
    const int row = 1 + static_cast<int>(api);
    cell(row, 0, title(api), api_colour(api));
    const std::optional<Meter::Medians> medians = meter.medians(api);
    column = 1;
    for (const auto figure : {&Meter::Medians::kernel_ms, &Meter::Medians::handover_ms, &Meter::Medians::copy_ms}) {
      cell(row, column++, medians ? fmt::format("{:.2f}", (*medians).*figure) : "–",
           medians ? colours::text : colours::faint);
    }
  }
}

// One line, with the whole of it as its tooltip.
void reason_line(Controls& ui, const std::string& label, std::string_view outcome, const std::string& reason) {
  ImGui::BeginGroup();
  write(fmt::format("{} {}", label, outcome), colours::text, Font::small);
  ImGui::SameLine();
  write(shortened_at_end(reason, ImGui::GetContentRegionAvail().x, Font::small), colours::dim, Font::small);
  ImGui::EndGroup();
  ui.describe(label + " reason", reason);
}

}  // namespace

void speed_section(Controls& ui, const LabState& lab, const Hardware& hardware, const ViewStatus& status) {
  const auto gl = lab.meter.medians(gpu::Api::gl);
  const auto cl = lab.meter.medians(gpu::Api::cl);
  const bool same_view = gl && cl && gl->throughput > 0 && std::abs(cl->samples / gl->samples - 1) < 0.1;
  const std::string ratio = same_view ? fmt::format("OpenCL / OpenGL = {:.2f}", cl->throughput / gl->throughput)
                            : hardware.has_both() && !lab.alternate ? "Compare gives the ratio"
                                                                    : "";
  if (!ui.section("Speed",
                  "The last frames on each back end, and the ratio of their throughputs. Turn on Compare to "
                  "measure both on the same view.",
                  true, ratio)) {
    return;
  }
  speed_plots(ui, lab.meter);
  time_table(ui, lab.meter);
  if (const auto& stats = status.stats) reason_line(ui, "Fetch", name(stats->fetch), stats->fetch_reason);
  if (hardware.sharing != Sharing::copy) {
    return reason_line(ui, "Sharing", name(hardware.sharing), hardware.sharing_reason);
  }
  write_wrapped("Sharing: copy. " + hardware.sharing_reason);
  ui.describe("Sharing reason", "OpenGL and OpenCL cannot share memory here. `splinecast doctor` says more.");
}

}  // namespace splinecast::ui
