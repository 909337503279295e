// What the files of this folder share.
#pragma once

#include <windows.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace splinecast {

// All text in the program is UTF-8. MinGW's paths take it for that too.
inline std::wstring wide(std::string_view text) {
  std::wstring converted(text.size(), 0);
  converted.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), text.size(), converted.data(), converted.size()));
  return converted;
}

inline std::string narrow(std::wstring_view text) {
  std::string converted(3 * text.size(), 0);
  converted.resize(
      WideCharToMultiByte(CP_UTF8, 0, text.data(), text.size(), converted.data(), converted.size(), nullptr, nullptr));
  return converted;
}

inline std::error_code last_error_code() { return {static_cast<int>(GetLastError()), std::system_category()}; }

inline HANDLE as_handle(intptr_t number) { return reinterpret_cast<HANDLE>(number); }

}  // namespace splinecast
