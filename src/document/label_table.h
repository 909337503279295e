// Names and colours of labels, as ITK-SNAP, FreeSurfer, Slicer, MRIcron and spreadsheets write them.
#pragma once

#include <filesystem>

#include "scene/layer.h"

namespace splinecast {

using LabelColours = std::map<Exact, glm::dvec3>;

struct LabelTable {
  std::map<Exact, std::string> names;
  LabelColours colours;
};

// MRIcron keeps names in NAME.txt and colours in NAME.lut. Either of them brings the other with it.
LabelTable read_label_table(const std::filesystem::path& path);

}  // namespace splinecast
