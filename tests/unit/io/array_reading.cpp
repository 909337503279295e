// What a VolumeSource of an array format gives: regions, stored types, axes and files.
#include <gtest/gtest.h>

#include <cstring>
#include <fstream>
#include <future>
#include <numeric>

#include "base/error.h"
#include "io/volumes/array_source.h"
#include "io/volumes/open_volume.h"
#include "platform/system.h"

namespace splinecast {
namespace {

using Kind = FrameAxis::Kind;

// Each stored value is its own place in the file.
struct CountingArray {
  CountingArray(const io::Layout& layout, bool random_access) : values(layout.value_count()) {
    std::iota(values.begin(), values.end(), 0);
    const size_t size = values.size() * sizeof(int32_t);
    const auto file = std::make_shared<const io::File>(size, [this](uint64_t offset, char* out, size_t count) {
      std::memcpy(out, reinterpret_cast<const char*>(values.data()) + offset, count);
      bytes_read += count;
    });
    const auto open = [=](size_t /*part*/) {
      const auto stream = std::make_shared<io::Stream>(file);
      return random_access ? io::Stream(file) : io::Stream({std::bind_front(&io::Stream::read_up_to, stream), size});
    };
    source = io::open_array({.type = ScalarType::int32}, layout, {.open = open, .order = std::endian::native});
  }
  double passes() const {
    return static_cast<double>(bytes_read) / static_cast<double>(values.size() * sizeof(int32_t));
  }

  std::vector<int32_t> values;
  std::atomic<size_t> bytes_read = 0;
  std::unique_ptr<VolumeSource> source;
};

io::Layout layout_with_frames(size_t level, int count, bool last_axis_fastest) {
  io::Layout layout{.dims = {9, 6, 5}, .last_axis_fastest = last_axis_fastest};
  layout.add_axis(level, Kind::time, count);
  return layout;
}

int32_t stored_place(const io::Layout& layout, size_t frame_level, glm::ivec3 voxel, int frame) {
  std::vector<std::pair<int64_t, int64_t>> digits;  // a place and its count, the fastest first
  for (int i = 0; i < 3; ++i) {
    const int axis = layout.last_axis_fastest ? 2 - i : i;
    digits.emplace_back(voxel[axis], layout.dims[axis]);
  }
  digits.emplace(digits.begin() + static_cast<int>(frame_level), frame, layout.frames[frame_level]);
  int64_t place = 0;
  for (size_t i = digits.size(); i-- > 0;) place = place * digits[i].second + digits[i].first;
  return static_cast<int32_t>(place);
}

TEST(ArraySource, AnyRegionOfAnyFrameInAnyOrder) {
  const Region regions[] = {
      {{0, 0, 0}, {9, 6, 5}}, {{2, 1, 3}, {7, 4, 5}}, {{0, 0, 1}, {9, 6, 3}}, {{0, 2, 0}, {9, 3, 5}}};
  for (int variant = 0; variant < 16; ++variant) {
    const size_t level = variant % 4;
    const io::Layout layout = layout_with_frames(level, 3, (variant & 4) != 0);
    for (const Region& region : regions) {
      CountingArray array(layout, (variant & 8) != 0);
      for (const int frame : {1, 0, 2, 2, 1, 0, 1}) {
        const Block due = block_from(
            region.count(), [&](glm::ivec3 voxel) { return stored_place(layout, level, region.low + voxel, frame); });
        Block block = array.source->read(frame, region, {});
        ASSERT_TRUE(std::ranges::equal(block.as<int32_t>(), Block(due).as<float>(), {},
                                       [](int32_t place) { return static_cast<float>(place); }))
            << "variant " << variant << ", frame " << frame;
      }
    }
  }
}

TEST(ArraySource, AllFramesTakeAFewPasses) {
  for (int variant = 0; variant < 16; ++variant) {
    CountingArray array(layout_with_frames(variant % 4, 300, false), (variant & 4) != 0);
    for (int i = 0; i < 300; ++i) array.source->read((variant & 8) != 0 ? 299 - i : i, {.high = {9, 6, 5}}, {});
    EXPECT_LE(array.passes(), 6) << "variant " << variant;
  }
}

TEST(ArraySource, PlainDataIsReadOnlyWhereItIsAskedFor) {
  CountingArray array(layout_with_frames(3, 3, false), true);
  EXPECT_EQ(array.passes(), 0);
  array.source->read(2, {{1, 1, 1}, {3, 4, 5}}, {});
  EXPECT_LT(array.bytes_read, sizeof(int32_t) * 9 * 6 * 4);

  CountingArray wide({.dims = {1100, 6, 5}}, true);
  wide.source->read(0, {{1, 1, 1}, {3, 4, 5}}, {});
  EXPECT_EQ(wide.bytes_read, sizeof(int32_t) * 2 * 3 * 4);
}

TEST(ArraySource, ThreadsShareOnePassOverALargeStream) {
  const io::Layout layout{.dims = {1100, 128, 128}};  // more than is held in memory
  for (const bool random_access : {false, true}) {
    CountingArray array(layout, random_access);
    ASSERT_TRUE(array.source->is_concurrent());
    const Progress cancel([](double share) {
      if (share > 0.3) throw Error("cancelled", Error::Kind::cancelled);
    });
    if (!random_access) {
      EXPECT_THROW(array.source->read(0, {.high = {1, 1, 1}}, cancel), Error);
    }
    std::vector<std::future<void>> threads;
    for (const glm::ivec3 low : {glm::ivec3(1080, 108, 108), {0, 0, 0}, {500, 3, 60}, {7, 100, 1}}) {
      threads.push_back(std::async(std::launch::async, [&, low] {
        Block block = array.source->read(0, {low, low + 20}, {});
        for (int i = 0; i < 8000; ++i)
          ASSERT_EQ(block.as<int32_t>()[i], stored_place(layout, 3, low + glm::ivec3(i % 20, i / 20 % 20, i / 400), 0));
      }));
    }
    for (auto& thread : threads) thread.get();
    EXPECT_LE(array.passes(), random_access ? 0.01 : 1);
  }
}

TEST(ArraySource, GoesOnAfterACancelledRead) {
  CountingArray array({.dims = {128, 128, 128}}, false);
  const Progress cancel([](double) { throw Error("cancelled", Error::Kind::cancelled); });
  EXPECT_THROW(array.source->read(0, {.high = {128, 128, 100}}, cancel), Error);
  EXPECT_TRUE(std::ranges::equal(array.source->read(0, {.high = {128, 128, 128}}, {}).as<int32_t>(), array.values));
}

class ArrayFiles : public testing::Test {
 protected:
  ArrayFiles() {
    folder_ = std::filesystem::temp_directory_path() / fmt::format("arrays-{}", process_id());
    create_directory(folder_);
  }
  ~ArrayFiles() override { remove_all(folder_); }

