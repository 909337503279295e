#pragma once

#include <functional>

#include "data/options.h"
#include "gpu/backend.h"

namespace splinecast::gpu {

inline BackendChoice choice_of(Api api) { return api == Api::gl ? BackendChoice::gl : BackendChoice::cl; }

struct DeviceOptions {
  enum class Gl {
    none,
    headless,  // make a context that needs no window
    display,   // make a hidden context that shares as a window's does
    current,   // use the calling thread's, which must outlive the Device
  };
  Gl gl = Gl::headless;
  bool cl = true;
  std::string device;  // index or part of a name; empty for the best
  Sharing sharing = Sharing::automatic;
  // Called now and then, on the caller's thread, while a kernel takes long to compile. It may draw with OpenGL, and
  // may throw to abandon the work. Of the Device it may use only `gl_name` and `Backend::take`.
  std::function<void()> while_compiling;
};

// A caller's own cl_command_queue, and with it its context and device.
struct ForeignQueue {
  void* queue = nullptr;
};

// OpenGL, OpenCL or both, and the memory that they share. Used from one thread at a time.
class Device {
 public:
  // An API that is missing is no error here. A device or a sharing route that is named and missing is.
  explicit Device(const DeviceOptions& options);
  // OpenCL alone. Kernels are timed only where the queue has profiling on.
  explicit Device(ForeignQueue foreign);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  bool has(Api api) const;
  // The cause and a next step, where `has` is false.
  const std::string& why_missing(Api api) const;
  // Fails with `why_missing` where the API is missing.
  Backend& backend(Api api);
  // `automatic` takes a real GPU before a software device; then OpenGL on a GPU and OpenCL in software.
  Backend& backend(BackendChoice choice);

  // The lesser of the two APIs' limits on textures, buffers and memory. A device that does not give the size of its
  // memory is taken to use a part of the host's.
  const DeviceInfo& common_limits() const;

  Sharing sharing() const;
  // Why this route and not another, as a sentence.
  const std::string& sharing_reason() const;
  // What the route `gl` or `external` does not share here, such as "3D textures". It moves through the host.
  const std::vector<std::string_view>& copied_kinds() const;

  // These fail with Error::Kind::out_of_memory where the device has no room. Drivers that allocate late, and the `copy`
  // route, fail that way at the resource's first use.
  Buffer make_buffer(size_t bytes);
  Texture make_texture(const TextureSpec& spec);
  // Replaces `buffer`, contents and all, where it holds fewer than `bytes`.
  void reserve(Buffer& buffer, size_t bytes);
  // A caller's own cl_mem, from the context of the ForeignQueue. It is retained, not copied.
  Buffer wrap_buffer(void* cl_buffer);

  // Hands `texture` to OpenGL, where there is OpenGL, and returns what that cost. It is cheapest before `finish`.
  Timing present(const Texture& texture);
  // The OpenGL name of a presented texture.
  unsigned gl_name(const Texture& texture) const;

  // Fails where the caller's own OpenGL calls have failed, or the context is lost.
  void check_gl() const;

  // Call this before another thread uses a headless Device: an OpenGL context belongs to one thread at a time.
  void leave_thread();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// What `--device` chooses from, in the order of its indices: GPUs first. Fails with a next step where there is none.
std::vector<DeviceInfo> list_devices(Api api);
// A next step where an OpenCL driver is installed that lists no device until it is asked to. Otherwise empty.
std::string hidden_cl_devices_advice();

}  // namespace splinecast::gpu
