// All that decides a picture, as one comparable value. Positions are in the volume's world coordinates.
#pragma once

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <optional>
#include <vector>

#include "data/options.h"
#include "data/read_options.h"

namespace splinecast {

struct Source {
  std::string input;  // a file, a folder or example:NAME
  ReadOptions options;
  std::string checksum;  // that the data must have; empty for any
  bool operator==(const Source&) const = default;
};

struct Knot {
  double value = 0;
  glm::dvec4 rgba{0};  // 0 to 1; a is the share absorbed over the opacity length
  bool operator==(const Knot&) const = default;
};

// Linear between knots and constant beyond them.
struct Transfer {
  std::vector<Knot> knots;     // at least one, sorted; two at one value make a step
  double opacity_length = 1;   // world units of the main volume
  bool label_colours = false;  // each label has a colour of its own, and the knots give only the opacity
  bool operator==(const Transfer&) const = default;

  glm::dvec4 at(double value) const;
};

struct Camera {
  glm::dvec3 eye{0, -1, 0};
  glm::dvec3 target{0};
  glm::dvec3 up{0, 0, 1};
  double fov = 30;   // vertical, degrees
  double ortho = 0;  // the view's height; 0 for perspective
  bool operator==(const Camera&) const = default;
};

// `slice` is the plane through the camera's target that faces the eye, in the transfer function's colours.
// `samples` is `composite`, coloured by each pixel's sample count.
enum class Mode { composite, mip, minip, xray, iso, slice, samples };
SPLINECAST_NAMES(Mode, "composite", "mip", "minip", "xray", "iso", "slice", "samples")
// Whether each ray gives one value, shown in the transfer function's colour alone.
inline bool projects(Mode mode) { return mode != Mode::composite && mode != Mode::samples && mode != Mode::iso; }

enum class Shading { off, headlight, studio };
SPLINECAST_NAMES(Shading, "off", "headlight", "studio")

// `blend` draws the overlay as a second medium; `colour` paints the main volume's iso-surfaces with it.
enum class OverlayMode { blend, colour };
SPLINECAST_NAMES(OverlayMode, "blend", "colour")

struct Overlay {
  Source source;  // no input: no overlay
  OverlayMode mode = OverlayMode::blend;
  Filter filter = Filter::cubic;
  Transfer transfer;
  bool operator==(const Overlay&) const = default;
};

// The part that is drawn, as shares of the box (of all repeats) along the grid's axes.
struct Crop {
  glm::dvec3 low{0};
  glm::dvec3 high{1};
  bool operator==(const Crop&) const = default;
};

// Particles released at rest, evenly through a ball, and moved as `trace` moves them.
struct Particles {
  int count = 0;
  glm::dvec3 centre{0};
  double spread = 1;  // the ball's radius
  double charge = 1;
  double damping = 0;
  double dt = 0.01;
  int steps = 0;  // taken since the release
  int trail = 8;  // past positions drawn
  bool operator==(const Particles&) const = default;
};

// `quad` sets three slices through the crosshair beside the 3D view.
enum class Layout { single, quad };
SPLINECAST_NAMES(Layout, "single", "quad")

struct Segment {
  glm::dvec3 from{0};
  glm::dvec3 to{0};
  bool operator==(const Segment&) const = default;
};

struct Annotations {
  bool orientation = false;
  bool axes = false;
  bool scale_bar = false;
  bool colour_bar = false;
  bool operator==(const Annotations&) const = default;
};

struct Scene {
  Source source;
  Filter filter = Filter::cubic;
  Edges edges{};
  Camera camera;

  Mode mode = Mode::composite;
  Transfer transfer;
  // Opacity is scaled by min(1, |gradient| / this), in values per world unit. 0 turns that off.
  double gradient_opacity = 0;
  std::vector<double> iso;
  Shading shading = Shading::headlight;
  glm::dvec3 background{0};
  bool transparent = false;

  double step = 0.5;  // voxels of the finest axis
  bool skip = true;
  int refine = 1;  // jittered frames averaged into the picture

  std::vector<glm::dvec4> clips;  // each keeps dot(xyz, p) <= w
  Crop crop;
  glm::ivec3 repeat{1};  // copies of a periodic cell along the grid's axes
  Overlay overlay;
  bool atoms = true;
  bool cell = true;
  Particles particles;

  Layout layout = Layout::single;
  glm::dvec3 crosshair{0};
  double slice_zoom = 1;                   // at 1 the slices show the whole box
  std::optional<glm::dvec3> slice_centre;  // what lies in the middle of each; empty for the box's centre
  bool grey_slices = false;  // from black at the first knot to white at the last, not in the knots' colours
  Annotations annotations;
  std::optional<glm::dvec3> probe;  // marked with the field's value
  std::optional<Segment> line;      // marked with its length

  bool operator==(const Scene&) const = default;
};

// Fails as wrong usage, with the cause, where `scene` cannot be drawn.
void validate(const Scene& scene);

// Without the marks, and the placing of the slices, which the raycaster does not read.
inline Scene without_figure(Scene scene) {
  scene.crosshair = {};
  scene.slice_zoom = 1;
  scene.slice_centre.reset();
  scene.annotations = {};
  scene.probe.reset();
  scene.line.reset();
  return scene;
}

}  // namespace splinecast
