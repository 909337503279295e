#include "io/volumes/dicom/dataset.h"

#include <dcmtk/dcmdata/dccodec.h>
#include <dcmtk/dcmdata/dcdicent.h>
#include <dcmtk/dcmdata/dcdict.h>
#include <dcmtk/dcmdata/dcistrmb.h>
#include <dcmtk/dcmdata/dcistrmf.h>
#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcrledrg.h>
#include <dcmtk/dcmdata/dcsequen.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/dcmjpls/djdecode.h>

#include <mutex>

#include "base/numbers.h"
#include "base/text.h"
#include "io/input_limits.h"
#include "io/streams/compression.h"
#include "io/volumes/samples.h"

namespace splinecast::io {
namespace {

// Files with implicit types can be read only with a dictionary. Where DCMTK's is not installed, these entries serve.
void supply_dicom_dictionary() {
  const std::pair<DcmEVR, std::vector<DcmTagKey>> entries[] = {
      {EVR_CS, {DCM_ImageType, DCM_Modality, DCM_PhotometricInterpretation, DCM_DoseUnits, DCM_Units}},
      {EVR_DS,
       {DCM_SliceThickness, DCM_SpacingBetweenSlices, DCM_ImagePositionPatient, DCM_ImageOrientationPatient,
        DCM_PixelSpacing, DCM_ImagerPixelSpacing, DCM_RescaleIntercept, DCM_RescaleSlope, DCM_GridFrameOffsetVector,
        DCM_DoseGridScaling}},
      {EVR_IS,
       {DCM_EchoNumbers, DCM_SeriesNumber, DCM_AcquisitionNumber, DCM_InstanceNumber, DCM_TemporalPositionIdentifier,
        DCM_NumberOfFrames}},
      {EVR_LO, {DCM_SeriesDescription, DCM_ProtocolName}},
      {EVR_OD, {DCM_DoubleFloatPixelData}},
      {EVR_OF, {DCM_FloatPixelData}},
      {EVR_px, {DCM_PixelData}},
      {EVR_SQ,
       {DCM_SharedFunctionalGroupsSequence, DCM_PerFrameFunctionalGroupsSequence, DCM_PlanePositionSequence,
        DCM_PlaneOrientationSequence, DCM_PixelMeasuresSequence, DCM_PixelValueTransformationSequence,
        DCM_FrameContentSequence, DCM_DetectorInformationSequence}},
      {EVR_UI, {DCM_MediaStorageSOPClassUID, DCM_SOPInstanceUID, DCM_SeriesInstanceUID}},
      {EVR_UL, {DCM_TemporalPositionIndex}},
      {EVR_US,
       {DCM_SamplesPerPixel, DCM_PlanarConfiguration, DCM_Rows, DCM_Columns, DCM_BitsAllocated, DCM_BitsStored,
        DCM_HighBit, DCM_PixelRepresentation}},
  };
  DcmDataDictionary& dictionary = dcmDataDict.wrlock();
  for (const auto& [type, tags] : entries) {
    for (const DcmTagKey& tag : tags) {
      if (dictionary.findEntry(tag, nullptr)) continue;
      dictionary.addEntry(new DcmDictEntry(tag.getGroup(), tag.getElement(), type, "Attribute", 1, DcmVariableVM,
                                           "DICOM", OFTrue, nullptr));
    }
  }
  dcmDataDict.wrunlock();
}

// DCMTK keeps its codecs, dictionary and log in globals of its own.
void prepare_dcmtk() {
  static std::once_flag once;
  std::call_once(once, [] {
    OFLog::getLogger("dcmtk").setLogLevel(OFLogger::OFF_LOG_LEVEL);
    supply_dicom_dictionary();
    dcmEnableUnknownVRConversion.set(OFTrue);
    dcmStopParsingAfterElement.set(DCM_PixelData);  // some writers leave stray bytes there
    DcmRLEDecoderRegistration::registerCodecs();
    DJDecoderRegistration::registerCodecs();
    DJLSDecoderRegistration::registerCodecs();
  });
}

// DCMTK follows nested sequences by recursion, with no limit, and would overflow the stack. It asks its stream for the
// status at each element.
template <typename DcmtkStream>
class DepthLimited : public DcmtkStream {
 public:
  using DcmtkStream::DcmtkStream;

  OFCondition status() const override {
    constexpr uintptr_t most_stack_bytes = 128 << 10;  // hundreds of levels
    if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) + most_stack_bytes < stack_start_)
      return makeOFCondition(0, 1, OF_error, "its sequences are nested past the limit");
    return DcmtkStream::status();
  }

  void parse(DcmFileFormat& file) {
    stack_start_ = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    file.transferInit();
    const OFCondition result = file.read(*this);
    file.transferEnd();
    if (result.bad()) fail("the DICOM file is cut short or damaged: {}", result.text());
  }

 private:
  uintptr_t stack_start_ = 0;
};

int dicom_count(DcmDataset& data, const DcmTagKey& tag, int absent) {
  const double value = dicom_number(&data, tag, absent);
  return value >= 0 && value <= INT32_MAX ? static_cast<int>(value) : 0;
}

}  // namespace

