#include "compose/annotations.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/glm.hpp>

#include "compose/layout.h"
#include "compose/painter.h"
#include "scene/camera.h"

namespace splinecast {
namespace {

constexpr glm::dvec4 axis_colours[] = {{0.95, 0.36, 0.32, 1}, {0.3, 0.75, 0.35, 1}, {0.33, 0.58, 1, 1}};

// The largest of 1, 2 or 5 times a power of ten that is at most `limit`.
double round_number_within(double limit) {
  const double power = std::pow(10, std::floor(std::log10(limit)));
  return power * (limit >= 5 * power ? 5 : limit >= 2 * power ? 2 : 1);
}

std::string number_label(double value) { return fmt::format("{}{:.6g}", value < 0 ? "\u2212" : "", std::abs(value)); }

std::string length_label(double length, const std::string& unit) {
  if (unit == "unspecified") return number_label(length);
  if (unit == "voxel") return number_label(length) + (length == 1 ? " voxel" : " voxels");
  return number_label(length) + " " + (unit == "um" ? "\u00b5m" : unit == "angstrom" ? "\u00c5" : unit);
}

// Draws on one pane.
class Annotator {
 public:
  Annotator(const Pane& pane, double em, std::vector<Patch>& patches)
      : pane_(pane), low_(pane.origin), high_(pane.origin + pane.size), em_(em), patches_(patches) {
    const bool light = glm::dot(pane.scene.background, {0.2126, 0.7152, 0.0722}) > 0.5;
    ink_ = {glm::dvec3(light ? 0.08 : 0.94), 1};
    rim_ = {glm::dvec3(light ? 1 : 0), 0.55};
  }

  void orientation(Space space) {
    const ViewAxes view = view_axes(pane_.scene.camera);
    for (const glm::dvec2 side : {glm::dvec2(1, 0), glm::dvec2(-1, 0), glm::dvec2(0, 1), glm::dvec2(0, -1)}) {
      const glm::dvec3 ras = ras_from(space) * (view.right * side.x - view.up * side.y);
      int axes[] = {0, 1, 2};
      std::ranges::sort(axes, {}, [&](int axis) { return -std::abs(ras[axis]); });
      std::string letters;
      for (const int axis : axes) {
        if (std::abs(ras[axis]) > 0.4) letters += (ras[axis] > 0 ? "RAS" : "LPI")[axis];
      }
      const glm::dvec2 half(text_width(letters, em_) / 2 + 0.3 * em_, 0.7 * em_);
      const glm::dvec2 at = (low_ + high_) / 2.0 + side * ((high_ - low_) / 2.0 - half - 0.3 * em_);
      Painter painter(at - half, at + half, em_);
      painter.text(letters, at, 0.5, ink_);
      keep(painter);
    }
  }

  void axis_marker() {
    const ViewAxes view = view_axes(pane_.scene.camera);
    const double arm = 2 * em_;
    const glm::dvec2 centre(low_.x + 3.6 * em_, high_.y - 3.6 * em_);
    Painter painter(centre - 3.4 * em_, centre + 3.4 * em_, em_);
    int axes[] = {0, 1, 2};
    std::ranges::sort(axes, {}, [&](int axis) { return -view.forward[axis]; });
    for (const int axis : axes) {
      const glm::dvec2 direction(view.right[axis], -view.up[axis]);
      painter.line(centre, centre + direction * arm, em_ / 7, axis_colours[axis]);
      if (glm::length(direction) < 0.15) continue;
      painter.text(std::string(1, "xyz"[axis]), centre + direction * arm + glm::normalize(direction) * (0.65 * em_),
                   0.5, axis_colours[axis]);
    }
    keep(painter);
  }

  void scale_bar(const std::string& unit) {
    const double pixel_length = view_height(pane_.scene.camera) / pane_.size.y;
    const double length = round_number_within(pixel_length * std::min(0.25 * pane_.size.x, 14 * em_));
    const std::string label = length_label(length, unit);
    const double pixels = length / pixel_length;
    const double width = std::max(pixels, text_width(label, em_));
    if (!std::isfinite(pixels)) return;
    const glm::dvec2 end = glm::round(high_ - glm::dvec2(1.2 * em_ + (width - pixels) / 2, 1.2 * em_));
    Painter painter(high_ - glm::dvec2(width + 2 * em_, 3.2 * em_), high_ - 0.5 * em_, em_);
    painter.box(end - glm::dvec2(pixels, std::round(em_ / 5)), end, ink_);
    painter.text(label, end - glm::dvec2(pixels / 2, em_), 0.5, ink_);
    keep(painter);
  }

