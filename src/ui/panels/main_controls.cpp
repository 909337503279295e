#include <fmt/core.h>

#include <glm/geometric.hpp>

#include "base/text.h"
#include "document/edits.h"
#include "document/presets.h"
#include "scene/box.h"
#include "scene/camera.h"
#include "scene/transfer.h"
#include "spline/device_grid.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

// `tips` follow the enumeration's order.
template <typename Enum>
std::vector<Choice> explained(std::initializer_list<const char*> tips) {
  std::vector<Choice> choices = Controls::choices_of(names_of(Enum{}));
  for (size_t i = 0; i < std::min(choices.size(), tips.size()); ++i) choices[i].tip = tips.begin()[i];
  return choices;
}

void volume_facts(Controls& ui, const Volume& volume, const std::string& input) {
  const glm::dvec3 spacing = volume.spacing();
  const std::string steps = brief(spacing.x) == brief(spacing.y) && brief(spacing.y) == brief(spacing.z)
                                ? brief(spacing.x)
                                : fmt::format("{} × {} × {}", brief(spacing.x), brief(spacing.y), brief(spacing.z));
  const float width = ImGui::GetContentRegionAvail().x;
  write(shortened(fmt::format("{} × {} × {}  ·  {} {}  ·  {}", volume.dims.x, volume.dims.y, volume.dims.z, steps,
                              length_unit(volume), volume.stored_type_name()),
                  width, Font::small),
        colours::dim, Font::small);
  const Statistics& values = volume.statistics;
  ui.describe("Volume",
              fmt::format("{}\n{}, values from {:.6g} to {}, mean {:.6g}; {} voxels missing.", printable(input),
                          volume.format, values.min, with_unit(fmt::format("{:.6g}", values.max), value_unit(volume)),
                          values.mean, values.missing));
  write_wrapped(quantity_sentence(volume));
  ui.describe("Quantity reason", "What the values are taken to be. Click to change that.");
  if (ImGui::IsItemClicked()) ui.open_section("Values");
}

void backend_switch(Controls& ui, const Hardware& hardware, gpu::Api& api, LabState& lab) {
  backend_segments(ui, hardware, api, ImGui::GetContentRegionAvail().x - px(106));
  ImGui::SameLine(0, px(12));
  ImGui::BeginDisabled(!hardware.has_both());
  if (bool on = lab.alternate; ui.toggle("Compare", on, "Draw with OpenGL and OpenCL in turn, and plot both. (C)")) {
    lab.set_alternate(on);
  }
  ImGui::EndDisabled();
  if (!hardware[gpu::Api::cl].available) write_wrapped("OpenCL is off: " + hardware[gpu::Api::cl].description);
}

void iso_levels(Controls& ui, std::vector<double>& levels, const Distribution& values) {
  // A density falls through several powers of ten, and its usual levels are in the lowest.
  const bool steep = values.low() > -values.high() / 100 && values.quantile(0.75) < values.high() / 20;
  const Range range = range_for("iso", steep ? values.high() / 1e4 : values.low(), values.high(), steep);
  for (size_t i = 0; i < levels.size(); ++i) {
    const std::string label = fmt::format("Level {}", i + 1);
    ui.slider(label, levels[i], range, "The value that this surface passes through.",
              ImGui::GetContentRegionAvail().x - px(76 + 28));
    ImGui::SameLine();
    const Controls::Scope scope(ui, label);
    if (i > 0) {
      if (ui.icon_button("Remove", Icon::cross, "Remove this surface.")) levels.erase(levels.begin() + static_cast<ptrdiff_t>(i));
    } else {
      ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
      const bool mirror =
          levels.size() == 1 && values.low() < -std::abs(levels[0]) && values.high() > std::abs(levels[0]);
      const bool add = ui.button("+", "Add a surface.", ImGui::GetFrameHeight());
      ImGui::PopStyleVar();
      if (add) levels.push_back(mirror ? -levels[0] : (levels.back() + values.high()) / 2);
    }
  }
}

void slice_depth(Controls& ui, Camera& camera, const Box& box) {
  const glm::dvec3 forward = view_axes(camera).forward;
  const double reach = box.reach(forward);
  const double exact = glm::dot(camera.target - box.centre(), forward);
  double depth = std::abs(exact) < 1e-9 * reach ? 0 : exact;
  if (!ui.slider("Depth", depth, {-reach, reach}, "How far the plane lies beyond the volume's centre, in world units."))
    return;
  camera.eye += forward * (depth - exact);
  camera.target += forward * (depth - exact);
}

