// A DICOM series as a volume source.
#include <atomic>
#include <cmath>
#include <map>
#include <mutex>

#include "io/volumes/dicom/pixels.h"
#include "io/volumes/dicom/series.h"
#include "io/volumes/dicom/stack.h"

namespace splinecast::io {
namespace {

// `block` must be of float32 or float64.
void store_as_floats(std::span<const double> values, Block& block, size_t first) {
  if (block.type == ScalarType::float64) {
    std::ranges::copy(values, &block.as<double>()[first]);
  } else {
    std::ranges::copy(values, &block.as<float>()[first]);
  }
}

// From stored numbers to values, in place. Padding becomes NaN.
void rescale_dicom_row(const DicomSlice& slice, std::span<double> row) {
  const DicomHeader& file = *slice.file;
  for (double& value : row) {
    if (file.padding && value >= file.padding->low && value <= file.padding->high) {
      value = NAN;
    } else if (file.table.empty()) {
      value = value * slice.image->scale.slope + slice.image->scale.intercept;
    } else if (!std::isnan(value)) {
      const auto last = static_cast<double>(file.table.size() - 1);
      value = file.table[static_cast<size_t>(std::clamp(value - file.table_start, 0.0, last))];
    }
  }
}

// Where segments overlap, the higher number stays. Returns whether they did.
template <typename Label>
bool paint_segment(int segment, std::span<const double> mask, Label* labels) {
  bool overlaps = false;
  for (size_t i = 0; i < mask.size(); ++i) {
    if (mask[i] == 0) continue;
    overlaps |= labels[i] != 0;
    labels[i] = std::max(labels[i], static_cast<Label>(segment));
  }
  return overlaps;
}

class DicomSource : public VolumeSource {
 public:
  DicomSource(GridInfo start, std::vector<DicomHeader> files)
      : VolumeSource(std::move(start)), files_(std::move(files)), stack_(stack_dicom_images(files_, info)) {
    choose_type();
    describe_quantity();
    for (const DicomHeader& file : files_) watched_.emplace_back(file.path);
    info.chunk = {info.dims.x, info.dims.y, 1};
    info.inverted = model().inverted;
    // MR scanners window each slice by itself, and those at the ends hold little.
    std::vector<WindowLevel> windows;
    for (const DicomHeader& file : files_) {
      if (file.window) windows.push_back(*file.window);
    }
    std::ranges::sort(windows, {}, &WindowLevel::window);
    if (!windows.empty()) info.window = windows[windows.size() / 2];
    info.warnings.insert(info.warnings.end(), model().warnings.begin(), model().warnings.end());
  }

  Block read(int frame, const Region& region, const Progress& progress) override {
    return stack_.uneven_heights.empty() ? read_planes(frame, region, progress) : resample(frame, region, progress);
  }

  // A file of several frames has one decoder, which may hold much of it. Painting may add a warning.
  bool is_concurrent() const override {
    return transfer_ != Transfer::paint && std::ranges::none_of(files_, &DicomHeader::has_several_frames);
  }

 private:
  // How stored numbers come into a block.
  enum class Transfer { copy, rescale, paint };

  const DicomHeader& model() const { return *stack_.frames[0][0].file; }

  // Stored numbers are kept where one type, scale and padding serve all slices.
  void choose_type() {
    const DicomHeader& file = model();
    const Scale scale = stack_.frames[0][0].image->scale;
    const auto padding_of = [](const DicomHeader& one) {
      return one.padding ? std::optional(std::pair(one.padding->low, one.padding->high)) : std::nullopt;
    };
    bool alike = stack_.uneven_heights.empty();
    int segments = 0;
    for (const auto& slices : stack_.frames) {
      for (const DicomSlice& slice : slices) {
        alike &= slice.file->type == file.type && slice.image->scale == scale && slice.file->table.empty() &&
                 padding_of(*slice.file) == padding_of(file);
        segments = std::max(segments, slice.image->segment);
      }
    }
    if (file.segmentation == Segmentation::masks) {
      transfer_ = Transfer::paint;
      info.type = segments > UINT8_MAX ? ScalarType::uint16 : ScalarType::uint8;
    } else if (!alike) {
      transfer_ = Transfer::rescale;
      info.type =
          width_of(file.type) <= 2 || file.type == ScalarType::float32 ? ScalarType::float32 : ScalarType::float64;
      info.stored_type = name(file.type);
    } else {
      info.type = file.type;
      info.scale = scale;
      if (!file.padding) return;
      // By the same arithmetic as the samples, so that they compare equal.
      std::array<double, 2> stored{file.padding->low, file.padding->high}, ends{};
      to_doubles(ScalarType::float64, scale, reinterpret_cast<const char*>(stored.data()), ends);
      info.missing = {{std::min(ends[0], ends[1]), std::max(ends[0], ends[1])}};
    }
  }

