#include "render/fetch_trials.h"

#include <algorithm>
#include <fstream>
#include <glm/glm.hpp>

#include "base/error.h"
#include "base/picture_difference.h"
#include "platform/atomic_file.h"
#include "platform/system.h"

namespace splinecast {
namespace {

// Waves with about six samples to a period, thin enough that rays run their whole length. They are positive, for
// `log-cubic`.
std::pair<std::shared_ptr<Volume>, Scene> trial_scene(int side) {
  std::vector<float> wave(2 * static_cast<size_t>(side));
  for (size_t i = 0; i < wave.size(); ++i) wave[i] = std::sin(static_cast<float>(i) * 1.07f);
  auto volume = std::make_shared<Volume>(GridInfo(), block_from(glm::ivec3(side), [&](glm::ivec3 at) {
                                           return 2 + wave[at.x] * wave[at.y] + wave[at.z + at.x] * 0.5f;
                                         }));

  Scene scene;
  scene.camera = {volume->centre() + glm::dvec3(1.1, -2, 0.6) * static_cast<double>(side), volume->centre()};
  scene.first().transfer = {{{1, {0.2, 0.4, 1, 0.1}}, {3, {1, 0.8, 0.3, 0.9}}}, static_cast<double>(side)};
  scene.skip = false;
  return {volume, scene};
}

std::vector<Fetch> candidates(const gpu::Backend& backend, Filter filter) {
  // A CPU has no texture unit, but llvmpipe reads textures with vector instructions, and buffers without.
  if (backend.info().software) return {Fetch::buffer, backend.api() == gpu::Api::gl ? Fetch::texture : Fetch::packed};
  std::vector<Fetch> all{Fetch::buffer, Fetch::hardware, Fetch::texture, Fetch::packed};
  std::erase_if(all, [&](Fetch fetch) { return !compatible(filter, fetch); });
  return all;
}

std::vector<FetchTrial> measure_fetches(gpu::Device& device, gpu::Backend& backend, Filter filter) {
  const int side = backend.info().software ? 32 : 128;
  auto [volume, scene] = trial_scene(side);
  scene.first().filter = filter;
  Raymarcher marcher(device);
  marcher.set_volumes({volume});
  CanvasState canvas{scene, {gpu::choice_of(backend.api())}, {glm::ivec2(side * (backend.info().software ? 2 : 4))}};
  Image exact;
  std::vector<FetchTrial> trials;
  for (const Fetch fetch : candidates(backend, filter)) {
    if (!marcher.store().fits(scene, canvas.settings, fetch)) throw Error("no room", Error::Kind::out_of_memory);
    // The first frames fill the storage and find the pace. On a slow GPU, two frames are enough and take long enough.
    double fastest = HUGE_VAL;
    for (int i = 0; i < (fastest > gpu::Pace::launch_ms ? 2 : 5); ++i) {
      marcher.plan(canvas, fetch);
      marcher.run(canvas, HUGE_VAL);
      fastest = std::min(fastest, canvas.stats.kernel_ms);
    }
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
  if (auto cached = read_trials(path, heading, candidates(backend, filter)); !cached.empty()) return cached;

  std::vector<FetchTrial> trials;
  try {
    trials = measure_fetches(device, backend, filter);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::out_of_memory) throw;
    return {{Fetch::buffer, 1, identical_psnr}};  // it needs the least memory
  }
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

}  // namespace splinecast
