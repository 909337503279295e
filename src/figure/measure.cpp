#include "figure/measure.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "base/text.h"
#include "base/words.h"
#include "figure/wording.h"
#include "spline/block_sampler.h"

namespace splinecast {
namespace {

// Costs the same on a grid of any size.
void read_at_positions(const Volume& volume, Filter filter, Edges edges, std::span<Reading> readings) {
  std::vector<glm::dvec3> positions;
  std::ranges::transform(readings, back_inserter(positions), &Reading::position);
  std::vector<WideSample> samples(positions.size());
  BlockSampler(volume, filter, edges).sample(Points(positions), {.wide = samples.data()});
  for (size_t i = 0; i < samples.size(); ++i) {
    const Exact value = samples[i].value;
    readings[i].value = static_cast<double>(value);
    readings[i].gradient = samples[i].gradient;
    if (filter == Filter::nearest && value == std::floor(value) && std::abs(value) < 0x1p64) readings[i].label = value;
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
  read_at_positions(volume, filter, edges, {&reading, 1});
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
  read_at_positions(volume, filter, edges, profile.readings);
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

double size_of(const Measurement& measurement) {
  const std::vector<glm::dvec3>& points = measurement.points;
  if (points.size() == 2) return glm::distance(points[0], points[1]);
  const glm::dvec3 one = glm::normalize(points[0] - points[1]), other = glm::normalize(points[2] - points[1]);
  return glm::degrees(std::atan2(glm::length(glm::cross(one, other)), glm::dot(one, other)));
}

std::string size_in_words(const Measurement& measurement, const GridInfo& first) {
  const double size = size_of(measurement);
  return measurement.points.size() == 2 ? length_label(size, first) : fmt::format("{:.1f}\u00b0", size);
}

std::string measurements_as_csv(const Scene& scene, const GridInfo& first) {
  std::string text = "name,kind,value,unit,x0,y0,z0,x1,y1,z1,x2,y2,z2\n";
  for (const auto* list : {&scene.rulers, &scene.angles}) {
    for (const Measurement& each : *list) {
      const bool is_ruler = list == &scene.rulers;
      text += fmt::format("{},{},{:.9g},{}", csv_text(each.name), is_ruler ? "ruler" : "angle", size_of(each),
                          is_ruler ? csv_text(first.unit) : "degrees");
      for (const glm::dvec3& point : each.points) text += fmt::format(",{},{},{}", point.x, point.y, point.z);
      text += is_ruler ? ",,,\n" : "\n";
    }
  }
  return text;
}

}  // namespace splinecast
