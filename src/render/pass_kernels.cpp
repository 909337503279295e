#include "render/pass_kernels.h"

#include "spline/device_grid.h"

namespace splinecast {
namespace {

// In blocks. Longer jumps save less than the map's search costs.
constexpr int longest_distance = 24;

gpu::Slot reads(const char* name, const char* element) { return {name, gpu::Slot::Kind::read_buffer, element}; }
gpu::Slot writes(const char* name, const char* element) { return {name, gpu::Slot::Kind::write_buffer, element}; }

// Keeping a cell's taps takes 64 registers. That pays where reads of floats are dear: in a texture, in GLSL's buffers,
// and on a large volume.
bool keeps_taps(const PassChoices& choices) {
  const bool marches = choices.mode != Mode::iso && choices.mode != Mode::slice;
  if (!marches || choices.overlay || choices.filter >= Filter::linear) return false;
  if (choices.fetch == Fetch::hardware || choices.fetch == Fetch::packed16) return false;
  return choices.fetch == Fetch::texture || choices.api == gpu::Api::gl || choices.large;
}

gpu::KernelSpec frame_kernel(const std::string& name, std::vector<gpu::Slot> slots, std::map<std::string, int> defines,
                             glm::ivec3 group) {
  return {"passes/" + name + ".h", "params/frame.h", "FrameParams", std::move(slots), std::move(defines), group};
}

}  // namespace

gpu::KernelSpec march_kernel(const PassChoices& choices) {
  const bool projection = projects(choices.mode);
  const bool medium = !projection && choices.mode != Mode::iso;
  const int group_rows = medium && choices.api == gpu::Api::gl ? 32 : 16;  // each API's fastest, as measured
  gpu::KernelSpec spec = frame_kernel(
      projection ? "project"
      : medium   ? "composite"
                 : "iso",
      {writes("rays", "vec4"), writes("layers", "uint"), writes("counts", "uint"), reads("extras", "vec4"),
       reads("table", "ivec4"), reads("block_map", projection ? "vec2" : "int"), reads("overlay_grid", "float")},
      {{"MODE", static_cast<int>(choices.mode)},
       {"SHADING", static_cast<int>(projection ? Shading::off : choices.shading)},
       {"SKIP", choices.skip},
       {"KEEP_TAPS", keeps_taps(choices)},
       {"GRADIENT_OPACITY", medium && choices.gradient_opacity},
       {"KNOT_TRANSFER", medium && choices.knot_transfer},
       {"OVERLAY", choices.overlay},
       {"OVERLAY_HOLES", choices.overlay && choices.overlay_holes},
       {"OVERLAY_FILTER", choices.overlay ? static_cast<int>(choices.overlay_filter) : 0}},
      {4, group_rows, 1});
  add_sampler(spec, choices.filter, choices.fetch, choices.holes);
  return spec;
}

gpu::KernelSpec occupancy_kernel(const PassChoices& choices) {
  const bool iso = choices.mode == Mode::iso;
  // Bounds mean the same for all filters but one.
  const auto as_bounded = [](Filter filter) {
    return static_cast<int>(filter == Filter::log_cubic ? filter : Filter::cubic);
  };
  return frame_kernel("occupancy",
                      {writes("block_map", "int"), reads("bounds", "vec2"), reads("overlay_bounds", "vec2"),
                       reads("extras", "vec4"), reads("table", "ivec4")},
                      {{"MODE", static_cast<int>(iso ? Mode::iso : Mode::composite)},
                       {"KNOT_TRANSFER", !iso && choices.knot_transfer},
                       {"OVERLAY", !iso && choices.overlay},
                       {"FILTER", as_bounded(choices.filter)},
                       {"OVERLAY_FILTER", as_bounded(choices.overlay_filter)},
                       {"LONGEST_DISTANCE", longest_distance}},
                      {16, 4, 1});
}

gpu::KernelSpec extinction_kernel(const PassChoices& choices) {
  gpu::KernelSpec spec = frame_kernel("extinction", {writes("coarse", "float"), reads("extras", "vec4")},
                                      {{"MODE", static_cast<int>(choices.mode)},
                                       {"SHADING", static_cast<int>(Shading::studio)},
                                       {"KEEP_TAPS", 0},
                                       {"GRADIENT_OPACITY", choices.gradient_opacity}},
                                      {8, 4, 2});
  add_sampler(spec, choices.filter, Fetch::buffer, choices.holes);
  return spec;
}

gpu::KernelSpec smooth_kernel() {
  return frame_kernel("smooth", {reads("rough", "float"), writes("coarse", "float")}, {}, {16, 4, 1});
}

gpu::KernelSpec clear_kernel() {
  return frame_kernel("clear", {writes("rays", "vec4"), writes("layers", "uint")}, {}, {32, 4, 1});
}

gpu::KernelSpec spheres_kernel(Shading shading, bool particles, bool paint) {
  // Unlit spheres would be discs.
  const Shading lit = shading == Shading::studio ? shading : Shading::headlight;
  return frame_kernel("spheres", {writes("layers", "uint"), reads("spheres", "vec4")},
                      {{"SHADING", static_cast<int>(lit)}, {"PARTICLES", particles}, {"PAINT", paint}}, {64, 1, 1});
}

gpu::KernelSpec resolve_kernel(const PassChoices& choices) {
  const bool studio = choices.shading == Shading::studio;
  return frame_kernel("resolve",
                      {{"picture", gpu::Slot::Kind::picture},
                       writes("history", "vec4"),
                       reads("rays", "vec4"),
                       reads("layers", "uint"),
                       reads("extras", "vec4"),
                       {"extinction", gpu::Slot::Kind::texture_3d}},
                      {{"MODE", static_cast<int>(choices.mode == Mode::iso ? Mode::composite : choices.mode)},
                       {"SHADING", static_cast<int>(studio ? Shading::studio : Shading::off)}},
                      {16, 8, 1});
}

}  // namespace splinecast
