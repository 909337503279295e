// Speed and error, as the window measures them.
#pragma once

#include "base/picture_difference.h"
#include "lab/results.h"
#include "ui/model/devices.h"
#include "ui/model/meter.h"
#include "ui/model/view_state.h"

namespace splinecast::ui {

struct Comparison {
  enum class View { off, split, difference };
  View view = View::off;
  Method right;  // the scene's own is on the left
  float divider = 0.5;
  ViewStatus right_status;
  std::optional<PictureDifference> difference;
  std::optional<Fetch> fetch_before;  // the scene's own, while its storages are compared
};

// Every back end and fetch, timed on one view.
struct Sweep {
  lab::Run run;
  glm::ivec2 size{0};
  double share_done = 0;
  bool running = true;
};

struct LabState {
  Meter meter;
  bool alternate = false;  // between the back ends, frame by frame
  Comparison comparison;
  std::optional<Sweep> sweep;

  // Alternating and comparing side by side exclude each other.
  void set_alternate(bool on) {
    alternate = on;
    comparison.view = Comparison::View::off;
  }
  void set_comparison(Comparison::View view, const Method& left) {
    if (comparison.view == Comparison::View::off && !comparison.right_status.stats) {
      comparison.right = {left.api, left.filter == Filter::linear ? Filter::cubic : Filter::linear};
    }
    comparison.view = view;
    alternate = false;
  }
  // The shared texture on the left, and the buffer on the right.
  void compare_storages(Method& left) {
    set_comparison(Comparison::View::split, left);
    comparison.fetch_before = std::exchange(left.fetch, Fetch::texture);
    comparison.right = {left.api, left.filter, Fetch::buffer};
  }
  void restore_fetch(Method& left) {
    if (comparison.view != Comparison::View::off || !comparison.fetch_before) return;
    left.fetch = *std::exchange(comparison.fetch_before, std::nullopt);
  }
};

}  // namespace splinecast::ui
