#include "io/volumes/pictures/stack.h"

#include <mutex>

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

    files_.resize(info.files.size());
    for (const Picture& picture : stack_.pictures) {
      if (picture.file >= 0 && !files_[picture.file]) files_[picture.file].emplace(info.files[picture.file]);
    }
    if (stack_.content) open_ = std::make_shared<OpenFile>(0, std::move(stack_.content));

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
    for (int z = region.low.z; z < region.high.z; ++z) {
      if (picture_at(frame, z).file < 0)
        fail("the file is cut short, or another of its set is missing: frame {} has no slice {}", frame, z);
    }
    Block block(region.count(), info.type, info.scale);
    parallel_steps(block.dims.z, progress, [&](size_t plane) {
      const Picture& picture = picture_at(frame, region.low.z + static_cast<int>(plane));
      const auto work = [&] {
        read_plane(picture, frame % stack_.shape.channels, region, static_cast<int>(plane), block);
      };
      names_files_ ? with_context(excerpt(files_[picture.file]->path().filename().string()), work) : work();
    });
    return block;
  }

  bool is_concurrent() const override { return true; }

 private:
  struct OpenFile {
    explicit OpenFile(int its_number, std::shared_ptr<const File> its_content = nullptr)
        : number(its_number), content(std::move(its_content)) {}

    int number;
    std::mutex mutex;  // for the rest
    std::shared_ptr<const File> content;
    std::vector<std::unique_ptr<PictureDecoder>> idle;
  };

  const Picture& picture_at(int frame, int z) const {
    int64_t index = 0, rest = frame / stack_.shape.channels;
    for (const StackAxis& axis : stack_.axes) {
      index += axis.stride * (axis.letter == 'Z' ? z : rest % axis.count);
      if (axis.letter != 'Z') rest /= axis.count;
    }
    return stack_.pictures.at(index);
  }

  // The last file stays open, so that the next slice or frame need not parse or inflate it again.
  std::shared_ptr<OpenFile> open_file(int number) {
    const std::scoped_lock lock(opening_);
    if (!open_ || open_->number != number) open_ = std::make_shared<OpenFile>(number);
    return open_;
  }

  std::unique_ptr<PictureDecoder> take_decoder(OpenFile& file) const {
    const std::scoped_lock lock(file.mutex);
    if (!file.content) {
      files_[file.number]->require_unchanged();
      file.content = open_whole(files_[file.number]->path());
    }
    file.content->require_unchanged();
    if (file.idle.empty()) return format_.open_decoder(file.content);
    auto decoder = std::move(file.idle.back());
    file.idle.pop_back();
    return decoder;
  }

  void read_plane(const Picture& picture, int channel, const Region& region, int plane, Block& block) {
    const auto file = open_file(picture.file);
    auto decoder = take_decoder(*file);
    std::vector<double> values(rescales_ ? block.index(0, 0, 1) : 0);
    std::vector<char> stored(values.size() * width_of(stack_.shape.type));
    const size_t first = block.index(0, 0, plane);
    decoder->read(picture, stack_.shape, channel, region, rescales_ ? stored.data() : block.at(first));
    file->content->require_unchanged();
    if (rescales_) {
      to_doubles(stack_.shape.type, picture.scale, stored.data(), values);
      std::ranges::copy(values, &block.as<float>()[first]);
    }
    const std::scoped_lock lock(file->mutex);
    file->idle.push_back(std::move(decoder));
  }

  PictureStack stack_;
  PictureFormat format_;
  bool names_files_;                               // in errors
  bool rescales_ = false;                          // since the pictures' scales differ
  std::vector<std::optional<WatchedFile>> files_;  // as in `info`, where they hold pictures
  std::mutex opening_;
  std::shared_ptr<OpenFile> open_;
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

}  // namespace splinecast::io
