#include "io/volumes/open_volume.h"

#include <algorithm>
#include <glm/glm.hpp>
#include <mutex>

#include "base/text.h"
#include "data/examples.h"
#include "data/frame_choice.h"
#include "data/meaning.h"
#include "data/streaming.h"
#include "io/volumes/format.h"
#include "platform/file_guard.h"

namespace splinecast {
namespace {

constexpr std::string_view example_prefix = "example:";

class ExampleSource : public VolumeSource {
 public:
  explicit ExampleSource(Volume example)
      : VolumeSource(example), name_(example.name.substr(example_prefix.size())), voxels_(std::move(example.voxels)) {}
  Block read(int frame, const Region& region, const Progress& /*progress*/) override {
    if (std::exchange(frame_, frame) != frame) voxels_ = make_example(name_, frame).voxels;
    return voxels_.cropped(region);
  }

 private:
  std::string name_;
  int frame_ = 0;
  Block voxels_;
};

// What callers get: it has the overrides, and names the input in errors.
class NamedSource : public VolumeSource {
 public:
  NamedSource(std::string input, std::unique_ptr<VolumeSource> stored)
      : VolumeSource(stored->info), input_(std::move(input)), stored_(std::move(stored)) {
    info.warnings.clear();
    take_warnings();
  }
  Block read(int frame, const Region& region, const Progress& progress) override {
    return read_coarse(0, frame, region, progress);
  }
  Block read_coarse(int level, int frame, const Region& region, const Progress& progress) override {
    Block block = io::with_context(input_, [&] { return stored_->read_level(level, frame, region, progress); });
    take_warnings();
    return block;
  }
  bool is_concurrent() const override { return stored_->is_concurrent(); }

 private:
  void take_warnings() {
    const std::scoped_lock lock(warning_);
    for (std::string& warning : std::exchange(stored_->info.warnings, {})) {
      if (std::ranges::count(info.warnings, warning) == 0) info.warnings.push_back(std::move(warning));
    }
  }

  std::string input_;
  std::unique_ptr<VolumeSource> stored_;
  std::mutex warning_;
};

std::unique_ptr<VolumeSource> open_as_stored(const std::string& input, const ReadOptions& options,
                                             const Progress& progress) {
  if (input.starts_with(example_prefix))
    return std::make_unique<ExampleSource>(make_example(std::string_view(input).substr(example_prefix.size())));
  const std::filesystem::path path = input;
  const io::Format& format = io::identify(path, options);
  auto source = format.open({path, options, progress});
  GridInfo& info = source->info;
  info.format = format.name;
  if (is_regular_file(path) && std::ranges::count(info.files, path) == 0) info.files.insert(info.files.begin(), path);
  if (format.name != "raw" && (options.dims || options.offset || !options.endian.empty() ||
                               (!options.type.empty() && options.type != info.stored_type_name()))) {
    info.warnings.emplace_back(
        "--dims, --type, --endian and --offset are for raw files, and are ignored; --format raw forces them");
  }
  const std::filesystem::path whole = absolute(path).lexically_normal();
  if (info.name.empty())
    info.name = printable((whole.has_filename() ? whole : whole.parent_path()).filename().string());
  return source;
}

// Atoms and the cell keep their places in the grid.
void override_geometry(GridInfo& volume, const ReadOptions& options) {
  if (options.spacing && volume.unit == "voxel") volume.unit = "unspecified";
  if (!options.unit.empty()) volume.unit = io::length_unit(options.unit);
  if (!options.spacing && !options.origin) return;

  const glm::dmat4 voxel_from_old = glm::inverse(volume.world_from_voxel);
  if (options.origin) volume.world_from_voxel[3] = glm::dvec4(*options.origin, 1);
  for (int axis = 0; options.spacing && axis < 3; ++axis) {
    glm::dvec4& step = volume.world_from_voxel[axis];
    step = (std::isnormal(glm::length(step)) ? glm::normalize(step) : glm::dmat4(1)[axis]) * (*options.spacing)[axis];
  }
  const glm::dmat4 new_from_old = volume.world_from_voxel * voxel_from_old;
  for (Atom& atom : volume.atoms) atom.position = new_from_old * glm::dvec4(atom.position, 1);
  if (volume.cell) {
    volume.cell =
        Cell{new_from_old * glm::dvec4(volume.cell->origin, 1), glm::dmat3(new_from_old) * volume.cell->edges};
  }
}

void check_atoms(const GridInfo& volume) {
  double size = volume.cell ? glm::length(volume.cell->edges * glm::dvec3(1) + volume.cell->origin) : 0;
  for (const Atom& atom : volume.atoms) size += glm::length(atom.position);
  if (!std::isfinite(size)) fail("the position of an atom or of the cell is not finite");
}

}  // namespace

std::unique_ptr<VolumeSource> open_volume(const std::string& input, const ReadOptions& options,
                                          const Progress& progress) {
  auto opened = io::with_context(printable(input), [&] {
    auto source = std::make_unique<NamedSource>(printable(input), open_as_stored(input, options, progress));
    override_geometry(source->info, options);
    check_matrix(source->info.world_from_voxel);
    check_atoms(source->info);
    override_meaning(source->info, options);
    return source;
  });
  for (const auto& file : opened->info.files) declare_input(file);
  if (!options.level) return opened;
  const int frame = about(printable(input), [&] { return chosen_frames(opened->info, options).front(); });
  return source_at_level(std::move(opened), *options.level, frame, progress);
}

Volume read_volume(const std::string& input, const ReadOptions& options, const Progress& progress) {
  const auto source = open_volume(input, options, progress.part(0, 0.3));
  const int frame = about(printable(input), [&] { return chosen_frames(source->info, options).front(); });
  Volume volume = load_frame(*source, frame, progress.part(0.3, 0.95));
  progress(1);
  return volume;
}

}  // namespace splinecast
