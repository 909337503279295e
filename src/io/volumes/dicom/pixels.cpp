#include "io/volumes/dicom/pixels.h"

#include <dcmtk/dcmdata/dccodec.h>
#include <dcmtk/dcmdata/dcmetinf.h>
#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <dcmtk/dcmdata/dcuid.h>

#include "base/text.h"
#include "base/words.h"
#include "io/input_limits.h"
#include "io/streams/binary.h"
#include "io/volumes/dicom/jpeg2000.h"
#include "io/volumes/layout.h"

namespace splinecast::io {
namespace {

bool is_compressed(const DcmXfer& syntax) {
#if OFFIS_DCMTK_VERSION_NUMBER >= 369
  return syntax.usesEncapsulatedFormat();
#else
  return syntax.isEncapsulated();
#endif
}

bool is_jpeg2000(const DcmXfer& syntax) {
  return syntax.getXfer() == EXS_JPEG2000LosslessOnly || syntax.getXfer() == EXS_JPEG2000;
}

int dicom_count(DcmDataset& data, const DcmTagKey& tag, int absent) {
  const double value = dicom_number(&data, tag, absent);
  return value >= 0 && value <= INT32_MAX ? static_cast<int>(value) : 0;
}

void check_frame_status(const OFCondition& status, int frame) {
  if (status.bad()) fail("the pixels of frame {} are cut short or damaged: {}", frame + 1, status.text());
}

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

}  // namespace

void check_dicom_compression(DcmFileFormat& file) {
  const std::string uid = dicom_text(file.getMetaInfo(), DCM_TransferSyntaxUID);
  const DcmXfer syntax(uid.c_str());
  std::string compression;
  if (uid.starts_with("1.2.840.10008.1.2.4.20")) {
    compression = "High-throughput JPEG 2000";
  } else if (uid.starts_with("1.2.840.10008.1.2.4.11")) {
    compression = "JPEG XL";
  } else if (syntax.getXfer() == EXS_Unknown) {
    // DCMTK reads the plain pixels of some makers' own syntaxes.
    DcmElement* pixels = nullptr;
    file.getDataset()->findAndGetElement(DCM_PixelData, pixels);
    if (!uid.empty() && pixels && pixels->getLengthField() == DCM_UndefinedLength) compression = "an unknown method";
  } else if (is_compressed(syntax) && !is_jpeg2000(syntax) &&
             !DcmCodecList::canChangeCoding(syntax.getXfer(), EXS_LittleEndianExplicit)) {
    compression = syntax.getXferName();
  }
  if (compression.empty()) return;
  fail("the pixels are compressed with {} (transfer syntax {}), which is not supported; decompress the files first",
       compression, printable(uid.substr(0, max_word_bytes)));
}

DicomPixels describe_dicom_pixels(DcmDataset& data, uint64_t file_bytes) {
  DicomPixels pixels{dicom_count(data, DCM_Columns, 0), dicom_count(data, DCM_Rows, 0),
                     std::max(dicom_count(data, DCM_NumberOfFrames, 1), 1), dicom_count(data, DCM_SamplesPerPixel, 1),
                     dicom_count(data, DCM_BitsAllocated, 0)};
  const int bits = pixels.bits;
  char kind = dicom_count(data, DCM_PixelRepresentation, 0) == 1 ? 'i' : 'u';
  if (data.findAndGetElement(DCM_PixelData, pixels.element).bad()) {
    kind = 'f';
    if (data.findAndGetElement(bits == 64 ? DCM_DoubleFloatPixelData : DCM_FloatPixelData, pixels.element).bad())
      fail("the file is cut short: it has no pixel data");
  }
  const DcmXfer syntax(data.getOriginalXfer());
  const auto type = bits == 1 ? ScalarType::uint8 : find_scalar_type(kind, bits % 8 == 0 ? bits / 8 : 0);
  if (!type) fail("pixels of {} bits are not supported", bits);
  if (bits == 1 && is_compressed(syntax) && !is_jpeg2000(syntax))
    fail("pixels of 1 bit are not supported with {}; decompress the file first", syntax.getXferName());
  pixels.type = *type;
  pixels.bits_stored = std::clamp(dicom_count(data, DCM_BitsStored, bits), 1, bits);
  pixels.high_bit = std::clamp(dicom_count(data, DCM_HighBit, 0), pixels.bits_stored - 1, bits - 1);

  const uint64_t values =
      Layout{{pixels.columns, pixels.rows, pixels.frames}, {pixels.channels, 1, 1, 1}}.value_count();
  const uint64_t bytes = (values * bits + 7) / 8;
  if (!is_compressed(syntax) && pixels.channels > 1 &&
      dicom_text(&data, DCM_PhotometricInterpretation).ends_with("_422"))
    fail("colour with shared chroma (4:2:2) is not supported");
  if (auto* compressed = dynamic_cast<DcmPixelData*>(pixels.element); compressed && is_compressed(syntax))
    compressed->getEncapsulatedRepresentation(syntax.getXfer(), nullptr, pixels.fragments);
  if (is_compressed(syntax) ? !pixels.fragments : pixels.element->getLengthField() == DCM_UndefinedLength)
    fail("the pixels are not stored as the transfer syntax says");
  // Each frame has a fragment or more, after the table of offsets.
  if (pixels.fragments
          ? std::cmp_less_equal(pixels.fragments->card(), pixels.frames) || bytes / max_image_ratio > file_bytes
          : bytes > pixels.element->getLengthField()) {
    fail("the file is cut short: its pixel data cannot hold {} x {} x {} pixels", pixels.columns, pixels.rows,
         pixels.frames);
  }
  if (pixels.count() * width_of(*type) >= UINT32_MAX) fail("a frame of 4 GB or more is more than DICOM allows");
  return pixels;
}

DicomDecoder::DicomDecoder(const std::filesystem::path& path, const DicomHeader& header)
    : pixels_(describe_dicom_pixels(*file_.getDataset(), load_dicom(path, file_))),
      syntax_(file_.getDataset()->getOriginalXfer()),
      starts_(pixels_.frames + 1) {
  DcmDataset& data = *file_.getDataset();
  const bool fits = std::ranges::all_of(header.images, [&](const DicomImage& image) {
    const glm::ivec2 end = image.corner + header.size;
    return end.x <= pixels_.columns && end.y <= pixels_.rows && image.frame < pixels_.frames;
  });
  if (!fits || pixels_.channels != header.channels || pixels_.type != header.type ||
      dicom_label(data, DCM_SOPInstanceUID) != header.instance_uid)
    fail("the file has changed since it was opened");
  data.findAndDeleteElement(DCM_PerFrameFunctionalGroupsSequence);  // it can take more memory than the pixels
  starts_[0] = 1;                                                   // fragment 0 is the table of offsets
}

LargeVector<char> DicomDecoder::read(int frame, int channel, DcmFileCache& cache) {
  const size_t width = width_of(pixels_.type), size = pixels_.count() * width;
  LargeVector<char> bytes(size + size % 2);
  pixels_.fragments ? decompress(frame, bytes, cache) : copy(frame, bytes.data(), cache);

  if (pixels_.channels > 1) {
    const size_t count = pixels_.count() / pixels_.channels;
    const bool planar = !is_jpeg2000(syntax_) && dicom_number(file_.getDataset(), DCM_PlanarConfiguration, 0) == 1;
    for (size_t i = 0; i < count; ++i) {
      const size_t from = planar ? channel * count + i : i * pixels_.channels + channel;
      std::memmove(&bytes[i * width], &bytes[from * width], width);
    }
    bytes.resize(count * width);
  }
  if (pixels_.bits_stored < pixels_.bits && is_integer(pixels_.type)) {
    if (width == 1) keep_stored_bits<uint8_t>(pixels_, bytes);
    if (width == 2) keep_stored_bits<uint16_t>(pixels_, bytes);
    if (width == 4) keep_stored_bits<uint32_t>(pixels_, bytes);
  }
  return bytes;
}

void DicomDecoder::copy(int frame, char* bytes, DcmFileCache& cache) const {
  const size_t count = pixels_.count(), first = frame * count, width = width_of(pixels_.type);
  if (pixels_.bits == 1) {
    // The lowest bit comes first, and a frame may begin within a byte.
    std::vector<uint8_t> packed((first % 8 + count + 7) / 8);
    check_frame_status(
        pixels_.element->getPartialValue(packed.data(), first / 8, packed.size(), &cache, EBO_LittleEndian), frame);
    for (size_t i = 0, bit = first % 8; i < count; ++i, ++bit)
      bytes[i] = static_cast<char>(packed[bit / 8] >> bit % 8 & 1);
    return;
  }
  // DCMTK would swap by 16-bit words, which is not enough for wider pixels.
  const E_ByteOrder order = width > 2 ? syntax_.getByteOrder() : gLocalByteOrder;
  check_frame_status(pixels_.element->getPartialValue(bytes, first * width, count * width, &cache, order), frame);
  to_native_order(pixels_.type, order == EBO_BigEndian ? std::endian::big : std::endian::little, bytes, count);
}

// Where a frame begins may be known only by decoding those before it.
void DicomDecoder::decompress(int frame, LargeVector<char>& bytes, DcmFileCache& cache) {
  if (Uint32 start = 0;
      starts_[frame] == 0 && DcmCodec::determineStartFragment(frame, pixels_.frames, pixels_.fragments, start).good())
    starts_[frame] = start;
  int next = frame;
  while (next > 0 && starts_[next] == 0) --next;
  for (; next <= frame; ++next) {
    Uint32 fragment = starts_[next];
    if (is_jpeg2000(syntax_)) {
      const std::string data = jpeg2000_data(next, fragment, cache);
      about(fmt::format("frame {}", next + 1), [&] {
        decode_jpeg2000(data, {pixels_.columns, pixels_.rows}, pixels_.channels, width_of(pixels_.type), bytes.data());
      });
    } else {
      OFString colour_model;
      check_frame_status(pixels_.element->getUncompressedFrame(file_.getDataset(), next, fragment, bytes.data(),
                                                               bytes.size(), colour_model, &cache),
                         next);
      // DCMTK would keep every fragment that it has loaded.
      DcmPixelItem* item = nullptr;
      for (Uint32 i = starts_[next]; i < fragment && pixels_.fragments->getItem(item, i).good(); ++i) item->compact();
    }
    starts_[next + 1] = fragment;
  }
}

// A frame's fragments run to the next that begins a picture. Leaves `fragment` there.
std::string DicomDecoder::jpeg2000_data(int frame, Uint32& fragment, DcmFileCache& cache) const {
  std::string data;
  for (; fragment < pixels_.fragments->card(); ++fragment) {
    DcmPixelItem* item = nullptr;
    check_frame_status(pixels_.fragments->getItem(item, fragment), frame);
    std::string part(item->getLength(), '\0');
    if (!part.empty()) check_frame_status(item->getPartialValue(part.data(), 0, part.size(), &cache), frame);
    if (!data.empty() && frame + 1 < pixels_.frames && begins_as_jpeg2000(part)) break;
    data += part;
  }
  return data;
}

}  // namespace splinecast::io
