// Preloaded before the real drivers, this makes them fail while a file of the fault's name lies in $FAULT_FOLDER.
#include <CL/cl.h>
#include <EGL/egl.h>
#include <GL/glx.h>
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

namespace {

std::string flag(const char* fault) {
  const char* folder = std::getenv("FAULT_FOLDER");
  return std::string(folder ? folder : "") + "/" + fault;
}

bool lasts(const char* fault) { return access(flag(fault).c_str(), F_OK) == 0; }
bool strikes_once(const char* fault) { return unlink(flag(fault).c_str()) == 0; }

template <typename Function>
Function* real(Function* /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

using Address = void (*)();
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): a C function has nowhere else to keep it
Address (*find_gl)(const char*) = nullptr;

// A reset lasts as long as its context, so the context itself holds the mark: its dithering is off. As in a real
// driver, only a context that asked is told, unless it had no way to ask.
GLenum error_after_reset() {
  if (strikes_once("reset")) glDisable(GL_DITHER);
  const GLenum error = glGetError();
  if (glIsEnabled(GL_DITHER)) return error;
  GLint strategy = 0;
  glGetIntegerv(GL_RESET_NOTIFICATION_STRATEGY, &strategy);
  Display* display = glXGetCurrentDisplay();
  const bool could_ask = !display || std::strstr(glXQueryExtensionsString(display, 0), "create_context_robustness");
  const bool told = strategy == GL_LOSE_CONTEXT_ON_RESET || !could_ask;
  return told ? GL_CONTEXT_LOST : error;
}

void dispatch_unless_reset(GLuint x, GLuint y, GLuint z) {
  if (lasts("reset-in-kernel")) std::rename(flag("reset-in-kernel").c_str(), flag("reset").c_str());
  reinterpret_cast<PFNGLDISPATCHCOMPUTEPROC>(find_gl("glDispatchCompute"))(x, y, z);
}

Address find_failing_gl(const char* name) {
  if (std::strcmp(name, "glGetError") == 0) return reinterpret_cast<Address>(error_after_reset);
  if (std::strcmp(name, "glDispatchCompute") == 0) return reinterpret_cast<Address>(dispatch_unless_reset);
  return find_gl(name);
}

}  // namespace

#pragma GCC visibility push(default)

Address eglGetProcAddress(const char* procname) {
  find_gl = real(eglGetProcAddress, "eglGetProcAddress");
  return find_failing_gl(procname);
}

Address glXGetProcAddressARB(const GLubyte* name) {
  find_gl = reinterpret_cast<decltype(find_gl)>(real(glXGetProcAddressARB, "glXGetProcAddressARB"));
  return find_failing_gl(reinterpret_cast<const char*>(name));
}

// The program looks GLX's functions up in the loaded library. It is given this one, which links to that.
void* dlopen(const char* file, int mode) noexcept {
  Dl_info self{};
  const bool looks_for_glx = file && std::strcmp(file, "libGLX.so.0") == 0 && (mode & RTLD_NOLOAD) != 0;
  if (looks_for_glx && dladdr(reinterpret_cast<void*>(find_failing_gl), &self)) file = self.dli_fname;
  return real(dlopen, "dlopen")(file, mode);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host_ptr, cl_int* errcode_ret) {
  constexpr size_t room = size_t{3} << 20;
  if (size <= room || !lasts("memory")) {
    return real(clCreateBuffer, "clCreateBuffer")(context, flags, size, host_ptr, errcode_ret);
  }
  if (errcode_ret) *errcode_ret = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return nullptr;
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id* device_list, const char* options,
                      void (*pfn_notify)(cl_program, void*), void* user_data) {
  while (lasts("slow")) usleep(1000);
  if (lasts("build")) return CL_BUILD_PROGRAM_FAILURE;
  return real(clBuildProgram, "clBuildProgram")(program, num_devices, device_list, options, pfn_notify, user_data);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t* global_work_offset, const size_t* global_work_size,
                              const size_t* local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event* event_wait_list, cl_event* event) {
  if (strikes_once("lost")) return CL_OUT_OF_RESOURCES;
  return real(clEnqueueNDRangeKernel, "clEnqueueNDRangeKernel")(command_queue, kernel, work_dim, global_work_offset,
                                                                global_work_size, local_work_size,
                                                                num_events_in_wait_list, event_wait_list, event);
}

#pragma GCC visibility pop
