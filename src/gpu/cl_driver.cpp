#include "gpu/cl_driver.h"

#include <glad/gl.h>

#include <CL/opencl.hpp>
#include <deque>
#include <future>

#include "base/error.h"
#include "gpu/program_cache.h"
#include "platform/system.h"

namespace splinecast::gpu {
namespace {

// Never finite-math: NaN marks the holes in a volume.
std::string build_options(const DeviceInfo& device) {
  const std::string options = "-cl-mad-enable -cl-no-signed-zeros -cl-denorms-are-zero -w";
  // Rusticl runs clang at -O0. With LLVM 19 every struct then stays in memory, and a small picture takes minutes on the
  // CPU. LLVM 15 has no such trouble, and cannot turn optimised code into SPIR-V.
  return device.is_llvmpipe() && device.name >= "llvmpipe (LLVM 19" ? options + " -O2" : options;
}

struct ClHandle final : Handle {
  cl::Memory memory;
};

struct ClKernel final : Kernel {
  mutable cl::Kernel kernel;
  mutable bool launched = false;
};

cl_mem cl_object(const Memory& memory) { return static_cast<const ClHandle&>(*memory.handles.cl).memory(); }

cl_image_format cl_format(Format format) {
  constexpr cl_image_format formats[] = {{CL_R, CL_UNORM_INT8}, {CL_R, CL_UNORM_INT16},   {CL_R, CL_HALF_FLOAT},
                                         {CL_R, CL_FLOAT},      {CL_RGBA, CL_UNORM_INT8}, {CL_RGBA, CL_FLOAT}};
  return formats[static_cast<size_t>(format)];
}

cl_image_desc cl_description(const TextureSpec& spec) {
  cl_image_desc description{};
  description.image_type = spec.dimensions == 2 ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_IMAGE3D;
  description.image_width = spec.size.x;
  description.image_height = spec.size.y;
  description.image_depth = spec.dimensions == 2 ? 0 : spec.size.z;
  return description;
}

struct Region {
  explicit Region(const Memory& texture) : size(texture.shape.texture->size) {}
  glm::vec<3, size_t> origin{0};
  glm::vec<3, size_t> size;
};

class QueueDriver final : public ClDriver {
 public:
  QueueDriver(const cl::CommandQueue& queue, bool shares_gl)
      : queue_(queue),
        context_(queue.getInfo<CL_QUEUE_CONTEXT>()),
        device_(queue.getInfo<CL_QUEUE_DEVICE>()),
        info_(describe_cl_device(device_()).info),
        properties_(queue.getInfo<CL_QUEUE_PROPERTIES>()),
        shares_gl_(shares_gl) {}

  ~QueueDriver() override { queue_.finish(); }

  const DeviceInfo& info() const override { return info_; }

  std::unique_ptr<Kernel> compile(const KernelSpec& spec) override {
    auto kernel = std::make_unique<ClKernel>();
    cl_int error = CL_SUCCESS;
    compiling([&] { kernel->kernel = cl::Kernel(build_program(spec), "entry", &error); });
    if (error != CL_SUCCESS) fail_build(Api::cl, info_, spec, fmt::format("error {} from clCreateKernel", error));
    return kernel;
  }

  std::unique_ptr<Handle> allocate(const Shape& shape) override {
    cl_int error = CL_SUCCESS;
    if (!shape.texture) {
      return own(clCreateBuffer(context_(), CL_MEM_READ_WRITE, shape.word_bytes(), nullptr, &error), error, shape);
    }
    const cl_image_format format = cl_format(shape.texture->format);
    const cl_image_desc description = cl_description(*shape.texture);
    // Kernels write only 2D images; not every device can write 3D ones.
    const cl_mem_flags flags = shape.texture->dimensions == 2 ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
    return own(clCreateImage(context_(), flags, &format, &description, nullptr, &error), error, shape);
  }

