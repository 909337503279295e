#include <gtest/gtest.h>

#include "base/error.h"
#include "document/load.h"
#include "document/text_file.h"
#include "platform/atomic_file.h"
#include "scene/scene_json.h"
#include "scene/transfer.h"
#include "volumes.h"

namespace splinecast {
namespace {

Scene scene_of(const Settings& settings) {
  const Volume volume = volume_from({8, 8, 8}, [](glm::dvec3 i) { return i.x * i.y; });
  const Survey survey(volume);
  return make_scene(settings, std::vector(settings.layers.size(), &survey), 1);
}
Scene scene_from(const TypedOptions& options) { return scene_of(settings_from(options)); }

template <typename Work>
std::string message_of(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TEST(Settings, EverySettingSurvivesBeingWrittenOut) {
  TypedOptions options = {{"input", "a b.raw"},
                          {"frame", "2"},
                          {"format", "raw"},
                          {"series", "3"},
                          {"spacing", "0.1,0.2,0.3"},
                          {"origin", "-1,2,3"},
                          {"unit", "nm"},
                          {"dims", "8x8x8"},
                          {"type", "int16"},
                          {"endian", "big"},
                          {"offset", "12"},
                          {"backend", "cl"},
                          {"filter", "bspline"},
                          {"fetch", "packed"},
                          {"edge", "periodic,periodic,mirror"},
                          {"device", "1"},
                          {"max-memory", "1.5G"},
                          {"eye", "1e-3,-50,0.1"},
                          {"target", "1,2,3"},
                          {"up", "1,0,1"},
                          {"fov", "41"},
                          {"ortho", "12.3"},
                          {"mode", "xray"},
                          {"iso", "-1,2"},
                          {"transfer", "0:0,0,0,0;1:1,.5,.1,1"},
                          {"opacity-length", "3"},
                          {"label-colours", "on"},
                          {"gradient-opacity", "2"},
                          {"shading", "studio"},
                          {"background", "#102030"},
                          {"transparent", "on"},
                          {"step", "0.3"},
                          {"skip", "off"},
                          {"refine", "4"},
                          {"clip", "1,0,0,3;0,1,1,-2"},
                          {"crop", "0,.5,.1,1,0,1"},
                          {"repeat", "2x3x1"},
                          {"atoms", "off"},
                          {"cell", "off"},
                          {"checksum", "0123abcd"},
                          {"channel", "1"},
                          {"time", "2"},
                          {"level", "1"},
                          {"quantity", "mri"},
                          {"missing", "-1"},
                          {"particle-count", "9"},
                          {"particle-centre", "1,1,1"},
                          {"particle-spread", "2"},
                          {"particle-charge", "-1"},
                          {"particle-damping", "0.5"},
                          {"particle-dt", "0.25"},
                          {"particle-steps", "10"},
                          {"particle-trail", "3"},
                          {"layout", "quad"},
                          {"crosshair", "4,5,6"},
                          {"slice-zoom", "2.5"},
                          {"slice-centre", "1,2,3"},
                          {"probe", "3,2,1"},
                          {"line", "0,1,2,3,4,5.5"},
                          {"grey-slices", "on"},
                          {"orientation", "on"},
                          {"axes", "on"},
                          {"scale-bar", "on"},
                          {"colour-bar", "on"},
                          {"affine", "0,2,0,1;3,0,0,2;0,0,1,3"},
                          {"name", "a layer"},
                          {"visible", "off"},
                          {"color", "Cyan"},
                          {"colour-map", "viridis"},
                          {"range", "-1,4"},
                          {"threshold", "2"},
                          {"opacity", "0.5"},
                          {"blend", "add"},
                          {"colour-by", "1"},
                          {"hide-labels", "3,18446744073709551615"},
                          {"only-label", "-2"},
                          {"label-style", "outline"},
                          {"smooth-labels", "on"},
                          {"bonds", "off"},
                          {"atom-style", "spheres"},
                          {"cut", "off"},
                          {"cutaway", "1,2,3"},
                          {"sky", ".5,.6,.7"},
                          {"show-sky", "off"},
                          {"sky-turn", "40"},
                          {"lights", "side"},
                          {"anisotropy", "0.3"},
                          {"surface", "0.5"},
                          {"aperture", "0.1"},
                          {"tone-map", "off"},
                          {"exposure", "-1"},
                          {"denoise", "off"},
                          {"seed", "7"},
                          {"radiological", "on"},
                          {"mosaic-axis", "coronal"},
                          {"mosaic-slices", "5"},
                          {"mosaic-range", "1,4"},
                          {"show-crosshair", "off"},
                          {"time-stamp", "on"},
                          {"ruler", "a:0,0,0,1,2,3"},
                          {"angle", "b:1,0,0,0,0,0,0,1,0"},
                          {"seconds", "4"},
                          {"play", "on"}};
  for (const auto& [key, text] : TypedOptions(options)) {
    if (setting(key).per_layer) options.emplace_back(overlay_option(key), text);
  }
  const Settings typed = settings_from(options);
  const Scene scene = scene_of(typed);
  const splinecast::Setup setup{scene, applied(typed).device, applied(typed).movie};
  const Settings written = settings_of(setup);
  const Settings plain = settings_of({scene_from({})});
  for (const Setting& each : all_settings()) {
    if (each.key == "allow-urls" || each.key == "scene" || each.key == "keyframes") continue;  // no scene holds these
    if (each.key == "sharing" || each.key == "overlay-mode" || each.key == "label-table") continue;
    const std::string text = text_of(each.per_layer ? written.layers.at(1) : written.scene, each.key);
    EXPECT_NE(text, "") << each.key;
    if (each.key == "grey-slices") continue;  // the preset turns it on too
    EXPECT_NE(text, text_of(each.per_layer ? plain.layers[0] : plain.scene, each.key)) << each.key;
  }
  EXPECT_TRUE(scene_of(written) == scene);
  EXPECT_TRUE(parse_scene(scene_json(setup, {})) == written);
  EXPECT_TRUE(scene.layers[1] == scene.layers[0]);
  EXPECT_EQ(scene.first().hidden_labels[1], 18446744073709551615.0L);
  EXPECT_EQ(*scene.first().source.affine * glm::dvec4(1, 0, 0, 1), glm::dvec4(1, 5, 3, 1));
  EXPECT_EQ(applied(written).device.max_memory, size_t{3} << 29);
  EXPECT_EQ(scene.clips[1], glm::dvec4(0, 1, 1, -2));
  EXPECT_TRUE(scene.crop == (Crop{{0, 0.1, 0}, {0.5, 1, 1}}));
}

TEST(Settings, LaterChoicesDropWhatTheyMakeStale) {
  const Settings saved = settings_of({scene_from({{"ortho", "5"}, {"opacity-length", "9"}})});
  const auto over_saved = [&](const TypedOptions& later) { return scene_of(merged(saved, settings_from(later))); };
  EXPECT_EQ(over_saved({{"transfer", "0:1,1,1,1"}}).first().transfer.opacity_length, 1);
  EXPECT_EQ(over_saved({{"step", "1"}}).first().transfer.opacity_length, 9);
  EXPECT_EQ(over_saved({{"fov", "50"}}).camera.ortho, 0);
  EXPECT_EQ(over_saved({{"iso", "3"}}).mode, Mode::iso);
  EXPECT_EQ(over_saved({{"iso", "3"}, {"mode", "mip"}}).mode, Mode::mip);
  EXPECT_EQ(over_saved({{"eye", "3.5,3.5,40"}}).camera.up, glm::dvec3(0, 1, 0));
}

TEST(Settings, ListsMayBeTypedInManyWays) {
  for (const char* text :
       {"1.5,-2,3", " 1.5, -2, 3 ", "1.5 -2 3", "(1.5, \u22122, +3)", "1,5;-2;3", "[15D-1,-2.,3e0]"}) {
    EXPECT_EQ(scene_from({{"crosshair", text}}).crosshair, glm::dvec3(1.5, -2, 3)) << text;
  }
  EXPECT_NE(message_of([] { scene_from({{"particle-count", "1,000"}}); }).find("ambiguous"), std::string::npos);
}

TEST(Settings, ACopiedCommandIsQuotedForTheShell) {
  const Layer layer{
      .name = "--a", .source = {"-it's $x.nii"}, .transfer = {{{0, {0, 0, 0, 0}}, {2.5, {1, 1, 1, 0.5}}}}};
  EXPECT_EQ(
      as_command({{.layers = {layer}, .step = 1}}, {30, 20}),
      "splinecast render './-it'\\''s $x.nii' -o picture.png --size 30x20 --filter cubic --edge natural --name=--a "
      "--transfer '0:0,0,0,0;2.5:1,1,1,0.5' --atom-style ball-and-stick --cell on --eye 0,-1,0 "
      "--target 0,0,0 --up 0,0,1 --fov 30 --mode composite --step 1");
}

TEST(Settings, AnOverlaysOptionIsForTheLastOverlayBeforeItOrElseTheFirst) {
  const Settings settings = settings_from({{"overlay-opacity", "0.1"},
                                           {"overlay", "a"},
                                           {"overlay_Color", "red"},
                                           {"overlay", "b"},
                                           {"threshold", "1"},
                                           {"overlay-threshold", "2"}});
  const std::vector<SettingMap> expected = {{{"threshold", "1"}},
                                            {{"input", "a"}, {"opacity", "0.1"}, {"colour", "red"}},
                                            {{"input", "b"}, {"threshold", "2"}}};
  EXPECT_EQ(settings.layers, expected);
}

TEST(Settings, LevelsMayBeTypedInSigma) {
  // x y over 0 to 7 has the mean 3.5^2 and the mean square 17.5^2.
  const double mean = 12.25;
  const double rms = std::sqrt(17.5 * 17.5 - mean * mean);
  const std::vector<double> levels = scene_from({{"iso", "-1sigma, 4, 1.5 Sigma, 2\u03c3"}}).first().iso;
  const std::vector<double> expected{mean - rms, 4, mean + 1.5 * rms, mean + 2 * rms};
  ASSERT_EQ(levels.size(), expected.size());
  for (size_t i = 0; i < levels.size(); ++i) EXPECT_NEAR(levels[i], expected[i], 1e-6);
  EXPECT_THROW(typed_levels("sigma"), Error);
}

TEST(Transfer, IsLinearBetweenKnotsAndConstantBeyond) {
  const Transfer transfer{parse_knots("0:0,0,0,0; 4:1,.5,0,1; 4:0,0,1,.25;")};
  EXPECT_EQ(transfer.at(-9), glm::dvec4(0));
  EXPECT_EQ(transfer.at(1), glm::dvec4(0.25, 0.125, 0, 0.25));
  EXPECT_EQ(transfer.at(4.5), glm::dvec4(0, 0, 1, 0.25));
  EXPECT_EQ(with_window_level(transfer, {8, 10}).at(8), transfer.at(1));
  EXPECT_DOUBLE_EQ(with_colour_map(transfer, "ember").at(2.7).a, 2.7 / 4);
}

TEST(Transfer, FilesMayBeSavedInManyWays) {
  const std::filesystem::path path = testing::TempDir() + "splinecast-transfer.txt";
  const Transfer expected{{{-1.5, {0, 0, 0, 0}}, {200, {1, 0.5, 0.25, 0.125}}}};
  for (const char* text : {
           "-1.5,0,0,0,0\n200,1,0.5,0.25,0.125",
           "\xEF\xBB\xBFSkull, 2nd try\r\n\r\nValue;R;G;B;A\r\n-1,5;0;0;0;0\r\n;;;;\r\n200;1;0,5;0,25;0,125\r\n",
           "-1,500;0,000;0,000;0,000;0,000\n200,000;1,000;0,500;0,250;0,125\n",
           "# value r g b a\n-1.5  0 0 0 0  # air\n2D2 1 .5 .25 .125\n",
           "note\talpha\tHU (x)\tx\tred\tgreen\tblue\nair\t0\t7\t-1.5\t0\t0\t0\n\t.125\t7\t200\t1\t.5\t.25\n",
           "\"HU\",\"r\",\"g\",\"b\",\"a\"\r\"-1,5\",0,0,0,0\r200,1,\"0,5\",0.25,0.125\r",
           "-1.5: 0,0,0,0;\n200: 1, .5, .25, .125;\n",
           "{\"Transfer\": [[-1.5, 0, 0, 0, 0], [200, 1, 0.5, 0.25, 0.125]] /* typed */}",
       }) {
    write_file(path, text);
    EXPECT_TRUE(read_transfer(path) == expected) << text;
  }
  const Transfer thick{expected.knots, 0.1};
  write_file(path, transfer_json(thick));
  EXPECT_TRUE(read_transfer(path) == thick);

  write_file(path, "0,0,0,0,0\n\n1,1,1,1\n");
  EXPECT_NE(message_of([&] { read_transfer(path); }).find("line 3: it has 4 numbers"), std::string::npos);
  write_file(path, "#N/A,0,0,0,0\n1,1,1,1,1\n");
  EXPECT_NE(message_of([&] { read_transfer(path); }).find("line 1: \"#N/A\""), std::string::npos);
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace splinecast
