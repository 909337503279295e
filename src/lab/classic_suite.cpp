// An 8^3 RGBA32F texture, read 2,000 times by each item: first as it was reported, then without each flaw in turn.
#include "base/error.h"
#include "lab/bench.h"
#include "lab/walker.h"
#include "spline/cpu_sampler.h"

namespace splinecast::lab {
namespace {

constexpr int classic_side = 8;
constexpr int classic_reads = 2000;

// Each keeps the repairs before it.
enum class Repair { none, timing, data, groups, sampler, literal, spread };
SPLINECAST_NAMES(Repair, "as first reported", "warm, device timer", "initialised data", "8x8 work-groups",
                 "constant sampler", "float literal", "reads spread out")

class ClassicTest {
 public:
  ClassicTest(gpu::Device& device, const BenchOptions& options, int items)
      : device_(&device), apis_(available(device, options.backends)), items_(items), known_(make_texture()) {
    for (int channel = 0; channel < 4; ++channel) {
      Block voxels(glm::ivec3(classic_side), ScalarType::float32);
      for (size_t i = 0; i < voxels.size(); ++i) voxels.as<float>()[i] = texels_[4 * i + channel];
      const Volume volume({}, std::move(voxels));
      channels_.emplace_back(volume, Filter::linear, Edges{Edge::periodic, Edge::periodic, Edge::periodic});
    }
    initialise(known_);
  }

  gpu::Texture make_texture() const {
    return device_->make_texture({3, glm::ivec3(classic_side), gpu::Format::rgba32f});
  }
  void initialise(const gpu::Texture& texture) const {
    device_->backend(apis_.front()).write(texture, gpu::bytes_of(texels_));
  }
  const gpu::Texture& known() const { return known_; }

  // A fragment shader, a compute shader and OpenCL.
  std::vector<Walker> walkers(Repair repair, const gpu::Texture& texture) const {
    std::vector<Walker> made;
    for (const gpu::Api api : apis_) {
      if (api == gpu::Api::gl) made.push_back(walker(repair, texture, api, true));
      made.push_back(walker(repair, texture, api, false));
    }
    return made;
  }

 private:
  Walker walker(Repair repair, const gpu::Texture& texture, gpu::Api api, bool fragment) const {
    // Where 32 x 32 is too many, the largest square that is allowed.
    int group = repair < Repair::groups ? 32 : 8;
    while (group * group > device_->backend(api).info().max_group_items) group /= 2;
    Walk walk{
        .spec = {.file = "lab/walk_classic.h",
                 .slots = {{"grid", gpu::Slot::Kind::repeating_3d}},
                 .defines = {{"SAMPLER_ARGUMENT", repair < Repair::sampler},
                             {"DOUBLE_LITERAL", repair < Repair::literal},
                             {"ONE_TEXEL", repair < Repair::spread}},
                 .group = {group, group, 1},
                 .fragment = fragment},
        .grid = &texture,
        .params = {.stride = {1e-8, 0, 0, 0}, .size = {glm::ivec3(classic_side), items_}, .steps = classic_reads}};
    if (repair == Repair::spread) {
      walk.params.across.x = 1.0F / static_cast<float>(items_);
      walk.params.down.y = walk.params.across.x;
      walk.params.stride = glm::vec4(7, 11, 13, 0) * 0x1p-14F;
    }
    walk.expected = [this](glm::dvec3 point) {
      glm::dvec4 texel;
      for (int i = 0; i < 4; ++i)
        texel[i] = channels_[i].at(point * double{classic_side} - 0.5, Coordinates::index).value;
      return texel;
    };
    return {*device_, walk,
            Result{.suite = Suite::classic,
                   .study = "flaws",
                   .label = std::string(name(repair)),
                   .backend = api,
                   .settings = {{"stage", fragment ? "fragment" : "compute"},
                                {"repairs", std::to_string(static_cast<int>(repair))},
                                {"group", fmt::format("{0}x{0}", group)}}}};
  }

  gpu::Device* device_;
  std::vector<gpu::Api> apis_;
  int items_;
  std::vector<float> texels_ = unit_noise(size_t{4} * classic_side * classic_side * classic_side);
  std::vector<CpuSampler> channels_;
  gpu::Texture known_;
};

// Timed on a texture that was never written, then checked on known data. A cold run cannot try sizes, so it takes
// those that suited `sound`.
void run_uninitialised(const ClassicTest& test, Repair repair, const std::vector<Walker>& sound, int rounds, Run& run) {
  const gpu::Texture texture = test.make_texture();
  std::vector<Walker> walkers = test.walkers(repair, texture);
  const bool cold = repair == Repair::none;
  for (size_t i = 0; i < walkers.size(); ++i) cold ? walkers[i].set_rows(sound[i].rows()) : walkers[i].calibrate();
  time_in_turns(walkers, cold ? 1 : rounds);
  test.initialise(texture);
  for (Walker& walker : walkers) run.results.push_back(walker.checked_result(cold ? Timer::wall : Timer::checked));
}

}  // namespace

void run_classic(gpu::Device& device, const BenchOptions& options, Run& run, const Progress& progress) {
  try_or_skip(run, "classic", [&] {
    const ClassicTest test(device, options, has_software(run) ? 32 : 1024);
    std::vector<Walker> sound = test.walkers(Repair::spread, test.known());
    for (Walker& walker : sound) walker.calibrate();
    const auto count = static_cast<int>(Repair::spread);
    for (int step = 0; step < (options.quick ? 2 : count); ++step) {
      progress(static_cast<double>(step) / (count + 1));
      const auto repair = static_cast<Repair>(step);
      if (repair < Repair::data) {
        run_uninitialised(test, repair, sound, options.rounds(), run);
      } else {
        std::vector<Walker> walkers = test.walkers(repair, test.known());
        time_and_check(walkers, options.rounds(), run);
      }
    }
    time_and_check(sound, options.rounds(), run);
  });
}

}  // namespace splinecast::lab