  std::unique_ptr<Handle> view_gl_object(const Shape& shape, unsigned gl_name) override {
    cl_int error = CL_SUCCESS;
    if (!shape.texture) return own(clCreateFromGLBuffer(context_(), CL_MEM_READ_WRITE, gl_name, &error), error, shape);
    const GLenum target = shape.texture->dimensions == 2 ? GL_TEXTURE_2D : GL_TEXTURE_3D;
    return own(clCreateFromGLTexture(context_(), CL_MEM_READ_WRITE, target, 0, gl_name, &error), error, shape);
  }

  std::unique_ptr<Handle> import(const Shape& shape, const ExternalAllocation& allocation) override {
    const intptr_t handle = allocation.open_handle();
    const cl_mem_properties from[] = {external_kind().cl_property, static_cast<cl_mem_properties>(handle), 0};
    cl_int error = CL_SUCCESS;
    cl_mem memory = nullptr;
    if (shape.texture) {
      const cl_image_format format = cl_format(shape.texture->format);
      const cl_image_desc description = cl_description(*shape.texture);
      memory = clCreateImageWithProperties(context_(), from, CL_MEM_READ_WRITE, &format, &description, nullptr, &error);
    } else {
      memory =
          clCreateBufferWithProperties(context_(), from, CL_MEM_READ_WRITE, shape.allocated_bytes(), nullptr, &error);
    }
    release_handle(handle, memory != nullptr);
    return own(memory, error, shape);
  }

  std::unique_ptr<Handle> wrap(void* buffer, size_t& bytes) override {
    auto handle = std::make_unique<ClHandle>();
    handle->memory = cl::Memory(static_cast<cl_mem>(buffer), true);
    if (!buffer || handle->memory.getInfo<CL_MEM_TYPE>() != CL_MEM_OBJECT_BUFFER ||
        handle->memory.getInfo<CL_MEM_CONTEXT>()() != context_()) {
      fail_usage("the cl_mem is not a buffer of the queue's context");
    }
    bytes = handle->memory.getInfo<CL_MEM_SIZE>();
    return handle;
  }

  void acquire(std::span<Memory* const> memories) override {
    hand_over(shares_gl_ ? clEnqueueAcquireGLObjects : extension("clEnqueueAcquireExternalMemObjectsKHR"), memories);
  }

  void release(std::span<Memory* const> memories) override {
    hand_over(shares_gl_ ? clEnqueueReleaseGLObjects : extension("clEnqueueReleaseExternalMemObjectsKHR"), memories);
  }

  void dispatch(const Launch& launch, std::span<const std::byte> params, std::span<Memory* const> memories) override {
    const Kernel& kernel = *launch.kernel;
    cl::Kernel& entry = static_cast<const ClKernel&>(kernel).kernel;
    const std::string doing = "running kernels/" + kernel.spec.file;
    cl_uint argument = 0;
    check(entry.setArg(argument++, params.size(), params.data()), doing);
    for (size_t i = 0; i < memories.size(); ++i) {
      check(entry.setArg(argument++, static_cast<const ClHandle&>(*memories[i]->handles.cl).memory), doing);
      if (kernel.spec.slots[i].kind != Slot::Kind::repeating_3d) continue;
      if (!repeat_sampler_()) repeat_sampler_ = cl::Sampler(context_, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR);
      check(entry.setArg(argument++, repeat_sampler_), doing);
    }
    const auto items_in = [group = glm::vec<3, size_t>(kernel.spec.group)](glm::ivec3 groups) {
      return cl::NDRange(group.x * groups.x, group.y * groups.y, group.z * groups.z);
    };
    const cl::NDRange offset = launch.groups.first == glm::ivec3(0) ? cl::NullRange : items_in(launch.groups.first);
    const bool timed = (properties_ & CL_QUEUE_PROFILING_ENABLE) != 0;
    cl::Event event;
    keep_order();
    check(queue_.enqueueNDRangeKernel(entry, offset, items_in(launch.groups.count), items_in(glm::ivec3(1)), nullptr,
                                      timed ? &event : nullptr),
          doing);
    keep_order();
    check(queue_.flush(), doing);
    if (timed) timers_.emplace_back(std::move(event), launch);
    if (timers_.size() > max_pending_timers) read_oldest_timer();
    // PoCL makes a kernel's machine code at its first launch.
    const bool first = !std::exchange(static_cast<const ClKernel&>(kernel).launched, true);
    if (first && info_.software && while_compiling) compiling([&] { wait(); });
  }

