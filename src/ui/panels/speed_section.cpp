#include <fmt/core.h>

#include <algorithm>

#include "spline/device_grid.h"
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
  plot.bands = {{"reduced", colours::red}, {"refining", colours::green}};
  double age = -count;
  for (const Meter::Frame& frame : meter.frames()) {
    age += 1;
    if (!frame.is_reduced() && frame.refinement == 0) continue;
    std::vector<glm::dvec2>& spans = plot.bands[frame.is_reduced() ? 0 : 1].spans;
    if (spans.empty() || spans.back().y < age - 1) spans.emplace_back(age - 0.5, age);
    spans.back().y = age + 0.5;
  }
  return plot;
}

void throughput_plot(Controls& ui, const Meter& meter, float room_below) {
  double fastest = 0;
  for (const FrameStats& frame : meter.frames()) fastest = std::max(fastest, throughput(frame));
  const RateUnit unit(fastest, !meter.frames().empty() && meter.frames().back().paths > 0 ? "paths" : "samples");
  Plot plot = history_plot(meter, "Throughput, " + unit.name,
                           [&](const FrameStats& frame) { return throughput(frame) / unit.size; });
  for (const gpu::Api api : both_apis) {
    if (const auto medians = meter.medians(api))
      plot.curves[static_cast<size_t>(api)].readout = brief(medians->throughput / unit.size);
  }
  plot.x_unit.clear();
  draw_plot(plot, from_im(ImGui::GetContentRegionAvail()) - glm::vec2(0, room_below));
  ui.describe(
      "Throughput",
      "Samples, or paths, that the kernel took in each of the last frames, over the time that the device's own "
      "timer gave. Reduced frames had fewer pixels or coarser levels. Refining frames smooth a picture at rest.");
}

void frame_time_plot(Controls& ui, const Meter& meter) {
  Plot plot = history_plot(meter, "Frame time, ms", [](const FrameStats& frame) { return frame.frame_ms; });
  for (const gpu::Api api : both_apis) {
    if (const auto medians = meter.medians(api))
      plot.curves[static_cast<size_t>(api)].readout = brief(medians->frame_ms);
  }
  // A frame that waited for the compiler would flatten all the rest.
  std::vector<double> times;
  for (const FrameStats& frame : meter.frames()) times.push_back(frame.frame_ms);
  std::ranges::sort(times);
  if (times.size() >= 8) plot.ceiling = 1.5 * times[times.size() * 7 / 8 - 1];
  draw_plot(plot, {ImGui::GetContentRegionAvail().x, px(100)});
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

bool backend_segments(Controls& ui, const Hardware& hardware, gpu::Api& api, float width) {
  std::vector<Choice> choices;
  for (const gpu::Api each : both_apis) {
    const Hardware::Backend& backend = hardware[each];
    choices.push_back({std::string(title(each)),
                       backend.available ? "Draw on " + backend.description + ". (B)" : "Off: " + backend.description,
                       backend.available, api_colour(each)});
  }
  return ui.segments("#Back end", choices, api, width);
}

void fetch_list(Controls& ui, const std::string& label, Method& method) {
  if (!compatible(method.filter, method.fetch)) method.fetch = Fetch::automatic;
  auto fetches = Controls::choices_of(
      names_of(Fetch{}),
      {"The fastest on this device.", "The texture unit's own filtering, with its coarse weights. Not for Catmull-Rom.",
       "Unfiltered reads of the shared 3D texture, with float weights.", "Reads of a plain buffer, with float weights.",
       "Four neighbours a read, for four times the memory."});
  for (size_t i = 0; i < fetches.size(); ++i) fetches[i].enabled = compatible(method.filter, static_cast<Fetch>(i));
  if (const auto chosen = ui.list(label, name(method.fetch), fetches, "How the device reads the volumes."))
    method.fetch = static_cast<Fetch>(*chosen);
}

void backend_bar(Controls& ui, Method& method, LabState& lab, const Hardware& hardware) {
  backend_segments(ui, hardware, method.api, ImGui::GetContentRegionAvail().x - px(106));
  ImGui::SameLine(0, px(12));
  ImGui::BeginDisabled(!hardware.has_both());
  if (bool on = lab.alternate; ui.toggle("Compare", on, "Draw with OpenGL and OpenCL in turn, and plot both. (C)")) {
    lab.set_alternate(on);
  }
  ImGui::EndDisabled();
  if (!hardware[gpu::Api::cl].available) reason_line(ui, "OpenCL", "is off", hardware[gpu::Api::cl].description);
  throughput_plot(ui, lab.meter, ImGui::GetFrameHeightWithSpacing());

  const std::optional<double> ratio = lab.meter.ratio();
  const float button_width = px(132);
  const float button_x = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - button_width;
  ImGui::AlignTextToFramePadding();
  write(ratio                 ? fmt::format("OpenCL / OpenGL = {:.2f}", *ratio)
        : hardware.has_both() ? "Press B for the ratio"
                              : "",
        ratio ? colours::text : colours::faint, Font::small);
  ui.describe("Ratio", "OpenCL's throughput over OpenGL's. It stays for as long as both describe the same picture.");
  ImGui::SameLine(button_x);
  const bool is_on = lab.comparison.fetch_before.has_value();
  if (ui.button("Texture vs buffer",
                "Set the shared 3D texture beside the buffer, with their times and their difference.", button_width,
                is_on)) {
    is_on ? lab.set_comparison(Comparison::View::off, method) : lab.compare_storages(method);
  }
  lab.restore_fetch(method);
}

void speed_section(Controls& ui, double& step, Method& method, const LabState& lab, const Hardware& hardware,
                   const ViewStatus& status) {
  if (!ui.section("Speed", "The step, the fetch, and the times of the last frames on each back end.")) return;
  ui.slider("Step", step, range_for("step", 0.1, 4, true), help_for("step"));
  fetch_list(ui, "Fetch", method);
  frame_time_plot(ui, lab.meter);
  time_table(ui, lab.meter);
  if (const auto& stats = status.stats) reason_line(ui, "Fetch", name(stats->fetch), stats->fetch_reason);
  if (hardware.sharing != Sharing::copy) {
    return reason_line(ui, "Sharing", name(hardware.sharing), hardware.sharing_reason);
  }
  write_wrapped("Sharing: copy. " + hardware.sharing_reason);
  ui.describe("Sharing reason", "OpenGL and OpenCL cannot share memory here. `splinecast doctor` says more.");
}

}  // namespace splinecast::ui
