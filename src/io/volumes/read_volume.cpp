#include "io/volumes/read_volume.h"

#include <algorithm>
#include <glm/glm.hpp>
#include <set>

#include "base/text.h"
#include "data/examples.h"
#include "io/streams/seek_index.h"
#include "io/volumes/format.h"

namespace splinecast {
namespace {

constexpr std::string_view example_prefix = "example:";

Volume read_stored_volume(const std::string& input, const ReadOptions& options, const Progress& progress,
                          io::SeekIndex* index) {
  if (input.starts_with(example_prefix)) {
    if (options.frame != 0) fail("there is no frame {}: an example has only frame 0", options.frame);
    return make_example(std::string_view(input).substr(example_prefix.size()));
  }
  const std::filesystem::path path = input;
  const io::Format& format = io::identify(path, options);
  Volume volume = format.read({path, options, progress, index});
  volume.format = format.name;
  if (format.name != "raw" && (options.dims || options.offset || !options.endian.empty() ||
                               (!options.type.empty() && options.type != volume.stored_type))) {
    volume.warnings.emplace_back(
        "--dims, --type, --endian and --offset are for raw files, and are ignored; --format raw forces them");
  }
  const std::filesystem::path whole = absolute(path).lexically_normal();
  volume.name = printable((whole.has_filename() ? whole : whole.parent_path()).filename().string());
  return volume;
}

// Atoms and the cell keep their places in the grid.
void override_geometry(Volume& volume, const ReadOptions& options) {
  if (options.spacing && volume.unit == "voxel") volume.unit = "unspecified";
  if (!options.unit.empty()) volume.unit = io::length_unit(options.unit);
  if (!options.spacing && !options.origin) return;

  const glm::dmat4 voxel_from_old = glm::inverse(volume.world_from_voxel);
  if (options.origin) volume.world_from_voxel[3] = glm::dvec4(*options.origin, 1);
  for (int axis = 0; options.spacing && axis < 3; ++axis) {
    glm::dvec4& step = volume.world_from_voxel[axis];
    step = (std::isnormal(glm::length(step)) ? glm::normalize(step) : glm::dmat4(1)[axis]) * (*options.spacing)[axis];
  }
  const glm::dmat4 new_from_old = volume.world_from_voxel * voxel_from_old;
  for (Atom& atom : volume.atoms) atom.position = new_from_old * glm::dvec4(atom.position, 1);
  if (volume.cell) {
    volume.cell =
        Cell{new_from_old * glm::dvec4(volume.cell->origin, 1), glm::dmat3(new_from_old) * volume.cell->edges};
  }
}

void check_atoms(const Volume& volume) {
  double size = volume.cell ? glm::length(volume.cell->edges * glm::dvec3(1) + volume.cell->origin) : 0;
  for (const Atom& atom : volume.atoms) size += glm::length(atom.position);
  if (!std::isfinite(size)) fail("the position of an atom or of the cell is not finite");
}

}  // namespace

Volume read_volume(const std::string& input, const ReadOptions& options, const Progress& progress,
                   io::SeekIndex* index) {
  return io::with_context(printable(input), [&] {
    Volume volume = read_stored_volume(input, options, progress.part(0, 0.95), index);
    override_geometry(volume, options);
    finish(volume);
    check_atoms(volume);
    std::set<std::string> said;
    std::erase_if(volume.warnings, [&](const std::string& warning) { return !said.insert(warning).second; });
    progress(1);
    return volume;
  });
}

void read_later_frames(const std::string& input, ReadOptions options, const Volume& first,
                       const std::function<void(Volume)>& receive) {
  io::SeekIndex index;
  int next = 1;
  const auto in_passing = [&](const LargeVector<float>& samples) {
    Volume frame = first;
    frame.samples = samples;
    frame.frame = next++;
    finish(frame);
    receive(std::move(frame));
  };
  if (first.frames > 1)
    io::with_context(printable(input), [&] {
      io::identify(input, options).read({input, options, {}, &index, in_passing});
    });
  for (options.frame = next; options.frame < first.frames; ++options.frame) {
    Volume frame = read_volume(input, options, {}, &index);
    // DICOM's positions are rounded anew for each frame.
    const double apart = io::grid_distance(frame.world_from_voxel, first.world_from_voxel, first.dims);
    if (frame.dims != first.dims || apart > 0.05 * first.finest_spacing()) {
      fail("{}: frame {} lies on another grid than frame 0; take one at a time with --frame", printable(input),
           options.frame);
    }
    receive(std::move(frame));
  }
}

}  // namespace splinecast
