// From a scene's Source to voxels in memory.
#pragma once

#include <future>
#include <map>
#include <memory>
#include <mutex>

#include "base/error.h"
#include "data/survey.h"
#include "scene/scene.h"

namespace splinecast {

// Without its choice of a frame.
Source whole_file(Source source);

// CRC-32 of a frame's stored voxels, scale and placing, in hexadecimal.
std::string checksum_of(const Volume& volume);

// An input does not have the checksum that its Source asks for.
struct DataChanged : Error {
  explicit DataChanged(const std::string& its_input);
  std::string input;
};

// As open_volume and read_volume, but these check the source's checksum.
std::unique_ptr<VolumeSource> open_source(const Source& source, const Progress& progress = {});
Volume read_source(const Source& source, const Progress& progress = {});

// One frame in memory, with what has been learnt from its values. Copies share it.
struct OpenFrame {
  OpenFrame() = default;
  OpenFrame(Source its_source, Volume its_volume);

  Source source;  // with no checksum
  std::shared_ptr<const Volume> volume;
  std::shared_ptr<const Survey> survey;
  std::shared_future<std::string> checksum;  // computed when it is first asked for

  explicit operator bool() const { return volume != nullptr; }
};

// Keeps the last input open, and as many of its frames as fit in a sixteenth of the memory. Threads may share it.
class FrameReader {
 public:
  // Empty where `source` names no input.
  OpenFrame read(const Source& source, const Progress& progress = {});
  // The next input is read from its file, even if it is the same.
  void forget();

 private:
  OpenFrame read_from_file(Source source, bool same_file, const Progress& progress);

  std::mutex mutex_;
  std::unique_ptr<VolumeSource> file_;
  OpenFrame last_;
  std::map<int, OpenFrame> kept_;  // by frame
};

}  // namespace splinecast
