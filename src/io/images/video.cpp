#include "io/images/video.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "base/words.h"
#include "io/images/picture.h"
#include "platform/file_guard.h"
#include "platform/process.h"

namespace splinecast {

// A run of ffmpeg.
class Ffmpeg {
 public:
  // `options` are split at blanks. The word FILE among them stands for `file`.
  Ffmpeg(const std::string& options, const std::filesystem::path& file) {
    std::vector<std::string> words = {"ffmpeg", "-nostdin", "-loglevel", "level+error"};
    // The prefix keeps a name from being taken for an option or a protocol.
    for (const auto word : split_words(options)) words.emplace_back(word == "FILE" ? "file:" + file.string() : word);
    process_ = Process::start(words, Process::Errors::with_output);
  }

  bool running() const { return process_ != nullptr; }
  bool feed(std::span<const uint8_t> bytes) { return process_->feed(bytes); }
  // Ends the input. True if ffmpeg then succeeds. Its status alone does not tell: 5.1 exits with 0 on a full disk.
  bool finish() { return running() && process_->finish() == 0 && messages().find(error_tag) == std::string::npos; }

  std::string_view messages() const { return process_->output(); }
  // The first error, or else the start of whatever it said.
  std::string cause() const {
    const size_t tag = messages().find(error_tag);
    const std::string_view rest = trim(messages().substr(tag == std::string::npos ? 0 : tag + error_tag.size()));
    return rest.empty() ? "it stopped without a message" : printable(rest.substr(0, rest.find_first_of("\r\n")));
  }

 private:
  static constexpr std::string_view error_tag = "[error]";

  std::unique_ptr<Process> process_;
};

namespace {

std::string encoding_options(const std::filesystem::path& path, glm::ivec2 size, int frames_per_second) {
  const std::string extension = lowercase(path.extension().string());
  // MPEG-4 in AVI has no tags, and players take it for BT.601, which is ffmpeg's default.
  const std::string_view colours = extension == ".avi" ? ""
                                                       : ",scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,"
                                                         "setparams=range=tv:colorspace=bt709:color_primaries=bt709:"
                                                         "color_trc=bt709";
  // Players want 4:2:0, which needs even sides.
  const std::string output =
      extension == ".gif" ? "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse"
                          : fmt::format("-vf pad=ceil(iw/2)*2:ceil(ih/2)*2{} -pix_fmt yuv420p -crf 18 -q:v 2", colours);
  return fmt::format("-y -f rawvideo -pixel_format rgba -video_size {}x{} -framerate {} -i pipe:0 {} FILE", size.x,
                     size.y, frames_per_second, output);
}

bool plays_whole(const std::filesystem::path& video, int frames) {
  Ffmpeg player("-progress pipe:1 -i FILE -f null -", video);
  return player.finish() && player.messages().find(fmt::format("frame={}\n", frames)) != std::string::npos;
}

}  // namespace

bool is_video(const std::filesystem::path& path) {
  static constexpr std::string_view extensions[] = {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".gif"};
  return find_name(extensions, path.extension().string()).has_value();
}

struct FrameWriter::State {
  std::filesystem::path path;
  std::optional<AtomicFile> video;
  std::optional<Ffmpeg> ffmpeg;
  std::filesystem::path drafts;  // a folder, where pictures wait for `commit`
  int frames = 0;

  std::filesystem::path picture_path(std::string_view number) const {
    return path.parent_path() / fmt::format("{}_{}.png", path.stem().string(), number);
  }
  [[noreturn]] void fail_with_ffmpeg() const { fail("{}: ffmpeg failed: {}", path.string(), ffmpeg->cause()); }

  ~State() {
    std::error_code ignored;
    if (!drafts.empty()) std::filesystem::remove_all(drafts, ignored);
  }
};

FrameWriter::FrameWriter(const std::filesystem::path& path, glm::ivec2 size, int frames_per_second)
    : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.path = path;
  if (is_video(path)) {
    state.video.emplace(path);
    if (state.video->draft_path().empty()) fail("{}: a video needs a regular file", path.string());
    if (state.ffmpeg.emplace(encoding_options(path, size, frames_per_second), state.video->draft_path()).running())
      return;
    state.ffmpeg.reset();
    state.video.reset();
  }
  const auto drafts = draft_beside(path);
  std::error_code error;
  if (!std::filesystem::create_directory(drafts, error)) fail("{}: cannot write: {}", path.string(), error.message());
  state.drafts = drafts;
}

FrameWriter::~FrameWriter() = default;

bool FrameWriter::writes_video() const { return state_->ffmpeg.has_value(); }

std::string FrameWriter::description() const {
  return (writes_video() ? state_->path : state_->picture_path("%04d")).string();
}

std::vector<std::filesystem::path> FrameWriter::files(int frames) const {
  if (writes_video()) return {state_->path};
  std::vector<std::filesystem::path> pictures(frames);
  for (int frame = 0; frame < frames; ++frame) pictures[frame] = state_->picture_path(fmt::format("{:04}", frame));
  return pictures;
}

void FrameWriter::add(const Image& frame) {
  State& state = *state_;
  if (!writes_video()) {
    about(description(), [&] { write_png(state.drafts / std::to_string(state.frames), frame); });
  } else if (!state.ffmpeg->feed(frame.pixels)) {
    state.ffmpeg->finish();
    state.fail_with_ffmpeg();
  }
  ++state.frames;
}

void FrameWriter::commit() {
  State& state = *state_;
  if (writes_video()) {
    if (!state.ffmpeg->finish()) state.fail_with_ffmpeg();
    if (!plays_whole(state.video->draft_path(), state.frames))
      fail("{}: the video that ffmpeg wrote does not play to its end; the disk may be full", state.path.string());
    return state.video->commit();
  }
  const auto pictures = files(state.frames);
  std::ranges::for_each(pictures, check_writable);
  for (int frame = 0; frame < state.frames; ++frame) {
    const auto& path = pictures[frame];
    std::error_code error;
    std::filesystem::rename(state.drafts / std::to_string(frame), link_target(path), error);
    if (error) fail("{}: cannot write: {}", path.string(), error.message());
  }
}

}  // namespace splinecast
