#include "io/volumes/pictures/tiff_file.h"

#include <tiffio.h>

#include <cstdio>

#include "base/error.h"
#include "base/text.h"
#include "io/input_limits.h"
#include "io/streams/compression.h"
#include "io/volumes/samples.h"
#include "platform/large_vector.h"

namespace splinecast::io {
namespace {

template <typename T>
T tiff_field(TIFF* tiff, uint32_t tag, T absent) {
  TIFFGetField(tiff, tag, &absent);
  return absent;
}

// Samples of an odd size are packed with the highest bit first.
void unpack_bits(const char* bytes, const PageShape& shape, size_t first, size_t step, size_t count, float* samples) {
  for (size_t i = 0; i < count; ++i) {
    int64_t value = 0;
    for (size_t bit = (first + i * step) * shape.bits, end = bit + shape.bits; bit < end; ++bit)
      value = value << 1 | (bytes[bit / 8] >> (7 - bit % 8) & 1);
    if (shape.sample_format == SAMPLEFORMAT_INT && value >> (shape.bits - 1)) value -= int64_t{1} << shape.bits;
    samples[i] = static_cast<float>(value);
  }
}

}  // namespace

// libtiff reads through these callbacks, so an inflated file serves too, and its errors stay with their file.
struct TiffFile::Handle {
  std::shared_ptr<const File> file;
  uint64_t position = 0;
  std::string error;
  bool read_past_end = false;  // libtiff would drop a tag that lies there, and go on
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff{nullptr, TIFFClose};

  static tmsize_t read(thandle_t self, void* bytes, tmsize_t count) {
    Handle& handle = *static_cast<Handle*>(self);
    try {
      const size_t got = handle.file->read_at(handle.position, static_cast<char*>(bytes), count);
      handle.position += got;
      handle.read_past_end |= std::cmp_less(got, count);
      return static_cast<tmsize_t>(got);
    } catch (const Error& error) {
      handle.error = error.what();
      return -1;
    }
  }
  static toff_t seek(thandle_t self, toff_t offset, int from) {
    Handle& handle = *static_cast<Handle*>(self);
    return handle.position = offset + (from == SEEK_CUR ? handle.position : from == SEEK_END ? handle.file->size() : 0);
  }
  static int keep_error(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format, va_list arguments) {
    char text[200];
    std::vsnprintf(text, sizeof(text), format, arguments);
    if (std::string& kept = static_cast<Handle*>(self)->error; kept.empty()) kept = text;
    return 1;
  }

