// The path tracer's lights, matter and film.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/image.h"
#include "data/options.h"

namespace splinecast {

// Area lights that move with the camera.
enum class Lights { none, studio, side, back };
SPLINECAST_NAMES(Lights, "none", "studio", "side", "back")

enum class ToneMap { filmic, off };
SPLINECAST_NAMES(ToneMap, "filmic", "off")

struct Sky {
  glm::dvec3 colour{1};
  std::string file;                       // a panorama in place of the colour
  std::shared_ptr<const FloatImage> map;  // what it holds
  bool operator==(const Sky&) const = default;
};

struct Lighting {
  std::optional<Sky> sky;  // empty for a soft white light that is not seen itself
  bool shows_sky = true;
  double sky_turn = 0;  // degrees
  Lights lights = Lights::studio;
  double anisotropy = 0;
  double surface = 1;
  double aperture = 0;  // the lens's diameter over its distance from the target
  ToneMap tone_map = ToneMap::filmic;
  double exposure = 0;  // stops
  bool denoise = true;
  int seed = 0;
  bool operator==(const Lighting&) const = default;
};

// For each pixel, where no number is given.
constexpr int usual_paths = 128;
// The window refines until the view changes, so it can afford more.
constexpr int usual_paths_in_window = 1024;
constexpr int usual_refinements_in_window = 16;  // without paths

}  // namespace splinecast