  void describe_quantity() {
    const DicomHeader& file = model();
    const auto say = [&](Quantity quantity, const char* reason) {
      info.quantity = quantity;
      info.quantity_reason = reason;
    };
    // Magnitude and phase, say, may share a series.
    const auto has_unit = [&](const auto& slices) { return slices[0].file->value_unit == file.value_unit; };
    if (std::ranges::all_of(stack_.frames, has_unit)) info.value_unit = file.value_unit;
    if (file.segmentation == Segmentation::layers) {
      if (info.scale == Scale()) say(Quantity::mask, "each channel is one segment of a DICOM segmentation");
    } else if (file.segmentation != Segmentation::none) {
      say(Quantity::labels, "the file is a DICOM segmentation");
      for (const auto& [segment, label] : file.segment_names) {
        if (!label.empty()) info.label_names[segment] = label;
      }
    } else if (file.modality == "MR") {
      say(Quantity::mri, "the modality is MR");
    } else if (info.value_unit == "HU") {
      say(Quantity::ct, file.modality == "CT" ? "the modality is CT" : "the values are in Hounsfield units");
    }
  }

  // The region counts planes as they are stored.
  Block read_planes(int frame, const Region& region, const Progress& progress) {
    Block block(region.count(), info.type, info.scale);
    if (model().segmentation != Segmentation::none) std::ranges::fill(block.bytes, 0);

    const auto& slices = stack_.frames[frame / model().channels];
    std::map<const DicomHeader*, std::vector<const DicomSlice*>> by_file;
    for (auto slice = std::ranges::lower_bound(slices, region.low.z, {}, &DicomSlice::plane);
         slice != slices.end() && slice->plane < region.high.z; ++slice)
      by_file[slice->file].push_back(&*slice);
    std::erase_if(decoders_, [&](const auto& kept) { return !by_file.contains(kept.first); });
    std::vector<const DicomHeader*> files;
    for (const auto& [file, wanted] : by_file) {
      files.push_back(file);
      if (file->has_several_frames()) decoders_.try_emplace(file);
    }

    parallel_steps(files.size(), progress, [&](size_t i) {
      with_context(files[i]->name(), [&] {
        const WatchedFile& watched = watched_[files[i] - files_.data()];
        watched.require_unchanged();
        std::unique_ptr<DicomDecoder> own;
        std::unique_ptr<DicomDecoder>& decoder = files[i]->has_several_frames() ? decoders_.at(files[i]) : own;
        if (!decoder) decoder = std::make_unique<DicomDecoder>(watched.path(), *files[i]);
        read_file(*decoder, by_file.at(files[i]), frame % model().channels, region, block,
                  files.size() == 1 ? progress : Progress());
        watched.require_unchanged();
      });
    });
    if (overlaps_.exchange(false))
      info.warnings.emplace_back("some segments overlap; those voxels have the highest of their numbers");
    return block;
  }

