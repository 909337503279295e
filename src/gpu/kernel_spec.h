#pragma once

#include <glm/vec3.hpp>
#include <map>
#include <string>
#include <vector>

#include "base/names.h"

namespace splinecast::gpu {

enum class Api { gl, cl };
SPLINECAST_NAMES(Api, "gl", "cl")
inline Api other(Api api) { return api == Api::gl ? Api::cl : Api::gl; }
inline std::string_view title(Api api) { return api == Api::gl ? "OpenGL" : "OpenCL"; }

// A resource as the kernel sees it, under `name`. kernels/README.md shows how each kind is read or written.
struct Slot {
  enum class Kind {
    read_buffer,
    write_buffer,  // may be read too
    texture_2d,
    texture_3d,
    picture,       // a 2D RGBA8 texture, written only
    repeating_3d,  // a 3D texture that repeats, with coordinates from 0 to 1
  };
  std::string name;
  Kind kind = Kind::read_buffer;
  std::string element;  // of a buffer: float, int, uint, vec2, vec4, ivec4, uvec4, double or a struct of the header

  bool holds_structs() const { return element[0] >= 'A' && element[0] <= 'Z'; }
};

// One kernel, for either API. Its text is: the API's prelude, the defines, `header`, the declarations of `params` and
// the slots, `file`, and the API's entry point, which calls `void run(RESOURCES, ivec3 id)`.
struct KernelSpec {
  std::string file;    // under kernels/
  std::string header;  // under kernels/; declares the struct `params_type`
  std::string params_type;
  std::vector<Slot> slots;
  std::map<std::string, int> defines;
  glm::ivec3 group{64, 1, 1};
  bool fragment = false;  // OpenGL only: a fragment shader with one pixel for each item, in place of a compute shader
};

// `pointers` is for OpenGL: see shaders/pointers.glsl.
std::string kernel_source(const KernelSpec& spec, Api api, bool pointers = false);

// The embedded file at `path` from the project's root, with each `#include "..."` (from kernels/) written in once,
// marked by `#line` where `mark_lines` is set.
std::string expand_includes(const std::string& path, Api api, bool mark_lines);

// Turns the line numbers in a GLSL compiler's log back into files and their lines.
std::string name_files_in_glsl_log(std::string_view log);
// NVIDIA's OpenCL compiler ignores `#line` and counts through all of `source`. This does the same for its log.
std::string name_files_in_opencl_log(std::string_view log, std::string_view source);

}  // namespace splinecast::gpu
