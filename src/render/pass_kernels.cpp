#include "render/pass_kernels.h"

#include <algorithm>

#include "spline/device_grid.h"

namespace splinecast {
namespace {

// In blocks. Longer jumps save less than the map's search costs.
constexpr int longest_distance = 24;

gpu::Slot reads(const char* name, const char* element) { return {name, gpu::Slot::Kind::read_buffer, element}; }
gpu::Slot writes(const char* name, const char* element) { return {name, gpu::Slot::Kind::write_buffer, element}; }

// Keeping a cell's taps takes 64 registers. That pays where reads of floats are dear: one at a time from a texture,
// in llvmpipe, in OpenGL's kernel for several layers, and on a large volume.
bool keeps_taps(const PassChoices& pass, const LayerChoices& layer, bool pooled = false) {
  if (layer.surfaces || pass.mode == Mode::slice || layer.filter >= Filter::linear) return false;
  if (pass.fetch == Fetch::hardware) return false;
  return pass.fetch == Fetch::texture || ((pass.software || pooled) && pass.api == gpu::Api::gl) || pass.large ||
         pass.paged;
}

// A bit for each.
int filters_of(std::span<const LayerChoices> layers) {
  int filters = 0;
  for (const LayerChoices& layer : layers) filters |= 1 << layer.kind();
  return filters;
}

std::vector<gpu::Slot> march_slots(bool flat, bool paged) {
  return {writes(flat ? "values" : "rays", "vec4"),
          writes("planes", "uint"),
          writes("counts", "uint"),
          reads("extras", "vec4"),
          flat ? reads("cells", "uint") : reads("table", "ivec4"),
          reads("block_map", flat || paged ? "vec2" : "int")};
}

gpu::KernelSpec frame_kernel(const std::string& name, std::vector<gpu::Slot> slots, std::map<std::string, int> defines,
                             glm::ivec3 group) {
  return {"passes/" + name + ".h", "params/frame.h", "FrameParams", std::move(slots), std::move(defines), group};
}

}  // namespace

bool LayerChoices::skips(const PassChoices& pass) const {
  return pass.skip && pass.mode != Mode::slice && (pass.mode != Mode::xray || most_opaque) && !wraps;
}

gpu::KernelSpec march_kernel(const PassChoices& pass, const LayerChoices& layer) {
  const bool flat = projects(pass.mode);
  const bool medium = !flat && !layer.surfaces;
  const Shading shading = flat || layer.adds ? Shading::off : pass.shading;
  // A slice's items all count a sample at once, and wide groups share the counters' cache lines.
  const glm::ivec3 group = pass.mode == Mode::slice ? glm::ivec3(16, 16, 1)
                           : layer.surfaces         ? glm::ivec3(4, 32, 1)
                                                    : glm::ivec3(8, 16, 1);
  gpu::KernelSpec spec = frame_kernel(flat     ? "project"
                                      : medium ? "composite"
                                               : "iso",
                                      march_slots(flat, pass.paged),
                                      {{"MODE", static_cast<int>(pass.mode)},
                                       {"SHADING", static_cast<int>(shading)},
                                       {"POOLED", 0},
                                       {"PAGED", pass.paged},
                                       {"WRAPS", layer.wraps},
                                       {"SKIP", layer.skips(pass)},
                                       {"KEEP_TAPS", keeps_taps(pass, layer)},
                                       {"CUTS", medium && pass.cuts},
                                       {"GRADIENT_OPACITY", medium && layer.gradient_opacity},
                                       {"KNOT_TRANSFER", medium && pass.knot_transfer},
                                       {"MOST_OPAQUE", layer.most_opaque && pass.mode != Mode::slice},
                                       {"OUTLINE", layer.outline}},
                                      group);
  add_sampler(spec, layer.filter, pass.fetch, layer.holes);
  spec.defines["FILTER"] = layer.kind();
  return spec;
}

gpu::KernelSpec layers_kernel(const PassChoices& pass, std::span<const LayerChoices> layers, bool paints, bool holes) {
  const auto count = [&](bool LayerChoices::* choice) {
    return static_cast<int>(std::ranges::count(layers, true, choice));
  };
  const int media = static_cast<int>(layers.size()) - count(&LayerChoices::surfaces);
  const int filters = filters_of(layers);
  const bool one_filter = filters == 1 << layers[0].kind();
  const int mixing = media - count(&LayerChoices::adds);
  // A run has at most a step for each bit of a word, and costs each layer one more sample. NVIDIA's GLSL compiler keeps
  // what the steps mix in registers, which then have no room for many steps, or for the taps.
  const bool short_runs = pass.api == gpu::Api::gl && mixing > 0;
  const bool unlit = count(&LayerChoices::adds) == std::ssize(layers);
  std::vector<gpu::Slot> slots = march_slots(false, pass.paged);
  slots.push_back(reads("layer_table", "LayerParams"));
  gpu::KernelSpec spec =
      frame_kernel("layers", slots,
                   {{"MODE", static_cast<int>(pass.mode == Mode::samples ? pass.mode : Mode::composite)},
                    {"SHADING", static_cast<int>(unlit ? Shading::off : pass.shading)},
                    {"POOLED", 1},
                    {"PAGED", pass.paged},
                    {"MEDIA", media},
                    {"SURFACES", count(&LayerChoices::surfaces)},
                    {"FILTERS", filters},
                    {"MIXING", mixing},
                    {"RUN", short_runs ? 8 : 32},
                    {"PAINTS", paints},
                    {"WRAPS", count(&LayerChoices::wraps) > 0 || paints},
                    {"SKIP", pass.skip},
                    {"KEEP_TAPS", one_filter && !short_runs && keeps_taps(pass, layers[0], true)},
                    {"CUTS", pass.cuts},
                    {"GRADIENT_OPACITY", count(&LayerChoices::gradient_opacity) > 0},
                    {"KNOT_TRANSFER", pass.knot_transfer}},
                   {4, 16, 1});
  for (const LayerChoices& layer : layers) require_compatible(layer.filter, pass.fetch);
  add_sampler(spec, layers[0].filter, pass.fetch, holes);
  spec.defines["FILTER"] = layers[0].kind();
  return spec;
}

gpu::KernelSpec tint_kernel(Mode mode) {
  return frame_kernel(
      "tint", {writes("rays", "vec4"), writes("planes", "uint"), reads("values", "vec4"), reads("extras", "vec4")},
      {{"MODE", static_cast<int>(mode == Mode::xray ? mode : Mode::mip)}}, {32, 8, 1});
}

gpu::KernelSpec occupancy_kernel(const PassChoices& pass, const LayerChoices& layer) {
  return frame_kernel("occupancy",
                      {writes("marks", "int"), writes("block_map", "int"), reads("bounds", "vec2"),
                       reads("cells", "uint"), reads("extras", "vec4"), reads("table", "ivec4")},
                      {{"MODE", static_cast<int>(layer.surfaces ? Mode::iso : Mode::composite)},
                       {"KNOT_TRANSFER", !layer.surfaces && pass.knot_transfer},
                       // Bounds mean the same for all filters but one.
                       {"FILTER", static_cast<int>(layer.filter == Filter::log_cubic ? layer.filter : Filter::cubic)},
                       {"LONGEST_DISTANCE", longest_distance}},
                      {16, 4, 1});
}

gpu::KernelSpec reach_kernel(const PassChoices& pass, std::span<const LayerChoices> layers, int carried) {
  const Mode mode = pass.mode == Mode::slice ? pass.mode : projects(pass.mode) ? Mode::mip : Mode::composite;
  return frame_kernel(
      "reach",
      {reads("rays", "vec4"), writes("planes", "uint"), reads("extras", "vec4"), reads("block_map", "vec2"),
       reads("layer_table", "LayerParams"), writes("marks", "uint"), writes("reports", "uint")},
      {{"MODE", static_cast<int>(mode)},
       {"PAGED", 1},
       {"FETCH", static_cast<int>(Fetch::buffer)},
       {"LAYERS", static_cast<int>(layers.size())},
       {"CARRIED", carried},
       {"WRAPS", std::ranges::any_of(layers, &LayerChoices::wraps)},
       {"OUTLINE", layers.front().outline}},
      {8, 8, 1});
}

gpu::KernelSpec extinction_kernel(const PassChoices& pass, const LayerChoices& layer) {
  std::vector slots{writes("coarse", "float"), reads("extras", "vec4")};
  if (pass.paged) {
    slots.insert(slots.end(), {reads("block_map", "vec2"), writes("marks", "uint"), writes("reports", "uint"),
                               writes("filled", "uint")});
  }
  gpu::KernelSpec spec = frame_kernel("extinction", slots,
                                      {{"MODE", static_cast<int>(layer.surfaces ? Mode::iso : Mode::composite)},
                                       {"SHADING", static_cast<int>(Shading::studio)},
                                       {"POOLED", 0},
                                       {"PAGED", pass.paged},
                                       {"WRAPS", layer.wraps},
                                       {"KEEP_TAPS", 0},
                                       {"GRADIENT_OPACITY", layer.gradient_opacity}},
                                      {8, 4, 2});
  add_sampler(spec, layer.filter, pass.paged ? pass.fetch : Fetch::buffer, layer.holes);
  return spec;
}

gpu::KernelSpec smooth_kernel() {
  return frame_kernel("smooth", {reads("rough", "float"), writes("coarse", "float")}, {}, {16, 4, 1});
}

gpu::KernelSpec clear_kernel() {
  return frame_kernel("clear", {writes("rays", "vec4"), writes("planes", "uint")}, {}, {32, 4, 1});
}

gpu::KernelSpec spheres_kernel(Shading shading, bool paint) {
  // Unlit spheres would be discs.
  const Shading lit = shading == Shading::studio ? shading : Shading::headlight;
  return frame_kernel("spheres", {writes("planes", "uint"), reads("spheres", "vec4")},
                      {{"SHADING", static_cast<int>(lit)}, {"PAINT", paint}}, {64, 1, 1});
}

gpu::KernelSpec resolve_kernel(const PassChoices& pass) {
  const bool studio = pass.shading == Shading::studio;
  return frame_kernel("resolve",
                      {{"picture", gpu::Slot::Kind::picture},
                       writes("history", "vec4"),
                       reads("rays", "vec4"),
                       reads("planes", "uint"),
                       {"extinction", gpu::Slot::Kind::texture_3d}},
                      {{"MODE", static_cast<int>(pass.mode == Mode::samples ? pass.mode : Mode::composite)},
                       {"SHADING", static_cast<int>(studio ? Shading::studio : Shading::off)}},
                      {32, 8, 1});
}

gpu::KernelSpec paths_kernel(const PassChoices& pass, std::span<const LayerChoices> layers, const PathChoices& path) {
  const auto any = [&](bool LayerChoices::* choice) { return std::ranges::any_of(layers, choice); };
  const LayerChoices first = layers.empty() ? LayerChoices() : layers[0];
  std::vector slots{writes("film", "vec4"), writes("counts", "uint"), reads("extras", "vec4"),
                    reads("layer_table", "LayerParams"), reads("block_map", pass.paged ? "vec2" : "int")};
  if (pass.paged) slots.insert(slots.end(), {writes("marks", "uint"), writes("reports", "uint")});
  gpu::KernelSpec spec{"passes/paths.h",
                       "params/paths.h",
                       "PathParams",
                       slots,
                       {{"LAYERS", static_cast<int>(layers.size())},
                        {"MEDIA", static_cast<int>(std::ranges::count(layers, false, &LayerChoices::surfaces))},
                        {"FILTERS", filters_of(layers)},
                        {"POOLED", path.pooled},
                        {"PAGED", pass.paged},
                        {"WRAPS", any(&LayerChoices::wraps) || path.paints},
                        {"PAINTS", path.paints},
                        {"CUTS", pass.cuts},
                        {"GRADIENT_OPACITY", any(&LayerChoices::gradient_opacity)},
                        {"GLOWS", any(&LayerChoices::adds)},
                        {"SOLIDS", path.solids},
                        {"SURFACES", path.glossy_media || path.solids || any(&LayerChoices::surfaces)},
                        {"LIGHTS", path.lights},
                        {"SKY_MAP", path.sky_map},
                        {"CUBES_A_TURN", 4},
                        {"SHADING", static_cast<int>(Shading::off)},
                        {"SKIP", 0},
                        {"KEEP_TAPS", 0},
                        {"KNOT_TRANSFER", 1}},
                       {16, 8, 1}};
  // It saves a fifth of the time with NVIDIA's GLSL compiler, and costs as much with its OpenCL one.
  if (pass.api == gpu::Api::gl) spec.defines["SCATTERED"] = 1;
  add_sampler(spec, first.filter, layers.empty() ? Fetch::buffer : pass.fetch, path.holes);
  spec.defines["FILTER"] = first.kind();
  return spec;
}

gpu::KernelSpec majorants_kernel() {
  return frame_kernel("majorants", {writes("block_map", "int"), reads("bounds", "vec2"), reads("extras", "vec4")}, {},
                      {16, 4, 1});
}

gpu::KernelSpec develop_kernel() {
  return {
      "passes/develop.h",
      "params/paths.h",
      "PathParams",
      {{"picture", gpu::Slot::Kind::picture}, writes("rays", "vec4"), writes("planes", "uint"), reads("film", "vec4")},
      {{"SURFACES", 0}},
      {32, 8, 1}};
}

}  // namespace splinecast
