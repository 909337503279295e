#include "document/edits.h"

#include <gtest/gtest.h>

#include "base/text.h"
#include "scene/appearance.h"
#include "volumes.h"

namespace splinecast {
namespace {

// Its inputs are `a`, `b` and `c` in mm and RAS, and `lps` in metres.
Document document_from(const TypedOptions& options) {
  const auto reader = std::make_shared<VolumeReader>();
  for (const std::string input : {"a", "b", "c", "lps"}) {
    Volume ball = volume_from({12, 12, 12}, [](glm::dvec3 i) { return 100 - glm::distance(i, glm::dvec3(5.5)); });
    ball.name = input;
    ball.unit = input == "lps" ? "m" : "mm";
    ball.space = input == "lps" ? Space::lps : Space::ras;
    reader->provide(input, std::move(ball));
  }
  return {reader, open_layers(*reader, gather_settings("a", settings_from(options))), 1, ""};
}

void add_file(Document& document, const std::string& input) {
  add_layers(document, open_added_file(*document.reader(), document, {input}));
}

std::string names_of_volumes(const Document& document) {
  std::string names;
  for (const auto& volume : document.volumes()) names += volume->name;
  return names;
}

TEST(Edits, ColourByAndSurfacesFollowTheirLayers) {
  Document document = document_from({{"iso", "96"}, {"colour-by", "2"}, {"overlay", "b"}, {"overlay", "c"}});
  const Scene& scene = document.scene;
  move_layer(document, 0, 2);
  EXPECT_EQ(names_of_volumes(document), "bca");
  EXPECT_EQ(scene.mode, Mode::composite);
  EXPECT_TRUE(draws_surfaces(scene, 2) && !draws_surfaces(scene, 0));
  EXPECT_EQ(scene.layers[2].colour_by, 1);

  remove_layer(document, 0);
  EXPECT_EQ(scene.layers[1].colour_by, 0);
  remove_layer(document, 0);
  EXPECT_EQ(scene.mode, Mode::iso);
  EXPECT_EQ(scene.first().iso, std::vector{96.0});
  EXPECT_FALSE(scene.first().colour_by);
  EXPECT_THROW(remove_layer(document, 0), Error);
}

TEST(Edits, AMediumThatOnceHadSurfacesStaysAMediumWhenItMoves) {
  Document document = document_from({{"iso", "96"}, {"overlay", "b"}});
  choose_mode(document, Mode::composite);
  move_layer(document, 1, 0);
  EXPECT_FALSE(draws_surfaces(document.scene, 0) || draws_surfaces(document.scene, 1));
}

TEST(Edits, TheViewStaysWhenTheFirstLayerHasAnotherUnitAndSpace) {
  Document document =
      document_from({{"eye", "10,-200,30"}, {"clip", "1,0,0,4"}, {"opacity-length", "2"}, {"overlay", "lps"}});
  move_layer(document, 1, 0);
  const Scene& scene = document.scene;
  EXPECT_LT(glm::distance(scene.camera.eye, glm::dvec3(-0.01, 0.2, 0.03)), 1e-12);
  EXPECT_LT(glm::distance(scene.clips[0], glm::dvec4(-1, 0, 0, 0.004)), 1e-12);
  EXPECT_NEAR(scene.layers[1].transfer.opacity_length, 0.002, 1e-12);
}

TEST(Edits, UndoBringsBackARemovedLayerWithItsVolume) {
  Document document = document_from({{"overlay", "b"}, {"overlay", "c"}});
  const Scene before = document.scene;
  remove_layer(document, 1);
  document.set_volumes(document.reader()->read(sources_of(document.scene)));
  document.history.undo(document);
  EXPECT_TRUE(document.scene == before && document.volumes_are_current());
  EXPECT_EQ(names_of_volumes(document), "abc");
}

TEST(Edits, AnAddedLayerLooksAsItDoesOnTheCommandLine) {
  Document document = document_from({});
  add_file(document, "b");
  EXPECT_TRUE(document.scene.layers == document_from({{"overlay", "b"}}).scene.layers);
  remove_layer(document, 1);
  EXPECT_TRUE(document.scene.layers == document_from({}).scene.layers);
}

TEST(Edits, AnAddedPotentialColoursTheSurfaceOfADensity) {
  const auto reader = std::make_shared<VolumeReader>();
  for (const Quantity quantity : {Quantity::electron_density, Quantity::potential}) {
    Volume volume = volume_from({12, 12, 12}, [](glm::dvec3 i) { return std::exp(-glm::distance(i, glm::dvec3(5))); });
    volume.quantity = quantity;
    reader->provide(std::string(name(quantity)), std::move(volume));
  }
  Document document(reader, open_layers(*reader, gather_settings("electron-density", {})), 1, "");
  add_file(document, "potential");
  EXPECT_EQ(document.scene.mode, Mode::iso);
  EXPECT_EQ(document.scene.first().colour_by, 1);
  EXPECT_FALSE(document.scene.layers[1].visible);
}

TEST(Edits, AFailureLeavesTheDocumentAsItWas) {
  Document document = document_from({{"overlay", "b"}});
  EXPECT_THROW(add_file(document, "no such file.nii"), Error);
  EXPECT_THROW(choose_label_table(document, 1, "no such table.txt"), Error);
  EXPECT_FALSE(document.is_changed());
  EXPECT_EQ(names_of_volumes(document), "ab");
}

TEST(Edits, AddedLayersStartHiddenPastOneLimitAndAreRefusedPastTheOther) {
  Document document = document_from({});
  while (document.scene.layers.size() < most_layers) add_file(document, "b");
  EXPECT_EQ(std::ranges::count(document.scene.layers, true, &Layer::visible), most_drawn_volumes);
  EXPECT_THROW(add_file(document, "b"), Error);
}

TEST(Edits, ACopiedCommandGivesTheEditedSceneBack) {
  Document document = document_from({{"layout", "quad"},
                                     {"iso", "96"},
                                     {"colour-by", "2"},
                                     {"opacity", "0.4"},
                                     {"overlay", "b"},
                                     {"overlay-threshold", "95"},
                                     {"overlay", "c"},
                                     {"overlay", "b"},
                                     {"overlay-blend", "add"},
                                     {"overlay", "c"},
                                     {"overlay-transfer", "labels"},
                                     {"overlay-hide-labels", "3,4"}});
  move_layer(document, 0, 3);
  std::string command = as_command(document, {8, 8});
  std::erase(command, '\'');  // no value here has a blank
  const auto words = split_words(command);
  TypedOptions options{{"input", std::string(words[2])}};
  for (size_t i = 7; i < words.size(); i += 2) options.emplace_back(words[i].substr(2), words.at(i + 1));
  EXPECT_TRUE(document_from(options).scene == document.scene) << command;
}

TEST(Edits, APresetFollowsTheModeUntilItIsEdited) {
  Document document = document_from({});
  const Transfer medium = document.scene.first().transfer;
  choose_mode(document, Mode::mip);
  EXPECT_TRUE(document.scene.first().transfer != medium);
  const Transfer edited = document.scene.first().transfer = {{{0, {1, 0, 0, 1}}}};
  choose_mode(document, Mode::composite);
  EXPECT_TRUE(document.scene.first().transfer == edited);
  choose_preset(document, 0, "auto");
  EXPECT_TRUE(document.scene.first().transfer == medium);
}

}  // namespace
}  // namespace splinecast
