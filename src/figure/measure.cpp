#include "figure/measure.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <span>

#include "base/text.h"
#include "figure/wording.h"
#include "spline/cpu_sampler.h"

namespace splinecast {
namespace {

// In voxels. The prefilter's reach falls by 0.27 a voxel, so what lies beyond this is lost in a float's rounding.
constexpr double prefilter_reach = 14;
// Past this, a double no longer tells where in a periodic cell a point lies.
constexpr double farthest_voxel = 1e12;

// Samples a small copy of the volume around two neighbouring points and those between them, so that a click costs the
// same on a grid of any size.
void read_near(const Volume& volume, Filter filter, Edges edges, std::span<Reading> readings) {
  const glm::dmat4 voxel_from_world = glm::inverse(volume.world_from_voxel);
  const glm::dvec3 first = voxel_from_world * glm::dvec4(readings.front().position, 1);
  const glm::dvec3 last = voxel_from_world * glm::dvec4(readings.back().position, 1);
  if (!(glm::length(first) + glm::length(last) < farthest_voxel)) return;
  glm::dvec3 low = glm::floor(glm::min(first, last) - prefilter_reach);
  glm::dvec3 high = glm::ceil(glm::max(first, last) + prefilter_reach);
  Volume part;
  part.missing = volume.missing;
  part.statistics = volume.statistics;
  std::array<std::vector<int>, 3> sources;
  for (int axis = 0; axis < 3; ++axis) {
    const double size = volume.dims[axis];
    if (edges[axis] != Edge::periodic) {
      low[axis] = std::clamp(low[axis], 0.0, size - 1);
      high[axis] = std::clamp(high[axis], 0.0, size - 1);
    }
    part.dims[axis] = static_cast<int>(high[axis] - low[axis]) + 1;
    const auto start = static_cast<int>(low[axis] - size * std::floor(low[axis] / size));
    for (int i = 0; i < part.dims[axis]; ++i) sources[axis].push_back((start + i) % volume.dims[axis]);
  }
  part.voxels = Block(part.dims, volume.type, volume.scale);
  size_t next = 0;
  for (const int z : sources[2]) {
    for (const int y : sources[1]) {
      for (const int x : sources[0])
        std::memcpy(part.voxels.at(next++), volume.voxels.at(volume.index(x, y, z)), width_of(volume.type));
    }
  }
  part.world_from_voxel = volume.world_from_voxel;
  part.world_from_voxel[3] = glm::dvec4(volume.world(low), 1);

  const CpuSampler sampler(part, filter, edges);
  for (Reading& reading : readings) {
    WideSample sample{};
    sampler.sample(Points({&reading.position, 1}), SampleSink{.wide = &sample});
    reading.value = static_cast<double>(sample.value);
    reading.gradient = sample.gradient;
    const bool whole = sample.value == std::floor(sample.value) && std::abs(sample.value) < 0x1p64;
    if (filter == Filter::nearest && whole) reading.label = sample.value;
  }
}

std::string reading_in_words(const Reading& reading, const Layer& layer, const Volume& volume) {
  if (!std::isfinite(reading.value)) return "";
  if (!reading.label) return with_unit(number_label(reading.value, 5), value_symbol(volume));
  const auto named = layer.label_names.find(*reading.label);
  return with_unit(fmt::format("{:.0f}", *reading.label),
                   named == layer.label_names.end() ? value_symbol(volume) : printable(named->second));
}

}  // namespace

Reading read_field(const Volume& volume, Filter filter, Edges edges, glm::dvec3 position) {
  Reading reading{position};
  read_near(volume, filter, edges, {&reading, 1});
  return reading;
}

std::vector<LayerReading> read_layers(const Scene& scene, const LayerVolumes& volumes, glm::dvec3 position) {
  std::vector<LayerReading> readings;
  for (size_t i = 0; i < scene.layers.size(); ++i) {
    const Layer& layer = scene.layers[i];
    const Volume& volume = *volumes.at(i);
    const auto is_coloured = [&](const Layer& other) {
      return other.visible && other.colour_by == static_cast<int>(i);
    };
    if (!volume.has_voxels || (!layer.visible && std::ranges::none_of(scene.layers, is_coloured))) continue;
    const glm::dvec3 own = world_from_other_world(volume, *volumes[0]) * glm::dvec4(position, 1);
    const Reading reading = read_field(volume, layer.filter, layer.edges, own);
    readings.push_back({i, reading, reading_in_words(reading, layer, volume)});
  }
  return readings;
}

double Profile::distance(size_t i) const { return glm::distance(readings.front().position, readings[i].position); }

double Profile::force(size_t i) const {
  return -glm::dot(readings[i].gradient, glm::normalize(readings.back().position - readings.front().position));
}

Profile read_profile(const Volume& volume, Filter filter, Edges edges, const Segment& line) {
  const auto& [from, to] = line;
  constexpr size_t count = 801;
  Profile profile{filter, std::vector<Reading>(count)};
  for (size_t i = 0; i < count; ++i) profile.readings[i].position = glm::mix(from, to, i / (count - 1.0));
  const double voxels = glm::length(glm::inverse(glm::dmat3(volume.world_from_voxel)) * (to - from));
  const auto run = static_cast<size_t>(std::clamp<double>(count * 2 * prefilter_reach / (voxels + 1), 1, count));
  for (size_t i = 0; i < count; i += run) {
    read_near(volume, filter, edges, std::span(profile.readings).subspan(i, std::min(run, count - i)));
  }
  return profile;
}

std::vector<Profile> read_profiles(const Scene& scene, const Volume& volume) {
  if (!scene.line || scene.line->from == scene.line->to) return {};
  const Layer& layer = scene.first();
  const Filter smooth = layer.filter == Filter::linear ? Filter::cubic : layer.filter;
  return {read_profile(volume, Filter::linear, layer.edges, *scene.line),
          read_profile(volume, smooth, layer.edges, *scene.line)};
}

std::string profiles_as_csv(const std::vector<Profile>& profiles) {
  std::string text = "distance,x,y,z";
  for (const Profile& profile : profiles) text += fmt::format(",value_{0},force_{0}", name(profile.filter));
  for (size_t i = 0; i < profiles.front().readings.size(); ++i) {
    const glm::dvec3 at = profiles.front().readings[i].position;
    text += fmt::format("\n{},{},{},{}", profiles.front().distance(i), at.x, at.y, at.z);
    for (const Profile& profile : profiles) {
      const Reading& reading = profile.readings[i];
      text += fmt::format(",{},{:.9g}",
                          reading.label ? fmt::format("{:.0f}", *reading.label) : fmt::format("{:.12g}", reading.value),
                          profile.force(i));
    }
  }
  return text + "\n";
}

}  // namespace splinecast
