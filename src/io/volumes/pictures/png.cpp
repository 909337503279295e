// PNG pictures as slices, with their stored values: no gamma is applied.
#include <png.h>

#include "base/text.h"
#include "io/input_limits.h"
#include "io/volumes/layout.h"
#include "io/volumes/pictures/stack.h"
#include "io/volumes/stored_box.h"

namespace splinecast::io {
namespace {

bool has_png_signature(std::string_view head) { return head.starts_with("\x89PNG\r\n\x1a\n"); }

class PngReader {
 public:
  explicit PngReader(Stream& stream) : stream_(stream) {
    png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, leave, [](png_structp, png_const_charp) {});
    info_ = png_create_info_struct(png_);
    if (!info_) throw std::bad_alloc();
    png_set_read_fn(png_, this, supply);
  }
  PngReader(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  // libpng leaves `work` by longjmp, so `work` may hold nothing that has a destructor.
  template <typename Work>
  void call(const Work& work) {
    if (setjmp(png_jmpbuf(png_))) std::rethrow_exception(failure_);
    work(png_, info_);
  }

 private:
  static void leave(png_structp png, png_const_charp message) {
    auto& self = *static_cast<PngReader*>(png_get_error_ptr(png));
    if (!self.failure_)
      self.failure_ = std::make_exception_ptr(Error("the PNG file is damaged: " + printable(message)));
    png_longjmp(png, 1);
  }
  static void supply(png_structp png, png_bytep bytes, size_t count) {
    auto& self = *static_cast<PngReader*>(png_get_io_ptr(png));
    try {
      return self.stream_.read(bytes, count);
    } catch (...) {
      self.failure_ = std::current_exception();
    }
    png_error(png, "");
  }

  Stream& stream_;
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
  std::exception_ptr failure_;
};

// A palette of colours keeps its indices, which are labels; one of greys gives its greys. Returns whether it did.
bool expand_grey_palette(png_structp png, png_infop info) {
  png_colorp colours = nullptr;
  int count = 0;
  if (png_get_color_type(png, info) != PNG_COLOR_TYPE_PALETTE || !png_get_PLTE(png, info, &colours, &count))
    return false;
  const bool grey =
      std::all_of(colours, colours + count, [](png_color c) { return c.red == c.green && c.red == c.blue; });
  if (grey) png_set_palette_to_rgb(png);
  return grey;
}

struct PngHeader {
  PictureShape shape;
  size_t step = 1;  // samples from one pixel of a decoded row to the next
  int passes = 1;
  bool indexed = false;
};

// Leaves `reader` before the first row.
PngHeader read_png_header(PngReader& reader, const Stream& stream) {
  PngHeader header;
  size_t stored_row_bytes = 0;
  reader.call([&](png_structp png, png_infop info) {
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // text chunks can inflate without bound
    png_read_info(png, info);
    stored_row_bytes = png_get_rowbytes(png, info);
    const bool grey = expand_grey_palette(png, info);
    png_set_packing(png);
    if (std::endian::native == std::endian::little) png_set_swap(png);
    header.passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    header.step = png_get_channels(png, info);
    header.indexed = png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE;
    const int bits = png_get_bit_depth(png, info);
    header.shape = {png_get_image_width(png, info), png_get_image_height(png, info),
                    grey ? 1 : static_cast<int>(header.step), bits,
                    bits == 16 ? ScalarType::uint16 : ScalarType::uint8};
  });
  if (stored_row_bytes * header.shape.height / max_deflate_ratio > stream.most_left())
    fail("the file is cut short: it cannot hold {} x {} pixels", header.shape.width, header.shape.height);
  return header;
}

class PngDecoder : public PictureDecoder {
 public:
  explicit PngDecoder(std::shared_ptr<const File> content) : content_(std::move(content)) {}

  void read(const Picture& /*picture*/, const PictureShape& shape, int channel, const Region& region,
            char* samples) override {
    Stream stream(content_);
    PngReader reader(stream);
    const PngHeader header = read_png_header(reader, stream);
    if (header.shape != shape) fail("the file has changed since it was opened");
    const size_t width = width_of(shape.type), row_bytes = shape.width * header.step * width,
                 columns = region.count().x;
    // Each pass of an interlaced picture adds to every row.
    LargeVector<char> rows(row_bytes * (header.passes > 1 ? shape.height : 1));
    reader.call([&](png_structp png, png_infop /*info*/) {
      for (int pass = 1; pass <= header.passes; ++pass) {
        for (int y = 0; y < shape.height; ++y) {
          char* row = &rows[header.passes > 1 ? y * row_bytes : 0];
          png_read_row(png, reinterpret_cast<png_bytep>(row), nullptr);
          if (pass < header.passes || y < region.low.y || y >= region.high.y) continue;
          gather_box(row, {region.low.x * header.step + channel, {columns, 1, 1}, {header.step}}, width,
                     samples + (y - region.low.y) * columns * width);
        }
      }
      png_read_end(png, nullptr);
    });
  }

 private:
  std::shared_ptr<const File> content_;
};

PictureStack describe_png(const Request& request) {
  Stream stream = open_stream(request.path);
  PngReader reader(stream);
  const PngHeader header = read_png_header(reader, stream);
  PictureStack stack{.shape = header.shape, .pictures = {{.file = 0}}};
  stack.info.files = {request.path};
  stack.info.chunk = {header.shape.width, header.shape.height, 1};
  stack.channel_names =
      header.shape.channels == 2 ? std::vector<std::string>{"grey", "alpha"} : colour_names(header.shape.channels);
  if (header.indexed) stack.info.warnings.emplace_back("the values are indices into a palette of colours");
  return stack;
}

std::unique_ptr<PictureDecoder> open_png_decoder(std::shared_ptr<const File> content) {
  return std::make_unique<PngDecoder>(std::move(content));
}

std::unique_ptr<VolumeSource> open_png(const Request& request) {
  return open_pictures(request, {".png", describe_png, open_png_decoder});
}

}  // namespace

extern const Format png_format{
    .name = "png", .extensions = ".png", .has_signature = has_png_signature, .open = open_png};

}  // namespace splinecast::io
