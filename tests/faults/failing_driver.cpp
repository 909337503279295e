// Preloaded before the real drivers, this makes them fail while a file of the fault's name lies in $FAULT_FOLDER.
#include <CL/cl.h>
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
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

}  // namespace

#pragma GCC visibility push(default)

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
