// What the program asks of the operating system. Graphics contexts are in gpu/platform.
#pragma once

#include <cstddef>
#include <filesystem>

namespace splinecast {

// For what can be made again: compiled programs, measured choices. It may not exist yet.
std::filesystem::path cache_directory();
// For recent files and the scene kept against a crash. It may not exist yet.
std::filesystem::path state_directory();

int usable_cores();
size_t physical_memory_bytes();
// A hint that makes first touches of a large block several times faster.
void prefer_huge_pages(void* block, size_t bytes);

}  // namespace splinecast
