// Images that hold all the slices of a volume as tiles.
#include <cmath>

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "io/input_limits.h"
#include "io/streams/binary.h"
#include "io/volumes/dicom/dictionary.h"
#include "io/volumes/dicom/frames.h"

namespace splinecast::io {
namespace {

// One of Siemens's private headers, from the word `mark` on; empty where none has it.
std::string_view siemens_header_from(DcmDataset& data, std::string_view mark) {
  for (Uint16 block = 0x10; block < 0x20; ++block) {
    for (const Uint16 element : {0x10, 0x20}) {
      const Uint8* bytes = nullptr;
      unsigned long count = 0;
      if (data.findAndGetUint8Array(DcmTagKey(0x29, block << 8 | element), bytes, &count).bad() || !bytes) continue;
      const std::string_view header(reinterpret_cast<const char*>(bytes), count);
      if (const size_t at = header.find(mark); at != header.npos) return header.substr(at);
    }
  }
  return {};
}

// A field has a name in 64 bytes, five counts, and then items with their lengths.
std::vector<double> siemens_numbers(DcmDataset& data, const std::string& field) {
  const BinaryHeader header{siemens_header_from(data, field + '\0')};
  std::vector<double> numbers;
  size_t at = 84;
  if (at > header.bytes.size()) return numbers;
  for (uint32_t left = header.get<uint32_t>(at - 8); left > 0 && at + 16 <= header.bytes.size(); --left) {
    const size_t length = header.get<uint32_t>(at, 1);
    const std::string_view text = header.bytes.substr(at + 16, length);
    if (const auto number = parse_number(text.substr(0, text.find('\0')))) numbers.push_back(*number);
    at += 16 + (length + 3) / 4 * 4;
  }
  return numbers;
}

// From the protocol's lines of `key = value`, which leave out what is 0. Anonymisers often spare them.
double siemens_setting(DcmDataset& data, const std::string& key) {
  const std::string_view rest = siemens_header_from(data, "\n" + key);
  const auto words = split_words(rest.substr(0, max_word_bytes), "=");
  if (words.size() < 2 || words[0] != key) return 0;
  return parse_number(words[1].starts_with("0x") ? words[1].substr(2) : words[1]).value_or(0);
}

double siemens_slice_count(DcmDataset& data) {
  if (const auto count = siemens_numbers(data, "NumberOfImagesInMosaic"); !count.empty()) return count[0];
  if (const double count = DicomFrame{data}.hint({siemens_mosaic_count.key_in(data)}); count > 0) return count;
  const double slices = siemens_setting(data, "sSliceArray.lSize");
  return slices == 1 ? siemens_setting(data, "sKSpace.lImagesPerSlab") : slices;  // one slab of a 3D sequence
}

// Whether the tiles follow each other against `normal`.
bool siemens_slices_run_back(DcmDataset& data, glm::dvec3 normal, DicomHeader& header) {
  if (const auto to = siemens_numbers(data, "SliceNormalVector"); to.size() >= 3)
    return glm::dot(normal, glm::dvec3(to[0], to[1], to[2])) < 0;
  // They run to the left, to the back or to the head, unless the protocol reverses the numbering.
  header.warnings.emplace_back("the mosaic does not state the direction of its slices; Siemens's usual one is assumed");
  const glm::dvec3 size = glm::abs(normal);
  const int axis = size.z >= std::max(size.x, size.y) ? 2 : size.y >= size.x ? 1 : 0;
  const bool reversed =
      siemens_setting(data, std::string("sSliceArray.ucImageNumb") + std::array{"Sag", "Cor", "Tra"}[axis]) != 0;
  return (normal[axis] < 0) != reversed;
}

// The tiles fill rows of `grid.x`, from the top left.
void replace_by_tiles(DicomHeader& header, glm::ivec2 grid, const std::vector<glm::dvec3>& positions) {
  DicomImage tile = header.images[0];
  header.size /= grid;
  header.in_patient_space = true;
  header.images.clear();
  for (int i = 0; i < std::ssize(positions); ++i) {
    tile.corner = header.size * glm::ivec2(i % grid.x, i / grid.x);
    tile.position = positions[i];
    header.images.push_back(tile);
  }
}

// The position is that of a single slice as large as the mosaic, around the first real slice's centre.
void split_siemens_mosaic(DcmDataset& data, DicomHeader& header) {
  const DicomImage& whole = header.images[0];
  const double count = siemens_slice_count(data);
  if (!(count >= 1 && count <= std::min(header.size.x, header.size.y)) || !whole.position)
    fail("this is a Siemens mosaic, and the private header that counts its slices is missing");
  const int across = static_cast<int>(std::ceil(std::sqrt(count)));
  const double sign = siemens_slices_run_back(data, whole.normal(), header) ? -1 : 1;
  const glm::dvec3 step = whole.normal() * sign * (header.slice_step == 0 ? 1 : std::abs(header.slice_step));
  const glm::dvec3 first = *whole.position + whole.steps * (glm::dvec2(header.size - header.size / across) / 2.0);
  std::vector<glm::dvec3> positions(static_cast<size_t>(count));
  for (size_t i = 0; i < positions.size(); ++i) positions[i] = first + step * static_cast<double>(i);
  replace_by_tiles(header, glm::ivec2(across), positions);
}

// A private sequence places each tile. The grid has no more rows than it needs.
void split_uih_grid(DcmDataset& data, DicomHeader& header) {
  std::vector<glm::dvec3> positions;
  for (DcmItem* tile : dicom_items(&data, uih_tiles.key_in(data))) {
    const auto at = dicom_numbers(tile, DCM_ImagePositionPatient);
    if (at.size() < 3) fail("a slice of the UIH grid has no position");
    positions.emplace_back(at[0], at[1], at[2]);
  }
  if (positions.empty()) fail("this is a UIH grid of slices, and the private header that places them is missing");
  const int count = static_cast<int>(positions.size()), across = static_cast<int>(std::ceil(std::sqrt(count)));
  const glm::ivec2 grid(across, (count + across - 1) / across);
  if (header.size % grid != glm::ivec2(0))
    fail("a UIH grid of {} x {} pixels cannot hold {} slices", header.size.x, header.size.y, count);
  replace_by_tiles(header, grid, positions);
}

}  // namespace

void split_dicom_mosaic(DcmDataset& data, DicomHeader& header) {
  const std::string type = dicom_text(&data, DCM_ImageType);
  if (type.find("MOSAIC") != type.npos) return split_siemens_mosaic(data, header);
  if (type.find("VFRAME") != type.npos) return split_uih_grid(data, header);
}

}  // namespace splinecast::io
