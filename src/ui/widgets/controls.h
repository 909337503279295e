// Controls in the window's style. None can be made without a tooltip, and each notes where it was put.
#pragma once

#include <functional>
#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/names.h"
#include "ui/widgets/painter.h"

namespace splinecast::ui {

// For a field that takes more than plain numbers. Empty where the text is none.
using NumberReader = std::function<std::optional<double>(const std::string&)>;

// What a slider covers. Typed values may pass its ends, as far as the limits.
struct Range {
  double low = 0;
  double high = 1;
  bool logarithmic = false;
  double lowest = low;
  double highest = high;
  NumberReader read;
};

struct Choice {
  std::string label;
  std::string tip;
  bool enabled = true;
  ImU32 colour = colours::text;
  std::function<glm::dvec3(double)> ramp;  // colours from 0 to 1, shown beside the label in a list
};

// A label stands to the left of its control. One that begins with '#' names the control and is not shown.
// A width of 0 fills the row, but for a button, which fits its label. Each function says whether the user acted.
class Controls {
 public:
  struct Placed {
    std::string name;
    Rect rect;
  };

  // Puts "name/" before the names of the controls made during its life.
  class Scope {
   public:
    Scope(Controls& controls, const std::string& name);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Controls& controls_;
    size_t outer_length_;
  };

  // `escape` closes any open list or menu.
  void begin_frame(bool escape);
  const std::vector<Placed>& placed() const { return placed_; }
  // For an edit that may be refused. Its Error becomes the `input_error`.
  void attempt(const std::function<void()>& edit);
  // About something that the user typed or tried in this frame.
  const std::string& input_error() const { return input_error_; }
  const std::string& tooltip() const { return tooltip_; }
  // A tooltip will appear if the pointer stays.
  bool tooltip_due() const { return tooltip_due_; }

  // For the last ImGui item.
  void describe(const std::string& label, std::string_view tip);
  // For what is drawn by hand.
  void place(const std::string& label, Rect rect);
  void offer_tooltip(const std::string& label, std::string_view tip);

  // Writes a row's label and moves to where its control goes.
  static void row(const std::string& label);
  // The width of each of `count` controls that fill the rest of the row.
  static float share_of_row(int count);

  bool button(const std::string& label, std::string_view tip, float width = 0, bool primary = false);
  bool icon_button(const std::string& label, Icon icon, std::string_view tip);
  bool toggle(const std::string& label, bool& on, std::string_view tip);
  bool segments(const std::string& label, const std::vector<Choice>& choices, size_t& index, float width = 0);
  // For an enumeration whose values are in the order of `choices`.
  template <typename Enum>
    requires std::is_enum_v<Enum>
  bool segments(const std::string& label, const std::vector<Choice>& choices, Enum& value, float width = 0) {
    auto index = static_cast<size_t>(value);
    const bool changed = segments(label, choices, index, width);
    value = static_cast<Enum>(index);
    return changed;
  }
  // `shown` stands in the closed list.
  std::optional<size_t> list(const std::string& label, std::string_view shown, const std::vector<Choice>& choices,
                             std::string_view tip, float width = 0);
  bool text(const std::string& label, std::string& text, std::string_view tip, float width = 0);  // true on Enter
  // Gives the new text once the field is left, so that nothing half typed reaches the scene.
  std::optional<std::string> field(const std::string& label, const std::string& shown, std::string_view tip,
                                   float width = 0, const char* hint = "");
  bool number(const std::string& label, double& value, std::string_view tip, float width = 0,
              const NumberReader& read = {});
  bool integer(const std::string& label, int& value, int low, int high, std::string_view tip, float width = 0);
  bool triple(const std::string& label, glm::dvec3& value, std::string_view tip, float each_width = 0);
  bool triple(const std::string& label, glm::ivec3& value, int low, int high, std::string_view tip);
  bool slider(const std::string& label, double& value, const Range& range, std::string_view tip, float width = 0);
  bool slider(const std::string& label, int& value, const Range& range, std::string_view tip, float width = 0);
  // The first and the last of `count` things.
  bool span(const std::string& label, glm::ivec2& ends, int count, std::string_view tip);
  bool colour(const std::string& label, glm::dvec3& colour, std::string_view tip, float width = 0);

  // A heading that folds what follows. `note` stands at its right.
  bool section(const std::string& label, std::string_view tip, bool open_at_first = false, std::string_view note = "");
  // Unfolds it, and scrolls to it.
  void open_section(const std::string& label);
  // Where this is true, end with ImGui::EndMenu.
  bool menu(const std::string& label, std::string_view tip, bool enabled = true);
  bool menu_item(const std::string& label, const char* shortcut, std::string_view tip, bool ticked = false,
                 bool enabled = true);

  // `tips` follow the order of `names`.
  static std::vector<Choice> choices_of(Names names, std::initializer_list<const char*> tips = {});

 private:
  static std::string hidden_id(const std::string& label) { return "##" + label; }
  static std::string_view without_mark(std::string_view label) { return label.substr(label.starts_with('#') ? 1 : 0); }
  static float or_rest_of_row(float width);
  // An invisible control, one row high.
  static bool reserve_row(const std::string& label, float width);

  std::string prefix_;
  std::vector<Placed> placed_;
  bool escape_ = false;

  ImGuiID typed_in_ = 0;  // the field that is being edited
  std::string typed_;
  std::string input_error_;
  std::string opened_section_;
  int frames_since_opening_ = 0;

  std::string hovered_;
  double hovered_since_ = 0;
  bool hovering_ = false;
  std::string tooltip_;
  bool tooltip_due_ = false;
};

}  // namespace splinecast::ui
