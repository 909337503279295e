// The window reads on one thread while it cancels another. Under ThreadSanitizer this shows that they share nothing.
#include <gtest/gtest.h>

#include <fstream>
#include <future>

#include "base/error.h"
#include "io/volumes/open_volume.h"
#include "io/volumes/probe.h"
#include "io/writers/volume_writer.h"
#include "platform/system.h"

namespace splinecast {
namespace {

std::string little_endian(uint32_t value, size_t bytes) {
  std::string text;
  for (size_t i = 0; i < bytes; ++i) text += static_cast<char>(value >> (8 * i));
  return text;
}

std::vector<double> all_values(const Volume& volume) {
  std::vector<double> values(volume.voxels.size());
  volume.voxels.values(0, values);
  return values;
}

class ConcurrentReading : public testing::Test {
 protected:
  ConcurrentReading() {
    folder_ = std::filesystem::temp_directory_path() / fmt::format("reading-{}", process_id());
    create_directory(folder_);
  }
  ~ConcurrentReading() override { remove_all(folder_); }

  static Volume ramp(glm::ivec3 dims) {
    Volume volume({}, block_from(dims, [i = std::make_shared<int>()](glm::ivec3) { return (*i)++ % 251; }));
    return volume;
  }

  std::string write(const std::string& name, const Volume& volume) const {
    struct Unread : VolumeSource {
      using VolumeSource::VolumeSource;
      Block read(int /*frame*/, const Region& /*region*/, const Progress& /*progress*/) override { fail("read"); }
    } source(volume);
    io::write_volume({folder_ / name}, source, volume, std::array{0}, {});
    return (folder_ / name).string();
  }

  // Bare data sets with implicit types.
  std::string write_dicom(const std::string& name, const Volume& volume, int series = 1) const {
    create_directory(folder_ / name);
    for (int z = 0; z < volume.dims.z; ++z) {
      std::string bytes;
      const auto add = [&](uint32_t group, uint32_t element, std::string value) {
        value.resize(value.size() + value.size() % 2, ' ');
        bytes += little_endian(group, 2) + little_endian(element, 2) + little_endian(value.size(), 4) + value;
      };
      const float* plane = reinterpret_cast<const float*>(volume.voxels.at(volume.index(0, 0, z)));
      add(0x08, 0x60, "MR");
      add(0x20, 0x0E, fmt::format("1.{}0", series));
      add(0x20, 0x32, fmt::format("0\\0\\{}", z));
      add(0x28, 0x10, little_endian(volume.dims.y, 2));
      add(0x28, 0x11, little_endian(volume.dims.x, 2));
      add(0x28, 0x100, little_endian(8, 2));
      const std::vector<uint8_t> pixels(plane, plane + volume.index(0, 0, 1));
      add(0x7FE0, 0x10, {pixels.begin(), pixels.end()});
      std::ofstream(folder_ / name / fmt::format("{}-{}", series, z), std::ios::binary) << bytes;
    }
    return (folder_ / name).string();
  }

  std::filesystem::path folder_;
};

TEST_F(ConcurrentReading, EachThreadGetsItsOwnVolumeOrItsCancellation) {
  const Volume small = ramp({16, 12, 10}), large = ramp({128, 128, 130});
  const std::pair<std::string, const Volume*> inputs[] = {{write("a.nrrd", large), &large},
                                                          {write("a.nii.gz", small), &small},
                                                          {write("a.cube", small), &small},
                                                          {write("a.npy", small), &small},
                                                          {write_dicom("series", small), &small}};
  const Progress cancel([](double) { throw Error("cancelled", Error::Kind::cancelled); });
  std::vector<std::future<void>> threads;
  for (int round = 0; round < 3; ++round) {
    for (const auto& input : inputs) {
      threads.push_back(std::async(std::launch::async, [&] {
        try {
          read_volume(input.first, {}, cancel);
          ADD_FAILURE() << input.first << " was not cancelled";
        } catch (const Error& error) {
          EXPECT_EQ(error.kind(), Error::Kind::cancelled) << error.what();
        }
        EXPECT_TRUE(all_values(read_volume(input.first)) == all_values(*input.second)) << input.first;
      }));
    }
  }
  for (auto& thread : threads) thread.get();
}

TEST_F(ConcurrentReading, ProgressComesOnTheCallersThreadAndEndsAtOne) {
  for (const std::string& input : {write("a.nii.gz", ramp({64, 64, 64})), write_dicom("series", ramp({4, 4, 40}))}) {
    const auto caller = std::this_thread::get_id();
    std::vector<double> shares;
    read_volume(input, {}, Progress([&](double share) {
                  EXPECT_TRUE(std::this_thread::get_id() == caller);
                  shares.push_back(share);
                }));
    EXPECT_GE(std::ranges::min(shares), 0);
    EXPECT_EQ(std::ranges::max(shares), 1);
    EXPECT_EQ(shares.back(), 1);
  }
}

TEST_F(ConcurrentReading, TheWindowLearnsWhatToAsk) {
  write_dicom("study", ramp({4, 4, 3}), 1);
  const auto series = list_series(write_dicom("study", ramp({6, 4, 2}), 2));
  ASSERT_EQ(series.size(), 2);
  EXPECT_EQ(read_volume((folder_ / "study").string(), {.series = series[1].key}).dims, glm::ivec3(6, 4, 2));
  EXPECT_EQ(series[1].dims, glm::ivec3(6, 4, 2));

  std::ofstream(folder_ / "a_2x3x4.raw") << std::string(48, 'x');
  const auto guess = guess_raw((folder_ / "a_2x3x4.raw").string());
  ASSERT_TRUE(guess);
  EXPECT_EQ(guess->options.dims, glm::ivec3(2, 3, 4));
  EXPECT_EQ(guess->options.type, "uint16");
  EXPECT_FALSE(guess->complete);
  EXPECT_TRUE(guess_raw((folder_ / "a_2x3x4.raw").string(), guess->options)->complete);
  EXPECT_FALSE(guess_raw(write("a.nrrd", ramp({2, 2, 2}))));
  EXPECT_TRUE(has_volume_name("A.NII.GZ") && has_volume_name("LOCPOT") && !has_volume_name("notes.txt"));
}

}  // namespace
}  // namespace splinecast
