#include "ui/model/workspace.h"

#include <algorithm>
#include <filesystem>
#include <glm/glm.hpp>
#include <limits>

#include "base/text.h"

namespace splinecast::ui {

gpu::Api Workspace::api() const {
  if (device.backend == BackendChoice::gl) return gpu::Api::gl;
  return device.backend == BackendChoice::cl ? gpu::Api::cl : hardware.automatic;
}

std::string Workspace::stem() const {
  std::string name = std::filesystem::path(volume.volume->name).filename().string();
  if (name.starts_with("example:")) name.erase(0, name.find(':') + 1);
  return name.empty() ? "volume" : name.substr(0, name.find('.', 1));
}

double Workspace::aspect() const {
  const glm::dvec2 size = glm::max(panes.empty() ? glm::ivec2(view.size()) : panes[0].size, 1);
  return size.x / size.y;
}

glm::dvec3 Workspace::box_point(glm::dvec3 share) const {
  return volume.volume->world(share * glm::dvec3(volume.volume->dims) * glm::dvec3(scene.repeat) - 0.5);
}

double Workspace::box_reach(glm::dvec3 direction) const {
  const glm::dvec3 per_voxel = direction * glm::dmat3(volume.volume->world_from_voxel);
  return glm::dot(glm::abs(per_voxel), glm::dvec3(volume.volume->dims) * glm::dvec3(scene.repeat)) / 2;
}

double Workspace::scene_size() const { return glm::distance(box_point(glm::dvec3(0)), box_point(glm::dvec3(1))); }

void Workspace::notify(Notice::Level level, std::string_view text) {
  constexpr size_t most_notices = 4;
  const std::string shown = printable(text);
  std::erase_if(notices, [&](const Notice& old) { return old.text == shown || old.level == Notice::Level::info; });
  if (notices.size() >= most_notices && notices.front().logged) notices.erase(notices.begin());
  notices.push_back({level, shown, now});
}

double Workspace::expiry(const Notice& notice) {
  if (notice.level == Notice::Level::error) return std::numeric_limits<double>::infinity();
  return notice.since + (notice.level == Notice::Level::info ? 4 : 15);
}

}  // namespace splinecast::ui
