// PNG pictures as slices, with their stored values: no gamma is applied.
#include <png.h>

#include "base/text.h"
#include "io/input_limits.h"
#include "io/volumes/pictures/image_stack.h"
#include "io/volumes/samples.h"

namespace splinecast::io {
namespace {

bool has_png_signature(std::string_view head) { return head.starts_with("\x89PNG\r\n\x1a\n"); }

class PngDecoder {
 public:
  explicit PngDecoder(Stream& stream) : stream_(stream) {
    png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, leave, [](png_structp, png_const_charp) {});
    info_ = png_create_info_struct(png_);
    if (!info_) throw std::bad_alloc();
    png_set_read_fn(png_, this, supply);
  }
  PngDecoder(const PngDecoder&) = delete;
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  // libpng leaves `work` by longjmp, so `work` may hold nothing that has a destructor.
  template <typename Work>
  void call(const Work& work) {
    if (setjmp(png_jmpbuf(png_))) std::rethrow_exception(failure_);
    work(png_, info_);
  }

 private:
  static void leave(png_structp png, png_const_charp message) {
    auto& self = *static_cast<PngDecoder*>(png_get_error_ptr(png));
    if (!self.failure_)
      self.failure_ = std::make_exception_ptr(Error("the PNG file is damaged: " + printable(message)));
    png_longjmp(png, 1);
  }
  static void supply(png_structp png, png_bytep bytes, size_t count) {
    auto& self = *static_cast<PngDecoder*>(png_get_io_ptr(png));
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

FloatFrame read_png_file(const Request& request) {
  Stream stream = open_stream(request);
  PngDecoder decoder(stream);
  Layout layout;
  size_t channels = 0, row_bytes = 0, stored_row_bytes = 0;
  int passes = 1;
  bool wide = false, indexed = false;
  decoder.call([&](png_structp png, png_infop info) {
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // text chunks can inflate without bound
    png_read_info(png, info);
    stored_row_bytes = png_get_rowbytes(png, info);
    const bool grey = expand_grey_palette(png, info);
    png_set_packing(png);
    passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    layout.dims = {png_get_image_width(png, info), png_get_image_height(png, info), 1};
    channels = png_get_channels(png, info);
    layout.frames[0] = grey ? 1 : static_cast<int64_t>(channels);
    row_bytes = png_get_rowbytes(png, info);
    wide = png_get_bit_depth(png, info) == 16;
    indexed = png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE;
  });
  if (stored_row_bytes * layout.dims.y / max_deflate_ratio > stream.most_left())
    fail("the file is cut short: it cannot hold {} x {} pixels", layout.dims.x, layout.dims.y);

  const Encoding encoding{wide ? ScalarType::uint16 : ScalarType::uint8, std::endian::big};
  FloatFrame volume{.stored_type = std::string(name(encoding.type)), .unit = "voxel"};
  if (indexed) volume.warnings.emplace_back("the values are indices into a palette of colours");
  allocate_frame(volume, layout, request.options.frame);
  // Each pass of an interlaced picture adds to every row.
  LargeVector<char> rows(row_bytes * (passes > 1 ? layout.dims.y : 1));
  decoder.call([&](png_structp png, png_infop /*info*/) {
    for (int pass = 1; pass <= passes; ++pass) {
      for (int y = 0; y < volume.dims.y; ++y) {
        char* row = &rows[passes > 1 ? y * row_bytes : 0];
        png_read_row(png, reinterpret_cast<png_bytep>(row), nullptr);
        if (pass == passes)
          decode(encoding, row + volume.frame * width_of(encoding.type), volume.dims.x,
                 &volume.samples[volume.index(0, y, 0)], channels);
      }
    }
    png_read_end(png, nullptr);
  });
  return volume;
}

FloatFrame read_png(const Request& request) {
  return is_directory(request.path) ? read_slice_folder(request, {".png", read_png_file}) : read_png_file(request);
}

}  // namespace

extern const Format png_format{"png", ".png", has_png_signature, read_png};

}  // namespace splinecast::io
