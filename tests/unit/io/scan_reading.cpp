// What a VolumeSource of DICOM or pictures gives: regions, stored types, files and meaning.
#include <gtest/gtest.h>

#include <fstream>

#include "base/error.h"
#include "io/images/picture.h"
#include "io/volumes/open_volume.h"
#include "platform/system.h"

namespace splinecast {
namespace {

constexpr glm::ivec3 scan_dims{20, 18, 5};

// It is linear in z, so resampling keeps it.
int scan_value(glm::ivec3 voxel, int channel) {
  return (7 * voxel.x + 3 * voxel.y + 50 * channel) % 101 + 10 * voxel.z;
}

std::string low_bytes(uint32_t value, size_t count) {
  std::string bytes;
  for (size_t i = 0; i < count; ++i) bytes += static_cast<char>(value >> 8 * i);
  return bytes;
}

// 16-bit samples, with the channels fastest.
std::string scan_samples(glm::ivec3 corner, glm::ivec2 size, int channels) {
  std::string bytes;
  for (int i = 0; i < size.x * size.y * channels; ++i)
    bytes +=
        low_bytes(scan_value(corner + glm::ivec3(i / channels % size.x, i / channels / size.x, 0), i % channels), 2);
  return bytes;
}

class ScanReading : public testing::Test {
 protected:
  ScanReading() { create_directory(folder_); }
  ~ScanReading() override { remove_all(folder_); }

  void write(const std::string& name, const std::string& bytes) const {
    std::ofstream(folder_ / name, std::ios::binary) << bytes;
  }

  // A bare data set with implicit types.
  void write_slice(int z, const std::string& uid = "1.2") const {
    std::string bytes;
    const auto add = [&](uint32_t group, uint32_t element, std::string value) {
      value.resize(value.size() + value.size() % 2, ' ');
      bytes += low_bytes(group, 2) + low_bytes(element, 2) + low_bytes(value.size(), 4) + value;
    };
    add(0x08, 0x18, fmt::format("{}.{}0", uid, z + 1));
    add(0x08, 0x60, "CT");
    add(0x20, 0x0E, "1.23");
    add(0x20, 0x32, fmt::format("0\\0\\{}", z));
    add(0x28, 0x04, "MONOCHROME1");
    add(0x28, 0x10, low_bytes(scan_dims.y, 2));
    add(0x28, 0x11, low_bytes(scan_dims.x, 2));
    add(0x28, 0x100, low_bytes(16, 2));
    add(0x28, 0x1052, "-1000");
    add(0x7FE0, 0x10, scan_samples({0, 0, z}, scan_dims, 1));
    write(std::to_string(z), bytes);
  }

  // One directory, with two channels. Each of the further tags has a count, and a value or an offset.
  void write_tiff(const std::string& name, const std::string& body, std::vector<std::array<uint32_t, 3>> tags) const {
    tags.insert(tags.end(), {{256, 1, scan_dims.x}, {257, 1, scan_dims.y}, {258, 1, 16}, {262, 1, 1}, {277, 1, 2}});
    std::ranges::sort(tags);
    std::string bytes = "II" + low_bytes(42, 2) + low_bytes(8 + body.size(), 4) + body + low_bytes(tags.size(), 2);
    for (const auto& [tag, count, value] : tags)
      bytes += low_bytes(tag, 2) + low_bytes(tag == 270 ? 2 : 4, 2) + low_bytes(count, 4) + low_bytes(value, 4);
    write(name, bytes + low_bytes(0, 4));
  }

