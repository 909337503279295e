#include "io/volumes/vtk/vti_markup.h"

#include <algorithm>
#include <span>

#include "base/error.h"

namespace splinecast::io {
namespace {

constexpr char gap_sign = '\x01';  // XML allows it nowhere
constexpr size_t markup_piece_bytes = 1024;

struct MarkupPiece {
  size_t lines = 0;
  bool plain = false;  // neither it nor the bytes just after it mean anything to XML
};

// The fixed length lets the compiler take many bytes at a time.
MarkupPiece survey_piece(std::string_view ahead) {
  constexpr size_t margin = 16;  // a comment ends in three characters
  if (ahead.size() < markup_piece_bytes + margin)
    return {static_cast<size_t>(std::ranges::count(ahead.substr(0, markup_piece_bytes), '\n'))};
  uint16_t lines = 0;
  uint8_t special = 0;
  for (size_t at = 0; at < markup_piece_bytes; ++at) lines += ahead[at] == '\n';
  for (const char sign : std::string_view("<>&\"'")) {
    for (size_t at = 0; at < markup_piece_bytes + margin; ++at) special |= ahead[at] == sign;
  }
  return {lines, special == 0};
}

void require_vti_end(const std::shared_ptr<const File>& file) {
  constexpr size_t tail_bytes = 1 << 16;
  Stream tail(file);
  tail.skip(file->size() - std::min<uint64_t>(file->size(), tail_bytes));
  if (tail.peek(tail_bytes).find("</VTKFile") == std::string_view::npos)
    fail("the file is cut short: it does not end with </VTKFile>");
}

}  // namespace

// A text of the document, with its gaps filled from the file.
class VtiMarkup::Text {
 public:
  Text(const VtiMarkup& markup, pugi::xml_node node, Progress progress)
      : file_(markup.file_.get()), rest_(node.value()), progress_(std::move(progress)) {
    const auto first = std::ranges::lower_bound(markup.gaps_, static_cast<size_t>(node.offset_debug()), {}, &Gap::sign);
    const auto signs = std::ranges::count(rest_, gap_sign);
    if (signs > markup.gaps_.end() - first) fail("line {}: the XML holds a control code", markup.line_of(node));
    gaps_ = {first, first + signs};
    size_ = rest_.size() - signs;
    for (const Gap& gap : gaps_) size_ += gap.bytes;
  }

  uint64_t size() const { return size_; }

  size_t operator()(char* bytes, size_t count) {
    progress_(static_cast<double>(given_) / static_cast<double>(size_ + 1));
    const size_t given = rest_.starts_with(gap_sign) ? read_gap(bytes, count) : read_kept(bytes, count);
    given_ += given;
    return given;
  }

 private:
  size_t read_kept(char* bytes, size_t count) {
    const size_t given = rest_.copy(bytes, std::min(count, rest_.substr(0, count).find(gap_sign)));
    rest_.remove_prefix(given);
    return given;
  }

  size_t read_gap(char* bytes, size_t count) {
    const Gap& gap = gaps_.front();
    const size_t given = file_->read_at(gap.offset + within_gap_, bytes, std::min(count, gap.bytes - within_gap_));
    within_gap_ += given;
    if (within_gap_ == gap.bytes) {
      within_gap_ = 0;
      gaps_ = gaps_.subspan(1);
      rest_.remove_prefix(1);
    }
    return given;
  }

  const File* file_;
  std::string_view rest_;
  std::span<const Gap> gaps_;  // those of `rest_`
  Progress progress_;
  uint64_t size_ = 0;
  uint64_t given_ = 0;
  uint64_t within_gap_ = 0;
};

bool has_vti_signature(std::string_view head) { return head.find('<') < 8 && head.find("<VTKFile") != head.npos; }

VtiMarkup::VtiMarkup(std::shared_ptr<const File> file, const Progress& progress) : file_(std::move(file)) {
  read_markup(progress);
  parse_xml(markup_, document_, [&](size_t place) { return line_at(place); });
}

// Appended data is not XML. It begins after the first underscore in its element, where the markup is closed off.
void VtiMarkup::read_markup(const Progress& progress) {
  constexpr std::string_view tag = "<AppendedData";
  Stream stream(file_, progress);
  if (!has_vti_signature(stream.peek(1024))) fail("not a VTK XML file: it does not begin with <VTKFile>");
  require_vti_end(file_);
  size_t element = markup_.npos, tags = 0, line = 1;
  MarkupPiece last;
  for (std::string_view piece; !(piece = stream.peek(2 * markup_piece_bytes)).empty(); stream.consume(piece.size())) {
    const MarkupPiece before = std::exchange(last, survey_piece(piece));
    piece = piece.substr(0, markup_piece_bytes);
    line += before.lines;
    if (before.plain && last.plain && element == markup_.npos) {
      leave_out(stream.position(), piece.size());
      continue;
    }
    lines_.emplace_back(markup_.size(), line);
    const size_t held = markup_.size(), searched = held - std::min(held, tag.size());
    markup_ += piece;
    if (element == markup_.npos) element = markup_.find(tag, searched);
    const size_t underscore = element == markup_.npos ? element : markup_.find('_', std::max(element, searched));
    const std::string_view kept = piece.substr(0, underscore - held);
    if (const size_t sign = kept.find(gap_sign); sign != kept.npos)
      fail("line {}: the XML holds a control code", line_at(held + sign));
    check_xml_tags(tags += std::ranges::count(kept, '<'));
    if (underscore == markup_.npos) continue;
    appended_at_ = stream.position() + kept.size() + 1;
    markup_.replace(underscore, markup_.npos, "</AppendedData></VTKFile>");
    return;
  }
}

void VtiMarkup::leave_out(uint64_t offset, size_t bytes) {
  if (!markup_.ends_with(gap_sign)) {
    gaps_.push_back({markup_.size(), offset});
    markup_ += gap_sign;
  }
  gaps_.back().bytes += bytes;
}

size_t VtiMarkup::line_at(size_t place) const {
  const auto [start, line] = std::ranges::upper_bound(lines_, place, {}, &std::pair<size_t, size_t>::first)[-1];
  return line + std::ranges::count(std::string_view(markup_).substr(start, place - start), '\n');
}

Stream VtiMarkup::text_of(pugi::xml_node element, const Progress& progress) const {
  Text longest(*this, {}, progress);
  for (const pugi::xml_node child : element.children()) {
    if (const Text text(*this, child, progress); text.size() > longest.size()) longest = text;
  }
  return Stream({longest, longest.size()});
}

std::optional<Stream> VtiMarkup::appended_data(const Progress& progress) const {
  if (!appended_at_) return std::nullopt;
  Stream stream(file_, progress);
  stream.skip(*appended_at_);
  return stream;
}

}  // namespace splinecast::io