  void open() {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_error, this);
    // Ordinary ImageJ files draw warnings.
    TIFFOpenOptionsSetWarningHandlerExtR(
        options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    TIFFOpenOptionsSetMaxSingleMemAlloc(
        options.get(), static_cast<tmsize_t>(std::max(max_whole_bytes, file->size() * max_whole_ratio)));
    tiff.reset(TIFFClientOpenExt(
        "TIFF", "rm", this, read, [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; }, seek,
        [](thandle_t) { return 0; }, [](thandle_t self) { return toff_t{static_cast<Handle*>(self)->file->size()}; },
        nullptr, nullptr, options.get()));
  }
};

bool has_tiff_signature(std::string_view head) {
  using std::string_view_literals::operator""sv;
  return head.starts_with("II*\0"sv) || head.starts_with("MM\0*"sv) || head.starts_with("II+\0"sv) ||
         head.starts_with("MM\0+"sv);
}

ScalarType PageShape::type() const {
  const char kind = sample_format == SAMPLEFORMAT_IEEEFP ? 'f' : sample_format == SAMPLEFORMAT_INT ? 'i' : 'u';
  const bool packed = bits % 8 != 0 && bits < 32 && kind != 'f';
  const auto found = find_scalar_type(kind, packed ? std::bit_ceil((bits + 7U) / 8) : bits % 8 == 0 ? bits / 8 : 0);
  if (!found || sample_format > SAMPLEFORMAT_VOID)
    fail("samples of {} bits in TIFF's format {} are not supported", bits, sample_format);
  return *found;
}

std::string PageShape::text() const { return fmt::format("{} x {} with {} x {} bits", width, height, channels, bits); }

TiffFile::TiffFile(const std::filesystem::path& path, const Progress& progress)
    : handle_(new Handle{open_whole(path, progress)}) {
  handle_->open();
  TIFF* tiff = handle_->tiff.get();
  check(tiff != nullptr);
  description_ = tiff_field<const char*>(tiff, TIFFTAG_IMAGEDESCRIPTION, "");
  resolution_ = {tiff_field(tiff, TIFFTAG_XRESOLUTION, 0.0F), tiff_field(tiff, TIFFTAG_YRESOLUTION, 0.0F)};
  while (true) {
    progress(0);
    if (pages_.size() == max_files) fail("the pages pass the limit of {}", max_files);
    pages_.push_back(describe_page());
    if (handle_->read_past_end) fail("the file is cut short: it lacks tags of page {}", pages_.size());
    if (TIFFLastDirectory(tiff)) break;
    handle_->error.clear();
    check(TIFFReadDirectory(tiff));
  }
}

TiffFile::~TiffFile() = default;

void TiffFile::check(bool ok) const {
  if (!ok)
    fail("the TIFF file is cut short or damaged: {}",
         handle_->error.empty() ? "a page cannot be read" : printable(handle_->error));
}

TiffFile::Page TiffFile::describe_page() {
  TIFF* tiff = handle_->tiff.get();
  const PageShape shape{
      tiff_field<uint32_t>(tiff, TIFFTAG_IMAGEWIDTH, 0), tiff_field<uint32_t>(tiff, TIFFTAG_IMAGELENGTH, 0),
      tiff_field<uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL, 1), tiff_field<uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE, 1),
      tiff_field<uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT)};
  const uint64_t values =
      Layout{.dims = {shape.width, shape.height, 1}, .frames = {shape.channels, 1, 1, 1}}.value_count();
  if (tiff_field<uint32_t>(tiff, TIFFTAG_IMAGEDEPTH, 1) > 1)
    fail("pages with a depth of their own (the ImageDepth tag) are not supported");
  const uint16_t compression = tiff_field<uint16_t>(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  if (!TIFFIsCODECConfigured(compression)) fail("TIFF compression {} is not supported", compression);

  const uint64_t size = handle_->file->size();
  const uint32_t blocks = TIFFIsTiled(tiff) ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
  uint64_t stored = 0;
  for (uint32_t block = 0; block < blocks; ++block) {
    const uint64_t offset = TIFFGetStrileOffset(tiff, block), bytes = TIFFGetStrileByteCount(tiff, block);
    if (bytes == 0 || offset > size || bytes > size - offset)
      fail("the file is cut short: it lacks samples of page {}", pages_.size() + 1);
    stored = std::min(stored + bytes, size);
  }
  if (values * shape.bits / 8 / (compression == COMPRESSION_NONE ? 2 : max_image_ratio) > stored) {
    fail("the file is cut short: page {} is {}, and has only {} bytes", pages_.size() + 1, shape.text(), stored);
  }
  return {TIFFCurrentDirOffset(tiff), shape,
          (tiff_field<uint32_t>(tiff, TIFFTAG_SUBFILETYPE, 0) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0};
}

void TiffFile::add_contiguous_pages(int64_t total) {
  TIFF* tiff = handle_->tiff.get();
  const PageShape shape = pages_[0].shape;
  const uint64_t bytes = shape.width * shape.height * shape.channels * width_of(shape.type());
  const uint64_t first = TIFFGetStrileOffset(tiff, 0);
  const bool plain = tiff_field<uint16_t>(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE) == COMPRESSION_NONE &&
                     !TIFFIsTiled(tiff) && shape.bits % 8 == 0;
  if (!plain || std::cmp_greater(total, (handle_->file->size() - first) / bytes))
    fail("the file is cut short: it holds fewer than the {} images that it describes", total);
  if (std::cmp_greater(total, max_files)) fail("the pages pass the limit of {}", max_files);
  contiguous_ = true;
  pages_.clear();
  for (int64_t i = 0; i < total; ++i) pages_.push_back({first + i * bytes, shape});
}

void TiffFile::read_contiguous(const Page& page, int channel, float* samples) const {
  const PageShape& shape = page.shape;
  const Encoding encoding{shape.type(), TIFFIsBigEndian(handle_->tiff.get()) ? std::endian::big : std::endian::little};
  std::vector<char> row(shape.width * shape.channels * width_of(encoding.type));
  for (int64_t y = 0; y < shape.height; ++y) {
    handle_->file->read_at(page.directory + y * row.size(), row.data(), row.size());
    decode(encoding, &row[channel * width_of(encoding.type)], shape.width, samples + y * shape.width, shape.channels);
  }
}

void TiffFile::read(const Page& page, int channel, float* samples) {
  if (contiguous_) return read_contiguous(page, channel, samples);
  TIFF* tiff = handle_->tiff.get();
  handle_->error.clear();
  if (TIFFCurrentDirOffset(tiff) != page.directory) check(TIFFSetSubDirectory(tiff, page.directory));
  if (tiff_field<uint16_t>(tiff, TIFFTAG_PHOTOMETRIC, 0) == PHOTOMETRIC_YCBCR) {
    if (tiff_field<uint16_t>(tiff, TIFFTAG_COMPRESSION, 0) != COMPRESSION_JPEG)
      fail("YCbCr colour is supported only with JPEG compression");
    TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  }

  // A strip is a tile as wide as the page.
  const PageShape& shape = page.shape;
  const bool tiled = TIFFIsTiled(tiff);
  const bool planar = tiff_field<uint16_t>(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE;
  const int64_t width = tiled ? tiff_field<uint32_t>(tiff, TIFFTAG_TILEWIDTH, 0) : shape.width;
  const int64_t height =
      tiled ? tiff_field<uint32_t>(tiff, TIFFTAG_TILELENGTH, 0)
            : std::min<int64_t>(shape.height, tiff_field<uint32_t>(tiff, TIFFTAG_ROWSPERSTRIP, UINT32_MAX));
  constexpr int64_t largest_spare_tile = 4096;
  check(width > 0 && height > 0 && width <= std::max(2 * shape.width, largest_spare_tile) &&
        height <= std::max(2 * shape.height, largest_spare_tile));
  const size_t step = planar ? 1 : shape.channels, first = planar ? 0 : channel;
  const Encoding encoding{shape.type(), std::endian::native};
  const int64_t row_bytes = (width * static_cast<int64_t>(step) * shape.bits + 7) / 8;
  LargeVector<char> block(row_bytes * std::min(height, shape.height));

  for (int64_t top = 0; top < shape.height; top += height) {
    for (int64_t left = 0; left < shape.width; left += width) {
      const int64_t rows = std::min(height, shape.height - top), columns = std::min(width, shape.width - left);
      const uint16_t plane = planar ? channel : 0;
      const tmsize_t got =
          tiled ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane), block.data(), rows * row_bytes)
                : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), block.data(), rows * row_bytes);
      check(got == rows * row_bytes);
      for (int64_t y = 0; y < rows; ++y) {
        float* row = samples + (top + y) * shape.width + left;
        if (shape.bits % 8 == 0) {
          decode(encoding, &block[y * row_bytes + first * shape.bits / 8], columns, row, step);
        } else {
          unpack_bits(&block[y * row_bytes], shape, first, step, columns, row);
        }
      }
    }
  }
}

}  // namespace splinecast::io
