#include "io/volumes/pictures/tiff_file.h"

#include <tiffio.h>

#include <cstdio>

#include "base/text.h"
#include "io/input_limits.h"
#include "io/streams/binary.h"
#include "io/volumes/layout.h"
#include "io/volumes/stored_box.h"

namespace splinecast::io {
namespace {

template <typename T>
T tiff_field(TIFF* tiff, uint32_t tag, T absent) {
  TIFFGetField(tiff, tag, &absent);
  return absent;
}

// libtiff gives a count with the text of a tag that it does not know.
std::string tiff_text(TIFF* tiff, uint32_t tag) {
  const TIFFField* field = TIFFFindField(tiff, tag, TIFF_ASCII);
  if (!field) return "";
  if (!TIFFFieldPassCount(field)) return tiff_field<const char*>(tiff, tag, "");
  uint32_t count = 0;
  const char* text = nullptr;
  return TIFFGetField(tiff, tag, &count, &text) && text ? std::string(text, strnlen(text, count)) : "";
}

// The values of a tag that libtiff does not know; none unless they have this type.
template <typename T>
std::span<const T> tiff_array(TIFF* tiff, uint32_t tag, TIFFDataType type) {
  const TIFFField* field = TIFFFindField(tiff, tag, TIFF_ANY);
  uint32_t count = 0;
  const T* values = nullptr;
  if (!field || TIFFFieldDataType(field) != type || TIFFFieldReadCount(field) != TIFF_VARIABLE2 ||
      !TIFFGetField(tiff, tag, &count, &values) || !values)
    return {};
  return {values, count};
}

// ImageJ's metadata is a header and then blocks, whose lengths are in another tag. The header has a signature, and then
// the kind and the count of each run of blocks. A channel's look-up table has 256 reds, greens and blues.
std::vector<glm::dvec3> imagej_colours(TIFF* tiff) {
  const auto lengths = tiff_array<uint32_t>(tiff, 50838, TIFF_LONG);
  const auto bytes = tiff_array<char>(tiff, 50839, TIFF_BYTE);
  if (lengths.empty() || lengths[0] > bytes.size()) return {};
  const BinaryHeader data{{bytes.data(), bytes.size()}, TIFFIsBigEndian(tiff) ? std::endian::big : std::endian::little};
  constexpr uint32_t tables = 0x6c757473;  // "luts"
  std::vector<glm::dvec3> colours;
  size_t block = 1;
  size_t at = lengths[0];
  for (size_t run = 4; run + 8 <= lengths[0]; run += 8) {
    for (uint32_t left = data.get<uint32_t>(run + 4); left > 0 && block < lengths.size();
         --left, at += lengths[block++]) {
      if (data.get<uint32_t>(run) != tables || lengths[block] != 768 || at + 768 > bytes.size()) continue;
      colours.push_back(
          glm::dvec3(data.get<uint8_t>(at + 255), data.get<uint8_t>(at + 511), data.get<uint8_t>(at + 767)) / 255.0);
    }
  }
  return colours;
}

// Samples of an odd size are packed with the highest bit first.
void unpack_bits(const char* bytes, const PictureShape& shape, size_t first, size_t step, size_t count, char* samples) {
  const size_t width = width_of(shape.type);
  const size_t low_bytes = std::endian::native == std::endian::little ? 0 : sizeof(int64_t) - width;
  const bool is_signed = name(shape.type)[0] == 'i';
  for (size_t i = 0; i < count; ++i) {
    int64_t value = 0;
    for (size_t bit = (first + i * step) * shape.bits, end = bit + shape.bits; bit < end; ++bit)
      value = value << 1 | (bytes[bit / 8] >> (7 - bit % 8) & 1);
    if (is_signed && value >> (shape.bits - 1)) value -= int64_t{1} << shape.bits;
    std::memcpy(samples + i * width, reinterpret_cast<const char*>(&value) + low_bytes, width);
  }
}

bool is_planar(TIFF* tiff) {
  return tiff_field<uint16_t>(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE;
}

}  // namespace

// libtiff reads through these callbacks, so an inflated file serves too, and its errors stay with their file.
struct TiffFile::Handle {
  std::shared_ptr<const File> file;
  uint64_t position = 0;
  uint64_t directory = 0;  // the offset of the one that `go_to` left libtiff at, or 0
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
    // With `h`, no directory is read: the first may hold the metadata of thousands of pages.
    tiff.reset(TIFFClientOpenExt(
        "TIFF", "rmh", this, read, [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; }, seek,
        [](thandle_t) { return 0; }, [](thandle_t self) { return toff_t{static_cast<Handle*>(self)->file->size()}; },
        nullptr, nullptr, options.get()));
  }
};

bool has_tiff_signature(std::string_view head) {
  using std::string_view_literals::operator""sv;
  return head.starts_with("II*\0"sv) || head.starts_with("MM\0*"sv) || head.starts_with("II+\0"sv) ||
         head.starts_with("MM\0+"sv);
}

TiffFile::TiffFile(std::shared_ptr<const File> content) : handle_(new Handle{std::move(content)}) {
  handle_->open();
  TIFF* tiff = handle_->tiff.get();
  check(tiff != nullptr);
  const std::endian order = TIFFIsBigEndian(tiff) ? std::endian::big : std::endian::little;
  first_directory_ =
      TIFFIsBigTIFF(tiff) ? load<uint64_t>(bytes_at(8, 8).data(), order) : load<uint32_t>(bytes_at(4, 4).data(), order);
}

TiffFile::~TiffFile() = default;

void TiffFile::check(bool ok) const {
  if (!ok)
    fail("the TIFF file is cut short or damaged: {}",
         handle_->error.empty() ? "a page cannot be read" : printable(handle_->error));
}

void TiffFile::go_to(uint64_t directory) {
  handle_->error.clear();
  if (directory != 0 && directory == handle_->directory) return;
  handle_->directory = 0;
  check(directory != 0 && TIFFSetSubDirectory(handle_->tiff.get(), directory));
  handle_->directory = directory;
}

TiffTags TiffFile::read_tags() {
  go_to(first_directory_);
  TIFF* tiff = handle_->tiff.get();
  constexpr uint32_t gdal_no_data = 42113;
  const uint16_t photometric = tiff_field<uint16_t>(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  return {.description = tiff_text(tiff, TIFFTAG_IMAGEDESCRIPTION),
          .software = tiff_text(tiff, TIFFTAG_SOFTWARE),
          .no_data = tiff_text(tiff, gdal_no_data),
          .resolution = {tiff_field(tiff, TIFFTAG_XRESOLUTION, 0.0F), tiff_field(tiff, TIFFTAG_YRESOLUTION, 0.0F)},
          .orientation = tiff_field<uint16_t>(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT),
          .is_colour = photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_YCBCR,
          .white_is_zero = photometric == PHOTOMETRIC_MINISWHITE,
          .channel_colours = imagej_colours(tiff)};
}

std::vector<TiffPage> TiffFile::read_pages(const Progress& progress) {
  go_to(first_directory_);
  TIFF* tiff = handle_->tiff.get();
  std::vector<TiffPage> pages;
  while (true) {
    progress(0);
    if (pages.size() == max_files) fail("the pages pass the limit of {}", max_files);
    const uint32_t kind = tiff_field<uint32_t>(tiff, TIFFTAG_SUBFILETYPE, 0);
    pages.push_back({TIFFCurrentDirOffset(tiff), page_shape(), (kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0});
    require_samples(pages.back().shape, pages.size());
    if (handle_->read_past_end) fail("the file is cut short: it lacks tags of page {}", pages.size());
    if (TIFFLastDirectory(tiff)) return pages;
    handle_->error.clear();
    handle_->directory = 0;
    check(TIFFReadDirectory(tiff));
  }
}

PictureShape TiffFile::page_shape() const {
  TIFF* tiff = handle_->tiff.get();
  const int bits = tiff_field<uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE, 1);
  const int format = tiff_field<uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
  const char kind = format == SAMPLEFORMAT_IEEEFP ? 'f' : format == SAMPLEFORMAT_INT ? 'i' : 'u';
  const bool packed = bits % 8 != 0 && bits < 32 && kind != 'f';
  const auto type = find_scalar_type(kind, packed ? std::bit_ceil((bits + 7U) / 8) : bits % 8 == 0 ? bits / 8 : 0);
  if (!type || format > SAMPLEFORMAT_VOID)
    fail("samples of {} bits in TIFF's format {} are not supported", bits, format);
  if (tiff_field<uint32_t>(tiff, TIFFTAG_IMAGEDEPTH, 1) > 1)
    fail("pages with a depth of their own (the ImageDepth tag) are not supported");
  return {tiff_field<uint32_t>(tiff, TIFFTAG_IMAGEWIDTH, 0), tiff_field<uint32_t>(tiff, TIFFTAG_IMAGELENGTH, 0),
          tiff_field<uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL, 1), bits, *type};
}

// `number` counts the pages from 1.
void TiffFile::require_samples(const PictureShape& shape, size_t number) const {
  TIFF* tiff = handle_->tiff.get();
  const uint64_t values =
      Layout{.dims = {shape.width, shape.height, 1}, .frames = {shape.channels, 1, 1, 1}}.value_count();
  const uint16_t compression = tiff_field<uint16_t>(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  if (!TIFFIsCODECConfigured(compression)) fail("TIFF compression {} is not supported", compression);

  const uint64_t size = handle_->file->size();
  const uint32_t blocks = TIFFIsTiled(tiff) ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
  uint64_t stored = 0;
  for (uint32_t block = 0; block < blocks; ++block) {
    const uint64_t offset = TIFFGetStrileOffset(tiff, block), bytes = TIFFGetStrileByteCount(tiff, block);
    if (bytes == 0 || offset > size || bytes > size - offset)
      fail("the file is cut short: it lacks samples of page {}", number);
    stored = std::min(stored + bytes, size);
  }
  if (values * shape.bits / 8 / (compression == COMPRESSION_NONE ? 2 : max_image_ratio) > stored)
    fail("the file is cut short: page {} is {}, and has only {} bytes", number, shape.text(), stored);
}

void TiffFile::require_contiguous(const TiffPage& page, int64_t count) {
  go_to(page.directory);
  TIFF* tiff = handle_->tiff.get();
  const PictureShape& shape = page.shape;
  if (!is_plain()) {
    fail(
        "the file describes {} images and has one page, which is compressed or tiled: it is cut short or not supported",
        count);
  }
  const uint64_t bytes = shape.width * shape.height * shape.channels * width_of(shape.type);
  if (std::cmp_greater(count, (handle_->file->size() - TIFFGetStrileOffset(tiff, 0)) / bytes))
    fail("the file is cut short: it holds fewer than the {} images that it describes", count);
}

// libtiff would give too few of the bytes, since MetaMorph counts planes or entries, not values.
std::string TiffFile::private_tag(uint16_t tag, size_t width) const {
  if (TIFFIsBigTIFF(handle_->tiff.get()) || TIFFIsBigEndian(handle_->tiff.get())) return "";
  constexpr size_t entry_bytes = 12;  // a tag, a type, a count and an offset
  const size_t count = BinaryHeader{bytes_at(first_directory_, 2)}.get<uint16_t>(0);
  const std::string bytes = bytes_at(first_directory_ + 2, count * entry_bytes);
  const BinaryHeader entries{bytes};
  for (size_t at = 0; at < bytes.size(); at += entry_bytes) {
    if (entries.get<uint16_t>(at) == tag)
      return bytes_at(entries.get<uint32_t>(at + 8), entries.get<uint32_t>(at + 4) * width);
  }
  return "";
}

std::string TiffFile::bytes_at(uint64_t offset, uint64_t count) const {
  const File& file = *handle_->file;
  if (offset > file.size() || count > file.size() - offset) fail("the file is cut short: it lacks a part of its tags");
  std::string bytes(count, '\0');
  file.read_at(offset, bytes.data(), count);
  return bytes;
}

// Whether the page's rows lie in the file as they are.
bool TiffFile::is_plain() const {
  TIFF* tiff = handle_->tiff.get();
  return tiff_field<uint16_t>(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE) == COMPRESSION_NONE && !TIFFIsTiled(tiff) &&
         page_shape().bits % 8 == 0 && tiff_field<uint16_t>(tiff, TIFFTAG_PHOTOMETRIC, 0) != PHOTOMETRIC_YCBCR &&
         tiff_field<uint16_t>(tiff, TIFFTAG_FILLORDER, FILLORDER_MSB2LSB) == FILLORDER_MSB2LSB;
}

// A strip is a tile as wide as the page.
glm::i64vec2 TiffFile::tile_size() const {
  TIFF* tiff = handle_->tiff.get();
  if (TIFFIsTiled(tiff))
    return {tiff_field<uint32_t>(tiff, TIFFTAG_TILEWIDTH, 0), tiff_field<uint32_t>(tiff, TIFFTAG_TILELENGTH, 0)};
  const PictureShape shape = page_shape();
  return {shape.width, std::min<int64_t>(shape.height, tiff_field<uint32_t>(tiff, TIFFTAG_ROWSPERSTRIP, UINT32_MAX))};
}

glm::ivec2 TiffFile::chunk(uint64_t directory) {
  go_to(directory);
  const PictureShape shape = page_shape();
  const glm::i64vec2 tile = tile_size();
  return {std::min(tile.x, shape.width), is_plain() ? 1 : std::min(tile.y, shape.height)};
}

void TiffFile::read_plain(int64_t later, const PictureShape& shape, int channel, const Region& region, char* samples) {
  TIFF* tiff = handle_->tiff.get();
  const bool planar = is_planar(tiff);
  const uint64_t width = width_of(shape.type), step = planar ? 1 : shape.channels, row = shape.width * step;
  const uint64_t strip_rows = tile_size().y;
  const auto offset_of = [&](uint64_t y) {
    if (later > 0) {
      const uint64_t planes = planar ? later * shape.channels + channel : later;
      return TIFFGetStrileOffset(tiff, 0) + (planes * shape.height + y) * row * width;
    }
    const uint32_t strip = TIFFComputeStrip(tiff, y, planar ? channel : 0);
    const uint64_t within = y % strip_rows * row * width;
    if (within + row * width > TIFFGetStrileByteCount(tiff, strip))
      fail("the TIFF file is cut short or damaged: strip {} has too few bytes", strip);
    return TIFFGetStrileOffset(tiff, strip) + within;
  };
  // Rows that follow one another in the file are fetched together, whichever strips they are in.
  for (uint64_t y = region.low.y, rows = 0; std::cmp_less(y, region.high.y); y += rows) {
    const uint64_t offset = offset_of(y);
    for (rows = 1; std::cmp_less(y + rows, region.high.y) && offset_of(y + rows) == offset + rows * row * width;)
      ++rows;
    const auto read_run = [&](uint64_t first, size_t count, char* run) {
      check(handle_->file->read_at(offset + first * width, run, count * width) == count * width);
    };
    const StoredBox box{
        region.low.x * step + (planar ? 0 : channel), {static_cast<uint64_t>(region.count().x), rows, 1}, {step, row}};
    read_box(read_run, box, width, samples);
    to_native_order(shape.type, TIFFIsBigEndian(tiff) ? std::endian::big : std::endian::little, samples, box.size());
    samples += box.size() * width;
  }
}

void TiffFile::read(const Picture& picture, const PictureShape& shape, int channel, const Region& region,
                    char* samples) {
  go_to(picture.directory);
  if (page_shape() != shape) fail("the file has changed since it was opened");
  const int64_t width = tile_size().x, height = tile_size().y;
  constexpr int64_t largest_spare_tile = 4096;
  check(width > 0 && height > 0 && width <= std::max(2 * shape.width, largest_spare_tile) &&
        height <= std::max(2 * shape.height, largest_spare_tile));
  if (is_plain()) return read_plain(picture.later, shape, channel, region, samples);
  TIFF* tiff = handle_->tiff.get();
  if (tiff_field<uint16_t>(tiff, TIFFTAG_PHOTOMETRIC, 0) == PHOTOMETRIC_YCBCR) {
    if (tiff_field<uint16_t>(tiff, TIFFTAG_COMPRESSION, 0) != COMPRESSION_JPEG)
      fail("YCbCr colour is supported only with JPEG compression");
    TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  }

  const bool tiled = TIFFIsTiled(tiff), planar = is_planar(tiff);
  const size_t step = planar ? 1 : shape.channels, sample_bytes = width_of(shape.type);
  const uint16_t plane = planar ? channel : 0;
  const int64_t row_bytes = (width * static_cast<int64_t>(step) * shape.bits + 7) / 8;
  LargeVector<char> tile(row_bytes * std::min(height, shape.height));

  for (int64_t top = region.low.y / height * height; top < region.high.y; top += height) {
    for (int64_t left = region.low.x / width * width; left < region.high.x; left += width) {
      const int64_t bytes = std::min(height, shape.height - top) * row_bytes;
      check(bytes == (tiled ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane), tile.data(), bytes)
                            : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), tile.data(), bytes)));
      const int64_t x = std::max<int64_t>(left, region.low.x),
                    columns = std::min<int64_t>(left + width, region.high.x) - x;
      const size_t first = (x - left) * step + (planar ? 0 : channel);
      for (int64_t y = std::max<int64_t>(top, region.low.y); y < std::min<int64_t>(top + height, region.high.y); ++y) {
        const char* from = &tile[(y - top) * row_bytes];
        char* to = samples + ((y - region.low.y) * region.count().x + x - region.low.x) * sample_bytes;
        shape.bits % 8 == 0
            ? gather_box(from, {first, {static_cast<uint64_t>(columns), 1, 1}, {step}}, sample_bytes, to)
            : unpack_bits(from, shape, first, step, columns, to);
      }
    }
  }
}

}  // namespace splinecast::io
