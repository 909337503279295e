// XCrySDen's structure files. Each 3D grid is a frame.
#include <glm/glm.hpp>
#include <set>

#include "base/numbers.h"
#include "base/text.h"
#include "data/elements.h"
#include "data/frame_choice.h"
#include "io/input_limits.h"
#include "io/volumes/format.h"
#include "io/volumes/grid_list.h"
#include "io/volumes/layout.h"
#include "io/volumes/titles.h"
#include "io/writers/notes.h"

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

// The intervals between an XSF grid's points, which lie at both ends of each span.
glm::ivec3 xsf_intervals(const ListedGrid& grid) { return glm::max(grid.voxels.dims - 1, 1); }

// Whether each axis of the grid spans whole steps of the lattice, to a small part of a voxel.
bool spans_lattice(const ListedGrid& grid, const glm::dmat3& lattice) {
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec3 step = grid.world_from_voxel[axis];
    const glm::dvec3 span = step * static_cast<double>(xsf_intervals(grid)[axis]);
    const glm::dvec3 nearest = lattice * glm::round(glm::inverse(lattice) * span);
    if (!(glm::distance(span, nearest) < 0.02 * glm::length(step))) return false;
  }
  return true;
}

// A last plane repeats the first if it is far closer to it than either is to its other neighbour. The values' range is
// no measure of that, since a density is tiny at most walls.
bool last_planes_repeat(ListedGrid& grid) {
  const glm::ivec3 dims = grid.voxels.dims;
  const std::span<const double> values = grid.voxels.as<double>();
  double mismatch = 0, change = 0, size = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const int last = dims[axis] - 1, across = (axis + 1) % 3, down = (axis + 2) % 3;
    for (glm::ivec3 voxel(0); last > 0 && voxel[down] < dims[down]; ++voxel[down]) {
      for (voxel[across] = 0; voxel[across] < dims[across]; ++voxel[across]) {
        const auto at = [&](int place) {
          voxel[axis] = place;
          const double value = values[grid.voxels.index(voxel.x, voxel.y, voxel.z)];
          return std::isfinite(value) ? value : 0;
        };
        mismatch += std::abs(at(last) - at(0));
        change += (std::abs(at(1) - at(0)) + std::abs(at(last) - at(last - 1))) / 2;
        size += std::abs(at(0));
      }
    }
  }
  constexpr double rounding = 1e-5;  // of the digits that are written
  return mismatch <= 0.1 * change + rounding * size;
}

class XsfReader {
 public:
  explicit XsfReader(const Request& request) : stream_(open_stream(request)), text_(stream_) {}

  std::unique_ptr<VolumeSource> open(const ReadOptions& options) {
    std::string comments;
    while (const auto line = text_.filled_line()) {
      if (!line->starts_with('#')) {
        read_section(*line);
      } else if (grids_.empty()) {
        comments += *line + '\n';
      }
    }
    if (grids_.empty()) fail("the file holds no 3D grid (BEGIN_DATAGRID_3D){}", in_block_ ? ", and is cut short" : "");
    GridInfo info{.unit = "angstrom", .axes = frame_axes()};
    if (in_block_) info.warnings.emplace_back("END_BLOCK_DATAGRID is missing, so later grids may have been cut off");
    text_.report_overflows(info.warnings);
    read_notes(comments, info);

    const int chosen = chosen_frames(info, options).front();
    const Heading& heading = headings_[chosen];
    if (info.quantity == Quantity::unknown) read_title(heading.title, info);
    // A grid has the last structure before it, or else the first after it.
    if (!cells_.empty()) info.cell = cells_[std::max<size_t>(heading.cells_before, 1) - 1];
    if (!structures_.empty()) info.atoms = structures_[std::max<size_t>(heading.structures_before, 1) - 1];
    if (crystal_ && info.cell && spans_lattice(grids_[chosen], info.cell->edges)) make_periodic(chosen, info);
    return open_grid_list(std::move(info), std::move(grids_), chosen);
  }

 private:
  struct Heading {
    std::string name;
    std::string title;  // of the block and the grid
    size_t cells_before = 0;
    size_t structures_before = 0;
  };

  std::vector<FrameAxis> frame_axes() const {
    const int64_t times = std::ssize(grids_) % steps_ == 0 ? steps_ : 1, count = std::ssize(grids_) / times;
    std::vector<std::string> names;
    names.reserve(count);
    for (int64_t i = 0; i < count; ++i) names.push_back(headings_[i].name);
    if (std::ranges::count(names, "") > 0 || std::ssize(std::set(names.begin(), names.end())) < count) names.clear();
    Layout layout;
    layout.add_axis(Layout::by_grid, FrameAxis::Kind::component, count, names);
    layout.add_axis(Layout::by_grid, FrameAxis::Kind::time, times);
    return layout.axes;
  }

