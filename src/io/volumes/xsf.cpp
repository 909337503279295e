// XCrySDen's structure files. Each 3D grid is a frame.
#include <glm/glm.hpp>

#include "base/numbers.h"
#include "base/text.h"
#include "data/elements.h"
#include "io/input_limits.h"
#include "io/volumes/format.h"
#include "io/volumes/samples.h"

namespace splinecast::io {
namespace {

bool resembles_xsf(std::string_view /*name*/, std::string_view head) {
  return head.find("PRIMVEC") != head.npos || head.find("BEGIN_BLOCK_DATAGRID") != head.npos;
}

// An element and three coordinates; forces may follow.
std::optional<Atom> xsf_atom(std::string_view line) {
  const std::string_view label(line.begin(), std::ranges::find_if(line, is_blank));
  const auto numbers = leading_numbers(line.substr(label.size()));
  if (numbers.size() < 3) return std::nullopt;
  return Atom{atomic_number(label), {numbers[0], numbers[1], numbers[2]}};
}

// Whether each axis of the grid spans whole steps of the lattice, to a small part of a voxel.
bool spans_lattice(const FloatFrame& volume) {
  const glm::dmat3 lattice = volume.cell->edges;
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec3 span = glm::dvec3(volume.world_from_voxel[axis]) * std::max(volume.dims[axis] - 1.0, 1.0);
    const glm::dvec3 nearest = lattice * glm::round(glm::inverse(lattice) * span);
    if (!(glm::distance(span, nearest) < 0.02 * volume.spacing()[axis])) return false;
  }
  return true;
}

bool last_planes_repeat(const FloatFrame& volume) {
  const glm::ivec3 period = glm::max(volume.dims - 1, 1);
  float largest = 0;
  float mismatch = 0;
  const float* sample = volume.samples.data();
  for (int z = 0; z < volume.dims.z; ++z) {
    for (int y = 0; y < volume.dims.y; ++y) {
      const float* first_row = &volume.samples[volume.index(0, y % period.y, z % period.z)];
      for (int x = 0; x < volume.dims.x; ++x, ++sample) {
        largest = std::max(largest, std::abs(*sample));
        mismatch = std::max(mismatch, std::abs(*sample - first_row[x == period.x ? 0 : x]));
      }
    }
  }
  return mismatch <= 0.01F * largest;
}

void drop_last_planes(FloatFrame& volume) {
  const glm::ivec3 period = glm::max(volume.dims - 1, 1);
  float* row = volume.samples.data();
  for (int z = 0; z < period.z; ++z) {
    for (int y = 0; y < period.y; ++y, row += period.x) {
      std::memmove(row, &volume.samples[volume.index(0, y, z)], period.x * sizeof(float));
    }
  }
  volume.dims = period;
  volume.samples.resize(voxel_count(period));
}

class XsfReader {
 public:
  explicit XsfReader(const Request& request)
      : stream_(open_stream(request)), text_(stream_), frame_(request.options.frame) {}

  FloatFrame read() {
    while (const auto line = text_.filled_line()) {
      if (!line->starts_with('#')) read_section(*line);
    }
    if (grids_ == 0) fail("the file holds no 3D grid (BEGIN_DATAGRID_3D){}", in_block_ ? ", and is cut short" : "");
    if (in_block_) volume_.warnings.emplace_back("END_BLOCK_DATAGRID is missing, so later grids may have been cut off");
    check_frame(frame_, grids_);
    wanted_->move_to(volume_);
    volume_.frames = grids_;
    volume_.frame = frame_;
    if (crystal_ && volume_.cell && spans_lattice(volume_)) {
      volume_.periodic = last_planes_repeat(volume_);
      if (volume_.periodic) {
        drop_last_planes(volume_);
      } else {
        volume_.warnings.emplace_back(
            "the grid spans the crystal's cell, but its last planes do not repeat the first: it is not taken as "
            "periodic");
      }
    }
    return std::move(volume_);
  }

