// Routes and hand-overs against fake drivers, which refuse to touch memory that the other API holds.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "gpu/routes.h"

namespace splinecast::gpu {
namespace {

using Calls = std::vector<std::string>;
using Bytes = std::vector<std::byte>;

struct FakeHandle final : Handle {
  FakeHandle(Api its_api, std::shared_ptr<Bytes> its_bytes, Calls& its_calls)
      : api(its_api), bytes(std::move(its_bytes)), calls(&its_calls) {}
  ~FakeHandle() override { calls->push_back(std::string(name(api)).append(" free")); }

  Api api;
  std::shared_ptr<Bytes> bytes;
  Calls* calls;
};

struct FakeDriver final : Driver {
  FakeDriver(Api its_api, Calls& its_calls, const std::set<const Memory*>& its_acquired)
      : api(its_api), calls(&its_calls), acquired(&its_acquired) {}

  void note(std::string_view call) const { calls->push_back(fmt::format("{} {}", name(api), call)); }
  Bytes& touch(const Memory& memory) const {
    EXPECT_TRUE(!memory.shared || acquired->contains(&memory) == (api == Api::cl));
    return *static_cast<const FakeHandle&>(*memory.handles[api]).bytes;
  }

  const DeviceInfo& info() const override { return limits; }
  std::unique_ptr<Kernel> compile(const KernelSpec& /*spec*/) override {
    note("compile");
    return std::make_unique<Kernel>();
  }
  std::unique_ptr<Handle> allocate(const Shape& shape) override {
    note("allocate");
    return std::make_unique<FakeHandle>(api, std::make_shared<Bytes>(shape.bytes), *calls);
  }
  void dispatch(const Launch& /*launch*/, std::span<const std::byte> /*params*/,
                std::span<Memory* const> memories) override {
    for (const Memory* memory : memories) touch(*memory);
    note("run");
  }
  void write(const Memory& memory, std::span<const std::byte> bytes, size_t offset) override {
    std::ranges::copy(bytes, &touch(memory)[offset]);
    note("write");
  }
  void read(const Memory& memory, std::span<std::byte> bytes, size_t offset) override {
    std::copy_n(&touch(memory)[offset], bytes.size(), bytes.begin());
    note("read");
  }
  void fill(const Memory& /*buffer*/, uint32_t /*word*/) override { note("fill"); }
  void write_texels(const Memory& /*texture*/, std::span<const std::byte> /*bytes*/, const Part& /*texels*/) override {
    note("write");
  }
  void copy(const Memory& /*buffer*/, const Memory& /*texture*/) override { note("copy"); }
  void wait() override { note("wait"); }
  void read_timers() override {}

  Api api;
  Calls* calls;
  const std::set<const Memory*>* acquired;
  DeviceInfo limits{.max_texture_2d = 128, .max_texture_3d = 128, .max_buffer = 1 << 20};
};

enum class FakeLink { none, sound, deaf, refusing, refusing_volumes };

struct FakeDevice {
  explicit FakeDevice(FakeLink kind)
      : exchange({&gl_driver, &cl_driver}, kind == FakeLink::none ? std::nullopt : std::optional(link(kind))) {}

  Link link(FakeLink kind) {
    return {[this, kind](Memory& memory) {
              const bool volume = memory.shape.kind() == MemoryKind::texture_3d;
              if (volume) ++volumes_asked;
              if (kind == FakeLink::refusing || (kind == FakeLink::refusing_volumes && volume)) fail("refused");
              const auto bytes = std::make_shared<Bytes>(memory.shape.bytes);
              memory.handles.gl = std::make_unique<FakeHandle>(Api::gl, bytes, calls);
              memory.handles.cl = std::make_unique<FakeHandle>(
                  Api::cl, kind == FakeLink::deaf ? std::make_shared<Bytes>(*bytes) : bytes, calls);
            },
            [this](std::span<Memory* const> memories) {
              for (const Memory* memory : memories) EXPECT_TRUE(acquired.insert(memory).second);
              calls.push_back(fmt::format("acquire {}", memories.size()));
            },
            [this](std::span<Memory* const> memories) {
              for (const Memory* memory : memories) EXPECT_EQ(acquired.erase(memory), 1);
              calls.push_back(fmt::format("release {}", memories.size()));
            }};
  }

