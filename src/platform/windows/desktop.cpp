#include "platform/desktop.h"

#include "platform/system.h"
#include "platform/windows/win32.h"
// After windows.h.
#include <shobjidl.h>
#include <wrl/client.h>

namespace splinecast {

FileAnswer ask_for_file(const FileQuestion& question) {
  using Microsoft::WRL::ComPtr;
  CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED);
  ComPtr<IFileDialog> dialog;
  if (FAILED(CoCreateInstance(question.kind == FileQuestion::Kind::save ? CLSID_FileSaveDialog : CLSID_FileOpenDialog,
                              nullptr, CLSCTX_INPROC_SERVER, IID_PPV_ARGS(dialog.GetAddressOf()))))
    return nullptr;
  FILEOPENDIALOGOPTIONS options = 0;
  dialog->GetOptions(&options);
  dialog->SetOptions(options | FOS_FORCEFILESYSTEM | FOS_NOCHANGEDIR |
                     (question.kind == FileQuestion::Kind::folder ? DWORD{FOS_PICKFOLDERS} : 0));
  dialog->SetTitle(wide(question.title).c_str());
  std::filesystem::path folder = question.start;
  if (std::error_code ignored; !is_directory(folder, ignored)) {
    dialog->SetFileName(folder.filename().c_str());
    folder = folder.parent_path();
  }
  ComPtr<IShellItem> start, chosen;
  if (SUCCEEDED(
          SHCreateItemFromParsingName(folder.make_preferred().c_str(), nullptr, IID_PPV_ARGS(start.GetAddressOf()))))
    dialog->SetFolder(start.Get());

  wchar_t* name = nullptr;
  if (SUCCEEDED(dialog->Show(GetActiveWindow())) && SUCCEEDED(dialog->GetResult(chosen.GetAddressOf())))
    chosen->GetDisplayName(SIGDN_FILESYSPATH, &name);
  const std::string path = name ? narrow(name) : "";
  CoTaskMemFree(name);
  return [path] { return path; };
}

void show_message_box(const std::string& text) {
  MessageBoxW(nullptr, wide(text).c_str(), L"Splinecast", MB_ICONERROR);
}

// Windows's own fonts for the scripts of the world.
std::vector<std::filesystem::path> fonts_to_try(char32_t /*character*/) {
  std::vector<std::filesystem::path> files;
  for (const char* name : {"segoeui.ttf", "msyh.ttc", "malgun.ttf", "Nirmala.ttf", "Nirmala.ttc", "LeelawUI.ttf",
                           "ebrima.ttf", "gadugi.ttf", "mmrtext.ttf", "himalaya.ttf", "seguisym.ttf", "seguihis.ttf"})
    files.push_back(std::filesystem::path(environment_variable("WINDIR")) / "Fonts" / name);
  return files;
}

}  // namespace splinecast
