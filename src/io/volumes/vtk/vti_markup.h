// The XML of a VTK file, without the values that lie between or after its tags.
#pragma once

#include "io/streams/stream.h"
#include "io/volumes/xml.h"

namespace splinecast::io {

bool has_vti_signature(std::string_view head);

class VtiMarkup {
 public:
  VtiMarkup(std::shared_ptr<const File> file, const Progress& progress);
  VtiMarkup(const VtiMarkup&) = delete;

  pugi::xml_node root() const { return xml_child(document_, "VTKFile"); }
  size_t line_of(pugi::xml_node element) const { return line_at(element.offset_debug()); }
  // The longest text within an element. The stream must not outlive this.
  Stream text_of(pugi::xml_node element, const Progress& progress) const;
  // At the first byte of the appended data; empty where there is none.
  std::optional<Stream> appended_data(const Progress& progress) const;

 private:
  // A long stretch of plain text that stays in the file. One `gap_sign` stands for it in the markup.
  struct Gap {
    size_t sign = 0;      // its place in the markup
    uint64_t offset = 0;  // in the file
    uint64_t bytes = 0;
  };
  class Text;

  void read_markup(const Progress& progress);
  void leave_out(uint64_t offset, size_t bytes);
  size_t line_at(size_t place) const;

  std::shared_ptr<const File> file_;
  std::string markup_;
  std::vector<Gap> gaps_;
  std::vector<std::pair<size_t, size_t>> lines_;  // places in the markup, and the file's line at each
  std::optional<uint64_t> appended_at_;
  pugi::xml_document document_;
};

}  // namespace splinecast::io
