#include "document/open_frame.h"

#include <zlib.h>

#include <cmath>

#include "base/text.h"
#include "base/words.h"
#include "data/frame_choice.h"
#include "io/volumes/open_volume.h"
#include "platform/system.h"

namespace splinecast {
namespace {

int chosen_frame(const GridInfo& grid, const Source& source) {
  return about(printable(source.input), [&] { return chosen_frames(grid, source.options).front(); });
}

Volume load_checked(VolumeSource& file, const Source& source, const Progress& progress) {
  Volume volume = load_frame(file, chosen_frame(file.info, source), progress);
  if (!source.checksum.empty() && source.checksum != checksum_of(volume)) throw DataChanged(source.input);
  progress(1);
  return volume;
}

}  // namespace

Source whole_file(Source source) {
  source.options.frame = 0;
  source.options.channel.clear();
  source.options.time.reset();
  return source;
}

std::string checksum_of(const Volume& volume) {
  // Rounded, since the last digits of a reader's arithmetic differ between machines.
  const double step = volume.finest_spacing();
  std::string header = fmt::format("{} {} {} {} {:.6g} {:.6g} {:.6g}", volume.dims.x, volume.dims.y, volume.dims.z,
                                   name(volume.type), volume.scale.slope, volume.scale.intercept + 0.0, step);
  for (const auto& row : rows_of(volume.world_from_voxel)) {
    for (const double entry : row) header += fmt::format(" {}", std::round(1024 * entry / step) + 0.0);
  }
  uLong crc = 0;
  for (const std::string_view bytes :
       {std::string_view(header), {volume.voxels.bytes.data(), volume.voxels.bytes.size()}}) {
    crc = crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  }
  return fmt::format("{:08x}", crc);
}

DataChanged::DataChanged(const std::string& its_input)
    : Error(fmt::format("{} is not the data that the scene was saved with. To use it as it is now, add --checksum none "
                        "(for an overlay, --overlay-checksum none), or delete that key from the scene",
                        printable(its_input))),
      input(its_input) {}

std::unique_ptr<VolumeSource> open_source(const Source& source, const Progress& progress) {
  auto file = open_volume(source.input, source.options, progress);
  if (!source.checksum.empty()) load_checked(*file, source, progress);
  return file;
}

Volume read_source(const Source& source, const Progress& progress) {
  return load_checked(*open_volume(source.input, source.options, progress.part(0, 0.3)), source, progress.part(0.3, 1));
}

OpenFrame::OpenFrame(Source its_source, Volume its_volume)
    : source{std::move(its_source.input), std::move(its_source.options)},
      volume(std::make_shared<const Volume>(std::move(its_volume))),
      survey(std::make_shared<const Survey>(*volume)),
      checksum(std::async(std::launch::deferred, [of = volume] { return checksum_of(*of); })) {}

OpenFrame FrameReader::read_from_file(Source source, bool same_file, const Progress& progress) {
  // A read that fails or is cancelled may leave the file in any state, so it is kept only after a whole one.
  std::unique_ptr<VolumeSource> file = same_file ? std::move(file_) : nullptr;
  if (!file) {
    ReadOptions options = source.options;
    const bool same_series =
        last_ && last_.source.input == source.input && last_.source.options.series == options.series;
    if (same_series && !last_.volume->series.empty()) options.series = last_.volume->series;
    file = open_volume(source.input, options, progress.part(0, 0.3));
  }
  Volume volume = load_checked(*file, source, progress.part(0.3, 1));
  OpenFrame read(std::move(source), std::move(volume));
  file_ = file->info.frames() > 1 && !file->info.frames_differ ? std::move(file) : nullptr;
  if (!same_file) kept_.clear();
  if ((kept_.size() + 1) * read.volume->voxels.bytes.size() < physical_memory_bytes() / 16)
    kept_[read.volume->frame] = read;
  return read;
}

void FrameReader::forget() {
  const std::scoped_lock lock(mutex_);
  last_ = {};
}

OpenFrame FrameReader::read(const Source& source, const Progress& progress) {
  if (source.input.empty()) return {};
  const std::scoped_lock lock(mutex_);
  const bool same_file = last_ && whole_file(last_.source) == whole_file(source);
  const int frame = same_file ? chosen_frame(*last_.volume, source) : -1;
  if (!same_file || frame != last_.volume->frame) {
    last_ = kept_.contains(frame) ? kept_[frame] : read_from_file(source, same_file, progress);
  }
  last_.source.options = source.options;
  return last_;
}

}  // namespace splinecast
