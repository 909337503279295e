#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "base/image.h"

namespace splinecast {

// Whether the extension is that of a video: .mp4, .webm, .gif and the like.
bool is_video(const std::filesystem::path& path);

// Frames of one size. A video's name gives a video, through ffmpeg; `name.png`, or a video's name where ffmpeg is not
// installed, gives name_0000.png and so on. Nothing appears before `commit`, which first plays a video through.
class FrameWriter {
 public:
  FrameWriter(const std::filesystem::path& path, glm::ivec2 size, int frames_per_second = 30);
  FrameWriter(const FrameWriter&) = delete;
  FrameWriter& operator=(const FrameWriter&) = delete;
  ~FrameWriter();

  bool writes_video() const;
  // The video, or the pattern of the pictures' names.
  std::string description() const;
  // What `commit` writes after so many frames: the video, or each picture.
  std::vector<std::filesystem::path> files(int frames) const;

  void add(const Image& frame);
  void commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace splinecast
