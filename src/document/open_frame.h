// From a scene's Source to voxels in memory.
#pragma once

#include <future>
#include <list>
#include <map>
#include <memory>
#include <mutex>

#include "base/error.h"
#include "data/streaming.h"
#include "data/survey.h"
#include "scene/scene.h"

namespace splinecast {

// Without its choice of a frame, and its checksum.
Source whole_file(Source source);

// CRC-32 of a frame's stored voxels, scale and placing, in hexadecimal. That of a streamed frame begins with `s`, and
// covers only a few patches of the voxels.
std::string checksum_of(const Volume& volume);

// An input does not have the checksum that its Source asks for.
struct DataChanged : Error {
  explicit DataChanged(const std::string& its_input);
  std::string input;
};

using FrameLoader = std::function<Volume(const std::shared_ptr<VolumeSource>&, int frame, const Progress&)>;

// As open_volume and read_volume, but these check the source's checksum, and a large frame is streamed.
std::shared_ptr<VolumeSource> open_source(const Source& source, const Progress& progress = {});
Volume read_source(const Source& source, const Progress& progress = {}, const FrameLoader& load = load_or_stream_frame);

// One frame, with what has been learnt from its values. Copies share it.
struct OpenFrame {
  OpenFrame() = default;
  OpenFrame(Source its_source, Volume its_volume);

  Source source;  // with no checksum
  std::shared_ptr<const Volume> volume;
  std::shared_ptr<const Survey> survey;
  std::shared_future<std::string> checksum;  // computed when it is first asked for

  explicit operator bool() const { return volume != nullptr; }
};

// One for each layer.
using Volumes = std::vector<OpenFrame>;

// Keeps open the files that it read last, and as many of their frames as fit in an eighth of the host memory. Layers of
// one file share it. Threads may share the reader.
class VolumeReader {
 public:
  // Reads no voxels.
  GridInfo header(const Source& source, const Progress& progress = {});
  Volumes read(const std::vector<Source>& sources, const Progress& progress = {});
  // From now on, a Source with this input stands for `volume`, and no file is read.
  void provide(const std::string& input, Volume volume);
  // The input is read from its file again, since that may have changed.
  void forget(const std::string& input);

 private:
  struct File {
    Source source;  // whole
    GridInfo header;
    std::shared_ptr<VolumeSource> open;  // may be null
    int opened_at = 0;                   // the frame
    std::map<int, OpenFrame> frames;
  };

  std::unique_ptr<VolumeSource> open_file(Source source, const Progress& progress) const;
  File& file_of(const Source& source, const Progress& progress);
  OpenFrame read_frame(const Source& source, const Progress& progress);
  void keep_only(const Volumes& in_use);

  std::mutex mutex_;
  std::list<File> files_;
  std::map<std::string, OpenFrame> provided_;
};

}  // namespace splinecast