  void write(const Memory& memory, std::span<const std::byte> bytes, size_t offset) override {
    if (memory.shape.texture) return write_texels(memory, bytes, {.count = memory.shape.texture->size});
    keep_order();
    check(clEnqueueWriteBuffer(queue_(), cl_object(memory), CL_TRUE, offset, bytes.size(), bytes.data(), 0, nullptr,
                               nullptr),
          "writing a buffer");
  }

  void write_texels(const Memory& texture, std::span<const std::byte> bytes, const Part& texels) override {
    keep_order();
    const glm::vec<3, size_t> origin(texels.first), size(texels.count);
    check(clEnqueueWriteImage(queue_(), cl_object(texture), CL_TRUE, &origin.x, &size.x, 0, 0, bytes.data(), 0, nullptr,
                              nullptr),
          "writing a texture");
  }

  void read(const Memory& memory, std::span<std::byte> bytes, size_t offset) override {
    keep_order();
    if (memory.shape.texture) {
      const Region all(memory);
      check(clEnqueueReadImage(queue_(), cl_object(memory), CL_TRUE, &all.origin.x, &all.size.x, 0, 0, bytes.data(), 0,
                               nullptr, nullptr),
            "reading a texture");
    } else {
      check(clEnqueueReadBuffer(queue_(), cl_object(memory), CL_TRUE, offset, bytes.size(), bytes.data(), 0, nullptr,
                                nullptr),
            "reading a buffer");
    }
  }

  void fill(const Memory& buffer, uint32_t word) override {
    keep_order();
    check(clEnqueueFillBuffer(queue_(), cl_object(buffer), &word, sizeof word, 0, buffer.shape.word_bytes(), 0, nullptr,
                              nullptr),
          "filling a buffer");
  }

  void copy(const Memory& buffer, const Memory& texture) override {
    keep_order();
    const Region all(texture);
    check(clEnqueueCopyBufferToImage(queue_(), cl_object(buffer), cl_object(texture), 0, &all.origin.x, &all.size.x, 0,
                                     nullptr, nullptr),
          "filling a texture");
  }

  void wait() override { check(queue_.finish(), "running kernels"); }

 private:
  using HandOver = clEnqueueAcquireExternalMemObjectsKHR_fn;

  void check(cl_int error, std::string_view doing) const {
    constexpr cl_int nvidia_fault = -9999;
    switch (error) {
      case CL_SUCCESS:
        return;
      case CL_MEM_OBJECT_ALLOCATION_FAILURE:
      case CL_OUT_OF_HOST_MEMORY:
        fail_out_of_memory(info_, doing);
      // The last three are how drivers report that an earlier kernel was stopped.
      case CL_DEVICE_NOT_AVAILABLE:
      case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
      case CL_OUT_OF_RESOURCES:
      case CL_INVALID_COMMAND_QUEUE:
      case nvidia_fault:
        fail_device_lost(info_, fmt::format("{} (OpenCL error {})", doing, error));
      default:
        fail("OpenCL error {} while {}", error, doing);
    }
  }

  // `error` is a reference, since it is set by the call that gives `memory`.
  std::unique_ptr<Handle> own(cl_mem memory, const cl_int& error, const Shape& shape) const {
    const std::string doing = fmt::format("allocating {} MiB", shape.bytes >> 20);
    if (error == CL_OUT_OF_RESOURCES || error == CL_INVALID_BUFFER_SIZE || error == CL_INVALID_IMAGE_SIZE) {
      fail_out_of_memory(info_, doing);
    }
    check(error, doing);
    auto handle = std::make_unique<ClHandle>();
    handle->memory = memory;
    return handle;
  }

  void compiling(const std::function<void()>& work) const {
    if (!while_compiling) return work();
    std::future<void> result = std::async(std::launch::async, work);
    wait_until([&] { return result.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }, while_compiling);
    result.get();
  }