  std::string write(const std::string& name, const std::string& content) const {
    std::ofstream(folder_ / name, std::ios::binary) << content;
    return (folder_ / name).string();
  }

  // A header for 2 x 1 x 1 x 3 bytes.
  static std::string nifti(std::string_view magic, int16_t intent, char units) {
    std::string bytes(352, '\0');
    const auto put = [&](size_t offset, auto... numbers) {
      ((std::memcpy(&bytes[offset], &numbers, sizeof numbers), offset += sizeof numbers), ...);
    };
    put(0, 348);
    put(40, std::array<int16_t, 5>{4, 2, 1, 1, 3});
    put(68, intent, int16_t{2});
    put(76, 1.F, 1.F, 1.F, 1.F, 2500.F);
    put(112, 0.5F, -1.F);
    put(123, units);
    put(252, int16_t{4});
    return bytes.replace(344, 3, magic);
  }

  std::filesystem::path folder_;
};

TEST_F(ArrayFiles, NiftiSaysWhatItsAxesAndValuesAre) {
  constexpr char milliseconds = 16, hertz = 32;
  const GridInfo series = open_volume(write("a.nii", nifti("n+1", 3, milliseconds) + "abcdef"))->info;
  EXPECT_EQ(series.axes.at(0).kind, Kind::time);
  EXPECT_EQ(series.axes.at(0).step, 2.5);
  EXPECT_EQ(series.reference, Reference::mni);
  EXPECT_EQ(series.quantity, Quantity::statistic);
  EXPECT_EQ(series.type, ScalarType::uint8);
  EXPECT_EQ(series.scale, (Scale{0.5, -1}));
  EXPECT_EQ(open_volume(write("a.nii", nifti("n+1", 0, hertz) + "abcdef"))->info.count(Kind::component), 3);
  EXPECT_EQ(open_volume(write("a.nii", nifti("n+1", 1007, 0) + "abcdef"))->info.count(Kind::component), 3);
}

TEST_F(ArrayFiles, EveryFileIsListed) {
  const auto files_of = [](const std::filesystem::path& path) {
    auto files = open_volume(path.string())->info.files;
    std::ranges::sort(files);
    return files;
  };
  const std::vector<std::filesystem::path> pair{write("a.hdr", nifti("ni1", 0, 0)), write("a.img", "abcdef")};
  EXPECT_EQ(files_of(pair[0]), pair);
  EXPECT_EQ(files_of(pair[1]), pair);
  const std::vector<std::filesystem::path> slices{
      write("1.raw", "ab"), write("2.raw", "cd"),
      write("a.mhd", "NDims = 2\nDimSize = 2 2\nElementType = MET_UCHAR\nElementDataFile = %d.raw\n")};
  EXPECT_EQ(files_of(slices[2]), slices);
}

TEST_F(ArrayFiles, AFileSavedOverAnOpenOneIsNotReadWithItsHeader) {
#ifdef _WIN32
  GTEST_SKIP() << "Windows replaces no file that is open";
#endif
  const std::string header = "NRRD0004\ntype: uchar\ndimension: 1\nsizes: 1\nencoding: raw\n";
  const auto source = open_volume(write("a.nrrd", header + "\nA"));
  rename(write("b.nrrd", header + "# longer\n\nB"), folder_ / "a.nrrd");
  EXPECT_EQ(load_frame(*source, 0).value(0), 'A');
}

TEST_F(ArrayFiles, AFileThatIsWrittenToIsNotMixedWithWhatItWas) {
  const std::string header = "NRRD0004\ntype: uchar\ndimension: 2\nsizes: 1 2\nencoding: ";
  const std::tuple<std::string, std::string, std::string> cases[] = {
      {header + "raw\n\nAB", "a.nrrd", header + "raw\n\nCD"},
      {header + "ascii\n\n1 2", "a.nrrd", header + "ascii\n\n3 4"},
      {header + "raw\ndata file: LIST\n1.raw\n2.raw\n", "2.raw", "D"}};
  write("1.raw", "A");
  write("2.raw", "B");
  for (const auto& [content, changed, new_content] : cases) {
    const auto source = open_volume(write("a.nrrd", content));
    const std::filesystem::path path = write(changed, new_content);
    last_write_time(path, last_write_time(path) + std::chrono::seconds(1));
    try {
      source->read(0, {.high = {1, 2, 1}}, {});
      ADD_FAILURE() << content;
    } catch (const Error& error) {
      EXPECT_NE(std::string(error.what()).find("has changed"), std::string::npos) << error.what();
    }
  }
}

TEST_F(ArrayFiles, TextKeepsEveryDigit) {
  Volume cube = read_volume(write("a.cube", "\n\n0 0 0 0\n1 1 0 0\n1 0 1 0\n2 0 0 1\n1e40 1e-50\n"));
  EXPECT_TRUE(std::ranges::equal(cube.voxels.as<double>(), std::array{1e40, 1e-50}));
  Volume labels = read_volume(write(
      "a.nrrd", "NRRD0004\ntype: uint64\ndimension: 1\nsizes: 2\nencoding: ascii\n\n18446744073709551613 1.0e1\n"));
  ASSERT_EQ(labels.type, ScalarType::uint64);
  EXPECT_TRUE(std::ranges::equal(labels.voxels.as<uint64_t>(), std::array<uint64_t, 2>{UINT64_MAX - 2, 10}));
}

TEST_F(ArrayFiles, NrrdChannelsAndTimes) {
  const std::string header =
      "NRRD0005\ntype: uchar\ndimension: 3\nsizes: 3 1 2\nencoding: raw\nkinds: RGB-color space time\nspace: RAST\n"
      "space directions: none (1,0,0,0) (0,0,0,40)\nspace units: \"mm\" \"mm\" \"mm\" \"ms\"\n\n";
  const GridInfo info = open_volume(write("a.nrrd", header + "abcdef"))->info;
  ASSERT_EQ(info.axes.size(), 2);
  EXPECT_EQ(info.axes[0].kind, Kind::channel);
  EXPECT_EQ(info.axes[0].names, (std::vector<std::string>{"red", "green", "blue"}));
  EXPECT_EQ(info.axes[1].kind, Kind::time);
  EXPECT_DOUBLE_EQ(info.axes[1].step, 0.04);
}

}  // namespace
}  // namespace splinecast
