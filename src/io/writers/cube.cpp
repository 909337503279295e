#include <fmt/format.h>

#include "io/writers/volume_writer.h"

namespace splinecast::io {

WrittenHeader cube_header_for(const Volume& volume) {
  WrittenHeader header;
  // A scan in bohr would be too large for the programs that read cubes, so only atomic lengths are converted.
  const double metres = metres_per(volume.unit).value_or(1);
  const bool atomic = metres <= *metres_per("nm");
  const double scale = atomic ? metres / *metres_per("bohr") : 1;
  if (!atomic && metres_per(volume.unit)) {
    header.warnings.push_back(fmt::format(
        "a cube's lengths are taken for bohr; the numbers are kept, so read it with --unit {}", volume.unit));
  }
  const auto lengths = [&](glm::dvec3 vector) {
    return fmt::format(" {:15.10f} {:15.10f} {:15.10f}\n", scale * vector.x, scale * vector.y, scale * vector.z);
  };

  std::string& text = header.bytes;
  text = fmt::format("Written by Splinecast{}{}\n",
                     volume.quantity == Quantity::unknown ? "" : fmt::format(": {}", name(volume.quantity)),
                     volume.value_unit.empty() ? "" : ", values in " + volume.value_unit);
  text += "OUTER LOOP: X, MIDDLE LOOP: Y, INNER LOOP: Z\n";
  text += fmt::format("{:5}", volume.atoms.size()) + lengths(volume.world_from_voxel[3]);
  for (int axis = 0; axis < 3; ++axis)
    text += fmt::format("{:5}", volume.dims[axis]) + lengths(volume.world_from_voxel[axis]);
  for (const Atom& atom : volume.atoms)
    text += fmt::format("{:5} {:11.6f}", atom.number, static_cast<double>(atom.number)) + lengths(atom.position);
  return header;
}

void write_cube_samples(const Volume& volume, OutputFile& file, const Progress& progress) {
  for (int x = 0; x < volume.dims.x; ++x) {
    progress(static_cast<double>(x) / volume.dims.x);
    fmt::memory_buffer text;
    for (int y = 0; y < volume.dims.y; ++y) {
      for (int z = 0; z < volume.dims.z; ++z) {
        // Nine digits give every float back exactly.
        fmt::format_to(fmt::appender(text), " {:15.8E}{}", volume.value(volume.index(x, y, z)),
                       z % 6 == 5 || z + 1 == volume.dims.z ? "\n" : "");
      }
    }
    file.write({text.data(), text.size()});
  }
}

}  // namespace splinecast::io
