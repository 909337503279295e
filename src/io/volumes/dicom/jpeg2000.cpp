#include "io/volumes/dicom/jpeg2000.h"

#include <openjpeg.h>

#include <memory>

#include "base/error.h"
#include "base/text.h"
#include "io/streams/binary.h"

namespace splinecast::io {
namespace {

bool begins_as_jp2(std::string_view bytes) { return bytes.size() >= 8 && bytes.substr(4, 4) == "jP  "; }

// What OpenJPEG's callbacks work on.
struct Jpeg2000Input {
  std::string_view bytes;
  size_t position = 0;
  std::string error;

  static OPJ_SIZE_T read(void* block, OPJ_SIZE_T count, void* self) {
    auto& input = *static_cast<Jpeg2000Input*>(self);
    if (input.position >= input.bytes.size()) return static_cast<OPJ_SIZE_T>(-1);
    const size_t got = input.bytes.copy(static_cast<char*>(block), count, input.position);
    input.position += got;
    return got;
  }
  static OPJ_OFF_T skip(OPJ_OFF_T count, void* self) {
    static_cast<Jpeg2000Input*>(self)->position += count;
    return count;
  }
  static OPJ_BOOL seek(OPJ_OFF_T position, void* self) {
    static_cast<Jpeg2000Input*>(self)->position = position;
    return OPJ_TRUE;
  }
  static void keep_error(const char* message, void* self) {
    if (std::string& kept = static_cast<Jpeg2000Input*>(self)->error; kept.empty()) kept = printable(trim(message));
  }

  void check(bool ok) const {
    if (!ok) fail("the JPEG 2000 data is cut short or damaged{}{}", error.empty() ? "" : ": ", error);
  }
};

void require_jpeg2000_shape(const opj_image_t& image, glm::ivec2 size, int channels) {
  const bool fits = std::cmp_equal(image.numcomps, channels) &&
                    std::all_of(image.comps, image.comps + channels, [&](const opj_image_comp_t& channel) {
                      return std::cmp_equal(channel.w, size.x) && std::cmp_equal(channel.h, size.y);
                    });
  if (!fits)
    fail("the JPEG 2000 picture is not {} x {} with {} full channels, as the header says", size.x, size.y, channels);
}

}  // namespace

bool begins_as_jpeg2000(std::string_view bytes) {
  return bytes.starts_with("\xFF\x4F\xFF\x51") || begins_as_jp2(bytes);
}

void decode_jpeg2000(std::string_view bytes, glm::ivec2 size, int channels, size_t width, char* pixels) {
  Jpeg2000Input input{bytes};
  const std::unique_ptr<opj_stream_t, decltype(&opj_stream_destroy)> stream(opj_stream_default_create(OPJ_TRUE),
                                                                            opj_stream_destroy);
  const std::unique_ptr<opj_codec_t, decltype(&opj_destroy_codec)> codec(
      opj_create_decompress(begins_as_jp2(bytes) ? OPJ_CODEC_JP2 : OPJ_CODEC_J2K), opj_destroy_codec);
  if (!stream || !codec) throw std::bad_alloc();
  opj_stream_set_user_data(stream.get(), &input, nullptr);
  opj_stream_set_user_data_length(stream.get(), bytes.size());
  opj_stream_set_read_function(stream.get(), Jpeg2000Input::read);
  opj_stream_set_skip_function(stream.get(), Jpeg2000Input::skip);
  opj_stream_set_seek_function(stream.get(), Jpeg2000Input::seek);
  opj_set_error_handler(codec.get(), Jpeg2000Input::keep_error, &input);
  opj_dparameters_t parameters;
  opj_set_default_decoder_parameters(&parameters);
  parameters.flags |= OPJ_DPARAMETERS_IGNORE_PCLR_CMAP_CDEF_FLAG;  // DICOM's own attributes say what the values mean

  opj_image_t* made = nullptr;
  const bool has_header =
      opj_setup_decoder(codec.get(), &parameters) && opj_read_header(stream.get(), codec.get(), &made);
  const std::unique_ptr<opj_image_t, decltype(&opj_image_destroy)> image(made, opj_image_destroy);
  input.check(has_header);
  require_jpeg2000_shape(*image, size, channels);
  input.check(opj_decode(codec.get(), stream.get(), image.get()) && opj_end_decompress(codec.get(), stream.get()));

  const size_t low_bytes = std::endian::native == std::endian::little ? 0 : sizeof(int64_t) - width;
  for (int channel = 0; channel < channels; ++channel) {
    const OPJ_INT32* values = image->comps[channel].data;
    input.check(values != nullptr);
    for (size_t i = 0; i < static_cast<size_t>(size.x) * size.y; ++i) {
      const int64_t value = values[i];
      std::memcpy(pixels + (i * channels + channel) * width, reinterpret_cast<const char*>(&value) + low_bytes, width);
    }
  }
}

}  // namespace splinecast::io
