#include "io/writers/zarr.h"

#include <blosc.h>
#include <fmt/format.h>

#include <glm/glm.hpp>

#include "base/text.h"
#include "data/halving.h"
#include "data/meaning.h"
#include "data/tiling.h"
#include "io/volumes/format.h"
#include "io/writers/ome_attributes.h"
#include "platform/parallel.h"

namespace splinecast::io {
namespace {

constexpr int chunk_side = 64;
constexpr int blosc_level = 1;

// As large as a cube of `chunk_side`, even where the grid is flat.
glm::ivec3 chunk_for(glm::ivec3 dims) {
  glm::ivec3 chunk = glm::min(dims, chunk_side);
  for (int turn = 0; turn < 36 && 2 * voxel_count(chunk) <= voxel_count(glm::ivec3(chunk_side)); ++turn)
    chunk[turn % 3] = std::min(2 * chunk[turn % 3], dims[turn % 3]);
  return chunk;
}

// Down to one chunk.
std::vector<Level> levels_to_write(const GridInfo& grid) {
  std::vector<Level> levels = all_levels({.dims = grid.dims, .world_from_voxel = grid.world_from_voxel});
  const auto last =
      std::ranges::find_if(levels, [](const Level& level) { return chunk_for(level.dims) == level.dims; });
  levels.erase(last + 1, levels.end());
  return levels;
}

// The part of a frame that is read at once, in whole chunks. As far as memory allows it covers the input's own chunks,
// then its rows and planes.
glm::ivec3 piece_to_read(const Volume& frame) {
  const glm::ivec3 chunk = chunk_for(frame.dims);
  const size_t most = std::max<size_t>(most_piece_bytes() / width_of(frame.type) / voxel_count(chunk), 1);
  glm::ivec3 counts(1);
  for (const glm::ivec3 goal : {frame.chunk, {frame.dims.x, frame.dims.y, 1}}) {
    const glm::ivec3 wanted = Tiling(glm::max(goal, 1), chunk).counts();
    for (int axis = 0; axis < 3; ++axis) {
      const size_t room = most / (voxel_count(counts) / counts[axis]);
      const size_t unit = counts[axis];
      counts[axis] = static_cast<int>(std::max(unit, std::min<size_t>(wanted[axis], room / unit * unit)));
    }
  }
  return counts * chunk;
}

}  // namespace

const OutputFormat zarr_output{.extensions = ".zarr",
                               .has_type = [](ScalarType) { return true; },
                               .notes_missing = true,
                               .time = TimeAxis::slowest};

void check_replaceable(const std::filesystem::path& path) {
  if (std::error_code ignored; !exists(path, ignored)) return;
  const auto is_own = [](const std::filesystem::directory_entry& entry) {
    const std::string name = entry.path().filename().string();
    return name == ".zgroup" || name == ".zattrs" ||
           (std::ranges::all_of(name, is_digit) && exists(entry.path() / ".zarray"));
  };
  const bool replaceable = with_context(printable(path.string()), [&] {
    return exists(path / ".zattrs") && std::ranges::all_of(std::filesystem::directory_iterator(path), is_own) &&
           zarr::Hierarchy(*zarr::folder_store(path), {}).at("").attributes.contains("splinecast");
  });
  if (!replaceable) {
    fail("{}: cannot write: it exists, and holds what `convert` did not write; delete it, or choose another name",
         printable(path.string()));
  }
}

ZarrWriter::ZarrWriter(Output& output)
    : output_(output),
      times_(output.grid.count(FrameAxis::Kind::time)),
      channels_(output.grid.frames() / times_),
      levels_(levels_to_write(output.grid)),
      ranges_(channels_, {INFINITY, -INFINITY}),
      folder_(output.path) {
  if (!runs_along_world_axes(output.grid)) {
    output.grid.warnings.emplace_back(
        "OME-Zarr cannot say that axes are turned or reversed, so only Splinecast will place this grid rightly");
  }
}

// The arrays have axes of time and channel only where there are several.
zarr::Index ZarrWriter::index_of(int time, int channel, glm::ivec3 space) const {
  zarr::Index index{space.z, space.y, space.x};
  if (channels_ > 1) index.insert(index.begin(), channel);
  if (times_ > 1) index.insert(index.begin(), time);
  return index;
}

zarr::Json ZarrWriter::array_metadata(size_t level) const {
  const ScalarType type = output_.grid.type;
  const char order = width_of(type) == 1 ? '|' : std::endian::native == std::endian::big ? '>' : '<';
  return {
      {"zarr_format", 2},
      {"shape", index_of(times_, channels_, levels_[level].dims)},
      {"chunks", index_of(1, 1, chunk_for(levels_[level].dims))},
      {"dtype", fmt::format("{}{}{}", order, name(type)[0], width_of(type))},
      {"order", "C"},
      {"fill_value", 0},
      {"filters", nullptr},
      {"dimension_separator", "/"},
      {"compressor",
       {{"id", "blosc"}, {"cname", "zstd"}, {"clevel", blosc_level}, {"shuffle", BLOSC_SHUFFLE}, {"blocksize", 0}}}};
}

// A chunk at an edge is filled up with zeros, and one of zeros alone is left out.
void ZarrWriter::write_chunk(size_t level, int number, glm::ivec3 corner, const Block& block) const {
  if (std::ranges::all_of(block.bytes, std::logical_not())) return;
  const glm::ivec3 size = chunk_for(levels_[level].dims);
  Block padded;
  if (block.dims != size) {
    padded = Block(size, block.type);
    std::ranges::fill(padded.bytes, 0);
    padded.paste(block, glm::ivec3(0));
  }
  const LargeVector<char>& whole = block.dims == size ? block.bytes : padded.bytes;
  const std::string key =
      fmt::format("{}/{}", level, fmt::join(index_of(number / channels_, number % channels_, corner / size), "/"));
  LargeVector<char> packed(whole.size() + BLOSC_MAX_OVERHEAD);
  const int count = blosc_compress_ctx(blosc_level, BLOSC_SHUFFLE, width_of(block.type), whole.size(), whole.data(),
                                       packed.data(), packed.size(), "zstd", 0, 1);
  if (count <= 0) fail("{}: Blosc cannot compress chunk {}", printable(output_.path.string()), key);
  folder_.write(key, {packed.data(), static_cast<size_t>(count)});
}

void ZarrWriter::write_finest(int number, const Volume& frame, const Progress& progress) const {
  const Tiling pieces{frame.dims, piece_to_read(frame)};
  for (size_t i = 0; i < pieces.size(); ++i) {
    const Progress part = part_of(progress, i, pieces.size());
    const Block piece = read_piece(frame, pieces[i], output_, part.part(0, 0.3));
    const Tiling chunks{piece.dims, chunk_for(frame.dims)};
    parallel_parts(chunks.size(), part.part(0.3, 1), [&](size_t k, const Progress& /*step*/) {
      write_chunk(0, number, pieces[i].low + chunks[k].low, as_written(frame, piece.cropped(chunks[k]), output_));
    });
  }
}

void ZarrWriter::write_coarse(size_t level, int number, const Progress& progress) const {
  const zarr::Index place = index_of(number / channels_, number % channels_, glm::ivec3(0));
  const auto store = zarr::folder_store(folder_.draft_path());
  const zarr::Array finer(*store, zarr::array_layout({std::to_string(level - 1), array_metadata(level - 1)}),
                          static_cast<int>(place.size()) - glm::ivec3(1, 2, 3));
  const glm::ivec3 factors = levels_[level].scale / levels_[level - 1].scale;
  const Reduction reduction = is_categorical(output_.grid.quantity) ? Reduction::commonest : Reduction::mean;
  const Tiling chunks{levels_[level].dims, chunk_for(levels_[level].dims)};
  parallel_parts(chunks.size(), progress, [&](size_t k, const Progress& /*step*/) {
    const Region covered{chunks[k].low * factors, glm::min(chunks[k].high * factors, levels_[level - 1].dims)};
    write_chunk(level, number, chunks[k].low,
                halved(finer.read(place, covered, {}), factors, reduction, output_.grid.missing));
  });
}

void ZarrWriter::write_frame(int number, const Volume& frame, const Progress& progress) {
  Interval& range = ranges_[number % channels_];
  range = {std::min(range.low, frame.statistics.min), std::max(range.high, frame.statistics.max)};
  // Each level takes about a quarter as long as the one before.
  const auto part = [&](size_t level) {
    return progress.part(1 - std::pow(0.25, level), level + 1 < levels_.size() ? 1 - std::pow(0.25, level + 1) : 1);
  };
  write_finest(number, frame, part(0));
  for (size_t level = 1; level < levels_.size(); ++level) write_coarse(level, number, part(level));
}

void ZarrWriter::commit() {
  const auto write = [&](const std::string& key, const zarr::Json& json) {
    folder_.write(key, json.dump(2, ' ', true, zarr::Json::error_handler_t::replace) + "\n");
  };
  for (size_t level = 0; level < levels_.size(); ++level)
    write(fmt::format("{}/.zarray", level), array_metadata(level));
  write(".zattrs", ome_attributes(output_.grid, levels_, ranges_));
  write(".zgroup", {{"zarr_format", 2}});
  check_replaceable(output_.path);
  folder_.commit();
}

}  // namespace splinecast::io
