#include "document/presets.h"

#include <gtest/gtest.h>

#include "data/examples.h"
#include "data/histogram.h"
#include "document/load.h"
#include "scene/colour_map.h"
#include "volumes.h"

namespace splinecast {
namespace {

// Larger than the histogram's sample, so that only some voxels are looked at.
constexpr glm::ivec3 scan_dims(60, 56, 50);

double speckle(glm::dvec3 i) { return glm::fract(std::sin(glm::dot(i, {12.9, 78.2, 37.7})) * 43758.5); }
double head(glm::dvec3 i) {
  const double radius = glm::distance(i, {27, 30, 24});
  return std::round(8 * speckle(i) + (radius < 12 ? 140 : radius < 20 ? 80 : 0));
}
double lobes(glm::dvec3 i) { return (i.x - 27) * std::exp(-glm::distance(i, {27, 30, 24}) / 3); }
double atlas(glm::dvec3 i) { return head(i) < 50 ? 0 : 1 + std::floor(i.x / 15) + 4 * std::floor(i.z / 25); }

Volume scan(const std::function<double(glm::dvec3)>& field) {
  Volume volume = volume_from(scan_dims, field);
  volume.space = Space::ras;
  return volume;
}

std::string_view preset_of(const Volume& volume) { return automatic_preset(Survey(volume)); }

Scene scene_of(const TypedOptions& options, const Volume& volume, const Volume* overlay = nullptr) {
  const Survey first(volume);
  if (!overlay) return make_scene(settings_from(options), {&first}, 1);
  const Survey second(*overlay);
  return make_scene(settings_from(options), {&first, &second}, 1);
}
Transfer transfer_of(const Volume& volume) { return scene_of({{"mode", "composite"}}, volume).first().transfer; }

void expect_same_look(const Volume& one, const Volume& other, double scale, double tolerance) {
  EXPECT_EQ(preset_of(one), preset_of(other));
  const Transfer expected = transfer_of(one);
  const Transfer found = transfer_of(other);
  ASSERT_EQ(found.knots.size(), expected.knots.size());
  const double range = expected.knots.back().value - expected.knots.front().value;
  for (size_t i = 0; i < found.knots.size(); ++i) {
    EXPECT_NEAR(found.knots[i].value / scale, expected.knots[i].value, tolerance * range);
    EXPECT_NEAR(found.knots[i].rgba.a, expected.knots[i].rgba.a, 0.02);
  }
}

TEST(Presets, KindIsToldFromTheValues) {
  EXPECT_EQ(preset_of(scan(head)), "mri");
  EXPECT_EQ(preset_of(scan(lobes)), "orbital");
  EXPECT_EQ(preset_of(scan([](glm::dvec3 i) { return 2e4 * lobes(i); })), "orbital");
  EXPECT_EQ(preset_of(scan(atlas)), "labels");
  EXPECT_EQ(preset_of(scan([](glm::dvec3 i) { return head(i) < 50 ? head(i) - 1000 : 10 * head(i) - 840; })), "ct");
  EXPECT_NE(preset_of(scan([](glm::dvec3 i) { return i.x; })), "labels");
}

TEST(Presets, IgnoreScaleOutliersAndStorageOrder) {
  for (const auto field : {head, lobes}) {
    const Volume volume = scan(field);
    expect_same_look(volume, stored_otherwise(volume), 1, 0);
    for (const double scale : {1e-12, 3e7}) {
      expect_same_look(volume, scan([&](glm::dvec3 i) { return scale * field(i); }), scale, 0.01);
    }
    expect_same_look(volume, scan([&](glm::dvec3 i) { return i.x + i.y + i.z < 4 ? 1e9 : field(i); }), 1, 0.03);
  }
}

TEST(Presets, ShowConstantAndNearlyEmptyVolumes) {
  const auto opacity_at = [](double value, const std::function<double(glm::dvec3)>& field) {
    return transfer_of(volume_from({10, 10, 10}, field)).at(value).a;
  };
  EXPECT_GT(opacity_at(1, [](glm::dvec3 i) { return i == glm::dvec3(9) ? 1e6 : 1; }), 0.1);
  EXPECT_GT(opacity_at(-3, [](glm::dvec3 /*i*/) { return -3; }), 0.1);
  EXPECT_GT(opacity_at(5, [](glm::dvec3 i) { return i == glm::dvec3(4) ? 5 : 0; }), 0.1);
  EXPECT_EQ(opacity_at(0, [](glm::dvec3 i) { return i == glm::dvec3(4) ? 5 : 0; }), 0);
}

TEST(Presets, EachGivesAValidSceneOnAnyVolume) {
  const std::function<double(glm::dvec3)> fields[] = {
      [](glm::dvec3 /*i*/) { return 0; }, [](glm::dvec3 /*i*/) { return NAN; },
      [](glm::dvec3 i) { return -1e20 * i.x; }, [](glm::dvec3 i) { return 1e6 + speckle(i); },
      [](glm::dvec3 i) { return 1e-38 * i.y; }};
  for (const auto& field : fields) {
    for (const glm::ivec3 dims : {glm::ivec3(1), glm::ivec3(6, 5, 1), glm::ivec3(6)}) {
      const Volume volume = volume_from(dims, field);
      for (const std::string_view preset : preset_names()) {
        for (const char* mode : {"composite", "mip", "xray", "iso"}) {
          const Scene scene =
              scene_of({{"transfer", std::string(preset)}, {"mode", mode}, {"overlay", "same"}}, volume, &volume);
          EXPECT_NO_THROW(applied(settings_of({scene}))) << preset;
        }
      }
    }
  }
}

TEST(Presets, LabelsAreNearestUnlessAFilterIsNamed) {
  const Volume labels = scan(atlas);
  EXPECT_EQ(scene_of({}, labels).first().filter, Filter::nearest);
  EXPECT_EQ(scene_of({{"filter", "linear"}}, labels).first().filter, Filter::linear);
  EXPECT_EQ(scene_of({{"transfer", "0:1,1,1,1"}}, labels).first().filter, Filter::nearest);
}

TEST(Presets, APotentialPaintsADensityWithTheRangeOnItsSurface) {
  const auto radius = [](glm::dvec3 i) { return glm::distance(i, glm::dvec3(20)); };
  Volume density = volume_from({41, 41, 41}, [&](glm::dvec3 i) { return std::exp(-radius(i) * radius(i) / 30); });
  density.quantity = Quantity::electron_density;
  Volume potential = volume_from({41, 41, 41}, [](glm::dvec3 i) { return i.x - 20; });
  potential.quantity = Quantity::potential;
  const Scene scene = scene_of({{"overlay", "potential"}}, density, &potential);
  ASSERT_EQ(scene.mode, Mode::iso);
  EXPECT_EQ(scene.first().colour_by, 1);
  EXPECT_NEAR(scene.layers[1].transfer.knots.back().value, std::sqrt(-30 * std::log(scene.first().iso.at(0))), 1);
}

TEST(Presets, AnAtlasShowsThroughItsScan) {
  const Volume labels = scan(atlas);
  const Scene scene = scene_of({{"overlay", "atlas"}}, scan(head), &labels);
  EXPECT_EQ(scene.layers[1].filter, Filter::nearest);
  EXPECT_GT(std::pow(1 - scene.first().transfer.at(84).a, 3 / scene.first().transfer.opacity_length), 0.5);
}

TEST(Histogram, CountsEveryValueOfASmallVolume) {
  const Distribution values(volume_from({4, 2, 1}, [](glm::dvec3 i) { return i.y == 0 ? i.x : 3; }));
  EXPECT_EQ(values.histogram(0, 3, 3), (std::vector<float>{0.125F, 0.125F, 0.75F}));
}

// CIE L*, which the maps are not built from.
double cie_lightness(glm::dvec3 srgb) {
  for (int i = 0; i < 3; ++i) srgb[i] = srgb[i] < 0.04045 ? srgb[i] / 12.92 : std::pow((srgb[i] + 0.055) / 1.055, 2.4);
  const double luminance = glm::dot(srgb, {0.2126, 0.7152, 0.0722});
  return luminance > 0.008856 ? 116 * std::cbrt(luminance) - 16 : 903.3 * luminance;
}

TEST(ColourMaps, LightnessRisesEvenlyOrPeaksInTheMiddle) {
  for (const std::string_view map : {"grey", "bone", "ember", "meadow", "ice", "viridis", "magma", "inferno", "plasma",
                                     "blue-red", "red-blue", "coolwarm", "purple-green"}) {
    const auto rise = [&](int tenth) {
      return cie_lightness(colour_at(map, (tenth + 1) / 10.0)) - cie_lightness(colour_at(map, tenth / 10.0));
    };
    const bool diverging = is_diverging(map);
    for (int tenth = 2; tenth < 10; ++tenth) {
      EXPECT_NEAR(rise(tenth) / rise(3), diverging && tenth >= 5 ? -1 : 1, 0.3) << map << " " << tenth;
    }
  }
}

// Far from an ion's own cloud its potential is a point charge's, which Madelung's constant sums.
TEST(Examples, CrystalHasTheMadelungPotential) {
  const Volume crystal = make_example("crystal");
  const double own_clouds = 14.399645 * std::sqrt(2 / std::acos(-1.0)) * (1 / 0.45 + 1 / 0.6);
  const double lattice = 2 * 14.399645 * 1.747565 / 2.82;
  EXPECT_NEAR(crystal.value(crystal.index(16, 16, 16)) - crystal.value(crystal.index(48, 16, 16)), own_clouds - lattice,
              0.01);
}

}  // namespace
}  // namespace splinecast
