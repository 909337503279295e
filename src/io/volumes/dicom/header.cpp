#include <dcmtk/dcmdata/dcmetinf.h>
#include <dcmtk/dcmdata/dcuid.h>

#include <glm/glm.hpp>

#include "base/numbers.h"
#include "base/text.h"
#include "io/volumes/dicom/dataset.h"
#include "io/volumes/dicom/file.h"
#include "io/volumes/samples.h"

namespace splinecast::io {
namespace {

// An attribute of one frame: from its own functional groups, the shared ones, or the data set.
class DicomFrame {
 public:
  DicomFrame(DcmDataset& data, DcmItem* own, DcmItem* shared) : data_(data), own_(own), shared_(shared) {}

  // Empty where there are none.
  std::vector<double> numbers(const DcmTagKey& tag, size_t count) const {
    auto found = dicom_numbers(own_, tag, true);
    if (found.empty()) found = dicom_numbers(shared_, tag, true);
    if (found.empty()) found = dicom_numbers(&data_, tag);
    if (!found.empty() && found.size() < count)
      fail("attribute {} has {} numbers where {} are due", tag.toString().c_str(), found.size(), count);
    return found;
  }
  double number(const DcmTagKey& tag, double absent) const {
    const auto found = numbers(tag, 1);
    return found.empty() ? absent : found[0];
  }

