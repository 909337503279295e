#pragma once

#include <pugixml.hpp>
#include <string>
#include <vector>

#include "io/volumes/fields.h"

namespace splinecast::io {

// Parses in place, so `text` must outlive the document. Entities of a DTD are never expanded.
void parse_xml(std::string& text, pugi::xml_document& document);
// The child elements of that name, whatever their namespace prefix.
std::vector<pugi::xml_node> xml_children(pugi::xml_node parent, std::string_view name);
// The first of them; null if there is none.
pugi::xml_node xml_child(pugi::xml_node parent, std::string_view name);
Fields xml_attributes(pugi::xml_node element);

}  // namespace splinecast::io
