#include "gpu/program_cache.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include <thread>

namespace splinecast::gpu {
namespace {

class ProgramCache : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(folder_); }
  std::filesystem::path only_entry() const { return *std::filesystem::directory_iterator(folder_ / "programs"); }

  std::filesystem::path folder_ = testing::TempDir() + "splinecast-cache-" + std::to_string(getpid());
  CachedProgram program_{folder_, {.name = "card", .driver = "1"}, "source"};
};

TEST_F(ProgramCache, AnotherSourceOrDriverFindsNothing) {
  const std::string binary("a\nb\0c", 5);
  program_.store(binary);
  EXPECT_EQ(program_.load(), binary);
  EXPECT_FALSE(CachedProgram(folder_, {.name = "card", .driver = "2"}, "source").load());
  EXPECT_FALSE(CachedProgram(folder_, {.name = "card", .driver = "1"}, "edited").load());
}

TEST_F(ProgramCache, ADamagedEntryIsIgnored) {
  program_.store("binary");
  std::fstream(only_entry()).seekp(-2, std::ios::end).put('!');
  EXPECT_FALSE(program_.load());
  for (const int length : {44, 3, 0}) {
    program_.store("binary");
    std::filesystem::resize_file(only_entry(), length);
    EXPECT_FALSE(program_.load());
  }
}

TEST_F(ProgramCache, AReaderBesideAWriterSeesWholeEntries) {
#ifdef _WIN32
  GTEST_SKIP() << "Windows opens no file while it is being replaced, so the reader finds no entry";
#endif
  const std::string binary(100000, 'x');
  program_.store(binary);
  const std::jthread writer([&] {
    for (int i = 0; i < 10; ++i) program_.store(binary);
  });
  for (int i = 0; i < 100; ++i) EXPECT_TRUE(program_.load() == binary);
}

TEST_F(ProgramCache, AFolderThatCannotBeWrittenIsNoError) {
  std::ofstream(folder_).put('x');
  program_.store("binary");
  EXPECT_FALSE(program_.load());
}

}  // namespace
}  // namespace splinecast::gpu
