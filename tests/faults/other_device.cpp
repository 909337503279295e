// Preloaded before PoCL and llvmpipe, this makes them pass for devices that the tests do not have. The variables are:
//
//   STANDIN_MAX_BUFFER    OpenCL's largest buffer, in bytes.
//   STANDIN_NS_PER_ITEM   Both APIs are GPUs, whose timers count this much for each item. No real time is spent.
//   STANDIN_SLOWER_AFTER  After this many launches, items take four times as long.
//   STANDIN_LOG           A file that gets each launch's milliseconds.
//   STANDIN_DEDICATED_KB  OpenGL's own memory. As in radeonsi, its total counts 8 GiB of the host's too.
//   STANDIN_INTEL         OpenCL shares buffers and 2D textures, and refuses 3D ones with a line on stdout.
//   STANDIN_RUSTICL       The OpenCL platform is called rusticl.
#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <GL/gl.h>
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#define REAL(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name))

namespace {

uint64_t setting(const char* variable) {
  const char* text = std::getenv(variable);
  return text ? std::strtoull(text, nullptr, 10) : 0;
}

struct SharedObject {
  GLuint name = 0;
  size_t bytes = 0;
  size_t width = 0;  // 0 for a buffer
};

struct Records {
  uint64_t launches = 0;
  std::map<cl_event, uint64_t> event_ns;
  std::map<GLuint, uint64_t> query_ns;
  std::map<cl_mem, SharedObject> shared;
};

Records& records() {
  static Records all;
  return all;
}

uint64_t time_launch(uint64_t items) {
  const uint64_t slower_after = setting("STANDIN_SLOWER_AFTER");
  const bool slower = slower_after > 0 && ++records().launches > slower_after;
  const uint64_t nanoseconds = items * setting("STANDIN_NS_PER_ITEM") * (slower ? 4 : 1);
  if (const char* log = std::getenv("STANDIN_LOG")) std::ofstream(log, std::ios::app) << nanoseconds / 1000000 << '\n';
  return nanoseconds;
}

template <typename Value>
cl_int answer(const Value& value, void* to, size_t* size) {
  if (to) std::memcpy(to, &value, sizeof value);
  if (size) *size = sizeof value;
  return CL_SUCCESS;
}

const GLubyte* get_string(GLenum key) {
  const bool gpu = key == GL_RENDERER && setting("STANDIN_NS_PER_ITEM") > 0;
  return gpu ? reinterpret_cast<const GLubyte*>("Stand-in GPU") : glGetString(key);
}

// In place of an extension that nothing asks for.
const GLubyte* get_extension(GLenum key, GLuint index) {
  return index == 0 ? reinterpret_cast<const GLubyte*>("GL_NVX_gpu_memory_info") : glGetStringi(key, index);
}

void get_integer(GLenum key, GLint* value) {
  const auto dedicated = static_cast<GLint>(setting("STANDIN_DEDICATED_KB"));
  if (key == GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX) {
    *value = dedicated;
  } else if (key == GL_GPU_MEMORY_INFO_TOTAL_AVAILABLE_MEMORY_NVX) {
    *value = dedicated + (8 << 20);
  } else {
    glGetIntegerv(key, value);
  }
}

void dispatch_compute(GLuint x, GLuint y, GLuint z) {
  GLint program = 0;
  GLint query = 0;
  GLint group[3] = {};
  glGetIntegerv(GL_CURRENT_PROGRAM, &program);
  glGetProgramiv(program, GL_COMPUTE_WORK_GROUP_SIZE, group);
  glGetQueryiv(GL_TIME_ELAPSED, GL_CURRENT_QUERY, &query);
  records().query_ns[query] = time_launch(uint64_t{x} * y * z * group[0] * group[1] * group[2]);
  glDispatchCompute(x, y, z);
}

void get_query(GLuint query, GLenum /*key*/, GLuint64* value) { *value = records().query_ns[query]; }

// Sharing is a copy at each hand-over.
cl_int hand_over(cl_command_queue queue, std::span<const cl_mem> objects, bool to_cl) {
  for (cl_mem object : objects) {
    const auto [name, size, width] = records().shared.at(object);
    std::vector<char> bytes(size);
    const auto count = static_cast<GLsizei>(size);
    const size_t origin[3] = {};
    const size_t region[3] = {width, width > 0 ? size / 4 / width : 0, 1};
    if (width == 0 && to_cl) {
      glGetNamedBufferSubData(name, 0, count, bytes.data());
      REAL(clEnqueueWriteBuffer)(queue, object, CL_TRUE, 0, size, bytes.data(), 0, nullptr, nullptr);
    } else if (width == 0) {
      REAL(clEnqueueReadBuffer)(queue, object, CL_TRUE, 0, size, bytes.data(), 0, nullptr, nullptr);
      glNamedBufferSubData(name, 0, count, bytes.data());
    } else if (to_cl) {
      glGetTextureImage(name, 0, GL_RGBA, GL_UNSIGNED_BYTE, count, bytes.data());
      REAL(clEnqueueWriteImage)(queue, object, CL_TRUE, origin, region, 0, 0, bytes.data(), 0, nullptr, nullptr);
    } else {
      REAL(clEnqueueReadImage)(queue, object, CL_TRUE, origin, region, 0, 0, bytes.data(), 0, nullptr, nullptr);
      glTextureSubImage2D(name, 0, 0, 0, static_cast<GLsizei>(width), static_cast<GLsizei>(region[1]), GL_RGBA,
                          GL_UNSIGNED_BYTE, bytes.data());
    }
  }
  return CL_SUCCESS;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the headers' names are twice as long
#pragma GCC visibility push(default)

using Address = void (*)();
Address eglGetProcAddress(const char* procname) {
  const std::string_view name = procname;
  if (name == "glGetString") return reinterpret_cast<Address>(get_string);
  if (name == "glGetStringi") return reinterpret_cast<Address>(get_extension);
  if (name == "glGetIntegerv") return reinterpret_cast<Address>(get_integer);
  if (name == "glDispatchCompute") return reinterpret_cast<Address>(dispatch_compute);
  if (name == "glGetQueryObjectui64v") return reinterpret_cast<Address>(get_query);
  return REAL(eglGetProcAddress)(procname);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info key, size_t room, void* to, size_t* size) {
  if (key == CL_PLATFORM_NAME && setting("STANDIN_RUSTICL")) return answer("rusticl", to, size);
  return REAL(clGetPlatformInfo)(platform, key, room, to, size);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info key, size_t room, void* to, size_t* size) {
  const cl_ulong max_buffer = setting("STANDIN_MAX_BUFFER");
  if (key == CL_DEVICE_MAX_MEM_ALLOC_SIZE && max_buffer > 0) return answer(max_buffer, to, size);
  if (key == CL_DEVICE_TYPE && setting("STANDIN_NS_PER_ITEM"))
    return answer(cl_device_type{CL_DEVICE_TYPE_GPU}, to, size);
  if (key == CL_DEVICE_EXTENSIONS && setting("STANDIN_INTEL")) return answer("cl_khr_gl_sharing", to, size);
  return REAL(clGetDeviceInfo)(device, key, room, to, size);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                              const size_t* items, const size_t* group, cl_uint waits, const cl_event* wait_list,
                              cl_event* event) {
  const cl_int error =
      REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, group, waits, wait_list, event);
  if (event) records().event_ns[*event] = time_launch(items[0] * items[1] * items[2]);
  return error;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info key, size_t room, void* to, size_t* size) {
  if (!setting("STANDIN_NS_PER_ITEM")) return REAL(clGetEventProfilingInfo)(event, key, room, to, size);
  return answer(key == CL_PROFILING_COMMAND_END ? records().event_ns[event] : 0, to, size);
}

// The real driver may refuse to be given an OpenGL context.
cl_context clCreateContext(const cl_context_properties* /*properties*/, cl_uint count, const cl_device_id* devices,
                           void (*notify)(const char*, const void*, size_t, void*), void* user, cl_int* error) {
  return REAL(clCreateContext)(nullptr, count, devices, notify, user, error);
}

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int* error) {
  GLint bytes = 0;
  glGetNamedBufferParameteriv(name, GL_BUFFER_SIZE, &bytes);
  cl_mem buffer = REAL(clCreateBuffer)(context, flags, bytes, nullptr, error);
  records().shared[buffer] = {name, static_cast<size_t>(bytes)};
  return buffer;
}

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level, cl_GLuint name,
                             cl_int* error) {
  if (target != GL_TEXTURE_2D) {
    std::printf("no 3D textures here\n");
    *error = CL_INVALID_GL_OBJECT;
    return nullptr;
  }
  const auto side = [&](GLenum key) {
    GLint texels = 0;
    glGetTextureLevelParameteriv(name, level, key, &texels);
    return static_cast<size_t>(texels);
  };
  const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, side(GL_TEXTURE_WIDTH), side(GL_TEXTURE_HEIGHT)};
  cl_mem image = REAL(clCreateImage)(context, flags, &format, &shape, nullptr, error);
  records().shared[image] = {name, 4 * shape.image_width * shape.image_height, shape.image_width};
  return image;
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue queue, cl_uint count, const cl_mem* objects, cl_uint /*waits*/,
                                 const cl_event* /*wait_list*/, cl_event* /*event*/) {
  return hand_over(queue, {objects, count}, true);
}

cl_int clEnqueueReleaseGLObjects(cl_command_queue queue, cl_uint count, const cl_mem* objects, cl_uint /*waits*/,
                                 const cl_event* /*wait_list*/, cl_event* /*event*/) {
  return hand_over(queue, {objects, count}, false);
}

#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