  cl::Program build_program(const KernelSpec& spec) const {
    const std::string source = kernel_source(spec, Api::cl);
    const std::string options = build_options(info_);
    const CachedProgram cached(cache_directory(), info_, source + options);
    if (const auto binary = cached.load()) {
      cl::Program program(context_, {device_}, {{binary->begin(), binary->end()}});
      if (program() && program.build({device_}, options.c_str()) == CL_SUCCESS) return program;
    }
    cl::Program program(context_, source);
    const cl_int error = program.build({device_}, options.c_str());
    if (error == CL_BUILD_PROGRAM_FAILURE) {
      fail_build(Api::cl, info_, spec,
                 name_files_in_opencl_log(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_), source));
    }
    check(error, "building kernels/" + spec.file);
    // PoCL has a cache of its own, and would compile a second time to give a binary.
    if (!info_.software) {
      for (const auto& binary : program.getInfo<CL_PROGRAM_BINARIES>()) {
        if (!binary.empty()) cached.store(std::string(binary.begin(), binary.end()));
      }
    }
    return program;
  }

  HandOver extension(const char* function) const {
    const cl::Platform platform(device_.getInfo<CL_DEVICE_PLATFORM>());
    void* address = clGetExtensionFunctionAddressForPlatform(platform(), function);
    if (!address) fail("the OpenCL driver lacks {}", function);
    return reinterpret_cast<HandOver>(address);
  }

  void hand_over(HandOver call, std::span<Memory* const> memories) {
    std::vector<cl_mem> objects;
    objects.reserve(memories.size());
    for (const Memory* memory : memories) objects.push_back(cl_object(*memory));
    check(call(queue_(), static_cast<cl_uint>(objects.size()), objects.data(), 0, nullptr, nullptr),
          "handing over shared memory");
  }

  // A caller's own queue may run commands out of order.
  void keep_order() {
    if (properties_ & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) check(queue_.enqueueBarrierWithWaitList(), "queuing");
  }

  void read_timers() override {
    while (!timers_.empty()) read_oldest_timer();
  }

  void read_oldest_timer() {
    const auto [event, launch] = std::move(timers_.front());
    timers_.pop_front();
    check(event.wait(), "running kernels");
    const cl_ulong nanoseconds =
        event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    record(launch, static_cast<double>(nanoseconds) * 1e-6);
  }

  cl::CommandQueue queue_;
  cl::Context context_;
  cl::Device device_;
  DeviceInfo info_;
  cl_command_queue_properties properties_;
  bool shares_gl_;
  cl::Sampler repeat_sampler_;
  std::deque<std::pair<cl::Event, Launch>> timers_;
};

}  // namespace

std::unique_ptr<ClDriver> make_cl_driver(const ClDevice& device, std::vector<intptr_t> gl_properties) {
  const cl::Device chosen(static_cast<cl_device_id>(device.id), true);
  const cl::Platform platform(chosen.getInfo<CL_DEVICE_PLATFORM>());
  const bool shares_gl = !gl_properties.empty();
  std::vector<cl_context_properties> properties = std::move(gl_properties);
  properties.insert(properties.end(), {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform()), 0});

  cl_int error = CL_SUCCESS;
  const cl::Context context(chosen, properties.data(), nullptr, nullptr, &error);
  if (error != CL_SUCCESS && shares_gl) fail("OpenCL refuses this OpenGL context (error {})", error);
  cl::CommandQueue queue;
  if (error == CL_SUCCESS) queue = cl::CommandQueue(context, chosen, CL_QUEUE_PROFILING_ENABLE, &error);
  if (error != CL_SUCCESS) {
    fail("OpenCL cannot open {} (error {}). Close other programs that use it, or name another with --device.",
         device.info.name, error);
  }
  auto driver = std::make_unique<QueueDriver>(queue, shares_gl);
  driver->cuts_launches = !device.info.software;
  return driver;
}

std::unique_ptr<ClDriver> adopt_cl_queue(void* queue) {
  if (!queue) fail_usage("the OpenCL queue is null");
  return std::make_unique<QueueDriver>(cl::CommandQueue(static_cast<cl_command_queue>(queue), true), false);
}

}  // namespace splinecast::gpu
