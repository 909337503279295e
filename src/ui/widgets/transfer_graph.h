#pragma once

#include "data/histogram.h"
#include "scene/scene.h"
#include "ui/widgets/controls.h"

namespace splinecast::ui {

// A transfer function's knots over the log histogram of its volume.
class TransferGraph {
 public:
  // The colours are those of `drawn`. `marks` are values to draw lines at.
  void draw(Controls& ui, Transfer& transfer, const Transfer& drawn,
            const std::shared_ptr<const Distribution>& distribution, const std::vector<double>& marks);

  // The ends of the axis, which stand still during a drag.
  double low() const { return low_; }
  double high() const { return high_; }

  // Valid for the Transfer as `draw` left it.
  size_t selected() const { return selected_; }
  void remove_selected(Transfer& transfer);
  // Keeps the knots sorted.
  void set_selected_value(Transfer& transfer, double value);

 private:
  void fit(const Transfer& transfer, const std::shared_ptr<const Distribution>& distribution);
  glm::vec2 pixel_of(double value, double opacity) const;
  double value_at(float x) const;
  double opacity_at(float y) const;
  std::optional<size_t> knot_under_pointer(const Transfer& transfer) const;
  void edit(Transfer& transfer);
  void draw_curve(const Transfer& transfer, const Transfer& drawn) const;
  void draw_strip(Controls& ui, Transfer& transfer, const Transfer& drawn) const;

  Rect area_;
  double low_ = 0;
  double high_ = 1;
  std::weak_ptr<const Distribution> counted_;
  std::vector<float> bars_;  // heights, 0 to 1
  size_t selected_ = 0;
  glm::vec2 grip_{0};  // from the pointer to the knot that it holds
};

}  // namespace splinecast::ui
