// All that decides a picture, as one comparable value. Positions are in the first layer's world coordinates.
#pragma once

#include <memory>

#include "data/volume.h"
#include "scene/layer.h"
#include "scene/lighting.h"

namespace splinecast {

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

enum class Shading { off, headlight, studio, path };
SPLINECAST_NAMES(Shading, "off", "headlight", "studio", "path")

// The part that is drawn, as shares of the first layer's box (of all repeats) along its axes. A side that has not
// been moved cuts nothing.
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

// `quad` sets three slices through the crosshair beside the 3D view. `mosaic` is rows of parallel slices.
enum class Layout { single, quad, mosaic };
SPLINECAST_NAMES(Layout, "single", "quad", "mosaic")

// By the axis that they lie across.
enum class SliceAxis { sagittal, coronal, axial };
SPLINECAST_NAMES(SliceAxis, "sagittal", "coronal", "axial")

struct Mosaic {
  SliceAxis axis = SliceAxis::axial;
  int slices = 12;
  std::optional<glm::dvec2> range;  // the coordinates of the first and the last; empty to spread them through the crop
  bool operator==(const Mosaic&) const = default;
};

// A ruler has two points. An angle has three, with its vertex in the middle.
struct Measurement {
  std::string name;
  std::vector<glm::dvec3> points;
  bool operator==(const Measurement&) const = default;
};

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
  bool crosshair = true;
  bool time_stamp = false;
  bool operator==(const Annotations&) const = default;
};

constexpr size_t most_layers = 32;
// That are visible, or colour another's surfaces.
constexpr size_t most_drawn_volumes = 10;

struct Scene {
  // Never empty. The first sets the world, and is the one that is cropped, repeated, measured along a line and felt by
  // particles.
  std::vector<Layer> layers{1};
  Camera camera;

  Mode mode = Mode::composite;
  Shading shading = Shading::headlight;
  Lighting lighting;  // for `path`
  glm::dvec3 background{0};
  bool transparent = false;

  double step = 0.5;  // voxels of the finest axis that is drawn
  bool skip = true;
  int refine = 1;  // jittered frames averaged into the picture, or paths for each pixel

  std::vector<glm::dvec4> clips;  // each keeps dot(xyz, p) <= w
  Crop crop;
  std::optional<glm::dvec3> cutaway;  // the corner between this point and the eye is removed
  glm::ivec3 repeat{1};               // copies of a periodic cell along the grid's axes
  Particles particles;

  Layout layout = Layout::single;
  glm::dvec3 crosshair{0};
  double slice_zoom = 1;                   // at 1 the slices show the whole box
  std::optional<glm::dvec3> slice_centre;  // what lies in the middle of each; empty for the box's centre
  bool radiological = false;               // slices have the patient's right on the left
  Mosaic mosaic;
  Annotations annotations;
  std::optional<glm::dvec3> probe;  // marked with the field's value
  std::optional<Segment> line;      // marked with its length
  std::vector<Measurement> rulers, angles;

  Layer& first() { return layers.front(); }
  const Layer& first() const { return layers.front(); }
  bool traces_paths() const { return shading == Shading::path && (mode == Mode::composite || mode == Mode::iso); }
  bool operator==(const Scene&) const = default;
};

struct Movie {
  std::vector<Scene> keyframes;
  std::optional<double> seconds;
  bool plays = false;  // through the layers' times
  bool operator==(const Movie&) const = default;
};
constexpr size_t most_keyframes = 64;

// One for each layer of a Scene, hidden or not.
using LayerVolumes = std::vector<std::shared_ptr<const Volume>>;

// Takes every position and length to another world. `new_from_old` scales all directions alike, and may reverse axes.
void change_world(Scene& scene, const glm::dmat4& new_from_old);

// Fails as wrong usage past `most_layers`.
void check_layer_count(size_t count);
// Fails as wrong usage, with the cause, where `scene` cannot be drawn.
void validate(const Scene& scene);

// Without the marks, and the placing and the windows of the slices, which the raycaster does not read.
inline Scene without_figure(Scene scene) {
  scene.crosshair = {};
  scene.slice_zoom = 1;
  scene.slice_centre.reset();
  scene.annotations = {};
  scene.probe.reset();
  scene.line.reset();
  scene.radiological = false;
  scene.mosaic = {};
  scene.rulers = scene.angles = {};
  for (Layer& layer : scene.layers) layer.window.reset();
  return scene;
}

}  // namespace splinecast
