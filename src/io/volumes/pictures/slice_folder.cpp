#include <algorithm>

#include "base/numbers.h"
#include "base/text.h"
#include "io/volumes/pictures/image_stack.h"
#include "io/volumes/samples.h"

namespace splinecast::io {
namespace {

// The last number in a file's name.
std::optional<long long> slice_number(const std::filesystem::path& path) {
  std::string name = plain_name(path);
  name.erase(name.rfind('.'));
  name.erase(name.find_last_of("0123456789") + 1);
  return parse_integer(name.substr(name.find_last_not_of("0123456789") + 1));
}

void check_numbering(const std::vector<std::filesystem::path>& paths, FloatFrame& volume) {
  std::vector<long long> steps;
  for (size_t i = 1; i < paths.size(); ++i) {
    const auto before = slice_number(paths[i - 1]), after = slice_number(paths[i]);
    if (!before || !after) return;
    steps.push_back(*after - *before);
  }
  if (std::ranges::adjacent_find(steps, std::not_equal_to()) == steps.end()) return;
  const size_t odd = std::ranges::max_element(steps, {}, [](long long step) { return std::abs(step); }) - steps.begin();
  volume.warnings.push_back(fmt::format("the numbers jump from {} to {}; the slices are stacked with no gap",
                                        excerpt(paths[odd].filename().string()),
                                        excerpt(paths[odd + 1].filename().string())));
}

}  // namespace

FloatFrame read_slice_folder(const Request& request, const SliceFormat& format) {
  auto paths = list_files(request.path);
  std::erase_if(paths, [&](const auto& path) { return !has_extension(path, format.extensions); });
  if (paths.empty()) fail("the folder holds no files that end in {}", format.extensions);
  const auto read = [&](size_t index, int frame, const Progress& progress) {
    ReadOptions options = request.options;
    options.frame = frame;
    return with_context(excerpt(paths[index].filename().string()), [&] {
      return format.read({paths[index], options, progress});
    });
  };
  FloatFrame volume = read(0, 0, request.progress.part(0, 0));
  const auto describe = [](const FloatFrame& part) {
    return fmt::format("{} x {} x {} of {} in {} frames", part.dims.x, part.dims.y, part.dims.z, part.stored_type,
                       part.frames);
  };
  const std::string first = describe(volume);
  const auto read_alike = [&](size_t index, int frame, const Progress& progress) {
    FloatFrame part = read(index, frame, progress);
    if (describe(part) != first) {
      fail("{} is {}, but {} is {}", excerpt(paths[index].filename().string()), describe(part),
           excerpt(paths[0].filename().string()), first);
    }
    return part;
  };

  const int frame = request.options.frame, inner = volume.frames;
  Layout layout{.dims = volume.dims, .frames = {inner, 1, 1, 1}};
  if (volume.dims.z > 1) {
    // Whole stacks are the steps of a series.
    layout.add_frames(3, std::ssize(paths));
    check_frame(frame, inner * std::ssize(paths));
    if (frame > 0) volume = read_alike(frame / inner, frame % inner, request.progress);
    if (paths.size() > 1)
      volume.warnings.push_back(fmt::format("the {} files are whole stacks, and are taken as frames", paths.size()));
    volume.frames = inner * static_cast<int>(paths.size());
    volume.frame = frame;
    return volume;
  }

  layout.dims.z = std::ssize(paths);
  volume.samples.clear();
  allocate_frame(volume, layout, frame);
  parallel_steps(paths.size(), request.progress, [&](size_t z) {
    std::ranges::copy(read_alike(z, frame, {}).samples, &volume.samples[volume.index(0, 0, static_cast<int>(z))]);
  });
  check_numbering(paths, volume);
  return volume;
}

}  // namespace splinecast::io
