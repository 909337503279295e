#include "io/images/picture.h"

#include <png.h>

#include <exception>

#include "base/error.h"

namespace splinecast {
namespace {

struct PngSink {
  AtomicFile& file;
  const Progress& progress;
  std::exception_ptr failure;
};

// No exception may pass through libpng, so a failed write is kept until the row is done.
void append_png_bytes(png_structp png, png_bytep bytes, size_t count) {
  auto& sink = *static_cast<PngSink*>(png_get_io_ptr(png));
  try {
    if (!sink.failure) sink.file.write({reinterpret_cast<const char*>(bytes), count});
  } catch (...) {
    sink.failure = std::current_exception();
  }
}

// False where libpng gave up. It does so by longjmp, so nothing here has a destructor.
bool encode_png(png_structp png, png_infop info, const Image& image, bool opaque, PngSink& sink) {
  if (setjmp(png_jmpbuf(png))) return false;
  png_set_write_fn(png, &sink, append_png_bytes, [](png_structp) {});
  png_set_compression_level(png, 3);
  png_set_compression_buffer_size(png, 1 << 18);
  png_set_filter(png, 0, PNG_FILTER_UP);
  png_set_IHDR(png, info, image.size.x, image.size.y, 8, opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(png, info);
  if (opaque) png_set_filler(png, 0, PNG_FILLER_AFTER);
  for (int y = 0; y < image.size.y && !sink.failure; ++y) {
    png_write_row(png, &image.pixels[size_t{4} * image.size.x * y]);
    sink.progress((y + 1.0) / image.size.y);
  }
  if (!sink.failure) png_write_end(png, nullptr);
  return true;
}

}  // namespace

void write_png(AtomicFile& file, const Image& image, const Progress& progress) {
  bool opaque = true;
  for (size_t i = 3; i < image.pixels.size() && opaque; i += 4) opaque = image.pixels[i] == 255;

  struct Encoder {
    png_structp png = png_create_write_struct(
        PNG_LIBPNG_VER_STRING, nullptr, [](png_structp failed, const char*) { png_longjmp(failed, 1); },
        [](png_structp, const char*) {});
    png_infop info = png_create_info_struct(png);
    ~Encoder() { png_destroy_write_struct(&png, &info); }
  } encoder;
  PngSink sink{file, progress};
  if (!encoder.info || !encode_png(encoder.png, encoder.info, image, opaque, sink)) {
    fail("cannot encode a picture of {} x {} as PNG", image.size.x, image.size.y);
  }
  if (sink.failure) std::rethrow_exception(sink.failure);
}

void write_png(const std::filesystem::path& path, const Image& image, const Progress& progress) {
  AtomicFile file(path);
  write_png(file, image, progress);
  file.commit();
}

}  // namespace splinecast