uint64_t load_dicom(const std::filesystem::path& path, DcmFileFormat& file) {
  prepare_dcmtk();
  const auto source = open_whole(path);
  if (source->is_on_disk()) {
    DepthLimited<DcmInputFileStream>(path.c_str()).parse(file);
  } else {
    LargeVector<char> bytes(source->size());
    source->read_at(0, bytes.data(), bytes.size());
    DepthLimited<DcmInputBufferStream> stream;
    stream.setBuffer(bytes.data(), std::ssize(bytes));
    stream.setEos();
    stream.parse(file);
  }
  return source->size();
}

std::string dicom_text(DcmItem* item, const DcmTagKey& tag, bool deep) {
  DcmElement* element = nullptr;
  if (!item || item->findAndGetElement(tag, element, deep).bad()) return "";
  // In a cut file the stated length was never checked, and DCMTK would allocate all of it.
  if (element->getLengthField() > max_line_bytes) return "";
  char* stored = nullptr;
  if (element->getString(stored).good()) return std::string(trim(stored ? stored : ""));
  OFString text;
  if (element->getLength() <= max_word_bytes) element->getOFStringArray(text);
  return text.c_str();
}

std::vector<double> dicom_numbers(DcmItem* item, const DcmTagKey& tag, bool deep) {
  const std::string text = dicom_text(item, tag, deep);
  std::vector<double> numbers;
  for (const std::string_view word : split_words(text, "\\")) {
    // Some scanners write their own country's decimal comma.
    const auto number = parse_number(word, word.find(',') == word.npos ? '.' : ',');
    if (!number || !std::isfinite(*number))
      fail("attribute {} holds {}, which is not a number", tag.toString().c_str(), excerpt(word));
    numbers.push_back(*number);
  }
  return numbers;
}

double dicom_number(DcmItem* item, const DcmTagKey& tag, double absent) {
  const auto numbers = dicom_numbers(item, tag);
  return numbers.empty() ? absent : numbers[0];
}

std::vector<DcmItem*> dicom_items(DcmItem* item, const DcmTagKey& sequence) {
  std::vector<DcmItem*> items;
  DcmSequenceOfItems* found = nullptr;
  if (item->findAndGetSequence(sequence, found).bad() || !found) return items;
  for (DcmObject* next = nullptr; (next = found->nextInContainer(next));) items.push_back(static_cast<DcmItem*>(next));
  return items;
}

bool is_jpeg2000(const DcmXfer& syntax) {
  return syntax.getXfer() == EXS_JPEG2000LosslessOnly || syntax.getXfer() == EXS_JPEG2000;
}

bool can_decode(const DcmXfer& syntax) {
  return is_jpeg2000(syntax) || DcmCodecList::canChangeCoding(syntax.getXfer(), EXS_LittleEndianExplicit);
}

DicomPixels describe_dicom_pixels(DcmDataset& data, uint64_t file_bytes) {
  DicomPixels pixels{dicom_count(data, DCM_Columns, 0), dicom_count(data, DCM_Rows, 0),
                     std::max(dicom_count(data, DCM_NumberOfFrames, 1), 1), dicom_count(data, DCM_SamplesPerPixel, 1)};
  const int bits = dicom_count(data, DCM_BitsAllocated, 0);
  char kind = dicom_count(data, DCM_PixelRepresentation, 0) == 1 ? 'i' : 'u';
  if (data.findAndGetElement(DCM_PixelData, pixels.element).bad()) {
    kind = 'f';
    if (data.findAndGetElement(bits == 64 ? DCM_DoubleFloatPixelData : DCM_FloatPixelData, pixels.element).bad())
      fail("the file is cut short: it has no pixel data");
  }
  const auto type = find_scalar_type(kind, bits % 8 == 0 ? bits / 8 : 0);
  if (!type) fail("pixels of {} bits are not supported", bits);
  pixels.type = *type;
  pixels.bits_stored = std::clamp(dicom_count(data, DCM_BitsStored, bits), 1, bits);
  pixels.high_bit = std::clamp(dicom_count(data, DCM_HighBit, 0), pixels.bits_stored - 1, bits - 1);

  const uint64_t bytes =
      Layout{{pixels.columns, pixels.rows, pixels.frames}, {pixels.channels, 1, 1, 1}}.value_count() * width_of(*type);
  const DcmXfer syntax(data.getOriginalXfer());
  if (!syntax.isEncapsulated() && pixels.channels > 1 &&
      dicom_text(&data, DCM_PhotometricInterpretation).ends_with("_422"))
    fail("colour with shared chroma (4:2:2) is not supported");
  auto* compressed = dynamic_cast<DcmPixelData*>(pixels.element);
  if (syntax.isEncapsulated() && compressed)
    compressed->getEncapsulatedRepresentation(syntax.getXfer(), nullptr, pixels.fragments);
  // Each frame has a fragment or more, after the table of offsets.
  const bool lacks_frames =
      pixels.fragments && can_decode(syntax) && std::cmp_less_equal(pixels.fragments->card(), pixels.frames);
  if (syntax.isEncapsulated() ? lacks_frames || bytes / max_image_ratio > file_bytes
                              : bytes > pixels.element->getLengthField()) {
    fail("the file is cut short: its pixel data cannot hold {} x {} x {} pixels", pixels.columns, pixels.rows,
         pixels.frames);
  }
  return pixels;
}

}  // namespace splinecast::io
