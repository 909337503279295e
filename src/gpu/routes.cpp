#include "gpu/routes.h"

#include "base/error.h"
#include "base/words.h"
#include "platform/drivers.h"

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
  if (!support.cl.imports) fail("the OpenCL device lacks {}", external_kind().cl_extension);
  if (!support.gl.imports) fail("the OpenGL device lacks {}", external_kind().gl_extension);
  if (!support.gl.uuid || support.gl.uuid != support.cl.uuid)
    fail("OpenGL and OpenCL do not name the same device UUID");
}

std::string_view describe(Sharing route) {
  if (route == Sharing::gl) return "OpenCL uses OpenGL's own textures and buffers";
  if (route == Sharing::external) return "OpenGL and OpenCL import the same memory from Vulkan";
  return "Data is copied through the host";
}

void prove_kind(Exchange& exchange, PerApi<Driver*> drivers, const Shape& shape, bool shared) {
  const std::unique_ptr<Memory> memory = exchange.allocate(shape);
  const std::string_view what = name(shape.kind());
  if (shared && !memory->shared) fail("the driver refuses to share {}", what);
  for (const Api writer : {Api::gl, Api::cl}) {
    std::vector<float> sent(shape.bytes / sizeof(float));
    for (size_t i = 0; i < sent.size(); ++i) sent[i] = static_cast<float>(i) + (writer == Api::gl ? 0.25F : 0.75F);
    std::vector<float> received(sent.size());
    exchange.prepare(writer, std::array{Use{memory.get(), Access::replace}});
    drivers[writer]->write(*memory, bytes_of(sent), 0);
    exchange.prepare(other(writer), std::array{Use{memory.get(), Access::read}});
    drivers[other(writer)]->read(*memory, writable_bytes_of(received), 0);
    if (received != sent) fail("{} does not see what {} wrote to {}", title(other(writer)), title(writer), what);
  }
}

}  // namespace

RouteChoice choose_route(Sharing wanted, const PerApi<SharingSupport>& support,
                         const std::function<CopiedKinds(Sharing)>& open) {
  RouteChoice best;
  Sharing last_opened = Sharing::none;
  std::string failures;
  // Cheapest first, as `bench handover` finds them: `gl` makes the GPU change context twice as often as `external`.
  for (const Sharing route : {Sharing::external, Sharing::gl, Sharing::copy}) {
    if (wanted != Sharing::automatic && wanted != route) continue;
    const bool found = best.route != Sharing::none;
    if (found && (best.copied.empty() || route == Sharing::copy)) break;
    try {
      require_support(route, support);
      last_opened = route;
      CopiedKinds copied = open(route);
      if (!found || copied.size() < best.copied.size()) best = {.route = route, .copied = std::move(copied)};
    } catch (const Error& error) {
      if (wanted == route) fail("--sharing {}: {}", name(route), error.what());
      failures += fmt::format(" Not '{}': {}.", name(route), error.what());
    }
  }
  if (best.route == Sharing::none) fail("no data passes between OpenGL and OpenCL.{}", failures);
  if (last_opened != best.route) best.copied = open(best.route);
  best.reason = fmt::format("{}{}.", describe(best.route), wanted == best.route ? ", as asked" : "");
  if (!best.copied.empty()) {
    best.reason +=
        fmt::format(" The driver does not share {}, so they are copied through the host.", joined(best.copied, " or "));
  }
  best.reason += failures;
  return best;
}

CopiedKinds prove_route(Exchange& exchange, PerApi<Driver*> drivers, bool shared) {
  // Odd sizes show where the two APIs disagree on the layout.
  const TextureSpec volume{3, {37, 21, 11}, Format::r32f};
  const TextureSpec picture{2, {67, 35, 1}, Format::rgba8};
  const std::array shapes{Shape{4096}, Shape{texture_bytes(volume), volume}, Shape{texture_bytes(picture), picture}};
  CopiedKinds copied;
  for (const Shape& shape : shapes) {
    try {
      prove_kind(exchange, drivers, shape, shared);
    } catch (const Error& error) {
      copied.push_back(name(shape.kind()));
      if (!shared || copied.size() == shapes.size() || error.kind() == Error::Kind::device_lost) throw;
      exchange.stop_sharing(shape.kind());
    }
  }
  return copied;
}

}  // namespace splinecast::gpu
