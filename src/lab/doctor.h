// What OpenGL and OpenCL offer on this machine, and what to do where they fall short.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "gpu/device.h"

namespace splinecast::lab {

struct RouteTrial {
  Sharing route = Sharing::copy;
  std::string failure;                   // empty where it proved itself
  std::vector<std::string_view> copied;  // as in Device::copied_kinds
};

// What the program gets with one kind of OpenGL context.
struct Setup {
  std::optional<gpu::DeviceInfo> gl;
  std::optional<gpu::DeviceInfo> cl;
  std::string gl_problem;
  std::string cl_problem;
  Sharing sharing = Sharing::none;
  std::string sharing_reason;
  std::vector<RouteTrial> routes;
};

struct Diagnosis {
  std::vector<gpu::DeviceInfo> gl_devices;
  std::vector<gpu::DeviceInfo> cl_devices;
  Setup headless;
  std::optional<Setup> window;    // where there is an X display
  std::string hidden_cl_devices;  // advice, where there may be some
  bool wayland = false;
};

// Fails only where `device` names none.
Diagnosis diagnose(const std::string& device);
std::vector<std::string> advice(const Diagnosis& diagnosis);

nlohmann::ordered_json to_json(const Diagnosis& diagnosis);
std::string doctor_text(const Diagnosis& diagnosis);

}  // namespace splinecast::lab
