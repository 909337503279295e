#include "io/volumes/dicom/dataset.h"

#include <dcmtk/dcmdata/dcistrmb.h>
#include <dcmtk/dcmdata/dcistrmf.h>
#include <dcmtk/dcmdata/dcrledrg.h>
#include <dcmtk/dcmdata/dcsequen.h>
#include <dcmtk/dcmdata/dcspchrs.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/dcmjpls/djdecode.h>

#include <cmath>
#include <mutex>

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "io/input_limits.h"
#include "io/streams/compression.h"
#include "io/volumes/dicom/dictionary.h"

namespace splinecast::io {
namespace {

// DCMTK keeps its codecs, dictionary and log in globals of its own.
void prepare_dcmtk() {
  static std::once_flag once;
  std::call_once(once, [] {
    OFLog::getLogger("dcmtk").setLogLevel(OFLogger::OFF_LOG_LEVEL);
    complete_dicom_dictionary();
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

// Null for a value that is too long: in a cut file its stated length was never checked, and DCMTK would allocate it.
DcmElement* find_dicom_value(DcmItem* item, const DcmTagKey& tag, bool deep) {
  DcmElement* element = nullptr;
  const bool found = item && item->findAndGetElement(tag, element, deep).good();
  return found && element->getLengthField() <= max_line_bytes ? element : nullptr;
}

std::vector<double> parse_dicom_numbers(std::string_view text, const DcmTagKey& tag) {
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
  DcmElement* element = find_dicom_value(item, tag, deep);
  if (!element || DcmVR(element->ident()).usesExtendedLengthEncoding()) return "";  // bytes, or a sequence
  char* stored = nullptr;
  if (element->getString(stored).good()) return std::string(trim(stored ? stored : ""));
  OFString text;
  element->getOFStringArray(text);
  return text.c_str();
}

std::string dicom_label(DcmDataset& data, const DcmTagKey& tag) {
  std::string text = dicom_text(&data, tag).substr(0, max_word_bytes);
  const bool ascii = std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; });
  if (ascii) return text;
  DcmSpecificCharacterSet characters;
  OFString converted;
  const bool known = characters.selectCharacterSet(data).good() &&
                     characters.convertString(text.data(), text.size(), converted, "^=").good();
  return printable(known ? converted.c_str() : text);
}

std::vector<double> dicom_numbers(DcmItem* item, const DcmTagKey& tag, bool deep) {
  return parse_dicom_numbers(dicom_text(item, tag, deep), tag);
}

double dicom_number(DcmItem* item, const DcmTagKey& tag, double absent) {
  const auto numbers = dicom_numbers(item, tag);
  return numbers.empty() ? absent : numbers[0];
}

std::vector<DcmTagKey> dicom_pointers(DcmItem* item, const DcmTagKey& tag) {
  std::vector<DcmTagKey> pointers;
  DcmElement* element = find_dicom_value(item, tag, false);
  for (DcmTagKey next; element && element->getTagVal(next, pointers.size()).good();) pointers.push_back(next);
  return pointers;
}

std::vector<DcmItem*> dicom_items(DcmItem* item, const DcmTagKey& sequence) {
  std::vector<DcmItem*> items;
  DcmSequenceOfItems* found = nullptr;
  if (item->findAndGetSequence(sequence, found).bad() || !found) return items;
  for (DcmObject* next = nullptr; (next = found->nextInContainer(next));) items.push_back(static_cast<DcmItem*>(next));
  return items;
}

std::string DicomFrame::text(const DcmTagKey& tag) const {
  std::string found = dicom_text(own, tag, true);
  if (found.empty()) found = dicom_text(shared, tag, true);
  return found.empty() ? dicom_text(&data, tag) : found;
}

std::vector<double> DicomFrame::numbers(const DcmTagKey& tag, size_t count) const {
  auto found = parse_dicom_numbers(text(tag), tag);
  if (!found.empty() && found.size() < count)
    fail("attribute {} has {} numbers where {} are due", tag.toString().c_str(), found.size(), count);
  return found;
}

double DicomFrame::number(const DcmTagKey& tag, double absent) const {
  const auto found = numbers(tag, 1);
  return found.empty() ? absent : found[0];
}

std::vector<double> DicomFrame::hints(const DcmTagKey& tag) const {
  try {
    return numbers(tag, 1);
  } catch (const Error&) {
    return {};
  }
}

double DicomFrame::hint(std::initializer_list<DcmTagKey> tags) const {
  for (const DcmTagKey& tag : tags) {
    if (const auto found = hints(tag); !found.empty()) return found[0];
  }
  return 0;
}

DcmItem* DicomFrame::item(const DcmTagKey& sequence) const {
  for (DcmItem* holder : {own, shared, static_cast<DcmItem*>(&data)}) {
    DcmItem* found = nullptr;
    if (holder && holder->findAndGetSequenceItem(sequence, found).good()) return found;
  }
  return nullptr;
}

}  // namespace splinecast::io
