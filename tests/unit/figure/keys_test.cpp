#include "figure/keys.h"

#include <gtest/gtest.h>

#include "figure/measure.h"

namespace splinecast {
namespace {

using Texts = std::vector<std::string>;

struct Figure {
  Scene scene{.layers = {}, .annotations = {.colour_bar = true}};
  LayerVolumes volumes;

  // Its values are `scale` times x, for x from 0 to 3.
  Layer& add(const std::string& name, const GridInfo& info = {}, double scale = 1) {
    volumes.push_back(
        std::make_shared<Volume>(info, block_from({4, 2, 2}, [&](glm::ivec3 at) { return scale * at.x; })));
    const Filter filter = info.quantity == Quantity::labels ? Filter::nearest : Filter::linear;
    return scene.layers.emplace_back(
        Layer{.name = name, .filter = filter, .transfer = {{{0, {0, 0, 0, 1}}, {3 * scale, {1, 0, 0, 1}}}}});
  }

  // Each key's title, then its list.
  Texts legend() const {
    Texts texts;
    for (const Key& key : keys_of(scene, volumes)) {
      texts.push_back(key.name + "|" + key.unit);
      for (const Swatch& swatch : key.swatches) texts.push_back(swatch.text);
    }
    return texts;
  }
};

TEST(Probe, ReadsEachVisibleLayerInItsOwnUnitAndNamesTheLabel) {
  Figure figure;
  figure.add("scan", {.unit = "mm", .value_unit = "HU"}, -10);
  figure.add("hidden").visible = false;
  figure.add("atlas", {.unit = "cm", .quantity = Quantity::labels}, 17).label_names = {{0, "Air"}, {17, "Hippocampus"}};
  const auto texts_at = [&](double x) {
    Texts texts;
    for (const LayerReading& one : read_layers(figure.scene, figure.volumes, {x, 0, 0})) texts.push_back(one.text);
    return texts;
  };
  EXPECT_EQ(texts_at(1.25), (Texts{"\u221212.5 HU", "0 Air"}));
  EXPECT_EQ(texts_at(10), (Texts{"", "17 Hippocampus"}));
  EXPECT_EQ(texts_at(20), (Texts{"", "34"}));
}

TEST(Keys, ChannelsShareOneListAndOnlyLabelsThatAreSeenAreNamed) {
  Figure figure;
  for (const char* name : {"DAPI", "GFP"}) {
    Layer& channel = figure.add(name);
    channel.blend = Blend::add;
    channel.colour = glm::dvec3(0, 1, 0);
  }
  Layer& cells = figure.add("cells", {.quantity = Quantity::labels});
  cells.label_names = {{1, "Nucleus"}, {2, "Hidden"}, {9, "Absent"}};
  cells.hidden_labels = {2};
  EXPECT_EQ(figure.legend(), (Texts{"|", "DAPI", "GFP", "cells|", "Nucleus", "3"}));
}

TEST(Keys, ASurfaceHasItsLevelsOrTheBarOfItsPainter) {
  Figure figure;
  figure.scene.mode = Mode::iso;
  figure.add("density", {.value_unit = "e/angstrom^3"}).iso = {0.5};
  figure.add("potential_0.5.cube.gz", {.name = "potential_0.5.cube.gz", .value_unit = "eV"}).visible = false;
  EXPECT_EQ(figure.legend(), (Texts{"density|", "0.5 e/\u00c5\u00b3"}));
  figure.scene.first().colour_by = 1;
  EXPECT_EQ(figure.legend(), (Texts{"potential_0.5|eV"}));
}

TEST(Keys, ABarBeginsAtTheThresholdAndItsTicksStandAtTheirValues) {
  Figure figure;
  figure.add("z", {}, 4).threshold = 3.1;
  const std::vector<Tick> ticks = keys_of(figure.scene, figure.volumes).at(0).ticks(14);
  EXPECT_EQ(ticks.at(0).text, "3.1");
  EXPECT_GT(ticks.size(), 2);
  for (const Tick& tick : ticks) EXPECT_NEAR(tick.place, (std::stod(tick.text) - 3.1) / (12 - 3.1), 1e-5);
}

}  // namespace
}  // namespace splinecast
