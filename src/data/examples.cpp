#include "data/examples.h"

#include <algorithm>
#include <array>
#include <glm/ext/matrix_transform.hpp>
#include <glm/glm.hpp>
#include <numbers>

#include "base/error.h"
#include "base/words.h"
#include "platform/parallel.h"

namespace splinecast {
namespace {

constexpr double two_pi = 2 * std::numbers::pi;

Volume cubic_grid(int side, double spacing, double first) {
  Volume volume;
  volume.dims = glm::ivec3(side);
  volume.world_from_voxel = glm::scale(glm::translate(glm::dmat4(1), glm::dvec3(first)), glm::dvec3(spacing));
  volume.voxels = Block(volume.dims, ScalarType::float32);
  return volume;
}

template <typename Field>
void fill_from(Volume& volume, const Field& value_at_voxel) {
  parallel_for(volume.dims.z, 4, [&](size_t begin, size_t end) {
    for (int z = static_cast<int>(begin); z < static_cast<int>(end); ++z) {
      for (int y = 0; y < volume.dims.y; ++y) {
        for (int x = 0; x < volume.dims.x; ++x) {
          volume.voxels.as<float>()[volume.index(x, y, z)] = static_cast<float>(value_at_voxel(glm::ivec3(x, y, z)));
        }
      }
    }
  });
}

// A CT test object: a ball of water that holds a porous bone, a knotted vessel full of contrast agent, and a ring of
// ever smaller beads. Edges are as soft as a scanner's.
Volume phantom_example() {
  constexpr int side = 128;
  constexpr double spacing = 1.25;  // mm
  constexpr double blur = 2.2;      // mm
  Volume volume = cubic_grid(side, spacing, -spacing * (side - 1) / 2);
  volume.unit = "mm";
  volume.value_unit = "HU";
  volume.quantity = Quantity::ct;
  volume.quantity_reason = "the example was made as one";
  const auto inside = [&](double distance) { return glm::smoothstep(-blur, blur, -distance); };

  fill_from(volume, [&](glm::ivec3 voxel) {
    const glm::dvec3 p = volume.world(voxel);
    const double radius = glm::length(p);
    if (radius > 40) return 1000 * (inside(radius - 76) - 1);
    constexpr double waves = two_pi / 27;  // per mm
    const glm::dvec3 sines = glm::sin(p * waves);
    const double gyroid = glm::dot(glm::cos(p * waves), glm::dvec3(sines.y, sines.z, sines.x));
    return 1300 * inside(radius - 33) * inside((std::abs(gyroid) - 0.45) / waves / 1.4);
  });

  const auto add_ball = [&](glm::dvec3 centre, double radius, double value) {
    const glm::ivec3 middle(centre / spacing + side / 2.0);
    const int reach = static_cast<int>((radius + blur) / spacing) + 1;
    for (int z = middle.z - reach; z <= middle.z + reach; ++z) {
      for (int y = middle.y - reach; y <= middle.y + reach; ++y) {
        for (int x = middle.x - reach; x <= middle.x + reach; ++x) {
          float& sample = volume.voxels.as<float>()[volume.index(x, y, z)];
          const double share = inside(glm::distance(volume.world({x, y, z}), centre) - radius);
          if (share > 0) sample = std::max(sample, static_cast<float>(value * share));
        }
      }
    }
  };
  constexpr int knot_steps = 2400;
  for (int i = 0; i < knot_steps; ++i) {
    const double t = two_pi * i / knot_steps;
    const double latitude = 0.8 * std::sin(5 * t);
    const glm::dvec3 outward(std::cos(latitude) * std::cos(2 * t), std::cos(latitude) * std::sin(2 * t),
                             std::sin(latitude));
    add_ball(outward * (50 + 6 * std::cos(5 * t)), 3.6, 260);
  }
  constexpr int beads = 24;
  for (int i = 0; i < beads; ++i) {
    add_ball(66.0 * glm::dvec3(std::sin(two_pi * i / beads), -std::cos(two_pi * i / beads), 0), 4.5 * std::pow(0.95, i),
             2000);
  }
  return volume;
}

// The test signal of Marschner and Lobb (1994) with four samples across its finest ripples.
Volume marschner_lobb_example() {
  Volume volume = cubic_grid(73, 2.0 / 72, -1);
  fill_from(volume, [&](glm::ivec3 voxel) {
    constexpr double alpha = 0.25;
    constexpr double frequency = 6;
    const glm::dvec3 p = volume.world(voxel);
    const double ripple = std::cos(two_pi * frequency * std::cos(two_pi / 4 * std::hypot(p.x, p.y)));
    return (1 - std::sin(two_pi / 4 * p.z) + alpha * (1 + ripple)) / (2 * (1 + alpha));
  });
  return volume;
}

// The electrostatic potential of rock salt, each ion a Gaussian cloud of unit charge, summed as a Fourier series.
Volume crystal_example() {
  constexpr int side = 64;
  constexpr int orders = 16;
  constexpr double cell = 5.64;           // angstrom
  constexpr double sodium_width = 0.45;   // angstrom
  constexpr double chloride_width = 0.6;  // angstrom
  constexpr double coulomb = 14.399645;   // V angstrom / e
  Volume volume = cubic_grid(side, cell / side, 0);
  volume.unit = "angstrom";
  volume.value_unit = "V";
  volume.quantity = Quantity::potential;
  volume.quantity_reason = "the example was made as one";
  volume.periodic = true;
  volume.cell = Cell{.edges = glm::dmat3(cell)};
  for (int i = 0; i < 8; ++i) {
    const glm::ivec3 site(i & 1, (i >> 1) & 1, i >> 2);
    volume.atoms.push_back({(site.x + site.y + site.z) % 2 == 0 ? 11 : 17, (glm::dvec3(site) + 0.5) * (cell / 2)});
  }

  // The crystal is even about each ion, so the series is of cosines, and all but order 0 count twice.
  double cosines[side][orders];
  for (int i = 0; i < side; ++i) {
    for (int h = 0; h < orders; ++h) cosines[i][h] = (h == 0 ? 1 : 2) * std::cos(two_pi * h * (i - side / 4.0) / side);
  }
  // For each row of the grid, the sums over k and l. A face-centred lattice has h, k and l all even or all odd.
  std::vector<std::array<double, orders>> rows(size_t{side} * side);
  for (int h = 0; h < orders; ++h) {
    for (int k = h % 2; k < orders; k += 2) {
      for (int l = h + k == 0 ? 2 : h % 2; l < orders; l += 2) {
        const double g2 = std::pow(two_pi / cell, 2) * (h * h + k * k + l * l);
        const auto cloud = [&](double width) { return 4 * std::exp(-g2 * width * width / 2); };
        const double charge = cloud(sodium_width) + (h % 2 == 0 ? -1 : 1) * cloud(chloride_width);
        const double amplitude = 2 * two_pi * coulomb * charge / (g2 * cell * cell * cell);
        for (int row = 0; row < side * side; ++row)
          rows[row][h] += amplitude * cosines[row % side][k] * cosines[row / side][l];
      }
    }
  }
  fill_from(volume, [&](glm::ivec3 voxel) {
    double sum = 0;
    for (int h = 0; h < orders; ++h) sum += rows[voxel.z * side + voxel.y][h] * cosines[voxel.x][h];
    return sum;
  });
  return volume;
}

}  // namespace

Names example_names() {
  static constexpr std::string_view names[] = {"phantom", "marschner-lobb", "crystal"};
  return names;
}

Volume make_example(std::string_view name) {
  constexpr Volume (*makers[])() = {phantom_example, marschner_lobb_example, crystal_example};
  const auto index = find_name(example_names(), name);
  if (!index) fail("there is no such example; there are {}", joined(example_names(), ", "));
  Volume volume = makers[*index]();
  volume.name = fmt::format("example:{}", example_names()[*index]);
  volume.format = "example";
  return {volume, std::move(volume.voxels)};
}

}  // namespace splinecast
