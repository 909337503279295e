#pragma once

#include "api/boundary.h"
#include "spline/field.h"

struct splinecast_field {
  std::unique_ptr<splinecast::Field> field;
  bool on_callers_queue = false;
  int threads = 0;
  // As the caller counts the axes; the field may store them in another order.
  glm::ivec3 dims{0};
  glm::dmat4 world_from_voxel{1};
  std::string json;

  // At once on the CPU, and in turn on a device.
  template <typename Work>
  void use(const Work& work) {
    if (field->on_device() == nullptr) return work();
    turns.take(field->on_device()->device(), work);
  }

  splinecast::api::DeviceTurns turns;
};
