#include "platform/file_guard.h"

#include <algorithm>
#include <array>
#include <mutex>

#include "base/error.h"
#include "platform/locations.h"
#include "platform/native_file.h"

namespace splinecast {
namespace {

std::mutex process_guard_mutex;
std::optional<FileGuard> process_guard;

std::filesystem::path folder_of(const std::filesystem::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

[[noreturn]] void fail_to_write(const std::filesystem::path& output, std::string_view cause) {
  fail("{}: cannot write: {}", output.string(), cause);
}

[[noreturn]] void fail_to_replace(const std::filesystem::path& output, const std::filesystem::path& input) {
  fail_to_write(output, fmt::format("it would replace the input {}; choose another name", input.string()));
}

bool lies_in(const std::filesystem::path& path, const std::filesystem::path& folder) {
  std::error_code error;
  const std::filesystem::path outer = canonical(folder, error);
  if (error) return false;
  // Writing follows a link, and a store's own links are part of it.
  return std::ranges::any_of(std::array{link_target(path), folder_of(path)}, [&](const std::filesystem::path& inner) {
    const std::filesystem::path real = weakly_canonical(absolute(inner, error), error);
    return std::ranges::mismatch(outer, real).in1 == outer.end();
  });
}

void keep_out_of(const std::filesystem::path& store, const std::filesystem::path& output) {
  if (lies_in(output, store))
    fail_to_write(output, fmt::format("it would change the input {}; choose a place outside it", store.string()));
}

// Renaming a draft needs only the folder's permission, so the file's own has to be asked for.
void check_permissions(const std::filesystem::path& path) {
  std::error_code error;
  const FileStatus::Kind kind = status_of(path, error).kind;
  if (!error) {
    if (kind == FileStatus::Kind::folder && !is_zarr_store(path))
      fail_to_write(path, cause_of(std::make_error_code(std::errc::is_a_directory)));
    if (kind != FileStatus::Kind::regular) return;
    if (const std::error_code refusal = write_refusal(path))
      fail_to_write(path, refusal == std::errc::permission_denied ? "the file is read-only" : cause_of(refusal));
  } else if (error != std::errc::no_such_file_or_directory || path.empty()) {
    fail_to_write(path, cause_of(error));
  }
  if (const std::error_code refusal = write_refusal(folder_of(link_target(path))))
    fail_to_write(path, cause_of(refusal));
}

}  // namespace

std::optional<FileGuard::Identity> FileGuard::identity_of(const std::filesystem::path& path) {
  std::error_code error;
  if (const FileStatus file = status_of(path, error); !error) {
    if (file.kind != FileStatus::Kind::regular) return std::nullopt;
    return Identity(file.device, file.number, "");
  }
  const std::filesystem::path target = link_target(path);
  const FileStatus folder = status_of(folder_of(target), error);
  if (error) return std::nullopt;
  return Identity(folder.device, folder.number, target.filename().string());
}

void FileGuard::add_input(const std::filesystem::path& path) {
  if (std::error_code ignored; !exists(path, ignored)) return;
  for (const auto& store : output_stores_) {
    if (lies_in(path, store)) fail_to_replace(store, path);
  }
  if (is_zarr_store(path)) {
    std::filesystem::path store = canonical(path);
    while (store.has_relative_path() && is_zarr_store(store.parent_path())) store = store.parent_path();
    for (const auto& output : outputs_) keep_out_of(store, output.second);
    for (const auto& output : output_stores_) keep_out_of(store, output);
    input_stores_.insert(store);
  }
  const std::optional<Identity> identity = identity_of(path);
  if (!identity || replaceable_.contains(*identity)) return;
  if (outputs_.contains(*identity)) fail_to_replace(outputs_.at(*identity), path);
  inputs_.emplace(*identity, path);
}

void FileGuard::add_output(const std::filesystem::path& path) {
  check_output(path);
  check_permissions(path);
  if (is_zarr_store(path)) output_stores_.insert(path);
  const std::optional<Identity> identity = identity_of(path);
  if (identity && !outputs_.emplace(*identity, path).second) {
    fail_usage("the outputs {} and {} are the same file", outputs_.at(*identity).string(), path.string());
  }
}

void FileGuard::allow_replacing(const std::filesystem::path& path) {
  if (const std::optional<Identity> identity = identity_of(path)) replaceable_.insert(*identity);
}

void FileGuard::check_output(const std::filesystem::path& path) const {
  const std::optional<Identity> identity = identity_of(path);
  if (identity && inputs_.contains(*identity)) fail_to_replace(path, inputs_.at(*identity));
  for (const auto& store : input_stores_) keep_out_of(store, path);
  if (!is_zarr_store(path)) return;
  for (const auto& input : inputs_) {
    if (lies_in(input.second, path)) fail_to_replace(path, input.second);
  }
  for (const auto& store : input_stores_) {
    if (lies_in(store, path)) fail_to_replace(path, store);
  }
}

void set_process_guard(std::optional<FileGuard> guard) {
  const std::scoped_lock lock(process_guard_mutex);
  process_guard = std::move(guard);
}

void declare_input(const std::filesystem::path& path) {
  const std::scoped_lock lock(process_guard_mutex);
  if (process_guard) process_guard->add_input(path);
}

void declare_output(const std::filesystem::path& path) {
  const std::scoped_lock lock(process_guard_mutex);
  if (process_guard) process_guard->add_output(path);
}

void check_writable(const std::filesystem::path& path) {
  const std::scoped_lock lock(process_guard_mutex);
  if (process_guard) process_guard->check_output(path);
  check_permissions(path);
}

std::filesystem::path link_target(std::filesystem::path path) {
  constexpr int most_links = 40;  // as in Linux
  for (int links = 0; links < most_links; ++links) {
    std::error_code no_link;
    const std::filesystem::path target = read_symlink(path, no_link);
    if (no_link) break;
    path = path.parent_path() / target;
  }
  return path;
}

}  // namespace splinecast
