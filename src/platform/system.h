// What the program asks of the operating system. Each system's answers are in its own folder.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace splinecast {

// Empty where it is not set.
std::string environment_variable(const char* name);
// One that the user has set stays as it is.
void suggest_environment_variable(const char* name, const char* value);
int process_id();

std::filesystem::path home_directory();
// For what can be made again: compiled programs, measured choices. It may not exist yet.
std::filesystem::path cache_directory();
// For recent files and the scene kept against a crash. It may not exist yet.
std::filesystem::path state_directory();

int usable_cores();
size_t physical_memory_bytes();
// The same, or less where the process has a limit.
size_t usable_memory_bytes();
// A hint that makes first touches of a large block several times faster.
void prefer_huge_pages(void* block, size_t bytes);
// Hands back to the system the pages that have been freed, which each thread's heap would keep for itself.
void release_freed_memory();

}  // namespace splinecast
