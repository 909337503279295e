// Binary STL, binary PLY, and OBJ.
#pragma once

#include "data/mesh.h"

namespace splinecast::io {

// By its extension, in any letter case.
bool is_mesh_name(const std::string& name);
// Whole or not at all.
void write_mesh(const std::filesystem::path& path, const Mesh& mesh, const Progress& progress = {});

}  // namespace splinecast::io