void look_lists(Controls& ui, Document& document) {
  Scene& scene = document.scene;
  const auto modes = explained<Mode>({"Light absorbed and given off along each ray.", "The greatest value on each ray.",
                                      "The least value on each ray.", "The mean value on each ray.",
                                      "Opaque surfaces at chosen values.", "One plane, through the camera's target.",
                                      "How many samples each pixel takes: what skipping and early exit leave."});
  if (const auto mode = ui.list("Mode", name(scene.mode), modes, "What each ray shows.")) {
    choose_mode(document, static_cast<Mode>(*mode));
  }
  if (scene.mode == Mode::iso) iso_levels(ui, scene.iso, document.survey().values);
  if (scene.mode == Mode::slice) slice_depth(ui, scene.camera, Box(scene, document.volume()));

  const auto presets = explained<Preset>(
      {"The one that suits this volume's kind and histogram.",
       "Vessels and bone inside translucent skin, in Hounsfield units.", "Bone alone.", "The lungs and their vessels.",
       "The object's surface, in flesh tones.", "The object's surface, in blues, as for a cryo-EM map.",
       "Nested shells of an electron density.", "Negative regions red, and positive ones blue.",
       "Lobes at equal and opposite levels.", "A colour for each whole number, as in an atlas.", "A plain ramp."});
  const bool untouched = scene.transfer == document.preset_as_chosen;
  if (const auto preset = ui.list("Preset", untouched ? document.preset : "custom", presets,
                                  "Colours and opacities, fitted to this volume's histogram.")) {
    choose_preset(document, preset_names()[*preset]);
  }
  ui.segments("Shading",
              explained<Shading>({"The transfer function's colours, unlit.", "Lit from the eye.",
                                  "Soft shadows and ambient occlusion, refined while the view rests."}),
              scene.shading);
}

}  // namespace

bool backend_segments(Controls& ui, const Hardware& hardware, gpu::Api& api, float width) {
  std::vector<Choice> choices;
  for (const gpu::Api each : {gpu::Api::gl, gpu::Api::cl}) {
    const Hardware::Backend& backend = hardware[each];
    choices.push_back({std::string(title(each)),
                       backend.available ? "Draw on " + backend.description + ". (B)" : "Off: " + backend.description,
                       backend.available, api_colour(each)});
  }
  return ui.segments("#Back end", choices, api, width);
}

void filter_list(Controls& ui, const std::string& label, Filter& filter, const Volume& volume, float width) {
  auto filters = explained<Filter>(
      {"", "Prefiltered cubic B-spline: through the samples, with a smooth gradient.",
       "The same for the values' logarithm. It stays positive beside the sharp peaks of a density.",
       "Through the samples, and local: it rings less near sharp peaks.", "Smooths, and never overshoots.",
       "Trilinear, as in most viewers.", "The nearest voxel, for labels."});
  const Filter automatic = picture_filter(volume);
  filters[0].tip = fmt::format("The one that suits this volume: {}.", name(automatic));
  if (const auto chosen = ui.list(label, name(filter), filters, "How values between the samples are found.", width)) {
    filter = *chosen == 0 ? automatic : static_cast<Filter>(*chosen);
  }
}

void filter_and_fetch_lists(Controls& ui, Method& method, const Volume& volume, bool labelled) {
  const Filter before = method.filter;
  filter_list(ui, labelled ? "Filter" : "#Filter", method.filter, volume, labelled ? 0 : Controls::share_of_row(2));
  if (method.filter != before && !compatible(method.filter, method.fetch)) method.fetch = Fetch::automatic;
  auto fetches = explained<Fetch>(
      {"The fastest on this device.", "The texture unit's own filtering, with its coarse weights. Not for Catmull-Rom.",
       "Unfiltered reads of the 3D texture, with float weights.", "Reads of a plain buffer, with float weights.",
       "Four neighbours a read, for four times the memory.", "As packed, in 16-bit fixed point and half its memory."});
  for (size_t i = 0; i < fetches.size(); ++i) fetches[i].enabled = compatible(method.filter, static_cast<Fetch>(i));
  if (!labelled) ImGui::SameLine();
  if (const auto chosen =
          ui.list(labelled ? "Fetch" : "#Fetch", name(method.fetch), fetches, "How the device reads the volume.")) {
    method.fetch = static_cast<Fetch>(*chosen);
  }
}

void main_controls(Context& context, Document& document, Devices& devices, LabState& lab) {
  Controls& ui = context.ui;
  volume_facts(ui, document.volume(), document.scene.source.input);
  Method method = devices.method(document);
  backend_switch(ui, devices.hardware, method.api, lab);
  look_lists(ui, document);
  method.filter = document.scene.filter;  // a preset may have changed it
  filter_and_fetch_lists(ui, method, document.volume(), true);
  devices.choose(document, method);
  ui.slider("Step", document.scene.step, range_for("step", 0.1, 4, true), help_for("step"));
}

}  // namespace splinecast::ui
