// The real drivers. With a GPU these share for real; without, they take the `copy` route.
#include "gpu/device.h"

#include <gtest/gtest.h>

#include <bit>
#include <glm/vec4.hpp>
#include <numeric>
#include <thread>

#include "base/error.h"

namespace splinecast::gpu {
namespace {

KernelSpec paint_spec() {
  return {.file = "lab/paint.h",
          .header = "lab/paint_params.h",
          .params_type = "PaintParams",
          .slots = {{"volume", Slot::Kind::texture_3d},
                    {"numbers", Slot::Kind::read_buffer, "float"},
                    {"picture", Slot::Kind::picture}},
          .group = {8, 8, 1}};
}

class BothApis : public testing::TestWithParam<Sharing> {
 protected:
  void SetUp() override {
    try {
      device_.emplace(
          DeviceOptions{.gl = GetParam() == Sharing::gl ? DeviceOptions::Gl::display : DeviceOptions::Gl::headless,
                        .sharing = GetParam()});
    } catch (const Error& error) {
      if (GetParam() == Sharing::copy) throw;
      GTEST_SKIP() << error.what();
    }
  }

  std::optional<Device> device_;
};

TEST_P(BothApis, KernelsSeeWhatTheOtherApiWrote) {
  constexpr int side = 5;
  const glm::ivec4 size(19, 11, side, 0);
  std::vector<uint8_t> texels(size_t{side} * side * side);
  const Buffer source = device_->make_buffer(texels.size());
  const Texture volume = device_->make_texture({3, glm::ivec3(side), Format::r8});
  const Buffer numbers = device_->make_buffer(sizeof(float));
  const Texture picture = device_->make_texture({2, {size.x, size.y, 1}, Format::rgba8});
  for (const bool gl_runs : {true, false}) {
    Backend& runner = device_->backend(gl_runs ? Api::gl : Api::cl);
    Backend& partner = device_->backend(gl_runs ? Api::cl : Api::gl);
    std::iota(texels.begin(), texels.end(), gl_runs ? 1 : 100);
    partner.write(source, bytes_of(texels));
    partner.copy(source, volume);
    partner.fill(numbers, std::bit_cast<uint32_t>(gl_runs ? 0.2F : 0.4F));
    runner.run(runner.build(paint_spec()), {size.x, size.y, 1}, size, {&volume, &numbers, &picture});
    EXPECT_GT(runner.finish().kernel_ms, 0);

    std::vector<uint8_t> pixels(picture.bytes());
    partner.read(picture, writable_bytes_of(pixels));
    for (int i = 0; i < size.x * size.y; ++i) {
      const int x = i % size.x;
      const int y = i / size.x;
      ASSERT_EQ(pixels[size_t{4} * i], texels[((x + y) % side * side + y % side) * side + x % side]) << x << " " << y;
      ASSERT_EQ(pixels[size_t{4} * i + 1], gl_runs ? 51 : 102);
    }
  }
}

TEST_P(BothApis, EveryFormatAndShapePassesBothWays) {
  for (const Format format : {Format::r8, Format::r16, Format::r16f, Format::r32f, Format::rgba8, Format::rgba32f}) {
    for (const glm::ivec3 size :
         {glm::ivec3(1), {5, 5, 5}, {3, 70, 2}, {130, 9, 33}, {1, 1, 0}, {7, 3, 0}, {301, 201, 0}}) {
      const Texture texture = device_->make_texture({size.z == 0 ? 2 : 3, size, format});
      for (const bool gl_writes : {true, false}) {
        // Bytes from 8 to 60 make normal numbers in every float format.
        std::vector<uint8_t> sent(texture.bytes());
        for (size_t i = 0; i < sent.size(); ++i) sent[i] = 8 + (i + gl_writes) % 53;
        std::vector<uint8_t> received(sent.size());
        device_->backend(gl_writes ? Api::gl : Api::cl).write(texture, bytes_of(sent));
        Backend& reader = device_->backend(gl_writes ? Api::cl : Api::gl);
        reader.read(texture, writable_bytes_of(received));
        EXPECT_TRUE(received == sent) << name(format) << " " << size.x << " " << size.y << " " << size.z;
        EXPECT_EQ(reader.finish().copy_ms > 0, GetParam() == Sharing::copy);
      }
    }
  }
}

TEST_P(BothApis, TooMuchIsOutOfMemory) {
  try {
    device_->make_buffer(size_t{1} << 46);
    FAIL();
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), Error::Kind::out_of_memory);
  }
}

INSTANTIATE_TEST_SUITE_P(Routes, BothApis, testing::Values(Sharing::gl, Sharing::external, Sharing::copy),
                         [](const auto& route) { return std::string(name(route.param)); });

TEST(Device, AFailedBuildNamesTheFileAndLine) {
  Device device({.sharing = Sharing::copy});
  KernelSpec spec = paint_spec();
  spec.slots[0].name = "misnamed";
  for (const Api api : {Api::gl, Api::cl}) {
    try {
      device.backend(api).build(spec);
      FAIL();
    } catch (const Error& error) {
      const std::string message = error.what();
      EXPECT_NE(message.find("kernels/lab/paint.h:6"), std::string::npos) << message;
    }
  }
}

TEST(Device, NvidiasLogIsTurnedIntoFilesAndLines) {
  const std::string source = "#line 1 \"a.h\"\none\n#line 7 \"b.h\"\nseven\neight\n";
  EXPECT_EQ(name_files_in_opencl_log("<kernel>:5:24: error\n  eight\n<kernel>:2:1: note\n", source),
            "b.h:8:24: error\n  eight\na.h:1:1: note\n");
}

TEST(Device, MovesToAnotherThreadBesideASecondDevice) {
  Device first({.cl = false});
  Device second({.cl = false});
  const Buffer buffer = first.make_buffer(8);
  const Buffer decoy = second.make_buffer(8);
  first.backend(Api::gl).fill(buffer, 7);
  second.backend(Api::gl).fill(decoy, 9);
  first.leave_thread();
  std::array<uint32_t, 1> word{};
  std::thread([&] {
    first.backend(Api::gl).read(buffer, writable_bytes_of(word), 4);
    first.leave_thread();
  }).join();
  EXPECT_EQ(word[0], 7);
}

}  // namespace
}  // namespace splinecast::gpu
