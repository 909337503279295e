#include "document/open_frame.h"

#include <zlib.h>

#include <cmath>
#include <glm/glm.hpp>

#include "base/text.h"
#include "base/words.h"
#include "data/frame_choice.h"
#include "io/volumes/open_volume.h"
#include "platform/host_memory.h"

namespace splinecast {
namespace {

int chosen_frame(const GridInfo& grid, const Source& source) {
  return about(printable(source.input), [&] { return chosen_frames(grid, source.options).front(); });
}

// Atoms and the cell keep their places in the grid.
void set_matrix(GridInfo& grid, const glm::dmat4& world_from_voxel) {
  const glm::dmat4 new_from_old = world_from_voxel * glm::inverse(grid.world_from_voxel);
  grid.world_from_voxel = world_from_voxel;
  if (grid.unit == "voxel" && world_from_voxel != glm::dmat4(1)) grid.unit = "unspecified";
  for (Atom& atom : grid.atoms) atom.position = new_from_old * glm::dvec4(atom.position, 1);
  if (grid.cell)
    grid.cell = Cell{new_from_old * glm::dvec4(grid.cell->origin, 1), glm::dmat3(new_from_old) * grid.cell->edges};
}

std::unique_ptr<VolumeSource> open_placed(const Source& source, const Progress& progress) {
  auto file = open_volume(source.input, source.options, progress);
  if (source.affine) set_matrix(file->info, *source.affine);
  return file;
}

std::string checksum_as(const Volume& volume, bool of_patches) {
  // Rounded, since the last digits of a reader's arithmetic differ between machines.
  const double step = volume.finest_spacing();
  const glm::ivec3 dims = volume.dims;
  std::string header = fmt::format("{} {} {} {} {:.6g} {:.6g} {:.6g}", dims.x, dims.y, dims.z, name(volume.type),
                                   volume.scale.slope, volume.scale.intercept + 0.0, step);
  for (const auto& row : rows_of(volume.world_from_voxel)) {
    for (const double entry : row) header += fmt::format(" {}", std::round(1024 * entry / step) + 0.0);
  }
  uLong crc = 0;
  const auto add = [&](const auto& bytes) {
    crc = crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  };
  add(header);
  if (of_patches) {
    for (int eighths = 2; eighths <= 6; ++eighths) {
      const glm::ivec3 low = dims / 8 * eighths;
      add(volume.read({low, glm::min(low + glm::ivec3(32, 32, 1), dims)}).bytes);
    }
  } else if (volume.is_streamed()) {
    for (int z = 0; z < dims.z; ++z) add(volume.read({{0, 0, z}, {dims.x, dims.y, z + 1}}).bytes);
  } else {
    add(volume.voxels.bytes);
  }
  return fmt::format("{}{:08x}", of_patches ? "s" : "", crc);
}

// What was streamed when the scene was saved may be held now, and the other way round.
void verify_checksum(const Volume& volume, const Source& source) {
  if (!source.checksum.empty() && source.checksum != checksum_as(volume, source.checksum.starts_with('s')))
    throw DataChanged(source.input);
}

Volume load_checked(const std::shared_ptr<VolumeSource>& file, const Source& source, const Progress& progress,
                    const FrameLoader& load) {
  Volume volume = load(file, chosen_frame(file->info, source), progress);
  verify_checksum(volume, source);
  progress(1);
  return volume;
}

}  // namespace

Source whole_file(Source source) {
  source.options.frame = 0;
  source.options.channel.clear();
  source.options.time.reset();
  source.checksum.clear();
  return source;
}

std::string checksum_of(const Volume& volume) { return checksum_as(volume, volume.is_streamed()); }

DataChanged::DataChanged(const std::string& its_input)
    : Error(fmt::format("{} is not the data that the scene was saved with. To use it as it is now, add --checksum none "
                        "(for overlays, --overlay-checksum none), or delete that key from the scene",
                        printable(its_input))),
      input(its_input) {}

std::shared_ptr<VolumeSource> open_source(const Source& source, const Progress& progress) {
  std::shared_ptr file = open_placed(source, progress);
  if (!source.checksum.empty()) load_checked(file, source, progress, load_or_stream_frame);
  return file;
}

Volume read_source(const Source& source, const Progress& progress, const FrameLoader& load) {
  return load_checked(open_placed(source, progress.part(0, 0.3)), source, progress.part(0.3, 1), load);
}

OpenFrame::OpenFrame(Source its_source, Volume its_volume)
    : source{std::move(its_source.input), std::move(its_source.options), "", its_source.affine},
      volume(std::make_shared<const Volume>(std::move(its_volume))),
      survey(std::make_shared<const Survey>(*volume)),
      checksum(std::async(std::launch::deferred, [of = volume] { return checksum_of(*of); })) {}

std::unique_ptr<VolumeSource> VolumeReader::open_file(Source source, const Progress& progress) const {
  // A DICOM folder that is read again gives the same series, even if others have joined it.
  for (const File& file : files_) {
    const bool same_series = file.source.input == source.input && file.source.options.series == source.options.series;
    if (same_series && !file.header.series.empty()) source.options.series = file.header.series;
  }
  return open_placed(source, progress);
}

VolumeReader::File& VolumeReader::file_of(const Source& source, const Progress& progress) {
  const auto known = std::ranges::find(files_, whole_file(source), &File::source);
  if (known != files_.end()) return *known;
  auto open = open_file(source, progress);
  const int frame = chosen_frame(open->info, source);
  return files_.emplace_back(File{whole_file(source), open->info, std::move(open), frame});
}

OpenFrame VolumeReader::read_frame(const Source& source, const Progress& progress) {
  if (const auto given = provided_.find(source.input); given != provided_.end()) {
    if (source.affine && *source.affine != given->second.volume->world_from_voxel) {
      Volume placed = *given->second.volume;
      set_matrix(placed, *source.affine);
      given->second = OpenFrame(source, std::move(placed));
    }
    return given->second;
  }
  File& file = file_of(source, progress.part(0, 0.3));
  const int frame = chosen_frame(file.header, source);
  if (file.frames.contains(frame)) return file.frames[frame];

  // A read that fails or is cancelled may leave the file in any state, so it is kept only after a whole one.
  std::shared_ptr<VolumeSource> open = std::move(file.open);
  if (!open || (file.header.frames_differ && frame != file.opened_at)) open = open_file(source, progress.part(0, 0.3));
  OpenFrame read(source, load_or_stream_frame(open, frame, progress.part(0.3, 1)));
  if (open->info.frames() > 1 && !open->info.frames_differ) file.open = std::move(open);
  return file.frames[frame] = read;
}

void VolumeReader::keep_only(const Volumes& in_use) {
  size_t room = host_memory_bytes() / 8;
  const auto is_spare = [&](const auto& kept) {
    const size_t bytes = kept.second.volume->in_memory().voxels.bytes.size();
    if (std::ranges::count(in_use, kept.second.volume, &OpenFrame::volume) > 0) return false;
    if (bytes > room) return true;
    room -= bytes;
    return false;
  };
  files_.remove_if([&](const File& file) {
    return std::ranges::none_of(in_use,
                                [&](const OpenFrame& frame) { return frame.source.input == file.source.input; });
  });
  for (File& file : files_) {
    if (std::ranges::none_of(in_use, [&](const OpenFrame& frame) { return whole_file(frame.source) == file.source; })) {
      file.open.reset();
      file.frames.clear();
    }
    std::erase_if(file.frames, is_spare);
  }
}

GridInfo VolumeReader::header(const Source& source, const Progress& progress) {
  const std::scoped_lock lock(mutex_);
  if (provided_.contains(source.input)) return *provided_[source.input].volume;
  return file_of(source, progress).header;
}

Volumes VolumeReader::read(const std::vector<Source>& sources, const Progress& progress) {
  const std::scoped_lock lock(mutex_);
  const auto count = static_cast<double>(sources.size());
  Volumes volumes;
  for (const Source& source : sources) {
    const auto done = static_cast<double>(volumes.size());
    OpenFrame& frame = volumes.emplace_back(read_frame(source, progress.part(done / count, (done + 1) / count)));
    if (!source.checksum.empty() && source.checksum != frame.checksum.get()) verify_checksum(*frame.volume, source);
    frame.source = source;
    frame.source.checksum.clear();
  }
  keep_only(volumes);
  progress(1);
  return volumes;
}

void VolumeReader::provide(const std::string& input, Volume volume) {
  const std::scoped_lock lock(mutex_);
  provided_[input] = OpenFrame({input}, std::move(volume));
}

void VolumeReader::forget(const std::string& input) {
  const std::scoped_lock lock(mutex_);
  files_.remove_if([&](const File& file) { return file.source.input == input; });
}

}  // namespace splinecast
