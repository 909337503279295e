#include "platform/native_file.h"

#include <dirent.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <utility>

#include "platform/windows/win32.h"

namespace splinecast {
namespace {

constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr size_t most_bytes_a_call = size_t{1} << 30;

// The prefix lifts the limit of 260 characters, whatever the system's setting.
std::wstring long_form(const std::filesystem::path& path) {
  std::wstring full(32768, 0);
  full.resize(GetFullPathNameW(path.c_str(), full.size(), full.data(), nullptr));
  if (full.empty() || full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

void require(BOOL succeeded) {
  if (!succeeded) throw std::system_error(last_error_code());
}

FileStatus status_from(HANDLE file) {
  BY_HANDLE_FILE_INFORMATION found{};
  if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &found)) return {};
  const auto joined = [](DWORD high, DWORD low) { return uint64_t{high} << 32 | low; };
  return {
      .kind = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FileStatus::Kind::folder : FileStatus::Kind::regular,
      .size = joined(found.nFileSizeHigh, found.nFileSizeLow),
      .modified = 100 * joined(found.ftLastWriteTime.dwHighDateTime, found.ftLastWriteTime.dwLowDateTime),
      .device = found.dwVolumeSerialNumber,
      .number = joined(found.nFileIndexHigh, found.nFileIndexLow)};
}

// Folders too.
FileStatus probe(const std::filesystem::path& path, DWORD access, std::error_code& error) {
  HANDLE file = CreateFileW(long_form(path).c_str(), access, share_all, nullptr, OPEN_EXISTING,
                            FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  error = file == INVALID_HANDLE_VALUE ? last_error_code() : std::error_code();
  if (error) return {};
  const FileStatus status = status_from(file);
  CloseHandle(file);
  return status;
}

OVERLAPPED position(uint64_t offset) {
  OVERLAPPED at{};
  at.Offset = static_cast<DWORD>(offset);
  at.OffsetHigh = static_cast<DWORD>(offset >> 32);
  return at;
}

struct Listing {
  HANDLE search;
  WIN32_FIND_DATAW found;
  bool is_first = true;
  _wdirent entry;
};

}  // namespace

// std::filesystem lists folders through these three. MinGW's own fail on a path of over 260 characters.
extern "C" _WDIR* _wopendir(const wchar_t* folder) {
  auto listing = std::make_unique<Listing>();
  listing->search = FindFirstFileW(long_form(std::filesystem::path(folder) / "*").c_str(), &listing->found);
  if (listing->search != INVALID_HANDLE_VALUE) return reinterpret_cast<_WDIR*>(listing.release());
  const bool denied = GetLastError() == ERROR_ACCESS_DENIED;
  const bool exists = GetFileAttributesW(long_form(folder).c_str()) != INVALID_FILE_ATTRIBUTES;
  errno = denied ? EACCES : exists ? ENOTDIR : ENOENT;
  return nullptr;
}

extern "C" _wdirent* _wreaddir(_WDIR* folder) {
  auto* listing = reinterpret_cast<Listing*>(folder);
  if (!std::exchange(listing->is_first, false) && !FindNextFileW(listing->search, &listing->found)) {
    if (GetLastError() != ERROR_NO_MORE_FILES) errno = EIO;
    return nullptr;
  }
  std::ranges::copy(listing->found.cFileName, listing->entry.d_name);
  return &listing->entry;
}

extern "C" int _wclosedir(_WDIR* folder) {
  const std::unique_ptr<Listing> listing(reinterpret_cast<Listing*>(folder));
  return FindClose(listing->search) ? 0 : -1;
}

FileStatus status_of(const std::filesystem::path& path, std::error_code& error) {
  return probe(path, FILE_READ_ATTRIBUTES, error);
}

std::error_code write_refusal(const std::filesystem::path& path) {
  std::error_code error;
  probe(path, FILE_WRITE_DATA, error);  // for a folder, the same bit allows adding files
  return error;
}

void sync_folder(const std::filesystem::path& folder) {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) NativeFile(entry.path(), NativeFile::Mode::write).close(true);
  }
}

std::FILE* open_as_stream(const std::filesystem::path& path) { return _wfopen(long_form(path).c_str(), L"rbN"); }

NativeFile::NativeFile(const std::filesystem::path& path, Mode mode) {
  constexpr struct {
    DWORD access, sharing, creation, flags;
  } ways[] = {{GENERIC_READ, share_all, OPEN_EXISTING, 0},
              {GENERIC_WRITE, share_all, OPEN_EXISTING, 0},
              {GENERIC_WRITE, share_all, CREATE_NEW, 0},
              {GENERIC_READ | GENERIC_WRITE, 0, CREATE_NEW, FILE_FLAG_DELETE_ON_CLOSE},
              {GENERIC_WRITE, FILE_SHARE_DELETE, OPEN_ALWAYS, 0}};
  const auto& way = ways[static_cast<int>(mode)];
  HANDLE file =
      CreateFileW(long_form(path).c_str(), way.access, way.sharing, nullptr, way.creation, way.flags, nullptr);
  require(file != INVALID_HANDLE_VALUE);
  handle_ = reinterpret_cast<intptr_t>(file);
}

NativeFile::~NativeFile() {
  if (handle_ != -1) CloseHandle(as_handle(handle_));
}

FileStatus NativeFile::status() const { return status_from(as_handle(handle_)); }

size_t NativeFile::read_at(uint64_t offset, char* bytes, size_t count) const {
  OVERLAPPED at = position(offset);
  DWORD got = 0;
  require(ReadFile(as_handle(handle_), bytes, std::min(count, most_bytes_a_call), &got, &at) ||
          GetLastError() == ERROR_HANDLE_EOF);
  return got;
}

// Every call moves the file's own position, so this asks for its end.
void NativeFile::write(std::string_view bytes) { write_at(UINT64_MAX, bytes); }

void NativeFile::write_at(uint64_t offset, std::string_view bytes) {
  for (DWORD put = 0; !bytes.empty(); bytes.remove_prefix(put)) {
    OVERLAPPED at = position(offset);
    require(WriteFile(as_handle(handle_), bytes.data(), std::min(bytes.size(), most_bytes_a_call), &put, &at));
    if (offset != UINT64_MAX) offset += put;
  }
}

void NativeFile::close(bool sync) {
  if (sync) require(FlushFileBuffers(as_handle(handle_)));
  require(CloseHandle(as_handle(std::exchange(handle_, -1))));
}

}  // namespace splinecast