 private:
  void read_section(const std::string& line) {
    const auto atom = in_atoms_ ? xsf_atom(line) : std::nullopt;
    if (atom) return add_atom(*atom);
    in_atoms_ = false;
    std::string keyword = lowercase(split_words(line)[0]);
    std::erase(keyword, '_');
    if (keyword.starts_with("begin") && !keyword.starts_with("beginblock")) keyword.erase(0, 5);

    if (keyword.starts_with("beginblock")) {
      if (keyword.starts_with("beginblockbandgrid")) text_.fail("band grids (BXSF) are not supported");
      in_block_ = true;
      title_.clear();
    } else if (keyword.starts_with("endblock")) {
      in_block_ = false;
    } else if (keyword.starts_with("datagrid") && parse_number(text_.peek_word())) {
      title_ += lowercase(line);
      read_grid(keyword.starts_with("datagrid2d") ? 2 : 3);
    } else if (in_block_) {
      title_ = lowercase(line);
    } else if (keyword == "crystal") {
      crystal_ = true;
    } else if (keyword == "dim-group") {
      crystal_ = text_.number_line("DIM-GROUP", 1)[0] == 3;
    } else if (keyword == "primvec") {
      const glm::dmat3 edges{text_.vector_line("PRIMVEC"), text_.vector_line("PRIMVEC"), text_.vector_line("PRIMVEC")};
      if (grids_ <= frame_ || !volume_.cell) volume_.cell = Cell{.edges = edges};
    } else if (keyword == "primcoord" || keyword == "atoms") {
      read_atoms(keyword == "primcoord");
    }
  }

  // A frame has the last structure before its grid, or else the first after it.
  void read_atoms(bool counted) {
    if (grids_ > frame_ && !volume_.atoms.empty()) return;
    if (!counted && volume_.cell && !volume_.atoms.empty()) return;  // a crystal's ATOMS are copies made for drawing
    volume_.atoms.clear();
    in_atoms_ = !counted;
    for (int64_t left = counted ? text_.whole(text_.number_line("PRIMCOORD", 1)[0], "the atom count") : 0; left > 0;
         --left) {
      const std::string line = text_.require_filled_line("the last atom");
      const auto atom = xsf_atom(line);
      if (!atom) text_.fail("{} stands where an element and three coordinates are due", excerpt(line));
      add_atom(*atom);
    }
  }

  void add_atom(const Atom& atom) {
    if (std::ssize(volume_.atoms) == max_atoms) text_.fail("the atoms pass the limit of {}", max_atoms);
    volume_.atoms.push_back(atom);
  }

  void read_grid(int rank) {
    Layout layout;
    for (int axis = 0; axis < rank; ++axis) layout.dims[axis] = text_.integer("the grid's size");
    const glm::dvec3 origin = text_.vector("the grid's origin");
    glm::dmat3 axes(1);
    for (int axis = 0; axis < rank; ++axis) {
      axes[axis] = text_.vector("a spanning vector") / std::max(static_cast<double>(layout.dims[axis]) - 1, 1.0);
    }
    const auto open = [=](TextReader& from) { return text_values(from, layout.value_count()); };
    if (rank == 3 && grids_ == frame_) {
      wanted_.emplace(layout, 0, text_, open);
      volume_.world_from_voxel =
          affine(complete_axes(axes, axes[2] == glm::dvec3(0) && layout.dims.z == 1 ? 2 : 3), origin);
      if (title_.find("orbital") != title_.npos) volume_.quantity = Quantity::orbital;
      if (title_.find("potential") != title_.npos) volume_.quantity = Quantity::potential;
    } else {
      open(text_)(nullptr, layout.value_count());
    }
    if (rank == 3 && ++grids_ > max_frames) text_.fail("the grids pass the limit of {}", max_frames);
    const std::string end = lowercase(text_.peek_word());
    if (end.starts_with("end")) return;
    text_.word();
    text_.fail("{}",
               end.empty()
                   ? "the file is cut short before END_DATAGRID"
                   : excerpt(end) + " stands where END_DATAGRID is due: there are more samples than the grid's size");
  }

  Stream stream_;
  TextReader text_;
  int frame_;
  FloatFrame volume_{.stored_type = "text", .unit = "angstrom"};
  std::optional<PendingFrame> wanted_;
  int grids_ = 0;
  bool crystal_ = false;
  bool in_atoms_ = false;
  bool in_block_ = false;
  std::string title_;  // of the block and the grid
};

FloatFrame read_xsf(const Request& request) { return XsfReader(request).read(); }

}  // namespace

extern const Format xsf_format{"xsf", ".xsf .axsf", nullptr, read_xsf, resembles_xsf};

}  // namespace splinecast::io
