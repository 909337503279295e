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

// Between 0 and 1, and the same on every machine.
double noise_at(glm::ivec3 voxel, int seed) {
  uint64_t bits = ((uint64_t{1} * seed << 12 | voxel.z) << 12 | voxel.y) << 12 | voxel.x;
  for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 29) * 0x9e3779b97f4a7c15U + 1;
  return static_cast<double>(bits >> 11) * 0x1p-53;
}

glm::dvec3 scattered_point(int number, int seed) {
  return 2.0 * glm::dvec3(noise_at({number, 0, 0}, seed), noise_at({number, 1, 0}, seed),
                          noise_at({number, 2, 0}, seed)) -
         1.0;
}

// Adds a Gaussian blob whose deviations along the axes are `sigma`.
void add_blob(Volume& volume, glm::dvec3 centre, glm::dvec3 sigma, double height) {
  const glm::dvec3 middle = glm::inverse(volume.world_from_voxel) * glm::dvec4(centre, 1),
                   reach = 3.5 * sigma / volume.spacing();
  const glm::ivec3 low = glm::max(glm::ivec3(middle - reach), 0),
                   high = glm::min(glm::ivec3(middle + reach) + 2, volume.dims);
  for (size_t i = 0; i < voxel_count(glm::max(high - low, 0)); ++i) {
    const glm::ivec3 voxel = low + place_in(high - low, i);
    const glm::dvec3 offset = (volume.world(voxel) - centre) / sigma;
    volume.voxels.as<float>()[volume.index(voxel.x, voxel.y, voxel.z)] +=
        static_cast<float>(height * std::exp(-glm::dot(offset, offset) / 2));
  }
}

// A fluorescence stack of three cells, with their nuclei, microtubules and vesicles in a channel each.
Volume cells_example(int channel) {
  Volume volume;
  volume.dims = {192, 160, 40};
  volume.world_from_voxel = glm::scale(glm::dmat4(1), {0.25, 0.25, 0.3});
  volume.voxels = Block(volume.dims, ScalarType::float32);
  volume.unit = "um";
  volume.axes = {{FrameAxis::Kind::channel,
                  3,
                  {"Nuclei", "Tubulin", "Vesicles"},
                  0,
                  {{0.15, 0.4, 1}, {0.2, 1, 0.3}, {1, 0.2, 0.7}}}};
  const glm::dvec3 centres[] = {{13, 13, 5.5}, {34, 15, 6.5}, {22, 28.5, 5.5}}, nucleus(4, 3.3, 2.6),
                   blur(0.2, 0.2, 0.35);
  fill_from(volume, [&](glm::ivec3 voxel) {
    double value = 20 + 12 * noise_at(voxel, channel);
    for (const glm::dvec3& centre : centres)
      value +=
          channel == 0 ? 260 * glm::smoothstep(1.08, 0.92, glm::length((volume.world(voxel) - centre) / nucleus)) : 0;
    return value;
  });
  for (int i = 0; i < 150; ++i) {
    const glm::dvec3 centre = centres[i % 3], way = glm::normalize(scattered_point(i, channel) * glm::dvec3(1, 1, 0.5));
    const double share = noise_at({i, 3, 0}, channel);
    if (channel == 0) add_blob(volume, centre + way * nucleus * 0.8 * std::sqrt(share), glm::dvec3(0.4), 260);
    if (channel == 2) add_blob(volume, centre + way * nucleus * (1.3 + 1.3 * share), blur * (1.2 + share / 2), 900);
    for (double t = 0; channel == 1 && t < 1; t += 0.0125)
      add_blob(volume,
               centre + way * nucleus * (1.1 + (1.2 + 0.7 * share) * t) +
                   scattered_point(i, 7) * glm::dvec3(6, 6, 1.5) * t * t,
               blur, 170);
  }
  return volume;
}

