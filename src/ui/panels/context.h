#pragma once

#include "figure/measure.h"
#include "figure/wording.h"
#include "gpu/kernel_spec.h"
#include "ui/model/actions.h"
#include "ui/shell/input.h"
#include "ui/widgets/containers.h"
#include "ui/widgets/controls.h"

namespace splinecast::ui {

// What every panel is given, beside the parts of the Workspace that its signature names. It asks for the rest through
// `actions` and `file_request`, and calls neither OpenGL nor OpenCL.
struct Context {
  Controls& ui;
  const Input& input;
  Actions& actions;
  std::optional<FileRequest>& file_request;

  // By GLFW's code.
  bool pressed(int key) const;
};

enum class Answer { none, cancel, accept };
// Ends a dialog's last row with Cancel and, unless `label` is empty, the button that goes on.
Answer dialog_buttons(Context& context, const std::string& label = "", std::string_view tip = "", bool ready = true);

// From the table of settings.
std::string_view help_for(std::string_view key);
Range range_for(std::string_view key, double low, double high, bool logarithmic = false);

inline ImU32 api_colour(gpu::Api api) { return api == gpu::Api::gl ? colours::accent : colours::amber; }

// The unit of length as it is written beside a number.
std::string length_unit(const Volume& volume);
std::string gradient_unit(const Volume& volume);

// A unit in which `per_second` samples reads well.
struct RateUnit {
  explicit RateUnit(double per_second, const std::string& things = "samples");
  double size;
  std::string name;
};

}  // namespace splinecast::ui