 private:
  DcmDataset& data_;
  DcmItem* own_;
  DcmItem* shared_;
};

DicomImage describe_dicom_image(const DicomFrame& frame, DicomHeader& header) {
  DicomImage image;
  if (const auto at = frame.numbers(DCM_ImagePositionPatient, 3); !at.empty()) image.position = {at[0], at[1], at[2]};
  if (const auto to = frame.numbers(DCM_ImageOrientationPatient, 6); !to.empty())
    image.steps = {to[0], to[1], to[2], to[3], to[4], to[5]};
  auto spacing = frame.numbers(DCM_PixelSpacing, 2);
  if (spacing.empty()) spacing = frame.numbers(DCM_ImagerPixelSpacing, 2);
  if (spacing.empty()) {
    spacing = {1, 1};
    if (header.images.empty())
      header.warnings.emplace_back("there is no PixelSpacing; 1 mm is used, and --spacing overrides it");
  }
  // The distance between rows comes first.
  image.steps = {image.steps[0] * spacing[1], image.steps[1] * spacing[0]};
  if (!std::isnormal(glm::length(glm::cross(image.steps[0], image.steps[1]))))
    fail("ImageOrientationPatient and PixelSpacing span no plane");
  image.slope = frame.number(DCM_RescaleSlope, 1);
  if (image.slope == 0) image.slope = 1;
  image.slope *= frame.number(DCM_DoseGridScaling, 1);
  image.intercept = frame.number(DCM_RescaleIntercept, 0);
  image.order = {frame.number(DCM_EchoNumbers, 0),
                 frame.number(DCM_TemporalPositionIndex, frame.number(DCM_TemporalPositionIdentifier, 0)),
                 frame.number(DCM_AcquisitionNumber, 0), frame.number(DCM_InstanceNumber, 0)};
  header.slice_step = frame.number(DCM_SpacingBetweenSlices, 0);
  if (header.slice_step == 0) header.slice_step = frame.number(DCM_SliceThickness, 0);
  return image;
}

void describe_dicom_frames(DcmDataset& data, int frames, DicomHeader& header) {
  const auto own = dicom_items(&data, DCM_PerFrameFunctionalGroupsSequence);
  auto shared = dicom_items(&data, DCM_SharedFunctionalGroupsSequence);
  if (shared.empty()) shared = dicom_items(&data, DCM_DetectorInformationSequence);  // nuclear medicine
  const auto offsets = dicom_numbers(&data, DCM_GridFrameOffsetVector);              // radiotherapy doses
  if ((!own.empty() && std::ssize(own) < frames) || (frames > 1 && !offsets.empty() && std::ssize(offsets) < frames)) {
    fail("the file has {} frames, and places only {}", frames, std::max(own.size(), offsets.size()));
  }
  for (int index = 0; index < frames; ++index) {
    DicomImage image =
        own.empty() && index > 0
            ? header.images[0]
            : describe_dicom_image({data, own.empty() ? nullptr : own[index], shared.empty() ? nullptr : shared[0]},
                                   header);
    image.frame = index;
    if (own.empty() && index > 0 && image.position) {
      *image.position += image.normal() * (offsets.empty() ? header.slice_step * index : offsets[index] - offsets[0]);
    }
    header.images.push_back(image);
  }
}

// The numbers of a field in Siemens's private header: a name in 64 bytes, five counts, and items with their lengths.
std::vector<double> siemens_numbers(std::string_view bytes, std::string_view field) {
  const BinaryHeader header{bytes};
  std::vector<double> numbers;
  size_t at = bytes.find(std::string(field) + '\0');
  if (at == bytes.npos || (at += 84) > bytes.size()) return numbers;
  for (uint32_t left = header.get<uint32_t>(at - 8); left > 0 && at + 16 <= bytes.size(); --left) {
    const size_t length = header.get<uint32_t>(at, 1);
    const std::string_view text = bytes.substr(at + 16, length);
    if (const auto number = parse_number(text.substr(0, text.find('\0')))) numbers.push_back(*number);
    at += 16 + (length + 3) / 4 * 4;
  }
  return numbers;
}

std::string_view siemens_image_header(DcmDataset& data) {
  for (Uint16 block = 0x10; block < 0x20; ++block) {
    const Uint8* bytes = nullptr;
    unsigned long count = 0;
    if (data.findAndGetUint8Array(DcmTagKey(0x29, block << 8 | 0x10), bytes, &count).bad() || !bytes) continue;
    const std::string_view found(reinterpret_cast<const char*>(bytes), count);
    if (found.find("NumberOfImagesInMosaic") != found.npos) return found;
  }
  return {};
}

// A mosaic's position is that of a single slice as large as all of it, around the first real slice's centre.
void split_mosaic(DcmDataset& data, DicomHeader& header) {
  const std::string_view siemens = siemens_image_header(data);
  const auto count = siemens_numbers(siemens, "NumberOfImagesInMosaic");
  const auto direction = siemens_numbers(siemens, "SliceNormalVector");
  DicomImage tile = header.images[0];
  if (count.empty() || !(count[0] >= 1 && count[0] <= std::min(header.size.x, header.size.y)) || !tile.position) {
    fail("this is a Siemens mosaic, and the private header that counts its slices is missing");
  }
  const int across = static_cast<int>(std::ceil(std::sqrt(count[0])));
  const glm::ivec2 size = header.size / across;
  glm::dvec3 step = tile.normal() * std::abs(header.slice_step);
  if (direction.size() >= 3 && glm::dot(step, glm::dvec3(direction[0], direction[1], direction[2])) < 0) step = -step;
  const glm::dvec3 first = *tile.position + tile.steps * (glm::dvec2(header.size - size) / 2.0);
  header.size = size;
  header.images.clear();
  for (int i = 0; i < count[0]; ++i) {
    tile.corner = size * glm::ivec2(i % across, i / across);
    tile.position = first + step * static_cast<double>(i);
    header.images.push_back(tile);
  }
}

void describe_dicom(DcmDataset& data, uint64_t file_bytes, DicomHeader& header) {
  const DicomPixels pixels = describe_dicom_pixels(data, file_bytes);
  header.size = {pixels.columns, pixels.rows};
  header.channels = pixels.channels;
  header.type = pixels.type;
  describe_dicom_frames(data, pixels.frames, header);
  if (pixels.frames == 1 && dicom_text(&data, DCM_ImageType).find("MOSAIC") != std::string::npos)
    split_mosaic(data, header);

  if (header.modality == "CT" && pixels.channels == 1) header.value_unit = "HU";
  if (dicom_text(&data, DCM_DoseUnits) == "GY") header.value_unit = "Gy";
  if (dicom_text(&data, DCM_Units) == "BQML") header.value_unit = "Bq/ml";
  if (data.tagExists(DCM_ModalityLUTSequence))
    header.warnings.emplace_back("the modality look-up table is not applied");
}

}  // namespace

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
  uint64_t file_bytes = 0;
  const auto attempt = [&](const auto& work) {
    try {
      if (header.damage.empty()) work();
    } catch (const Error& error) {
      header.damage = error.what();
    }
  };
  attempt([&] { file_bytes = load_dicom(path, file); });
  DcmDataset& data = *file.getDataset();
  const auto shown = [&](const DcmTagKey& tag) { return printable(dicom_text(&data, tag).substr(0, 64)); };
  header.series_uid = shown(DCM_SeriesInstanceUID);
  header.series_number = shown(DCM_SeriesNumber);
  header.instance_uid = shown(DCM_SOPInstanceUID);
  header.modality = shown(DCM_Modality);
  header.description = shown(DCM_SeriesDescription).empty() ? shown(DCM_ProtocolName) : shown(DCM_SeriesDescription);
  if (data.tagExists(DCM_Rows) && !data.tagExists(DCM_SpectroscopyData))
    attempt([&] { describe_dicom(data, file_bytes, header); });
  const std::string kind = dicom_text(file.getMetaInfo(), DCM_MediaStorageSOPClassUID);
  if (header.images.empty() && dcmIsImageStorageSOPClassUID(kind.c_str()))
    attempt([] { fail("the file is cut short before its image"); });
  return header;
}

}  // namespace splinecast::io
