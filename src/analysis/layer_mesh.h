// A layer's surfaces, as a closed mesh in the scene's world.
#pragma once

#include "data/mesh.h"
#include "scene/scene.h"

namespace splinecast {

// Which values lie in the solid. `automatic` is those above the level, unless they are what surrounds it.
enum class Inside { automatic, above, below };
SPLINECAST_NAMES(Inside, "auto", "above", "below")

struct MeshOptions {
  size_t layer = 0;
  std::optional<Exact> label;
  bool largest = false;  // only the surface that encloses most
  Inside inside = Inside::automatic;
  std::optional<bool> fine;  // triangles of half a voxel; by default, for small meshes
};

// Of the one label, or else at the layer's levels. With neither, it is of the labels that the layer shows, or at the
// levels of its preset. The scene's cuts and the volume's walls close it. Fails where there is no surface.
Mesh mesh_of(const Scene& scene, const LayerVolumes& volumes, const MeshOptions& options,
             const Progress& progress = {});

// In the cube and the square of its unit.
double enclosed_volume(const Mesh& mesh);
double surface_area(const Mesh& mesh);

}  // namespace splinecast
