#include "figure/annotations.h"

#include <algorithm>
#include <glm/glm.hpp>

#include "document/playing.h"
#include "figure/layout.h"
#include "figure/legend.h"
#include "figure/measure.h"
#include "scene/camera.h"

namespace splinecast {
namespace {

constexpr glm::dvec4 axis_colours[] = {{0.95, 0.36, 0.32, 1}, {0.3, 0.75, 0.35, 1}, {0.33, 0.58, 1, 1}};
constexpr glm::dvec3 point_colour(0.3, 0.75, 1);
constexpr glm::dvec3 line_colour(0.44, 0.85, 0.6);
constexpr glm::dvec3 ruler_colour(1, 0.8, 0.25);

// A line for each layer that has a value there. One layer alone needs no name.
std::vector<std::string> probe_lines(const Scene& scene, const LayerVolumes& volumes) {
  const std::vector<LayerReading> readings = read_layers(scene, volumes, *scene.probe);
  std::vector<std::string> lines;
  for (const LayerReading& one : readings) {
    if (!one.text.empty())
      lines.push_back(readings.size() > 1 ? layer_title(scene.layers[one.layer], *volumes[one.layer]) + ": " + one.text
                                          : one.text);
  }
  if (lines.empty()) lines.emplace_back("no value");
  return lines;
}

// The height of the view, in world units, at the depth of what it shows. In perspective that is the middle of the first
// visible layer, wherever the target is. Empty once the front of that layer looks twice as large as its middle.
std::optional<double> height_seen(const Scene& scene, const LayerVolumes& volumes) {
  const Camera& camera = scene.camera;
  if (camera.ortho > 0 || scene.mode == Mode::slice) return view_height(camera);
  const size_t shown = std::ranges::find(scene.layers, true, &Layer::visible) - scene.layers.begin();
  if (shown == scene.layers.size()) return std::nullopt;
  const Volume& volume = *volumes[shown];
  const glm::dmat4 world_from_voxel = world_from_other_world(*volumes[0], volume) * volume.world_from_voxel;
  const glm::dvec3 voxels = glm::dvec3(volume.dims) * glm::dvec3(shown == 0 ? scene.repeat : glm::ivec3(1));
  const Crop crop = shown == 0 ? scene.crop : Crop();
  const glm::dvec3 middle = world_from_voxel * glm::dvec4((crop.low + crop.high) / 2.0 * voxels - 0.5, 1);
  const glm::dvec3 forward = view_axes(camera).forward;
  const double depth = glm::dot(middle - camera.eye, forward);
  // Of the ellipsoid that fills the box.
  const double reach = glm::length(forward * glm::dmat3(world_from_voxel) * (crop.high - crop.low) * voxels) / 2;
  if (!(depth > 2 * reach)) return std::nullopt;
  return view_height(camera) * depth / glm::distance(camera.eye, camera.target);
}

// Draws on one pane.
class Annotator {
 public:
  Annotator(const Pane& pane, double em, std::vector<Patch>& patches)
      : pane_(pane), low_(pane.origin), high_(pane.origin + pane.size), em_(em), patches_(patches) {
    ink_ = ink_on(pane.scene.mode == Mode::samples ? glm::dvec3(0) : pane.scene.background);
    rim_ = {glm::dvec3(ink_.r < 0.5 ? 1 : 0), 0.55};
  }

  // Without `all`, only those at the left and the right.
  void orientation(Space space, bool all) {
    const ViewAxes view = view_axes(pane_.scene.camera);
    for (const glm::dvec2 side : {glm::dvec2(1, 0), glm::dvec2(-1, 0), glm::dvec2(0, 1), glm::dvec2(0, -1)}) {
      if (!all && side.x == 0) continue;
      const glm::dvec3 ras = ras_from(space) * (view.right * side.x - view.up * side.y);
      int axes[] = {0, 1, 2};
      std::ranges::sort(axes, {}, [&](int axis) { return -std::abs(ras[axis]); });
      std::string letters;
      for (const int axis : axes) {
        if (std::abs(ras[axis]) > 0.4) letters += (ras[axis] > 0 ? "RAS" : "LPI")[axis];
      }
      const glm::dvec2 half(text_width(letters, em_) / 2 + 0.3 * em_, 0.7 * em_);
      const glm::dvec2 at = (low_ + high_) / 2.0 + side * ((high_ - low_) / 2.0 - half - 0.3 * em_);
      PatchPainter painter = painter_for_text(at - half, at + half);
      painter.text(letters, at, 0.5, ink_);
      keep(painter);
    }
  }