  Buffer buffer() { return Buffer(exchange.allocate({8})); }
  Calls take() { return std::exchange(calls, {}); }

  // Reads `volume` and writes `picture`, which OpenGL then shows.
  void frame(Backend& backend, const Buffer& volume, const Buffer& picture) {
    const Kernel& kernel = backend.build({.slots = {{"volume"}, {"picture", Slot::Kind::write_buffer}}});
    backend.run(kernel, {1, 1, 1}, std::array<int, 4>{}, {&volume, &picture});
    exchange.prepare(Api::gl, std::array{Use{&picture.memory(), Access::read}});
  }

  int volumes_asked = 0;
  Calls calls;
  std::set<const Memory*> acquired;
  FakeDriver gl_driver{Api::gl, calls, acquired};
  FakeDriver cl_driver{Api::cl, calls, acquired};
  Exchange exchange;
  Backend gl{Api::gl, gl_driver, exchange};
  Backend cl{Api::cl, cl_driver, exchange};
};

TEST(HandOver, FollowsThePortableOrderAndThenMovesOnlyThePicture) {
  FakeDevice device(FakeLink::sound);
  const Buffer volume = device.buffer();
  const Buffer picture = device.buffer();
  device.frame(device.cl, volume, picture);
  EXPECT_EQ(device.take(), (Calls{"cl compile", "gl wait", "acquire 2", "cl run", "release 1", "cl wait"}));
  device.frame(device.cl, volume, picture);
  EXPECT_EQ(device.take(), (Calls{"gl wait", "acquire 1", "cl run", "release 1", "cl wait"}));
  device.frame(device.gl, volume, picture);
  EXPECT_EQ(device.take(), (Calls{"gl compile", "release 1", "cl wait", "gl run"}));
  device.frame(device.gl, volume, picture);
  EXPECT_EQ(device.take(), Calls{"gl run"});
}

TEST(HandOver, HeldMemoryIsReleasedThenFreedByOpenClFirst) {
  FakeDevice device(FakeLink::sound);
  Buffer buffer = device.buffer();
  device.cl.fill(buffer, 0);
  device.take();
  buffer = {};
  EXPECT_EQ(device.take(), (Calls{"release 1", "cl wait", "gl wait", "cl free", "gl free"}));
}

TEST(HandOver, CopyingMakesATwinOnlyForWhatBothUse) {
  FakeDevice device(FakeLink::none);
  const Buffer volume = device.buffer();
  const Buffer picture = device.buffer();
  device.frame(device.cl, volume, picture);
  EXPECT_EQ(device.take(), (Calls{"cl compile", "cl allocate", "cl allocate", "cl run", "gl allocate", "cl wait",
                                  "cl read", "gl write"}));
  device.frame(device.cl, volume, picture);
  EXPECT_EQ(device.take(), (Calls{"cl run", "cl wait", "cl read", "gl write"}));
  EXPECT_FALSE(volume.memory().handles.gl);
}

TEST(HandOver, APartialWriteKeepsWhatTheOtherApiWrote) {
  for (const FakeLink link : {FakeLink::none, FakeLink::sound, FakeLink::refusing}) {
    FakeDevice device(link);
    const Buffer buffer = device.buffer();
    std::array words{1, 2};
    device.gl.write(buffer, bytes_of(words), 0);
    device.cl.write(buffer, bytes_of(std::array{7}), 4);
    device.gl.read(buffer, writable_bytes_of(words), 0);
    EXPECT_EQ(words, (std::array{1, 7}));
    EXPECT_THROW(device.gl.read(buffer, writable_bytes_of(words), 4), Error);
  }
}

TEST(Proof, RefusesARouteThatOnlyClaimsToShare) {
  const auto prove = [](FakeLink link) {
    FakeDevice device(link);
    prove_route(device.exchange, {&device.gl_driver, &device.cl_driver}, link != FakeLink::none);
  };
  EXPECT_NO_THROW(prove(FakeLink::none));
  EXPECT_NO_THROW(prove(FakeLink::sound));
  EXPECT_THROW(prove(FakeLink::deaf), Error);
  EXPECT_THROW(prove(FakeLink::refusing), Error);
}

TEST(Proof, KeepsTheKindsThatShareAndDoesNotAskAgainForTheOthers) {
  FakeDevice device(FakeLink::refusing_volumes);
  EXPECT_EQ(prove_route(device.exchange, {&device.gl_driver, &device.cl_driver}, true), CopiedKinds{"3D textures"});
  EXPECT_TRUE(device.buffer().memory().shared);
  EXPECT_TRUE(device.exchange.allocate({4, TextureSpec{2}})->shared);
  EXPECT_FALSE(device.exchange.allocate({4, TextureSpec{3}})->shared);
  EXPECT_EQ(device.volumes_asked, 1);
}

struct Chosen {
  RouteChoice choice;
  std::vector<Sharing> opened;
};

Chosen choose(Sharing wanted, const PerApi<SharingSupport>& support, const std::set<Sharing>& broken = {},
              const std::set<Sharing>& partial = {}) {
  Chosen chosen;
  chosen.choice = choose_route(wanted, support, [&](Sharing route) {
    chosen.opened.push_back(route);
    if (broken.contains(route)) fail("it is broken");
    return partial.contains(route) ? CopiedKinds{"3D textures"} : CopiedKinds();
  });
  return chosen;
}

SharingSupport nvidia() { return {.vendor = "NVIDIA Corporation", .imports = true, .uuid = Uuid{1}}; }

TEST(Route, TakesTheCheapest) {
  EXPECT_EQ(choose(Sharing::automatic, {nvidia(), nvidia()}).opened, std::vector{Sharing::external});
}

// NVIDIA has the `gl` route without listing it.
TEST(Route, FallsToTheNextAndSaysWhy) {
  const RouteChoice second = choose(Sharing::automatic, {nvidia(), nvidia()}, {Sharing::external}).choice;
  EXPECT_EQ(second.route, Sharing::gl);
  EXPECT_NE(second.reason.find("Not 'external': it is broken"), std::string::npos);
  EXPECT_EQ(choose(Sharing::automatic, {nvidia(), nvidia()}, {Sharing::gl, Sharing::external}).choice.route,
            Sharing::copy);
}

TEST(Route, OneThatSharesSomeKindsBeatsCopyingAndLosesToOneThatSharesAll) {
  const PerApi<SharingSupport> both{nvidia(), nvidia()};
  EXPECT_EQ(choose(Sharing::automatic, both, {}, {Sharing::external}).choice.route, Sharing::gl);
  const Chosen partial = choose(Sharing::automatic, both, {Sharing::gl}, {Sharing::external});
  EXPECT_EQ(partial.opened, (std::vector{Sharing::external, Sharing::gl, Sharing::external}));
  EXPECT_EQ(partial.choice.copied, CopiedKinds{"3D textures"});
}

TEST(Route, NeverOpensWhatTheDevicesDoNotSupport) {
  const SharingSupport cpu{.vendor = "PoCL", .software = true};
  EXPECT_EQ(choose(Sharing::automatic, {nvidia(), cpu}).opened, std::vector{Sharing::copy});

  const SharingSupport integrated{.vendor = "Intel", .gl_objects = true, .imports = true, .uuid = Uuid{2}};
  const Chosen laptop = choose(Sharing::automatic, {nvidia(), integrated});
  EXPECT_EQ(laptop.opened, std::vector{Sharing::copy});
  EXPECT_NE(laptop.choice.reason.find("different GPUs"), std::string::npos);
}

TEST(Route, OneThatIsNamedIsTakenOrFails) {
  EXPECT_EQ(choose(Sharing::gl, {nvidia(), nvidia()}).opened, std::vector{Sharing::gl});
  EXPECT_THROW(choose(Sharing::gl, {nvidia(), nvidia()}, {Sharing::gl}), Error);
}

}  // namespace
}  // namespace splinecast::gpu
