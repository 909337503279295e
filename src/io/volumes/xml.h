#pragma once

#include <functional>
#include <pugixml.hpp>
#include <string>
#include <vector>

#include "io/volumes/fields.h"

namespace splinecast::io {

// Parses in place, so `text` must outlive the document. Entities of a DTD are never expanded.
// `line_at` gives the line of a place in the text, where that is not found by counting.
void parse_xml(std::string& text, pugi::xml_document& document, const std::function<size_t(size_t)>& line_at = {});
// Refuses a count past the limit.
void check_xml_tags(size_t count);
// The child elements of that name, whatever their namespace prefix.
std::vector<pugi::xml_node> xml_children(pugi::xml_node parent, std::string_view name);
// The first of them; null if there is none.
pugi::xml_node xml_child(pugi::xml_node parent, std::string_view name);
Fields xml_attributes(pugi::xml_node element);

}  // namespace splinecast::io
