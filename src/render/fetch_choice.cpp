#include "render/fetch_choice.h"

#include <algorithm>
#include <fstream>
#include <glm/glm.hpp>

#include "base/error.h"
#include "base/picture_difference.h"
#include "platform/atomic_file.h"
#include "render/brick_plan.h"
#include "render/renderer.h"
#include "spline/device_grid.h"

namespace splinecast {
namespace {

// A trial is one view, so it asks for more than the 45 dB that every picture must keep.
constexpr double least_psnr = 55;
constexpr double identical_psnr = 99;  // in place of infinity
constexpr double worthwhile_speedup = 1.1;
// Past about 800^3, any packed form has more bytes than it saves in reads.
constexpr size_t most_voxels_for_packing = size_t{1} << 29;

// Waves with about six samples to a period, thin enough that rays run their whole length.
std::pair<std::shared_ptr<Volume>, Scene> trial_scene(int side) {
  std::vector<float> wave(2 * static_cast<size_t>(side));
  for (size_t i = 0; i < wave.size(); ++i) wave[i] = std::sin(static_cast<float>(i) * 1.07f);
  auto volume = std::make_shared<Volume>(GridInfo(), block_from(glm::ivec3(side), [&](glm::ivec3 at) {
                                           return wave[at.x] * wave[at.y] + wave[at.z + at.x] * 0.5f;
                                         }));

  Scene scene;
  scene.camera = {volume->centre() + glm::dvec3(1.1, -2, 0.6) * static_cast<double>(side), volume->centre()};
  scene.transfer = {{{-1, {0.2, 0.4, 1, 0.1}}, {1, {1, 0.8, 0.3, 0.9}}}, static_cast<double>(side)};
  scene.skip = false;
  return {volume, scene};
}

std::vector<Fetch> candidates(const gpu::DeviceInfo& info, Filter filter) {
  // A CPU has no texture unit, only a slower way to read the same memory.
  if (info.software) return {Fetch::buffer, Fetch::packed};
  std::vector<Fetch> all{Fetch::buffer, Fetch::texture, Fetch::hardware, Fetch::packed};
  std::erase_if(all, [&](Fetch fetch) { return !compatible(filter, fetch); });
  return all;
}

std::vector<FetchTrial> measure_fetches(gpu::Device& device, gpu::Backend& backend, Filter filter) {
  const int side = backend.info().software ? 32 : 128;
  auto [volume, scene] = trial_scene(side);
  scene.filter = filter;
  Renderer renderer(device);
  renderer.set_volumes(volume);
  Canvas canvas;
  Image exact;
  std::vector<FetchTrial> trials;
  for (const Fetch fetch : candidates(backend.info(), filter)) {
    const DeviceSettings settings{gpu::choice_of(backend.api()), fetch};
    const Viewport viewport{glm::ivec2(side * (backend.info().software ? 2 : 4))};
    double fastest = renderer.draw(scene, settings, viewport, canvas).kernel_ms;
    for (int i = 0; i < 3; ++i) fastest = std::min(fastest, renderer.draw(scene, settings, viewport, canvas).kernel_ms);
    if (trials.empty()) exact = canvas.read();
    trials.push_back(
        {fetch, std::max(fastest, 1e-6), std::min(picture_difference(exact, canvas.read()).psnr, identical_psnr)});
  }
  return trials;
}

// The first line says what was measured. A file that says anything else, or stops short, is ignored.
std::vector<FetchTrial> read_trials(const std::filesystem::path& path, const std::string& heading,
                                    const std::vector<Fetch>& expected) {
  std::ifstream file(path);
  std::string word;
  if (!std::getline(file, word) || word != heading) return {};
  std::vector<FetchTrial> trials;
  for (const Fetch fetch : expected) {
    FetchTrial& trial = trials.emplace_back(FetchTrial{fetch});
    if (!(file >> word >> trial.ms >> trial.psnr) || word != name(fetch) || trial.ms <= 0) return {};
  }
  return file >> word && word == "end" ? trials : std::vector<FetchTrial>();
}

}  // namespace

std::vector<FetchTrial> fetch_trials(gpu::Device& device, gpu::Backend& backend, Filter filter) {
  const gpu::DeviceInfo& info = backend.info();
  const std::string heading =
      fmt::format("{} {} {} {} {}", SPLINECAST_VERSION, name(backend.api()), name(filter), info.name, info.driver);
  const auto path = cache_directory() / fmt::format("fetch-{:016x}.txt", std::hash<std::string>()(heading));
  if (auto cached = read_trials(path, heading, candidates(info, filter)); !cached.empty()) return cached;

  std::vector<FetchTrial> trials = measure_fetches(device, backend, filter);
  std::string text = heading + "\n";
  for (const FetchTrial& trial : trials) text += fmt::format("{} {} {}\n", name(trial.fetch), trial.ms, trial.psnr);
  try {
    std::error_code ignored;
    std::filesystem::create_directories(path.parent_path(), ignored);
    write_file(path, text + "end\n");
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): without a cache, the next run measures again
  }
  return trials;
}

FetchChoice choose_fetch(const std::vector<FetchTrial>& trials, const FetchDemand& demand) {
  const auto fits = [&](Fetch fetch) { return grid_bytes(demand.dims + 2 * grid_padding, fetch) <= demand.memory; };
  const FetchTrial* best = &trials.front();
  std::string passed_over;
  // They come in order of the memory that they need.
  for (const FetchTrial& trial : trials) {
    if (trial.ms * worthwhile_speedup > best->ms) continue;
    if (trial.fetch == Fetch::packed && voxel_count(demand.dims) > most_voxels_for_packing) {
      passed_over += " packed is faster only on smaller volumes.";
      continue;
    }
    const bool large = !fits(trial.fetch) || is_large(demand.dims);
    if (trial.fetch == Fetch::packed && large && fits(Fetch::packed16)) {
      const std::optional<double>& psnr = demand.fixed_point_psnr;
      if (!psnr || *psnr >= least_psnr) {
        return {Fetch::packed16,
                "packed measured fastest on this device. The volume is large, and 16 bits keep this picture" +
                    (psnr ? fmt::format(" ({:.0f} dB).", std::min(*psnr, identical_psnr)) : ".")};
      }
      passed_over += " packed16 would change this picture.";
    }
    if (trial.psnr < least_psnr) {
      passed_over += fmt::format(" {} is faster than {}, but inexact ({:.0f} dB).", name(trial.fetch),
                                 name(best->fetch), trial.psnr);
    } else if (!fits(trial.fetch)) {
      passed_over += fmt::format(" {} is faster than {}, but needs too much memory for this volume.", name(trial.fetch),
                                 name(best->fetch));
    } else {
      best = &trial;
    }
  }
  const std::string found =
      best == &trials.front()
          ? "It needs the least memory, and no other that will do measured a tenth faster on this device."
          : fmt::format("It measured {:.1f} times as fast as buffer on this device.", trials.front().ms / best->ms);
  return {best->fetch, found + passed_over};
}

}  // namespace splinecast
