// What the desktop offers beside a window: its dialogs and its fonts.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace splinecast {

struct FileQuestion {
  enum class Kind { open, folder, save };  // before it saves over a file, the dialog asks
  Kind kind = Kind::open;
  std::string title;
  std::filesystem::path start;  // a folder, or a file in it to suggest
};

// Gives nothing while the dialog is open, and then the path, which is empty if the user cancelled. Dropping it closes
// the dialog.
using FileAnswer = std::function<std::optional<std::string>()>;
// Null where the desktop has no file dialog. On Windows it returns only once the dialog is closed.
FileAnswer ask_for_file(const FileQuestion& question);

// For a failure that ends the program, which may have no terminal.
void show_message_box(const std::string& text);

// Files of fonts that may have this character, the likeliest first.
std::vector<std::filesystem::path> fonts_to_try(char32_t character);

}  // namespace splinecast
