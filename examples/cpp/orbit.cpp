// Makes a harmonic well from an array, samples it, sends a particle half-way round it, and draws it.
#include <cmath>
#include <cstdio>
#include <splinecast.hpp>

int main() try {
  // V = |p|^2 / 2, from -4 to 4 in steps of 0.25.
  constexpr int side = 33;
  std::vector<double> potential;
  for (int k = 0; k < side; ++k) {
    for (int j = 0; j < side; ++j) {
      for (int i = 0; i < side; ++i) potential.push_back(std::pow(0.25 * std::hypot(i - 16, j - 16, k - 16), 2) / 2);
    }
  }
  const splinecast::Source well(potential.data(), {side, side, side}, {0.25, 0, 0, -4, 0, 0.25, 0, -4, 0, 0, 0.25, -4});

  const splinecast::Field field(well);
  const auto [values, gradients] = field.sample({{1, 0.5, -0.3}});
  std::printf("value %.4f, gradient %.4f %.4f %.4f\n", values[0], gradients[0][0], gradients[0][1], gradients[0][2]);

  splinecast::Particles particles;
  particles.positions = {{1, 2, 0}};
  particles.velocities = {{0, 0, 1}};
  const splinecast::TraceReport report = field.trace(particles, std::acos(-1) / 1000, 1000);
  std::printf("x %.4f, y %.4f, energy %.4f\n", particles.positions[0][0], particles.positions[0][1],
              report.energies[0]);

  // The surface V = 2 is a ball of radius 2.
  const std::vector<uint8_t> pixels =
      splinecast::Renderer(well).render(64, 64, "iso=2 ortho=8 transparent=on cell=off");
  int covered = 0;
  for (size_t alpha = 3; alpha < pixels.size(); alpha += 4) covered += pixels[alpha] > 127;
  std::printf("radius %.1f\n", std::sqrt(covered / std::acos(-1)) / 8);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