  void axis_marker() {
    const ViewAxes view = view_axes(pane_.scene.camera);
    const double arm = 2 * em_;
    const glm::dvec2 centre(low_.x + 3.6 * em_, high_.y - 3.6 * em_);
    PatchPainter painter(centre - 3.4 * em_, centre + 3.4 * em_, em_);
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

  void scale_bar(const LayerVolumes& volumes) {
    const std::optional<double> height = height_seen(pane_.scene, volumes);
    if (!height) return;
    const double pixel_length = *height / pane_.size.y;
    const double length = round_number_within(pixel_length * std::min(0.25 * pane_.size.x, 14 * em_));
    const std::string label = length_label(length, *volumes[0]);
    const double pixels = length / pixel_length;
    const double width = std::max(pixels, text_width(label, em_));
    if (!std::isfinite(pixels)) return;
    const glm::dvec2 end = glm::round(high_ - glm::dvec2(1.2 * em_ + (width - pixels) / 2, 1.2 * em_));
    PatchPainter painter = painter_for_text(high_ - glm::dvec2(width + 1.7 * em_, 3 * em_), high_ - 0.7 * em_);
    painter.box(end - glm::dvec2(pixels, std::round(em_ / 5)), end, ink_);
    painter.text(label, end - glm::dvec2(pixels / 2, em_), 0.5, ink_);
    keep(painter);
  }

  // With a gap, so that the point itself stays in sight.
  void crosshair(glm::dvec3 point) {
    const auto pixel = pixel_of(pane_.scene.camera, pane_.size, point);
    if (!pixel) return;
    const double width = hairline(em_);
    const glm::dvec2 centre = glm::floor(low_ + *pixel - (width - 1) / 2);
    for (int along = 0; along < 2; ++along) {
      for (const bool before : {true, false}) {
        glm::dvec2 from = centre;
        glm::dvec2 to = centre + width;
        from[along] = std::max(low_[along] + 2 * em_, before ? 0 : centre[along] + width + 0.5 * em_);
        to[along] = std::min(high_[along] - 2 * em_, before ? centre[along] - 0.5 * em_ : high_[along]);
        rule(from, to, {point_colour, 0.7});
      }
    }
  }

  void probe(glm::dvec3 point, const std::vector<std::string>& lines, const Volume& volume) {
    if (!pane_.shows(point, volume)) return;
    spot(point, point_colour);
    label(point, lines, {-1, -1});
  }

  // Faint and bare in a slice that it does not lie in.
  void measured_line(const Segment& line, const Volume& volume) {
    const auto ends = pane_.pixels_of(line);
    if (!ends || line.from == line.to) return;
    const bool whole = pane_.shows(line.from, volume) && pane_.shows(line.to, volume);
    long_line(low_ + ends->front(), low_ + ends->back(), {line_colour, whole ? 1 : 0.35});
    if (!whole) return;
    spot(line.from, glm::dvec3(1));
    spot(line.to, line_colour);
    const glm::dvec2 along = ends->back() - ends->front();
    label((line.from + line.to) / 2.0, {length_label(glm::distance(line.from, line.to), volume)},
          {1, along.x * along.y < 0 ? 1 : -1});
  }

  // A slice shows only those that lie in it.
  void measurement(const Measurement& measured, const Volume& volume) {
    const std::vector<glm::dvec3>& points = measured.points;
    if (!std::ranges::all_of(points, [&](glm::dvec3 point) { return pane_.shows(point, volume); })) return;
    for (size_t i = 1; i < points.size(); ++i) {
      if (const auto ends = pane_.pixels_of({points[i - 1], points[i]}))
        long_line(low_ + ends->front(), low_ + ends->back(), {ruler_colour, 1});
    }
    for (const glm::dvec3& point : points) spot(point, ruler_colour, 0.35);
    // Beyond a ruler's end, or an angle's vertex, where it hides nothing that is measured.
    const glm::dvec3 away = points[1] - (points[0] + points[points.size() == 3 ? 2 : 0]) / 2.0;
    const ViewAxes view = view_axes(pane_.scene.camera);
    label(points[1], {measured.name + ": " + size_in_words(measured, volume)},
          {glm::dot(away, view.right) < 0 ? -1 : 1, glm::dot(away, view.up) < 0 ? 1 : -1});
  }

  // In the top left corner, or with an `align` of 1 in the top right.
  void caption(const std::string& text, double align) {
    const glm::dvec2 half(text_width(text, em_) / 2 + 0.3 * em_, 0.7 * em_);
    const glm::dvec2 margin = half + (pane_.slice_axis < 0 ? 0.7 : 0.1) * em_;
    const glm::dvec2 at(glm::mix(low_.x + margin.x, high_.x - margin.x, align), low_.y + margin.y);
    PatchPainter painter = painter_for_text(at - half, at + half);
    painter.text(text, at, 0.5, ink_);
    keep(painter);
  }

  // Along the edges that the pane shares with those above it and to its left.
  void borders() {
    const double width = hairline(em_);
    constexpr glm::dvec4 grey(0.5, 0.5, 0.5, 0.6);
    if (low_.x > 0) rule(low_, {low_.x + width, high_.y}, grey);
    if (low_.y > 0) rule(low_, {high_.x, low_.y + width}, grey);
  }

 private:
  // In the picture's pixels. Empty where the point is out of the pane's sight.
  std::optional<glm::dvec2> place_of(glm::dvec3 point) const {
    const auto pixel = pixel_of(pane_.scene.camera, pane_.size, point);
    if (!pixel || *pixel != glm::clamp(*pixel, glm::dvec2(0), high_ - low_)) return std::nullopt;
    return low_ + *pixel;
  }

  PatchPainter within_pane(glm::dvec2 from, glm::dvec2 to) const {
    return {glm::clamp(from, low_, high_), glm::clamp(to, low_, high_), em_};
  }

  // Slices and projections are mostly black, so dark ink gets a plate of the background.
  PatchPainter painter_for_text(glm::dvec2 from, glm::dvec2 to) const {
    PatchPainter painter(from, to, em_);
    if (projects(pane_.scene.mode) && ink_.r < 0.5) painter.box(from, to, {pane_.scene.background, 1});
    return painter;
  }

  void spot(glm::dvec3 point, glm::dvec3 colour, double ems = 0.55) {
    const auto at = place_of(point);
    if (!at) return;
    PatchPainter painter = within_pane(*at - em_, *at + em_);
    painter.line(*at, *at, (ems + 0.2) * em_, {0, 0, 0, 0.8});
    painter.line(*at, *at, ems * em_, {colour, 1});
    patches_.push_back(painter.take());
  }

  // On a plate, which lies off the point towards `side`, and makes way for earlier ones.
  void label(glm::dvec3 point, const std::vector<std::string>& lines, glm::dvec2 side) {
    const auto at = place_of(point);
    if (!at) return;
    const double pitch = 1.3 * em_;
    double width = 0;
    for (const std::string& line : lines) width = std::max(width, text_width(line, em_));
    const glm::dvec2 text(width, pitch * static_cast<double>(lines.size() - 1));
    const glm::dvec2 half = text / 2.0 + glm::dvec2(0.4, 0.7) * em_;
    const glm::dvec2 wanted = *at + (half + 0.4 * em_) * side;
    glm::dvec2 centre = glm::min(glm::max(wanted, low_ + half), high_ - half);
    const auto covers = [&](const std::pair<glm::dvec2, glm::dvec2>& plate) {
      return glm::all(glm::lessThan(glm::abs(centre - plate.first), half + plate.second));
    };
    const double inwards = centre.y < (low_.y + high_.y) / 2 ? 1 : -1;
    for (int moves = 0; moves < 24 && std::ranges::any_of(plates_, covers); ++moves) centre.y += inwards * em_ / 4;
    plates_.emplace_back(centre, half);
    PatchPainter painter = within_pane(centre - half, centre + half);
    painter.box(centre - half, centre + half, {glm::dvec3(rim_), 0.7});
    glm::dvec2 start = centre - text / 2.0;
    for (const std::string& line : lines) {
      painter.text(line, start, 0, ink_);
      start.y += pitch;
    }
    patches_.push_back(painter.take());
  }

  // In short stretches, so that the patches grow with its length and not with the square of it.
  void long_line(glm::dvec2 from, glm::dvec2 to, glm::dvec4 colour) {
    const int along = std::abs(to.x - from.x) >= std::abs(to.y - from.y) ? 0 : 1;
    if (from[along] > to[along]) std::swap(from, to);
    if (from[along] == to[along]) return;
    const double width = em_ / 8;
    const int stretch = static_cast<int>(8 * em_);
    for (int start = pane_.origin[along]; start < high_[along]; start += stretch) {
      if (start + stretch < from[along] || start > to[along]) continue;
      const glm::dvec2 first = glm::mix(from, to, (start - from[along]) / (to[along] - from[along]));
      const glm::dvec2 last = glm::mix(from, to, (start + stretch - from[along]) / (to[along] - from[along]));
      glm::dvec2 low = glm::min(first, last) - 3 * width;
      glm::dvec2 high = glm::max(first, last) + 3 * width;
      low[along] = start;
      high[along] = start + stretch;
      PatchPainter painter = within_pane(low, high);
      painter.line(from, to, 2.2 * width, {0, 0, 0, 0.35 * colour.a});
      painter.line(from, to, width, colour);
      patches_.push_back(painter.take());
    }
  }

  void rule(glm::dvec2 from, glm::dvec2 to, glm::dvec4 colour) {
    from = glm::max(from, low_);
    to = glm::min(to, high_);
    if (!(from.x < to.x && from.y < to.y)) return;
    PatchPainter painter(from, to, em_);
    painter.box(from, to, colour);
    patches_.push_back(painter.take());
  }

  void keep(PatchPainter& painter) {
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
  std::vector<std::pair<glm::dvec2, glm::dvec2>> plates_;  // centres and half sizes
};

// Empty where the layers have only one time.
std::string time_stamp(const Scene& scene, const LayerVolumes& volumes) {
  const Timeline timeline(scene, volumes);
  if (timeline.count < 2) return "";
  if (timeline.step > 0) return time_label(timeline.shown, timeline.step, timeline.count);
  return fmt::format("{} {}", timeline.is_time ? "Time" : "Frame", timeline.shown);
}

}  // namespace

std::vector<Patch> annotate(const Scene& scene, const LayerVolumes& volumes, glm::ivec2 size) {
  const Volume& volume = *volumes.at(0);
  const double em = em_for(size);
  const Annotations& wanted = scene.annotations;
  const Legend legend(scene, volumes, size);
  const std::vector<Pane> panes = lay_out(scene, volumes, size);
  const bool is_mosaic = panes[0].slice_axis >= 0;
  std::vector<Patch> patches;
  if (const Pane& last = panes.back(); is_mosaic) {
    const glm::ivec2 rest = last.origin + glm::ivec2(last.size.x, 0);
    patches.push_back(
        plain_patch(rest, size - glm::ivec2(legend.width(), 0) - rest, {scene.background, scene.transparent ? 0 : 1}));
    if (patches.back().image.pixels.empty()) patches.pop_back();
  }
  for (const Pane& pane : panes) {
    Annotator annotator(pane, em, patches);
    const bool is_slice = pane.slice_axis >= 0, is_first = &pane == &panes.front();
    if (is_mosaic) {
      const double position = pane.scene.camera.target[pane.slice_axis];
      const double shown = std::abs(position) < 1e-6 * volume.finest_spacing() ? 0 : position;
      annotator.caption(fmt::format("{} = {}", "xyz"[pane.slice_axis], length_label(shown, volume)), 0);
    } else {
      annotator.borders();
      if (is_slice && wanted.crosshair) annotator.crosshair(scene.crosshair);
    }
    // A slice that cannot be told from its mirror image is not safe to read.
    const bool needs_letters = is_slice || (scene.mode == Mode::slice && scene.radiological);
    if ((wanted.orientation || needs_letters) && volume.space != Space::none)
      annotator.orientation(volume.space, !is_mosaic || is_first);
    if (wanted.scale_bar && (!is_mosaic || &pane == &panes.back())) annotator.scale_bar(volumes);
    if (wanted.axes && (!is_slice || volume.space == Space::none) && (!is_mosaic || is_first)) annotator.axis_marker();
    if (scene.line) annotator.measured_line(*scene.line, volume);
    for (const auto* list : {&scene.rulers, &scene.angles}) {
      for (const Measurement& each : *list) annotator.measurement(each, volume);
    }
    // In the slices a label would hide what is being probed, and the crosshair marks the place.
    if (scene.probe && !is_slice) annotator.probe(*scene.probe, probe_lines(scene, volumes), volume);
    const std::string stamp = wanted.time_stamp && is_first ? time_stamp(scene, volumes) : "";
    if (!stamp.empty()) annotator.caption(stamp, 1);
  }
  legend.draw(patches);
  return patches;
}

}  // namespace splinecast
