#include "io/volumes/pictures/stack.h"

#include <map>

#include "base/text.h"
#include "io/input_limits.h"
#include "io/volumes/layout.h"

namespace splinecast::io {
namespace {

class PictureSource : public VolumeSource {
 public:
  PictureSource(PictureStack stack, const PictureFormat& format, bool names_files)
      : VolumeSource(stack.info), stack_(std::move(stack)), format_(format), names_files_(names_files) {
    const PictureShape& shape = stack_.shape;
    Layout layout{.dims = {shape.width, shape.height, stack_.slices()}};
    layout.add_axis(Layout::within_voxel, FrameAxis::Kind::channel, shape.channels, stack_.channel_names);
    for (const StackAxis& axis : stack_.axes) {
      const auto kind = axis.letter == 'T'   ? FrameAxis::Kind::time
                        : axis.letter == 'C' ? FrameAxis::Kind::channel
                                             : FrameAxis::Kind::component;
      if (axis.letter != 'Z') layout.add_axis(Layout::by_grid, kind, axis.count, axis.names, axis.step, axis.colours);
    }
    layout.value_count();
    info.dims = layout.dims;
    info.axes = std::move(layout.axes);

    const Scale scale = stack_.pictures[0].scale;
    if (std::ranges::all_of(stack_.pictures, [&](const Picture& picture) { return picture.scale == scale; })) {
      info.type = shape.type;
      info.scale = scale;
    } else {
      rescales_ = true;
      info.type = ScalarType::float32;
      info.stored_type = name(shape.type);
    }
  }

  Block read(int frame, const Region& region, const Progress& progress) override {
    std::map<int, std::vector<int>> slices_by_file;
    for (int z = region.low.z; z < region.high.z; ++z) {
      const int file = picture_at(frame, z).file;
      if (file < 0) fail("the file is cut short, or another of its set is missing: frame {} has no slice {}", frame, z);
      slices_by_file[file].push_back(z);
    }
    Block block(region.count(), info.type, info.scale);
    const std::vector<std::pair<int, std::vector<int>>> files(slices_by_file.begin(), slices_by_file.end());
    if (files.size() == 1) {
      if (std::exchange(kept_file_, files[0].first) != files[0].first) kept_.reset();
      read_file(kept_, files[0].second, frame, region, block, progress);
    } else {
      parallel_steps(files.size(), progress, [&](size_t i) {
        std::unique_ptr<PictureDecoder> decoder;
        read_file(decoder, files[i].second, frame, region, block, {});
      });
    }
    return block;
  }

 private:
  const Picture& picture_at(int frame, int z) const {
    int64_t index = 0, rest = frame / stack_.shape.channels;
    for (const StackAxis& axis : stack_.axes) {
      index += axis.stride * (axis.letter == 'Z' ? z : rest % axis.count);
      if (axis.letter != 'Z') rest /= axis.count;
    }
    return stack_.pictures.at(index);
  }

  // The slices lie in one file. An empty `decoder` is opened on it.
  void read_file(std::unique_ptr<PictureDecoder>& decoder, const std::vector<int>& slices, int frame,
                 const Region& region, Block& block, const Progress& progress) const {
    const std::filesystem::path& path = stack_.info.files[picture_at(frame, slices[0]).file];
    const auto work = [&] {
      if (!decoder) decoder = format_.open_decoder(path);
      std::vector<double> values(rescales_ ? block.index(0, 0, 1) : 0);
      std::vector<char> stored(values.size() * width_of(stack_.shape.type));
      for (size_t i = 0; i < slices.size(); ++i) {
        progress(static_cast<double>(i) / static_cast<double>(slices.size()));
        const Picture& picture = picture_at(frame, slices[i]);
        const size_t first = block.index(0, 0, slices[i] - region.low.z);
        decoder->read(picture, stack_.shape, frame % stack_.shape.channels, region,
                      rescales_ ? stored.data() : block.at(first));
        if (!rescales_) continue;
        to_doubles(stack_.shape.type, picture.scale, stored.data(), values);
        std::ranges::copy(values, &block.as<float>()[first]);
      }
    };
    names_files_ ? with_context(excerpt(path.filename().string()), work) : work();
  }

  PictureStack stack_;
  PictureFormat format_;
  bool names_files_;       // in errors
  bool rescales_ = false;  // since the pictures' scales differ
  // The decoder of the last read that needed only one file, so that the next frame need not open or inflate it again.
  std::unique_ptr<PictureDecoder> kept_;
  int kept_file_ = -1;
};

}  // namespace

std::string PictureShape::text() const {
  const std::string samples =
      std::cmp_equal(bits, 8 * width_of(type)) ? std::string(name(type)) : fmt::format("{} bits", bits);
  return fmt::format("{} x {} with {} x {}", width, height, channels, samples);
}

void PictureStack::add_axis(StackAxis axis) {
  axis.stride = picture_count();
  if (axis.count < 1 || std::cmp_greater(axis.count, max_files / axis.stride))
    fail("an axis of {} pictures is outside the limits of 1 to {} in all", axis.count, max_files);
  if (axis.count > 1) axes.push_back(std::move(axis));
}

int64_t PictureStack::picture_count() const {
  int64_t count = 1;
  for (const StackAxis& axis : axes) count *= axis.count;
  return count;
}

int64_t PictureStack::slices() const {
  const auto z = std::ranges::find(axes, 'Z', &StackAxis::letter);
  return z == axes.end() ? 1 : z->count;
}

std::unique_ptr<VolumeSource> open_pictures(const Request& request, const PictureFormat& format) {
  const bool is_folder = is_directory(request.path);
  PictureStack stack = is_folder ? describe_picture_folder(request, format) : format.describe(request);
  const bool names_files = is_folder || stack.places_other_files;
  return std::make_unique<PictureSource>(std::move(stack), format, names_files);
}

void copy_samples(const char* from, size_t step, size_t count, size_t width, char* to) {
  if (step == 1) return static_cast<void>(std::memcpy(to, from, count * width));
  for (size_t i = 0; i < count; ++i) std::memcpy(to + i * width, from + i * step * width, width);
}

}  // namespace splinecast::io
