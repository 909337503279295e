#include "figure/keys.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/glm.hpp>
#include <mutex>
#include <set>

#include "data/meaning.h"
#include "figure/layout.h"
#include "figure/wording.h"
#include "prelude.h"
#include "scene/appearance.h"
#include "scene/colour_map.h"

namespace splinecast::language {
using std::log2;
#include "core/heat.h"
}  // namespace splinecast::language

namespace splinecast {
namespace {

// More colours than this cannot be told apart in a list.
constexpr size_t most_listed_labels = 16;

Key key_of_sample_counts() {
  const auto ticks = [](double /*ems*/) {
    std::vector<Tick> all{{1, "\u2265255"}};
    for (const int count : {0, 10, 3, 30, 100}) all.push_back({std::log2(count + 1) / 8, std::to_string(count)});
    return all;
  };
  const auto colour_at = [](double place) {
    return glm::dvec4(language::heat(static_cast<float>(std::exp2(8 * place) - 1)), 1);
  };
  return {.name = "Samples", .unit = "per pixel", .colour_at = colour_at, .ticks = ticks};
}

// Remembered for as long as the volume lives, since the window asks in every frame.
std::shared_ptr<const std::vector<Exact>> labels_in(const std::shared_ptr<const Volume>& volume) {
  static std::mutex mutex;
  static std::map<std::weak_ptr<const Volume>, std::shared_ptr<const std::vector<Exact>>, std::owner_less<>> known;
  const std::scoped_lock lock(mutex);
  std::erase_if(known, [](const auto& entry) { return entry.first.expired(); });
  auto& labels = known[volume];
  if (!labels) labels = std::make_shared<const std::vector<Exact>>(distinct_labels(volume->in_memory()));
  return labels;
}

// Empty where there are too many.
std::vector<Swatch> label_swatches(const Layer& layer, const Transfer& transfer, const std::vector<Exact>& labels) {
  std::vector<Swatch> swatches;
  for (const Exact label : labels) {
    glm::dvec4 rgba = transfer.at(static_cast<double>(label));
    const bool hidden = layer.only_label.value_or(label) != label || std::ranges::count(layer.hidden_labels, label) > 0;
    if (label == 0 || hidden || rgba.a == 0) continue;
    if (swatches.size() == most_listed_labels) return {};
    if (transfer.label_colours) rgba = {label_colour(static_cast<long long>(std::fmod(label, 1e9L))), 1};
    const auto named = layer.label_names.find(label);
    swatches.push_back({rgba, named == layer.label_names.end() ? fmt::format("{:.0f}", label) : named->second});
  }
  return swatches;
}

// The values at the ends of the bar: those of the range or the knots, less what is clear at either end.
glm::dvec2 span_of(const Layer& layer, const Transfer& transfer, const Statistics& values) {
  const std::vector<Knot>& knots = transfer.knots;
  const auto is_seen = [](const Knot& knot) { return knot.rgba.a > 0; };
  const auto first = std::ranges::find_if(knots, is_seen);
  const auto last = std::find_if(knots.rbegin(), knots.rend(), is_seen);
  const glm::dvec2 seen(first == knots.begin() ? -INFINITY : std::prev(first)->value,
                        last == knots.rbegin() ? INFINITY : std::prev(last)->value);
  glm::dvec2 span = layer.range.value_or(glm::dvec2(layer.transfer.knots[0].value, layer.transfer.knots.back().value));
  if (span.x > span.y) std::swap(span.x, span.y);
  // A range of sizes colours both signs.
  if (layer.range && span.x >= 0 && seen.x < 0 && transfer.at(0).a == 0) span.x = -span.y;
  if (values.min > -layer.threshold && layer.threshold > 0) span.x = std::max(span.x, layer.threshold);
  span = glm::clamp(span, seen.x, seen.y);
  return span.x < span.y ? span : glm::clamp(glm::dvec2(values.min, values.max), seen.x, seen.y);
}

// The threshold and the ends of a chosen range, and then round numbers.
std::vector<Tick> value_ticks(const Layer& layer, glm::dvec2 span, double ems) {
  std::vector<Tick> ticks;
  const double width = span.y - span.x;
  // Enough figures to tell values apart on a narrow span far from zero.
  const int figures = 3 + static_cast<int>(std::log10(std::max({-span.x, span.y, width}) / width));
  const auto add = [&](double value) {
    const double place = (value - span.x) / width;
    if (std::abs(place - 0.5) < 0.5001) ticks.push_back({place, number_label(value, figures)});
  };
  for (const double sign : {1, -1}) {
    if (layer.threshold > 0) add(sign * layer.threshold);
  }
  if (layer.range) std::ranges::for_each(std::array{span.y, span.x}, add);
  const double step = round_number_within(width / std::clamp(ems / 4, 2.0, 3.0));
  for (int i = 0; i < 9; ++i) {
    const double value = (std::ceil(span.x / step - 1e-6) + i) * step;
    if (layer.threshold == 0 || std::abs(value) > layer.threshold) add(value);
  }
  return ticks;
}

// `full` is the share of the greatest opacity from which a colour is shown at full strength.
Key key_of_values(const Layer& layer, const std::shared_ptr<const Volume>& volume, Transfer transfer, double full) {
  Key key{.name = layer_title(layer, *volume), .unit = value_symbol(*volume)};
  const double densest = std::ranges::max(transfer.knots, {}, [](const Knot& knot) { return knot.rgba.a; }).rgba.a;
  if (densest == 0) return key;
  if (volume->quantity == Quantity::mask) {
    return {.swatches = {{transfer.at(volume->statistics.max), key.name}}};
  }
  if (transfer.label_colours || (is_categorical(volume->quantity) && layer.filter == Filter::nearest)) {
    key.swatches = label_swatches(layer, transfer, *labels_in(volume));
    return key;
  }
  const glm::dvec2 span = span_of(layer, transfer, volume->statistics);
  if (!(span.x < span.y) || !std::isfinite(span.y - span.x)) return key;
  key.ticks = [layer = Layer{.range = layer.range, .threshold = layer.threshold}, span](double ems) {
    return value_ticks(layer, span, ems);
  };
  key.colour_at = [transfer = std::move(transfer), span, opaque = full * densest](double place) {
    const glm::dvec4 rgba = transfer.at(glm::mix(span.x, span.y, place));
    return glm::dvec4(glm::dvec3(rgba), std::min(rgba.a / opaque, 1.0));
  };
  return key;
}

// Faint matter adds up along a ray, so in 3D its colour is seen in full.
Key key_of_layer(const Scene& view, const LayerVolumes& volumes, size_t index) {
  const Layer& layer = view.layers[index];
  if (projects(view.mode)) return key_of_values(layer, volumes[index], flat_transfer(view, index), 1);
  return key_of_values(layer, volumes[index], medium_transfer(layer), 0.1);
}

Key key_of_levels(const Layer& layer, const Volume& volume) {
  Key key{.name = layer_title(layer, volume)};
  for (const Knot& level : surface_levels(layer))
    key.swatches.insert(key.swatches.begin(),
                        {level.rgba, with_unit(number_label(level.value, 3), value_symbol(volume))});
  return key;
}

// Leaves out an empty key, and joins untitled ones into one list.
void append_key(Key key, std::vector<Key>& keys) {
  if (!key.colour_at && key.swatches.empty()) return;
  if (key.name.empty() && !key.colour_at && !keys.empty() && keys.back().name.empty() && !keys.back().colour_at) {
    keys.back().swatches.push_back(key.swatches.front());
  } else {
    keys.push_back(std::move(key));
  }
}

}  // namespace

std::vector<Key> keys_of(const Scene& scene, const LayerVolumes& volumes) {
  if (scene.mode == Mode::samples) return {key_of_sample_counts()};
  if (!scene.annotations.colour_bar) return {};
  // Values are read from the slices, where there are any.
  const bool sliced = scene.layout != Layout::single;
  const Scene view = sliced                      ? as_slice(scene, volumes)
                     : scene.mode == Mode::slice ? with_windows(scene, volumes)
                                                 : scene;
  const auto is_channel = [](const Layer& layer) {
    return layer.visible && layer.blend == Blend::add && layer.colour && layer.colour_map.empty();
  };
  const bool several_channels = std::ranges::count_if(scene.layers, is_channel) > 1;

  std::vector<Key> keys;
  std::set<size_t> painters;
  for (size_t i = 0; i < scene.layers.size(); ++i) {
    const Layer& layer = scene.layers[i];
    if (!layer.visible || !volumes[i]->has_voxels) continue;
    const bool surfaces = draws_surfaces(scene, i) && scene.layout != Layout::mosaic;
    if (surfaces && layer.colour_by && volumes[*layer.colour_by]->has_voxels) {
      painters.insert(*layer.colour_by);
    } else if (surfaces) {
      append_key(key_of_levels(layer, *volumes[i]), keys);
    }
    if (surfaces && !sliced) continue;
    const bool listed = several_channels && is_channel(layer);
    append_key(
        listed ? Key{.swatches = {{*layer.colour, layer_title(layer, *volumes[i])}}} : key_of_layer(view, volumes, i),
        keys);
  }
  for (const size_t i : painters) {
    const Layer& painter = scene.layers[i];
    const bool has_key = painter.visible && (sliced || !draws_surfaces(scene, i));
    // A painter colours in full wherever it is not quite clear.
    if (!has_key) append_key(key_of_values(painter, volumes[i], paint_transfer(painter), 1e-30), keys);
  }
  return keys;
}

}  // namespace splinecast
