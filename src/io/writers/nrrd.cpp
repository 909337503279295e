#include <fmt/core.h>

#include "io/writers/volume_writer.h"

namespace splinecast::io {

WrittenHeader nrrd_header_for(const Volume& volume, ScalarType type, int frames) {
  constexpr std::string_view spaces[] = {"space dimension: 3", "space: right-anterior-superior",
                                         "space: left-anterior-superior", "space: left-posterior-superior"};
  const auto column = [&](int index) {
    const glm::dvec4 vector = volume.world_from_voxel[index] + 0.0;
    return fmt::format("({},{},{})", vector.x, vector.y, vector.z);
  };
  const auto quoted = [](std::string text) {
    std::erase_if(text, [](char letter) { return letter == '"' || letter == '\\'; });
    return '"' + text + '"';
  };
  const bool series = frames > 1;
  std::string text =
      fmt::format("NRRD0004\ntype: {}\ndimension: {}\n{}\n", type == ScalarType::float32 ? "float" : name(type),
                  series ? 4 : 3, spaces[static_cast<int>(volume.space)]);
  text += fmt::format("sizes: {} {} {}{}\n", volume.dims.x, volume.dims.y, volume.dims.z,
                      series ? fmt::format(" {}", frames) : "");
  text += fmt::format("space directions: {} {} {}{}\nspace origin: {}\n", column(0), column(1), column(2),
                      series ? " none" : "", column(3));
  if (volume.unit != "unspecified") text += fmt::format("space units: {0} {0} {0}\n", quoted(volume.unit));
  text += fmt::format("kinds: domain domain domain{}\nendian: {}\nencoding: raw\n", series ? " list" : "",
                      std::endian::native == std::endian::big ? "big" : "little");
  if (!volume.value_unit.empty()) text += fmt::format("sample units: {}\n", quoted(volume.value_unit));
  if (volume.periodic) text += "splinecast_periodic:=true\n";
  if (volume.quantity != Quantity::unknown) text += fmt::format("splinecast_quantity:={}\n", name(volume.quantity));
  return {text + "\n"};
}

}  // namespace splinecast::io