  void read_file(DicomDecoder& decoder, std::span<const DicomSlice* const> slices, int channel, const Region& region,
                 Block& block, const Progress& progress) {
    DcmFileCache cache;
    LargeVector<char> pixels;
    std::vector<double> row(block.dims.x);
    for (size_t i = 0; i < slices.size(); ++i) {
      progress(static_cast<double>(i) / static_cast<double>(slices.size()));
      const DicomSlice& slice = *slices[i];
      // The tiles of a mosaic share a frame.
      if (i == 0 || slice.image->frame != slices[i - 1]->image->frame)
        pixels = decoder.read(slice.image->frame, channel, cache);
      const glm::ivec2 corner = slice.image->corner + glm::ivec2(region.low);
      for (int y = 0; y < block.dims.y; ++y) {
        const size_t pixel = size_t{1} * (corner.y + y) * decoder.columns() + corner.x;
        transfer_row(slice, &pixels[pixel * width_of(slice.file->type)], row, block,
                     block.index(0, y, slice.plane - region.low.z));
      }
    }
  }

  // `row` is room for the work.
  void transfer_row(const DicomSlice& slice, const char* stored, std::span<double> row, Block& block, size_t first) {
    if (transfer_ == Transfer::copy) {
      std::copy_n(stored, row.size() * width_of(block.type), block.at(first));
      return;
    }
    to_doubles(slice.file->type, {}, stored, row);
    if (transfer_ == Transfer::rescale) {
      rescale_dicom_row(slice, row);
      return store_as_floats(row, block, first);
    }
    const std::scoped_lock lock(painting_);  // the segments of one plane may come from several files
    if (block.type == ScalarType::uint8 ? paint_segment(slice.image->segment, row, &block.as<uint8_t>()[first])
                                        : paint_segment(slice.image->segment, row, &block.as<uint16_t>()[first]))
      overlaps_ = true;
  }

  // Linearly between the stored planes. Beside a missing value, the nearer plane decides.
  Block resample(int frame, const Region& region, const Progress& progress) {
    const std::vector<double>& heights = stack_.uneven_heights;
    const auto height_of = [&](int z) { return std::lerp(heights[0], heights.back(), z / (info.dims.z - 1.0)); };
    const auto plane_below = [&](int z) {
      return static_cast<int>(std::upper_bound(heights.begin() + 1, heights.end() - 1, height_of(z)) -
                              heights.begin()) -
             1;
    };
    Region stored = region;
    stored.low.z = plane_below(region.low.z);
    stored.high.z = plane_below(region.high.z - 1) + 2;
    const Block planes = read_planes(frame, stored, progress);

    Block block(region.count(), info.type);
    std::vector<double> lower(block.index(0, 0, 1)), upper(lower.size());
    for (int z = region.low.z; z < region.high.z; ++z) {
      const int below = plane_below(z);
      const double share = (height_of(z) - heights[below]) / (heights[below + 1] - heights[below]);
      planes.values(planes.index(0, 0, below - stored.low.z), lower);
      planes.values(planes.index(0, 0, below - stored.low.z + 1), upper);
      std::ranges::transform(lower, upper, lower.begin(), [&](double low, double high) {
        return std::isnan(low + high) ? (share < 0.5 ? low : high) : std::lerp(low, high, share);
      });
      store_as_floats(lower, block, block.index(0, 0, z - region.low.z));
    }
    return block;
  }

  std::vector<DicomHeader> files_;
  std::vector<WatchedFile> watched_;  // one for each
  DicomStack stack_;
  Transfer transfer_ = Transfer::copy;
  // Of the files of several frames that the last read used, so that the next frame need not parse them again.
  std::map<const DicomHeader*, std::unique_ptr<DicomDecoder>> decoders_;
  std::mutex painting_;
  std::atomic<bool> overlaps_ = false;
};

std::unique_ptr<VolumeSource> open_dicom(const Request& request) {
  DicomSeries series = choose_dicom_series(find_dicom_series(request), request.options.series);
  GridInfo info{.series = series.summary.uid, .warnings = std::move(series.warnings)};
  for (const DicomHeader& file : series.files) info.files.push_back(file.path);
  return std::make_unique<DicomSource>(std::move(info), std::move(series.files));
}

bool resembles_dicom(std::string_view /*name*/, std::string_view head) { return begins_as_dicom(head); }

}  // namespace

extern const Format dicom_format{.name = "dicom",
                                 .extensions = ".dcm .dicom .ima",
                                 .has_signature = has_dicom_signature,
                                 .resembles = resembles_dicom,
                                 .open = open_dicom};

}  // namespace splinecast::io
