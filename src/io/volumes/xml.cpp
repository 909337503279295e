#include "io/volumes/xml.h"

#include <algorithm>
#include <utility>

#include "io/input_limits.h"

namespace splinecast::io {

void parse_xml(std::string& text, pugi::xml_document& document) {
  // pugixml spends some 60 bytes on a tag of three.
  if (std::cmp_greater(std::ranges::count(text, '<'), max_xml_tags))
    fail("the XML has more than the limit of {} tags", max_xml_tags);
  // These options leave line ends in place, so that lines can still be counted.
  const auto result = document.load_buffer_inplace(text.data(), text.size(), pugi::parse_escapes | pugi::parse_cdata,
                                                   pugi::encoding_utf8);
  if (result) return;
  const auto end = text.begin() + std::min<ptrdiff_t>(result.offset, std::ssize(text));
  fail("line {}: the XML is {}: {}", 1 + std::count(text.begin(), end, '\n'),
       text.end() - end < 2 ? "cut short" : "damaged", result.description());
}

std::vector<pugi::xml_node> xml_children(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node child : parent.children()) {
    const std::string_view whole = child.name();
    if (whole.substr(whole.find(':') + 1) == name) found.push_back(child);
  }
  return found;
}

pugi::xml_node xml_child(pugi::xml_node parent, std::string_view name) {
  const auto found = xml_children(parent, name);
  return found.empty() ? pugi::xml_node() : found[0];
}

Fields xml_attributes(pugi::xml_node element) {
  Fields fields;
  for (const pugi::xml_attribute attribute : element.attributes()) fields.add(attribute.name(), attribute.value());
  return fields;
}

}  // namespace splinecast::io
