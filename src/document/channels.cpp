#include "document/channels.h"

#include <algorithm>
#include <glm/common.hpp>

#include "base/text.h"
#include "scene/colour_map.h"

namespace splinecast {
namespace {

struct ChannelPlace {
  const FrameAxis* axis = nullptr;  // null where there are no channels
  size_t index = 0;
};

ChannelPlace channel_place(const Volume& volume) {
  int rest = volume.frame;
  for (const FrameAxis& axis : volume.axes) {
    if (axis.kind == FrameAxis::Kind::channel && axis.count > 1) return {&axis, static_cast<size_t>(rest % axis.count)};
    rest /= axis.count;
  }
  return {};
}

// Many programs write white for every channel, which says nothing.
bool has_own_colours(const FrameAxis& axis) {
  return std::ranges::adjacent_find(axis.colours, std::not_equal_to()) != axis.colours.end();
}

struct Dye {
  glm::dvec3 colour;
  std::string_view names;
};

// Channels with other names take these in order. Magenta stands for red, which many readers cannot tell from green.
constexpr Dye dyes[] = {{{0.1, 1, 0.2}, "gfp fitc 488 green"},
                        {{1, 0.15, 0.85}, "cherry rfp tritc tomato texas cy3 555 561 568 594 red"},
                        {{0.15, 0.4, 1}, "dapi hoechst bfp 405 blue"},
                        {{1, 0.75, 0.1}, "yfp cy5 633 640 647"},
                        {{0.1, 0.95, 1}, "cfp cyan"},
                        {{1, 0.2, 0.1}, ""},
                        {{0.8, 0.8, 0.8}, "bright phase trans"}};

}  // namespace

bool has_true_colours(const Volume& volume) {
  const FrameAxis* axis = channel_place(volume).axis;
  return axis && axis->names.size() >= 3 && axis->names[0] == "red" && axis->names[1] == "green" &&
         axis->names[2] == "blue";
}

bool is_alpha_channel(const Volume& volume) {
  const auto [axis, index] = channel_place(volume);
  return axis && !axis->names.empty() && axis->names[index] == "alpha";
}

bool is_light_channel(const Volume& volume) {
  const FrameAxis* axis = channel_place(volume).axis;
  if (!axis || volume.inverted) return false;
  // Several segmentations may share a file, but plain patches of light on a background are none.
  return volume.quantity != Quantity::labels || volume.statistics.min > 0 || has_own_colours(*axis);
}

glm::dvec3 channel_colour(const Volume& volume) {
  const auto [axis, index] = channel_place(volume);
  if (!axis || is_alpha_channel(volume) || (!axis->names.empty() && axis->names[index] == "grey")) return glm::dvec3(1);
  if (has_own_colours(*axis) && axis->colours[index] != glm::dvec3(0)) return axis->colours[index];
  // A converted file keeps only the names.
  if (has_true_colours(volume) && index < 3) return glm::dmat3(1)[static_cast<int>(index)];

  std::vector<size_t> owners(std::size(dyes), SIZE_MAX);
  for (size_t dye = 0; dye < owners.size(); ++dye) {
    for (size_t channel = 0; channel < axis->names.size() && owners[dye] == SIZE_MAX; ++channel) {
      const std::string name = lowercase(axis->names[channel]);
      const auto is_named = [&](std::string_view word) { return name.find(word) != name.npos; };
      if (std::ranges::count(owners, channel) == 0 && std::ranges::any_of(split_words(dyes[dye].names), is_named))
        owners[dye] = channel;
    }
  }
  for (size_t channel = 0; channel <= index; ++channel) {
    const auto free = std::ranges::find(owners, SIZE_MAX);
    if (free != owners.end() && std::ranges::count(owners, channel) == 0) *free = channel;
  }
  const auto own = std::ranges::find(owners, index);
  return own == owners.end() ? label_colour(static_cast<long long>(index)) : dyes[own - owners.begin()].colour;
}

glm::dvec2 channel_range(const Survey& survey) {
  const Distribution& values = survey.values;
  const double median = values.quantile(0.5);
  const double spread = median - values.quantile(0.16);
  const double most = survey.volume.statistics.max;
  // A few small spots may be all that is not noise.
  if (values.high() <= median + 5 * spread && most > median + 10 * spread) return {median + 4 * spread, most};

  const double edge = survey.threshold(values.low(), values.high());
  const double dark = values.share_below(edge);
  const double background = std::clamp(values.quantile(dark / 2), values.low(), edge);
  const double noise = background - values.quantile(0.16 * dark);
  return {std::min(background + 3 * noise, glm::mix(background, edge, 0.6)), values.high()};
}

}  // namespace splinecast
