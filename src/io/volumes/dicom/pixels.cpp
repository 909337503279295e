#include <dcmtk/dcmdata/dccodec.h>
#include <dcmtk/dcmdata/dcfcache.h>
#include <dcmtk/dcmdata/dcpxitem.h>

#include "base/error.h"
#include "base/words.h"
#include "io/volumes/dicom/dataset.h"
#include "io/volumes/dicom/file.h"
#include "io/volumes/dicom/jpeg2000.h"
#include "platform/large_vector.h"

namespace splinecast::io {
namespace {

// Bits outside those that are stored may hold anything, such as an overlay.
template <typename Unsigned>
void keep_stored_bits(const DicomPixels& pixels, LargeVector<char>& frame) {
  const bool is_signed = name(pixels.type)[0] == 'i';
  const int spare = 8 * static_cast<int>(sizeof(Unsigned)) - pixels.bits_stored;
  const int above = 8 * static_cast<int>(sizeof(Unsigned)) - 1 - pixels.high_bit;
  for (size_t at = 0; at + sizeof(Unsigned) <= frame.size(); at += sizeof(Unsigned)) {
    auto value = static_cast<Unsigned>(load<Unsigned>(&frame[at], std::endian::native) << above);
    value = is_signed ? static_cast<std::make_signed_t<Unsigned>>(value) >> spare : value >> spare;
    std::memcpy(&frame[at], &value, sizeof(value));
  }
}

class DicomDecoder {
 public:
  explicit DicomDecoder(const std::filesystem::path& path)
      : pixels_(describe_dicom_pixels(*file_.getDataset(), load_dicom(path, file_))),
        syntax_(data().getOriginalXfer()) {
    if (syntax_.isEncapsulated()) check_compression();
    if (pixels_.frame_bytes() >= UINT32_MAX)
      fail("a frame of {} bytes is more than DICOM allows", pixels_.frame_bytes());
    frame_.resize(pixels_.frame_bytes() + pixels_.frame_bytes() % 2);
  }

  const DicomPixels& pixels() const { return pixels_; }

  // Frames are asked for in rising order.
  const char* frame(int index) {
    if (index < next_) return frame_.data();
    // Where a compressed frame begins may be known only from the one before it.
    Uint32 start = 0;
    if (!pixels_.fragments ||
        (index > next_ && DcmCodec::determineStartFragment(index, pixels_.frames, pixels_.fragments, start).good())) {
      next_ = index;
      fragment_ = start;
    }
    for (; next_ <= index; ++next_)
      !pixels_.fragments ? copy() : is_jpeg2000(syntax_) ? decode_jpeg2000_frame() : decompress();
    if (pixels_.bits_stored < 8 * static_cast<int>(width_of(pixels_.type)) && name(pixels_.type)[0] != 'f') {
      if (width_of(pixels_.type) == 1) keep_stored_bits<uint8_t>(pixels_, frame_);
      if (width_of(pixels_.type) == 2) keep_stored_bits<uint16_t>(pixels_, frame_);
      if (width_of(pixels_.type) == 4) keep_stored_bits<uint32_t>(pixels_, frame_);
    }
    return frame_.data();
  }

  bool planar() {
    return pixels_.channels > 1 && !is_jpeg2000(syntax_) && dicom_number(&data(), DCM_PlanarConfiguration, 0) == 1;
  }

 private:
  DcmDataset& data() { return *file_.getDataset(); }

  void check_compression() const {
    if (!can_decode(syntax_)) {
      fail("the compression \"{}\" is not supported, only JPEG, JPEG-LS, JPEG 2000 and RLE; decompress the files first",
           syntax_.getXferName());
    }
    if (!pixels_.fragments) fail("the pixels are not compressed as the transfer syntax says");
  }

  // A frame's fragments run to the next that begins a picture. Fragment 0 is the table of offsets.
  void decode_jpeg2000_frame() {
    std::string bytes;
    for (fragment_ = std::max(fragment_, Uint32{1}); fragment_ < pixels_.fragments->card(); ++fragment_) {
      DcmPixelItem* item = nullptr;
      check(pixels_.fragments->getItem(item, fragment_));
      std::string part(item->getLength(), '\0');
      if (!part.empty()) check(item->getPartialValue(part.data(), 0, part.size(), &cache_));
      if (!bytes.empty() && next_ + 1 < pixels_.frames && begins_as_jpeg2000(part)) break;
      bytes += part;
    }
    about(fmt::format("frame {}", next_ + 1), [&] {
      decode_jpeg2000(bytes, {pixels_.columns, pixels_.rows}, pixels_.channels, width_of(pixels_.type), frame_.data());
    });
  }

  void check(const OFCondition& status) const {
    if (status.bad()) fail("the pixels of frame {} are cut short or damaged: {}", next_ + 1, status.text());
  }

  void decompress() {
    OFString colour_model;
    check(pixels_.element->getUncompressedFrame(&data(), next_, fragment_, frame_.data(), frame_.size(), colour_model,
                                                &cache_));
  }

  void copy() {
    // DCMTK would swap by 16-bit words, which is not enough for wider pixels.
    const size_t width = width_of(pixels_.type), bytes = pixels_.frame_bytes();
    const E_ByteOrder order = width > 2 ? syntax_.getByteOrder() : gLocalByteOrder;
    check(pixels_.element->getPartialValue(frame_.data(), next_ * bytes, bytes, &cache_, order));
    for (size_t at = 0; order != gLocalByteOrder && at < bytes; at += width)
      std::reverse(frame_.data() + at, frame_.data() + at + width);
  }

  DcmFileFormat file_;
  DicomPixels pixels_;
  DcmXfer syntax_;
  DcmFileCache cache_;
  LargeVector<char> frame_;
  int next_ = 0;
  Uint32 fragment_ = 0;
};

}  // namespace

void read_dicom_pixels(const DicomHeader& header, std::span<const DicomTarget> targets, int channel,
                       const Progress& progress) {
  DicomDecoder decoder(header.path);
  const DicomPixels& pixels = decoder.pixels();
  const size_t step = decoder.planar() ? 1 : pixels.channels;
  const size_t first = decoder.planar() ? size_t{1} * channel * pixels.columns * pixels.rows : channel;
  for (size_t i = 0; i < targets.size(); ++i) {
    progress(static_cast<double>(i) / static_cast<double>(targets.size()));
    const DicomImage& image = *targets[i].image;
    const glm::ivec2 end = image.corner + header.size;
    if (end.x > pixels.columns || end.y > pixels.rows || channel >= pixels.channels || image.frame >= pixels.frames)
      fail("the file changed while it was read");
    const char* frame = decoder.frame(image.frame);
    for (size_t y = 0; y < static_cast<size_t>(header.size.y); ++y) {
      const size_t pixel = (image.corner.y + y) * pixels.columns + image.corner.x;
      decode({pixels.type, std::endian::native, image.slope, image.intercept},
             frame + (first + pixel * step) * width_of(pixels.type), header.size.x,
             targets[i].samples + y * header.size.x, step);
    }
  }
}

}  // namespace splinecast::io