// A cryo-EM map of a virus with 60 equal subunits and 12 spikes, in noise.
Volume virus_example() {
  Volume volume = cubic_grid(128, 3, -190.5);
  volume.unit = "angstrom";
  volume.quantity = Quantity::density_map;
  volume.quantity_reason = "the example was made as one";
  fill_from(volume, [](glm::ivec3 voxel) { return 0.12 * (noise_at(voxel, 1) + noise_at(voxel, 2) - 1); });
  // These two turns make the icosahedron's group: one of its 5-fold axes, times the 12 turns of a tetrahedron.
  const glm::dvec3 pole = glm::normalize(glm::dvec3(0, 1, std::numbers::phi));
  constexpr glm::dvec3 half_turns[] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
  for (int copy = 0; copy < 60; ++copy) {
    const glm::dmat3 turn = glm::rotate(glm::dmat4(1), two_pi / 3 * (copy / 5 % 3), glm::dvec3(1)) *
                            glm::rotate(glm::dmat4(1), two_pi / 5 * (copy % 5), pole);
    const auto add = [&](glm::dvec3 point, double sigma, double height) {
      add_blob(volume, half_turns[copy / 15] * (turn * point), glm::dvec3(sigma), height);
    };
    for (int i = 0; i < 110; ++i) {
      const glm::dvec3 offset = scattered_point(i, 3);
      const double away = 0.66 * std::sqrt(0.52 + 0.48 * offset.x), around = 0.45 * offset.y + away;
      const glm::dvec3 across = glm::dvec3(std::cos(around), 0, 0) + glm::cross(pole, {std::sin(around), 0, 0});
      add(glm::normalize(pole + across * away) * (128 + 8 * offset.z), 4, 0.5);
    }
    for (int i = 0; i < 8; ++i) add(pole * (134.0 + 5 * i) + glm::dvec3(i < 6 ? 3.5 : 8, 0, 0), 4, i < 6 ? 0.3 : 0.7);
    for (int i = 0; i < 5; ++i) add(glm::normalize(scattered_point(i, 4)) * (50.0 + 11 * i), 7, 0.22);
  }
  return volume;
}

// The highest occupied orbital of naphthalene by Hückel's method, from Slater's 2p functions.
Volume orbital_example() {
  constexpr double bond = 1.4, to_hydrogen = 1.09, decay = 3.07;  // angstrom, and per angstrom
  Volume volume = cubic_grid(72, 0.16, -5.68);
  volume.unit = "angstrom";
  volume.quantity = Quantity::orbital;
  volume.quantity_reason = "the example was made as one";
  const double across = bond * std::sqrt(3.0) / 2;
  std::vector<glm::dvec4> carbons{{0, 0, bond / 2, 0}, {0, 0, -bond / 2, 0}};  // with their coefficients
  for (const double x : {-1, 1}) {
    for (const double z : {-1, 1}) {
      for (const glm::dvec4 carbon :
           {glm::dvec4(x * across, 0, z * bond, 0.425 * x * z), {2 * x * across, 0, z * bond / 2, 0.263 * x * z}}) {
        carbons.push_back(carbon);
        volume.atoms.push_back(
            {1, glm::dvec3(carbon) + (glm::dvec3(carbon) - glm::dvec3(x * across, 0, 0)) * (to_hydrogen / bond)});
      }
    }
  }
  for (const glm::dvec4& carbon : carbons) volume.atoms.push_back({6, carbon});
  fill_from(volume, [&](glm::ivec3 voxel) {
    const glm::dvec3 p = volume.world(voxel);
    double sum = 0;
    for (const glm::dvec4& carbon : carbons)
      sum += carbon.w * p.y * std::exp(-decay * glm::distance(p, glm::dvec3(carbon)));
    return sum * std::sqrt(std::pow(decay, 5) / std::numbers::pi);
  });
  return volume;
}

}  // namespace

Names example_names() {
  static constexpr std::string_view names[] = {"phantom", "marschner-lobb", "crystal", "cells", "virus", "orbital"};
  return names;
}

Volume make_example(std::string_view name, int frame) {
  const std::function<Volume()> makers[] = {phantom_example, marschner_lobb_example,
                                            crystal_example, [=] { return cells_example(frame); },
                                            virus_example,   orbital_example};
  const auto index = find_name(example_names(), name);
  if (!index) fail("there is no such example; there are {}", joined(example_names(), ", "));
  Volume volume = makers[*index]();
  volume.name = fmt::format("example:{}", example_names()[*index]);
  volume.format = "example";
  return {volume, std::move(volume.voxels)};
}

}  // namespace splinecast
