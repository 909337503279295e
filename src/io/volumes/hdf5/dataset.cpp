#include "io/volumes/hdf5/dataset.h"

#include <fmt/format.h>

#include <glm/common.hpp>

#include "base/text.h"
#include "data/tiling.h"
#include "io/input_limits.h"
#include "io/volumes/format.h"

namespace splinecast::io::hdf5 {
namespace {

// h5py stores booleans as an enumeration.
Encoding encoding_of(const Id& stored) {
  const Id type(call(H5Tget_class, stored) == H5T_ENUM ? call(H5Tget_super, stored) : call(H5Tcopy, stored));
  const H5T_class_t kind = call(H5Tget_class, type);
  const size_t width = attempt(H5Tget_size, type), bias = width == 2 ? 15 : width == 4 ? 127 : 1023;
  std::optional<ScalarType> found;
  if (kind == H5T_INTEGER) found = find_scalar_type(call(H5Tget_sign, type) == H5T_SGN_NONE ? 'u' : 'i', width);
  if (kind == H5T_FLOAT && attempt(H5Tget_ebias, type) == bias && attempt(H5Tget_precision, type) == 8 * width)
    found = find_scalar_type('f', width);
  if (!found) fail("its values are neither integers of 8 to 64 bits nor IEEE floats of 16 to 64");
  return {*found, call(H5Tget_order, type) == H5T_ORDER_BE ? std::endian::big : std::endian::little};
}

// The stored type, but an integer fills all of its bytes.
Id memory_type_of(const Id& dataset) {
  if (call(H5Iget_type, dataset) != H5I_DATASET) fail("it is a group, and no data set");
  Id type(call(H5Tcopy, dataset));
  if (call(H5Tget_class, type) != H5T_INTEGER) return type;
  call(H5Tset_offset, type, 0);
  call(H5Tset_precision, type, 8 * std::min<size_t>(attempt(H5Tget_size, type), 16));
  return type;
}

// The number of bytes, or more than `most`.
uint64_t bytes_in(const Index& counts, uint64_t width, uint64_t most) {
  for (const hsize_t count : counts) width = count > 0 && width > most / count ? most + 1 : width * count;
  return width;
}

}  // namespace

glm::ivec3 in_space(const Index& counts, glm::ivec3 space) {
  glm::ivec3 picked(1);
  for (int axis = 0; axis < 3 && space[axis] >= 0; ++axis) {
    const hsize_t count = counts[space[axis]];
    if (count > max_axis_samples) fail("{} samples pass the limit of {} an axis", count, max_axis_samples);
    picked[axis] = static_cast<int>(count);
  }
  return picked;
}

Dataset::Dataset(const Container& container, const std::string& path)
    : id(container.open(path)), file_(container.file), memory_type_(memory_type_of(id)) {
  // Before the shape is asked for, since that can open a virtual data set's files.
  const Id properties(call(H5Dget_create_plist, id));
  const H5D_layout_t layout = call(H5Pget_layout, properties);
  if (layout == H5D_VIRTUAL) fail("it is virtual: its values lie in other data sets or files, which are not followed");
  if (call(H5Pget_external_count, properties) > 0) fail("its values lie in other files, which are not followed");

  encoding = encoding_of(memory_type_);
  is_direct_ = call(H5Tequal, memory_type_, Id(call(H5Dget_type, id))) > 0;
  const Id space(call(H5Dget_space, id));
  shape.resize(call(H5Sget_simple_extent_ndims, space));
  call(H5Sget_simple_extent_dims, space, shape.data(), nullptr);
  if (shape.empty() || std::ranges::count(shape, 0) > 0) fail("it holds no array");

  if (layout == H5D_CHUNKED) {
    describe_chunks(properties);
    return;
  }
  const hsize_t stored = attempt(H5Dget_storage_size, id);
  if (layout == H5D_CONTIGUOUS && stored > 0) offset_ = attempt(H5Dget_offset, id);
  const uint64_t room = file_.size() - (offset_ == HADDR_UNDEF ? 0 : std::min<uint64_t>(offset_, file_.size()));
  if ((stored > 0 || layout != H5D_CONTIGUOUS) &&
      bytes_in(shape, width_of(encoding.type), room) > std::min<uint64_t>(room, stored))
    fail("the file is cut short or damaged: it lacks some of the values");
  is_direct_ &= offset_ != HADDR_UNDEF;
}

void Dataset::describe_chunks(const Id& properties) {
  chunk.resize(shape.size());
  if (call(H5Pget_chunk, properties, static_cast<int>(chunk.size()), chunk.data()) != std::ssize(chunk))
    fail("the file is damaged: the chunks have other axes than the data set");
  chunk_bytes_ = bytes_in(chunk, width_of(encoding.type), max_chunk_bytes);
  if (chunk_bytes_ == 0 || chunk_bytes_ > max_chunk_bytes)
    fail("chunks of {} are outside the limit of {} bytes", fmt::join(chunk, " x "), max_chunk_bytes);
  unsigned options = 0;
  call(H5Pget_chunk_opts, properties, &options);
  is_direct_ &= (options & H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS) == 0;

  for (int i = 0; i < call(H5Pget_nfilters, properties); ++i) {
    char name[64] = {};
    const H5Z_filter_t number =
        call(H5Pget_filter2, properties, i, nullptr, nullptr, nullptr, sizeof name - 1, name, nullptr);
    filters_.push_back(find_filter(number, width_of(encoding.type)));
    if (filters_.back()) continue;
    is_direct_ = false;
    if (attempt(H5Zfilter_avail, number) <= 0)
      fail("it needs HDF5's filter {}, {}; install its plug-in, or name the plug-in's folder in HDF5_PLUGIN_PATH",
           number, excerpt(name));
  }
}

glm::ivec3 Dataset::piece(glm::ivec3 space, glm::ivec3 dims) const {
  return glm::min(chunk.empty() ? glm::ivec3(4096, 1, 1) : in_space(chunk, space), dims);
}

Block Dataset::read(glm::ivec3 space, const Index& place, const Region& region, const Progress& progress) const {
  file_.require_unchanged();
  Block block(region.count(), encoding.type);
  // Values that lie in one piece are shared among threads by their rows.
  constexpr int rows_at_once = 256;
  glm::ivec3 step(region.high.x, rows_at_once, 1);
  for (int axis = 0; axis < 3 && !chunk.empty(); ++axis)
    step[axis] = space[axis] < 0 ? 1 : static_cast<int>(chunk[space[axis]]);
  const Tiling pieces(region, step, region.high);

  parallel_steps(pieces.size(), progress, [&](size_t i) {
    const glm::ivec3 low = glm::max(pieces[i].low, region.low), size = pieces[i].high - low;
    Index start = place, counts(shape.size(), 1);
    StoredBox box;
    for (int axis = 0; axis < 3 && space[axis] >= 0; ++axis) {
      start[space[axis]] = low[axis];
      box.counts[axis] = counts[space[axis]] = size[axis];
    }
    Block part(size, encoding.type);
    read_piece(start, counts, box, space, part.bytes.data());
    to_native_order(encoding.type, encoding.order, part.bytes.data(), part.size());
    block.paste(part, low - region.low);
  });
  file_.require_unchanged();
  return block;
}

void Dataset::read_piece(const Index& start, const Index& counts, StoredBox box, glm::ivec3 space, char* out) const {
  const size_t width = width_of(encoding.type);
  const Index& extent = chunk.empty() ? shape : chunk;
  Index corner = start;
  uint64_t stride = 1;
  for (int i = static_cast<int>(shape.size()); i-- > 0; stride *= extent[i]) {
    corner[i] -= start[i] % extent[i];
    box.first += start[i] % extent[i] * stride;
    for (int axis = 0; axis < 3; ++axis) box.strides[axis] = space[axis] == i ? stride : box.strides[axis];
  }
  if (!chunk.empty()) {
    about(fmt::format("the chunk at [{}]", fmt::join(corner, ", ")), [&] {
      if (!is_direct_ || !decode_chunk(corner, box, out)) read_by_library(start, counts, box.size() * width, out);
    });
  } else if (is_direct_) {
    const auto read_run = [&](uint64_t first, size_t count, char* run) {
      file_.read_at(offset_ + first * width, run, count * width);
    };
    read_box(read_run, box, width, out);
  } else {
    read_by_library(start, counts, box.size() * width, out);
  }
}

// False where the chunk is not found. Only the library's own reading tells one that was never written from damage.
bool Dataset::decode_chunk(const Index& corner, const StoredBox& box, char* out) const {
  hsize_t size = 0;
  if (attempt(H5Dget_chunk_storage_size, id, corner.data(), &size) < 0 || size == 0) return false;
  if (size > std::min<uint64_t>(file_.size(), zarr::most_encoded(chunk_bytes_)))
    fail("the file is damaged: it claims {} bytes for it", size);
  LargeVector<char> stored(size), room;
  uint32_t skipped = 0;  // a bit for each filter
  call(H5Dread_chunk, id, H5P_DEFAULT, corner.data(), &skipped, stored.data());
  std::vector<zarr::Codec> applied;
  for (size_t i = 0; i < filters_.size(); ++i) {
    if ((skipped >> i & 1) == 0) applied.push_back(filters_[i]);
  }
  const std::string_view values = zarr::decode(applied, {stored.data(), stored.size()}, chunk_bytes_, room);
  gather_box(values.data(), box, width_of(encoding.type), out);
  return true;
}

void Dataset::read_by_library(const Index& start, const Index& counts, size_t bytes, char* out) const {
  std::fill_n(out, bytes, 0);  // a file may ask that no fill value be given
  const Id selection(call(H5Dget_space, id));
  call(H5Sselect_hyperslab, selection, H5S_SELECT_SET, start.data(), nullptr, counts.data(), nullptr);
  const Id packed(call(H5Screate_simple, static_cast<int>(counts.size()), counts.data(), nullptr));
  call(H5Dread, id, memory_type_, packed, selection, H5P_DEFAULT, out);
}

}  // namespace splinecast::io::hdf5
