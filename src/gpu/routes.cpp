#include "gpu/routes.h"

#include "base/error.h"

namespace splinecast::gpu {
namespace {

bool on_different_gpus(const PerApi<SharingSupport>& support) {
  return !support.gl.software && !support.cl.software && support.gl.uuid && support.cl.uuid &&
         support.gl.uuid != support.cl.uuid;
}

void require_support(Sharing route, const PerApi<SharingSupport>& support) {
  if (route == Sharing::copy) return;
  if (on_different_gpus(support)) fail("OpenGL and OpenCL run on different GPUs");
  if (route == Sharing::gl) {
    // NVIDIA's driver shares without listing the extension.
    const bool nvidia =
        contains_any_case(support.gl.vendor, "nvidia") && contains_any_case(support.cl.vendor, "nvidia");
    if (!support.cl.gl_objects && !nvidia) fail("the OpenCL device lacks cl_khr_gl_sharing");
    return;
  }
  if (!support.cl.imports) fail("the OpenCL device lacks cl_khr_external_memory_opaque_fd");
  if (!support.gl.imports) fail("the OpenGL device lacks GL_EXT_memory_object_fd");
  if (!support.gl.uuid || support.gl.uuid != support.cl.uuid)
    fail("OpenGL and OpenCL do not name the same device UUID");
}

std::string_view describe(Sharing route) {
  if (route == Sharing::gl) return "OpenCL uses OpenGL's own textures and buffers";
  if (route == Sharing::external) return "OpenGL and OpenCL import the same memory from Vulkan";
  return "Data is copied through the host";
}

}  // namespace

RouteChoice choose_route(Sharing wanted, const PerApi<SharingSupport>& support,
                         const std::function<void(Sharing)>& open) {
  std::string failures;
  // Cheapest first, as `bench handover` finds them: `gl` makes the GPU change context twice as often as `external`.
  for (const Sharing route : {Sharing::external, Sharing::gl, Sharing::copy}) {
    if (wanted != Sharing::automatic && wanted != route) continue;
    try {
      require_support(route, support);
      open(route);
      return {route, fmt::format("{}{}.{}", describe(route), wanted == route ? ", as asked" : "", failures)};
    } catch (const Error& error) {
      if (wanted == route) fail("--sharing {}: {}", name(route), error.what());
      failures += fmt::format(" Not '{}': {}.", name(route), error.what());
    }
  }
  fail("no data passes between OpenGL and OpenCL.{}", failures);
}

void prove_route(Exchange& exchange, PerApi<Driver*> drivers, bool shared) {
  // Odd sizes show where the two APIs disagree on the layout.
  const TextureSpec volume{3, {37, 21, 11}, Format::r32f};
  const TextureSpec picture{2, {67, 35, 1}, Format::rgba8};
  for (const Shape& shape :
       {Shape{texture_bytes(volume), volume}, Shape{texture_bytes(picture), picture}, Shape{4096}}) {
    const std::unique_ptr<Memory> memory = exchange.allocate(shape);
    const std::string_view what = shape.texture ? "texture" : "buffer";
    if (shared && !memory->shared) fail("the driver refuses to share a {}", what);
    for (const Api writer : {Api::gl, Api::cl}) {
      std::vector<float> sent(shape.bytes / sizeof(float));
      for (size_t i = 0; i < sent.size(); ++i) sent[i] = static_cast<float>(i) + (writer == Api::gl ? 0.25F : 0.75F);
      std::vector<float> received(sent.size());
      exchange.prepare(writer, std::array{Use{memory.get(), Access::replace}});
      drivers[writer]->write(*memory, bytes_of(sent), 0);
      exchange.prepare(other(writer), std::array{Use{memory.get(), Access::read}});
      drivers[other(writer)]->read(*memory, writable_bytes_of(received), 0);
      if (received != sent) fail("{} does not see what {} wrote to a {}", title(other(writer)), title(writer), what);
    }
  }
}

}  // namespace splinecast::gpu
