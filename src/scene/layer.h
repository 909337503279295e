// One volume or molecule of a scene, and how it looks.
#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <map>
#include <optional>
#include <vector>

#include "data/options.h"
#include "data/read_options.h"
#include "data/voxel_view.h"

namespace splinecast {

struct Source {
  std::string input;  // a file, a folder or example:NAME
  ReadOptions options;
  std::string checksum;              // that the data must have; empty for any
  std::optional<glm::dmat4> affine;  // world from voxel, in place of the file's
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
  double opacity_length = 1;   // world units of the first layer
  bool label_colours = false;  // each label has a colour of its own, and the knots give only the opacity
  bool operator==(const Transfer&) const = default;

  glm::dvec4 at(double value) const;
};

// Layers that mix absorb each other's light. One that adds absorbs only its own, as fluorescence nearly does.
enum class Blend { mix, add };
SPLINECAST_NAMES(Blend, "mix", "add")

// How labels are drawn on slices.
enum class LabelStyle { fill, outline };
SPLINECAST_NAMES(LabelStyle, "fill", "outline")

enum class AtomStyle { ball_and_stick, sticks, spheres, backbone };
SPLINECAST_NAMES(AtomStyle, "ball-and-stick", "sticks", "spheres", "backbone")

// scene/appearance.h turns these into what is drawn.
struct Layer {
  std::string name;
  Source source;
  bool visible = true;  // a hidden layer can still colour another's surfaces
  bool cut = true;      // by the scene's clips, crop and cutaway
  Filter filter = Filter::cubic;
  Edges edges{};

  Transfer transfer;
  // Opacity is scaled by min(1, |gradient| / this), in values per world unit. 0 turns that off.
  double gradient_opacity = 0;
  std::optional<glm::dvec3> colour;  // in place of the knots' colours
  std::string colour_map;            // the same; empty for none
  std::optional<glm::dvec2> range;   // the values at the ends of the colours
  double threshold = 0;              // values of a smaller size are hidden
  double opacity = 1;
  Blend blend = Blend::mix;
  bool grey_slices = false;           // from black at the first knot to white at the last, not in the knots' colours
  std::optional<WindowLevel> window;  // the slices' own scale, in place of the knots and the range

  std::vector<double> iso;
  std::optional<int> colour_by;  // the layer whose values colour these surfaces

  std::string label_table;                   // a file; its colours are in `transfer`
  std::map<Exact, std::string> label_names;  // from that file or the volume's own
  std::vector<Exact> hidden_labels;
  std::optional<Exact> only_label;
  LabelStyle label_style = LabelStyle::fill;
  bool smooth_labels = false;  // in 3D, with the filter `nearest`

  bool atoms = true;
  bool bonds = true;
  AtomStyle atom_style = AtomStyle::ball_and_stick;
  bool cell = true;

  bool operator==(const Layer&) const = default;
};

}  // namespace splinecast