  // Leaves one period in each grid that lies as the chosen one does. They are judged together, since a constant grid
  // cannot tell.
  void make_periodic(int chosen, GridInfo& info) {
    std::vector<ListedGrid*> alike;
    for (ListedGrid& grid : grids_) {
      if (grid.voxels.dims == grids_[chosen].voxels.dims && grid.world_from_voxel == grids_[chosen].world_from_voxel)
        alike.push_back(&grid);
    }
    const bool repeated = std::ranges::all_of(alike, [](ListedGrid* grid) { return last_planes_repeat(*grid); });
    for (ListedGrid* grid : alike) {
      const glm::ivec3 intervals = xsf_intervals(*grid);
      if (repeated) {
        grid->voxels = grid->voxels.cropped({.high = intervals});
      } else {
        grid->world_from_voxel *= affine(glm::dvec3(intervals) / glm::dvec3(grid->voxels.dims));
      }
    }
    info.periodic = true;
    if (!repeated) {
      info.warnings.emplace_back(
          "the grid spans the crystal's cell, but its last planes do not repeat the first; its points are taken as one "
          "period, with a step of the span over their number");
    }
  }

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
      keyword.starts_with("datagrid2d") ? skip_plane() : read_grid(line);
      require_grid_end();
    } else if (in_block_) {
      title_ = line;
    } else if (keyword == "animsteps") {
      steps_ = std::max(parse_integer(split_words(line).back()).value_or(1), 1LL);
    } else if (keyword == "crystal") {
      crystal_ = true;
    } else if (keyword == "dim-group") {
      crystal_ = text_.number_line("DIM-GROUP", 1)[0] == 3;
    } else if (keyword == "primvec") {
      const glm::dmat3 edges{text_.vector_line("PRIMVEC"), text_.vector_line("PRIMVEC"), text_.vector_line("PRIMVEC")};
      cells_.push_back({.edges = edges});
    } else if (keyword == "primcoord" || keyword == "atoms") {
      read_atoms(keyword == "primcoord");
    }
  }

  void read_atoms(bool counted) {
    if (!counted && !cells_.empty() && !structures_.empty()) return;  // a crystal's ATOMS are copies made for drawing
    structures_.emplace_back();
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
    if (std::ssize(structures_.back()) == max_atoms) text_.fail("the atoms pass the limit of {}", max_atoms);
    structures_.back().push_back(atom);
  }

  void skip_plane() {
    const Layout layout{.dims = {text_.integer("the grid's size"), text_.integer("the grid's size"), 1}};
    for (int i = 0; i < 3; ++i) text_.vector("the grid's origin and spans");
    text_.require_samples(layout.value_count());
    text_.skip_samples(layout.value_count());
  }

  // `line` is such as BEGIN_DATAGRID_3D_name.
  void read_grid(const std::string& line) {
    glm::i64vec3 dims(0);
    for (int axis = 0; axis < 3; ++axis) dims[axis] = text_.integer("the grid's size");
    const glm::dvec3 origin = text_.vector("the grid's origin");
    glm::dmat3 axes(1);
    for (int axis = 0; axis < 3; ++axis)
      axes[axis] = text_.vector("a spanning vector") / std::max(static_cast<double>(dims[axis]) - 1, 1.0);
    if (grids_.size() == max_frames) text_.fail("the grids pass the limit of {}", max_frames);
    grids_.push_back({affine(complete_axes(axes, axes[2] == glm::dvec3(0) && dims.z == 1 ? 2 : 3), origin),
                      read_text_grid(text_, dims)});
    const size_t name_start = std::min(line.find_first_not_of("_ ", lowercase(line).find("3d") + 2), line.size());
    headings_.push_back({printable(line.substr(name_start, max_word_bytes)),
                         title_.substr(0, max_word_bytes) + ' ' + line, cells_.size(), structures_.size()});
  }

  void require_grid_end() {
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
  std::vector<ListedGrid> grids_;
  std::vector<Heading> headings_;  // of each grid
  std::vector<Cell> cells_;
  std::vector<std::vector<Atom>> structures_;
  int64_t steps_ = 1;
  bool crystal_ = false;
  bool in_atoms_ = false;
  bool in_block_ = false;
  std::string title_;  // of the block
};

std::unique_ptr<VolumeSource> open_xsf(const Request& request) { return XsfReader(request).open(request.options); }

}  // namespace

extern const Format xsf_format{.name = "xsf", .extensions = ".xsf .axsf", .resembles = resembles_xsf, .open = open_xsf};

}  // namespace splinecast::io