  // At the pane's right edge, or `slot` bars to the left of it.
  void colour_bar(const Transfer& transfer, const std::string& unit, int slot) {
    const double least = transfer.knots.front().value;
    const double most = transfer.knots.back().value;
    const double top = std::round(low_.y + 2.8 * em_);
    const double bottom = std::round(std::min(top + 13 * em_, (low_.y + high_.y) / 2 - em_));
    if (bottom - top < em_) return;

    std::vector<std::pair<double, std::string>> ticks;
    const double step = round_number_within((most - least) / std::clamp((bottom - top) / em_ / 3.5, 1.5, 3.0));
    for (double i = std::ceil(least / step); most > least && i * step <= most + 1e-9 * step && ticks.size() < 12; ++i) {
      ticks.emplace_back(glm::mix(bottom, top, (i * step - least) / (most - least)), number_label(i * step));
    }
    double width = text_width(unit.substr(0, 16), em_);
    for (const auto& tick : ticks) width = std::max(width, text_width(tick.second, em_) + 1.6 * em_);

    const double right = std::round(high_.x - 1.2 * em_ - slot * 7 * em_);
    const double left = right - std::round(0.9 * em_);
    Painter painter({right - width - em_, top - 2 * em_}, {right + em_ / 2, bottom + em_}, em_);
    for (int y = static_cast<int>(top); y < bottom; ++y) {
      const glm::dvec3 colour = transfer.at(glm::mix(most, least, (y + 0.5 - top) / (bottom - top)));
      painter.box({left, y}, {right, y + 1}, {colour, 1});
    }
    const double hair = std::max(1.0, std::round(em_ / 16));
    painter.box({left - hair, top}, {left, bottom}, ink_);
    for (const auto& [y, label] : ticks) {
      const double row = std::clamp(std::floor(y), top, bottom - hair);
      painter.box({left - 0.35 * em_, row}, {left, row + hair}, ink_);
      painter.text(label, {left - 0.6 * em_, y}, 1, ink_);
    }
    painter.text(unit.substr(0, 16), {right, top - 1.1 * em_}, 1, ink_);
    keep(painter);
  }

  // With a gap, so that the point itself stays in sight.
  void crosshair() {
    const auto pixel = pixel_of(pane_.scene.camera, pane_.size, pane_.scene.crosshair);
    if (!pixel) return;
    const double width = std::max(1.0, std::round(em_ / 16));
    const glm::dvec2 centre = glm::floor(low_ + *pixel - (width - 1) / 2);
    for (int along = 0; along < 2; ++along) {
      for (const bool before : {true, false}) {
        glm::dvec2 from = centre;
        glm::dvec2 to = centre + width;
        from[along] = before ? low_[along] + 2 * em_ : centre[along] + width + 0.5 * em_;
        to[along] = before ? centre[along] - 0.5 * em_ : high_[along] - 2 * em_;
        rule(from, to, {0.3, 0.75, 1, 0.7});
      }
    }
  }

  // Along the edges that the pane shares with those above it and to its left.
  void borders() {
    const double width = std::max(1.0, std::round(em_ / 16));
    constexpr glm::dvec4 grey(0.5, 0.5, 0.5, 0.6);
    if (low_.x > 0) rule(low_, {low_.x + width, high_.y}, grey);
    if (low_.y > 0) rule(low_, {high_.x, low_.y + width}, grey);
  }

 private:
  void rule(glm::dvec2 from, glm::dvec2 to, glm::dvec4 colour) {
    from = glm::max(from, low_);
    to = glm::min(to, high_);
    if (!(from.x < to.x && from.y < to.y)) return;
    Painter painter(from, to, em_);
    painter.box(from, to, colour);
    patches_.push_back(painter.take());
  }

  void keep(Painter& painter) {
    painter.rim(rim_);
    patches_.push_back(painter.take());
  }

  const Pane& pane_;
  glm::dvec2 low_;
  glm::dvec2 high_;
  double em_;
  std::vector<Patch>& patches_;
  glm::dvec4 ink_{0};
  glm::dvec4 rim_{0};
};

}  // namespace

std::vector<Patch> annotate(const Scene& scene, const Volume& volume, const Volume* overlay, glm::ivec2 size) {
  const double em = std::max(11.0, std::min(size.x, size.y) / 48.0);
  const Annotations& wanted = scene.annotations;
  std::vector<Patch> patches;
  for (const Pane& pane : lay_out(scene, volume, size)) {
    Annotator annotator(pane, em, patches);
    annotator.borders();
    if (pane.slice_axis >= 0) annotator.crosshair();
    if (wanted.orientation && volume.space != Space::none) annotator.orientation(volume.space);
    if (wanted.scale_bar) annotator.scale_bar(volume.unit);
    if (wanted.axes && (pane.slice_axis < 0 || volume.space == Space::none)) annotator.axis_marker();
    if (!wanted.colour_bar || pane.slice_axis >= 0) continue;
    const bool painted = overlay && scene.overlay.mode == OverlayMode::colour && scene.mode == Mode::iso;
    if (!painted) annotator.colour_bar(scene.transfer, volume.value_unit, 0);
    if (overlay) annotator.colour_bar(scene.overlay.transfer, overlay->value_unit, painted ? 0 : 1);
  }
  return patches;
}

}  // namespace splinecast
