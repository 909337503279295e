#pragma once

#include <memory>

#include "data/volume.h"
#include "gpu/device.h"
#include "scene/scene.h"

namespace splinecast {

// Means over the particles that are in the box, each of mass 1. All 0 where there are none.
struct SwarmEnergy {
  double kinetic = 0;
  double potential = 0;
  int moving = 0;  // particles that no wall or hole has stopped
};

// A Scene's particles, which live on the device and are moved by either back end. It must die before its Device.
class Swarm {
 public:
  // The release is the same each time, and `particles.steps` is not looked at. `particles.count` is above 0. Of
  // `options`, only the filter, the edges and the memory matter, of which `bytes_in_use` are taken.
  Swarm(gpu::Device& device, gpu::Backend& backend, const Volume& volume, const FieldOptions& options,
        const Particles& particles, size_t bytes_in_use = 0);
  Swarm(const Swarm&) = delete;
  Swarm& operator=(const Swarm&) = delete;
  ~Swarm();

  // Taken since the release.
  int steps() const;
  // Queues the steps that are missing, if any. The result does not depend on how they are cut into calls.
  void advance_to(gpu::Backend& backend, int steps);

  // A vec4 each. xyz is in the volume's indices, wrapped into the box on periodic axes. w is 0 for a particle, rises
  // towards 1 along its trail, and is negative for a sphere that is not in use.
  const gpu::Buffer& spheres() const;
  int sphere_count() const;

  // Waits for the queued steps.
  SwarmEnergy energy(gpu::Backend& backend);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace splinecast
