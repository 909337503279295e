// A DICOM file's identity, and what its values mean.
#include <dcmtk/dcmdata/dcmetinf.h>
#include <dcmtk/dcmdata/dcuid.h>

#include "base/error.h"
#include "base/text.h"
#include "io/streams/binary.h"
#include "io/volumes/dicom/frames.h"
#include "io/volumes/dicom/pixels.h"
#include "io/volumes/layout.h"

namespace splinecast::io {
namespace {

void identify_dicom(DcmDataset& data, DicomHeader& header) {
  const auto first_of = [&](std::initializer_list<DcmTagKey> tags) {
    std::string label;
    for (const DcmTagKey& tag : tags) {
      if (label.empty()) label = dicom_label(data, tag);
    }
    return label;
  };
  header.series_uid = dicom_label(data, DCM_SeriesInstanceUID);
  header.series_number = dicom_label(data, DCM_SeriesNumber);
  header.instance_uid = dicom_label(data, DCM_SOPInstanceUID);
  header.modality = dicom_label(data, DCM_Modality);
  header.description = first_of({DCM_SeriesDescription, DCM_ProtocolName});

  std::string patient = dicom_label(data, DCM_PatientName);
  const std::string id = dicom_label(data, DCM_PatientID);
  std::ranges::replace(patient, '^', ' ');
  patient = std::string(trim(patient));
  header.patient = patient.empty() ? id : id.empty() || id == patient ? patient : fmt::format("{} ({})", patient, id);
  header.date = first_of({DCM_SeriesDate, DCM_StudyDate});
  if (header.date.size() == 8 && std::ranges::all_of(header.date, is_digit)) header.date.insert(6, "-").insert(4, "-");
}

std::string dicom_value_unit(const DicomFrame& frame, const DicomHeader& header) {
  if (header.channels > 1) return "";
  if (frame.text(DCM_DoseUnits) == "GY") return "Gy";
  std::string unit = frame.text(DCM_Units);  // of PET
  if (unit == "BQML") return "Bq/ml";
  if (unit.empty()) unit = frame.text(DCM_RescaleType);
  if (DcmItem* mapping = real_world_mapping(frame))
    unit = dicom_text(DicomFrame{frame.data, mapping}.item(DCM_MeasurementUnitsCodeSequence), DCM_CodeValue);
  const std::string plain = lowercase(unit);
  if (plain == "hu" || plain.starts_with("houn") || (unit.empty() && header.modality == "CT")) return "HU";
  // US stands for unspecified.
  const bool none = plain == "us" || plain == "none" || plain == "normalized" || plain == "no units" || plain == "1";
  return none ? "" : printable(unit.substr(0, 64));
}

// Writers confuse the signed and the unsigned type of attributes that hold a stored number.
double as_stored(double number, ScalarType type) {
  if (type == ScalarType::int16 && number > INT16_MAX) return number - 65536;
  return type == ScalarType::uint16 && number < 0 ? number + 65536 : number;
}

std::optional<Interval> dicom_padding(const DicomFrame& frame, ScalarType type) {
  const std::pair<DcmTagKey, DcmTagKey> kinds[] = {
      {DCM_PixelPaddingValue, DCM_PixelPaddingRangeLimit},
      {DCM_FloatPixelPaddingValue, DCM_FloatPixelPaddingRangeLimit},
      {DCM_DoubleFloatPixelPaddingValue, DCM_DoubleFloatPixelPaddingRangeLimit}};
  const auto stored = [&](double number) {
    return type == ScalarType::float32 ? static_cast<float>(number) : as_stored(number, type);
  };
  for (const auto& [value_tag, limit_tag] : kinds) {
    const auto value = frame.hints(value_tag);
    if (value.empty()) continue;
    const auto limit = frame.hints(limit_tag);
    const double one = stored(value[0]), other = limit.empty() ? one : stored(limit[0]);
    return Interval{std::min(one, other), std::max(one, other)};
  }
  return std::nullopt;
}

// The descriptor holds the number of entries, the stored number of the first, and their bits.
void read_modality_table(DcmItem* table, DicomHeader& header) {
  const auto descriptor = dicom_numbers(table, DCM_LUTDescriptor);
  const Uint16* words = nullptr;
  unsigned long count = 0;
  table->findAndGetUint16Array(DCM_LUTData, words, &count);
  if (descriptor.size() != 3 || !words) fail("the modality look-up table is damaged");
  const double entries = descriptor[0] == 0 ? 65536 : as_stored(descriptor[0], ScalarType::uint16);
  const bool packed = descriptor[2] == 8 && static_cast<double>(count) < entries;
  if (entries < 1 || entries > static_cast<double>(packed ? 2 * count : count))
    fail("the modality look-up table is cut short");
  header.table.resize(static_cast<size_t>(entries));
  for (size_t i = 0; i < header.table.size(); ++i)
    header.table[i] = packed ? words[i / 2] >> 8 * (i % 2) & 0xFF : words[i];
  header.table_start = as_stored(descriptor[1], header.type);
}

void describe_segments(DcmDataset& data, DicomHeader& header) {
  const std::string type = dicom_text(&data, DCM_SegmentationType);
  const bool layered = type == "FRACTIONAL" || dicom_text(&data, DCM_SegmentsOverlap) == "YES";
  header.segmentation = type == "LABELMAP" ? Segmentation::label_map
                        : layered          ? Segmentation::layers
                                           : Segmentation::masks;
  for (DcmItem* segment : dicom_items(&data, DCM_SegmentSequence)) {
    const double number = std::clamp(dicom_number(segment, DCM_SegmentNumber, 0), 0.0, 65535.0);
    header.segment_names.emplace_back(static_cast<int>(number), printable(dicom_text(segment, DCM_SegmentLabel)));
  }
}

void describe_dicom_colours(DcmDataset& data, DicomHeader& header) {
  const std::string colours = dicom_text(&data, DCM_PhotometricInterpretation);
  // The decoders of JPEG and JPEG 2000 give red, green and blue.
  const bool has_luma = colours == "YBR_FULL" && DcmXfer(data.getOriginalXfer()).getJPEGProcess8Bit() == 0;
  header.channel_names = has_luma ? std::vector<std::string>{"Y", "Cb", "Cr"} : colour_names(header.channels);
  header.inverted = colours == "MONOCHROME1";
  const std::vector<DcmItem*> frames = dicom_items(&data, DCM_PerFrameFunctionalGroupsSequence);
  const std::vector<DcmItem*> shared = dicom_items(&data, DCM_SharedFunctionalGroupsSequence);
  const DicomFrame middle{data, frames.empty() ? nullptr : frames[frames.size() / 2],
                          shared.empty() ? nullptr : shared[0]};
  if (const double width = middle.hint({DCM_WindowWidth}); width > 0)
    header.window = {width, middle.hint({DCM_WindowCenter})};
  if (colours == "PALETTE COLOR" && header.segmentation == Segmentation::none)
    header.warnings.emplace_back("the values are indices into a palette of colours");
}

void describe_dicom(DcmDataset& data, uint64_t file_bytes, DicomHeader& header) {
  const DicomPixels pixels = describe_dicom_pixels(data, file_bytes);
  if (dicom_number(&data, DCM_TotalPixelMatrixColumns, 0) > pixels.columns ||
      dicom_number(&data, DCM_TotalPixelMatrixRows, 0) > pixels.rows)
    fail("the frames are tiles of one large picture, as of a whole slide, which is not supported");
  header.size = {pixels.columns, pixels.rows};
  header.channels = pixels.channels;
  header.type = pixels.type;
  if (header.modality == "SEG") describe_segments(data, header);
  describe_dicom_colours(data, header);

  const DicomFrame first = describe_dicom_frames(data, pixels.frames, header);
  if (pixels.frames == 1) split_dicom_mosaic(data, header);
  header.auxiliary = first.text(DCM_ImageType).find("LOCALIZER") != std::string::npos ||
                     first.text(DCM_SOPClassUID) == UID_SecondaryCaptureImageStorage;
  if (header.segmentation != Segmentation::none) return;
  header.value_unit = dicom_value_unit(first, header);
  header.padding = dicom_padding(first, header.type);
  if (DcmItem* table = first.item(DCM_ModalityLUTSequence)) read_modality_table(table, header);
}

// Reports, spectra and makers' own objects may lie among the images, and some of them have rows and columns.
bool is_meant_as_image(DcmFileFormat& file, bool is_damaged) {
  DcmDataset& data = *file.getDataset();
  std::string kind = dicom_text(file.getMetaInfo(), DCM_MediaStorageSOPClassUID);
  if (kind.empty()) kind = dicom_text(&data, DCM_SOPClassUID);
  if (dcmIsImageStorageSOPClassUID(kind.c_str())) return true;
  if (!data.tagExists(DCM_Rows)) return is_damaged && kind.empty();
  return !data.tagExists(DCM_SpectroscopyData) &&
         (is_damaged || kind.empty() || data.tagExists(DCM_PixelData) || data.tagExists(DCM_FloatPixelData) ||
          data.tagExists(DCM_DoubleFloatPixelData));
}

}  // namespace

std::string DicomHeader::name() const { return excerpt(path.filename().string()); }

bool has_dicom_signature(std::string_view head) { return head.size() >= 132 && head.substr(128, 4) == "DICM"; }

bool begins_as_dicom(std::string_view head) {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    if (head.size() < 8) break;
    const BinaryHeader first{head, order};
    const bool typed = head[4] >= 'A' && head[4] <= 'Z' && head[5] >= 'A' && head[5] <= 'Z';
    const bool early = (first.get<uint16_t>(0) == 2 || first.get<uint16_t>(0) == 8) && first.get<uint16_t>(2) <= 0x60;
    if (early && (typed || (first.get<uint32_t>(4) > 0 && first.get<uint32_t>(4) <= 256))) return true;
  }
  return false;
}

DicomHeader read_dicom_header(const std::filesystem::path& path) {
  DicomHeader header{path};
  DcmFileFormat file;
  DcmDataset& data = *file.getDataset();
  uint64_t file_bytes = 0;
  std::string damage;
  try {
    file_bytes = load_dicom(path, file);
  } catch (const Error& error) {
    damage = error.what();
  }
  identify_dicom(data, header);
  if (!is_meant_as_image(file, !damage.empty())) return header;
  try {
    check_dicom_compression(file);
    if (!damage.empty()) throw Error(damage);
    if (!data.tagExists(DCM_Rows)) fail("the file is cut short before its image");
    describe_dicom(data, file_bytes, header);
  } catch (const Error& error) {
    header.damage = error.what();
  }
  return header;
}

}  // namespace splinecast::io
