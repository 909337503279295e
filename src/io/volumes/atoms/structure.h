// What the readers of atoms share. Lengths are in angstrom.
#pragma once

#include "io/streams/text_reader.h"
#include "io/volumes/format.h"

namespace splinecast::io {

// One model of a file, or one frame of a trajectory.
struct Structure {
  std::vector<Atom> atoms;
  std::optional<Cell> cell;
  glm::bvec3 periodic{false};  // along the cell's edges, which may be 0 where it is not
  int64_t models = 1;          // in the whole file
  std::vector<std::string> warnings;

  // Refuses one past the limit.
  void add(const Atom& atom);
};

// With a along x, and b in the xy plane. Empty where the numbers make no cell, or the 1 x 1 x 1 that stands for none.
std::optional<Cell> cell_from(glm::dvec3 lengths, glm::dvec3 degrees);

// `read` parses the whole text, and keeps the model of that number. The models become times.
std::unique_ptr<VolumeSource> open_structure(const Request& request, Structure (*read)(TextReader&, int model));

}  // namespace splinecast::io