  static void expect_regions(VolumeSource& source, double intercept = 0) {
    ASSERT_EQ(source.info.dims, scan_dims);
    const Region regions[] = {{{17, 16, 4}, scan_dims}, {{3, 5, 1}, {19, 17, 3}}, {{0, 0, 0}, scan_dims}};
    for (const Region& region : regions) {
      for (int frame = source.info.frames() - 1; frame >= 0; --frame) {
        const Block block = source.read(frame, region, {});
        ASSERT_EQ(block.type, source.info.type);
        const Block due = block_from(
            region.count(), [&](glm::ivec3 voxel) { return scan_value(region.low + voxel, frame) + intercept; });
        std::vector<double> values(block.size()), due_values(due.size());
        block.values(0, values);
        due.values(0, due_values);
        EXPECT_EQ(values, due_values);
      }
    }
  }

  const std::filesystem::path folder_ = std::filesystem::temp_directory_path() / fmt::format("scans-{}", process_id());
};

TEST_F(ScanReading, DicomKeepsItsStoredTypeAndSaysWhatItIs) {
  for (int z = 0; z < scan_dims.z; ++z) write_slice(z);
  const auto source = open_volume(folder_.string());
  expect_regions(*source, -1000);
  const GridInfo& info = source->info;
  EXPECT_EQ(info.type, ScalarType::uint16);
  EXPECT_EQ(info.files.size(), 5);
  EXPECT_EQ(info.series, "1.23");
  EXPECT_EQ(info.reference, Reference::scanner);
  EXPECT_EQ(info.quantity_reason, "the modality is CT");
  EXPECT_TRUE(info.inverted);
}

TEST_F(ScanReading, RegionsOfUnevenSlices) {
  for (const int z : {0, 1, 4}) write_slice(z);
  expect_regions(*open_volume(folder_.string()), -1000);
}

TEST_F(ScanReading, OnlyTheSlicesOfTheRegionAreReadAndTheyMustBeUnchanged) {
  for (int z = 0; z < scan_dims.z; ++z) write_slice(z);
  const auto source = open_volume(folder_.string());
  write_slice(3, "9.9");
  EXPECT_NO_THROW(source->read(0, {{0, 0, 0}, {20, 18, 3}}, {}));
  EXPECT_THROW(source->read(0, {{0, 0, 2}, {20, 18, 4}}, {}), Error);
}

TEST_F(ScanReading, RegionsOfTiffTiles) {
  constexpr uint32_t tile_bytes = 16 * 16 * 4;
  for (int z = 0; z < scan_dims.z; ++z) {
    std::string offsets, sizes, tiles;
    for (int tile = 0; tile < 4; ++tile) {
      offsets += low_bytes(40 + tiles.size(), 4);
      sizes += low_bytes(tile_bytes, 4);
      tiles += scan_samples({tile % 2 * 16, tile / 2 * 16, z}, {16, 16}, 2);
    }
    write_tiff(fmt::format("{}.tif", z), offsets.append(sizes).append(tiles),
               {{322, 1, 16}, {323, 1, 16}, {324, 4, 8}, {325, 4, 24}});
  }
  const auto source = open_volume(folder_.string());
  EXPECT_EQ(source->info.type, ScalarType::uint16);
  expect_regions(*source);
}

TEST_F(ScanReading, RegionsOfAStackWithOneDirectory) {
  std::string body = "ImageJ=1.53\nimages=5\ncf=0\nc0=-7\n";
  body.resize(40);
  for (int z = 0; z < scan_dims.z; ++z) body += scan_samples({0, 0, z}, scan_dims, 2);
  write_tiff("a.tif", body, {{270, 40, 8}, {273, 1, 48}, {279, 1, 4 * scan_dims.x * scan_dims.y}});
  expect_regions(*open_volume((folder_ / "a.tif").string()), -7);
}

TEST_F(ScanReading, RegionsOfPngSlices) {
  for (int z = 0; z < scan_dims.z; ++z) {
    const std::string samples = scan_samples({0, 0, z}, scan_dims, 4);
    Image image{scan_dims};
    for (size_t i = 0; i < samples.size(); i += 2) image.pixels.push_back(samples[i]);
    write_png(folder_ / fmt::format("{}.png", z), image);
  }
  expect_regions(*open_volume(folder_.string()));
}

}  // namespace
}  // namespace splinecast
