#include <gtest/gtest.h>

#include "base/error.h"
#include "document/load.h"
#include "document/text_file.h"
#include "platform/atomic_file.h"
#include "scene/transfer.h"
#include "volumes.h"

namespace splinecast {
namespace {

Scene scene_from(const Settings& settings) {
  const Volume volume = volume_from({8, 8, 8}, [](glm::dvec3 i) { return i.x * i.y; });
  return make_scene(settings, volume, settings.contains("overlay") ? &volume : nullptr, 1);
}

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
  const Settings typed = {{"input", "a b.raw"},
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
                          {"overlay-label-colours", "on"},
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
                          {"overlay", "b.nii"},
                          {"overlay-frame", "1"},
                          {"overlay-series", "T1"},
                          {"overlay-format", "raw"},
                          {"overlay-spacing", "2"},
                          {"overlay-origin", "1,2,-3"},
                          {"overlay-unit", "um"},
                          {"checksum", "0123abcd"},
                          {"overlay-checksum", "00000001"},
                          {"channel", "1"},
                          {"time", "2"},
                          {"quantity", "mri"},
                          {"missing", "-1"},
                          {"overlay-channel", "1"},
                          {"overlay-time", "2"},
                          {"overlay-quantity", "mri"},
                          {"overlay-missing", "-1"},
                          {"overlay-dims", "4x5x6"},
                          {"overlay-type", "uint8"},
                          {"overlay-endian", "big"},
                          {"overlay-offset", "16"},
                          {"overlay-mode", "colour"},
                          {"overlay-filter", "linear"},
                          {"overlay-transfer", "5:1,0,0,1"},
                          {"overlay-opacity-length", "7"},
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
                          {"grey-slices", "off"},
                          {"orientation", "on"},
                          {"axes", "on"},
                          {"scale-bar", "on"},
                          {"colour-bar", "on"}};
  const Scene scene = scene_from(typed);
  const Settings written = settings_of({scene, applied(typed).device});
  const Settings plain = settings_of({scene_from({})});
  for (const Setting& each : all_settings()) {
    if (each.key == "sharing") continue;
    ASSERT_TRUE(written.contains(each.key)) << each.key;
    EXPECT_TRUE(!plain.contains(each.key) || plain.find(each.key)->second != written.find(each.key)->second)
        << each.key;
  }
  EXPECT_TRUE(scene_from(written) == scene);
  EXPECT_EQ(applied(written).device.max_memory, size_t{3} << 29);
  EXPECT_EQ(scene.clips[1], glm::dvec4(0, 1, 1, -2));
  EXPECT_TRUE(scene.crop == (Crop{{0, 0.1, 0}, {0.5, 1, 1}}));
}

TEST(Settings, LaterChoicesDropWhatTheyMakeStale) {
  const Settings saved = settings_of({scene_from({{"ortho", "5"}, {"opacity-length", "9"}})});
  EXPECT_EQ(scene_from(merged(saved, {{"transfer", "0:1,1,1,1"}})).transfer.opacity_length, 1);
  EXPECT_EQ(scene_from(merged(saved, {{"step", "1"}})).transfer.opacity_length, 9);
  EXPECT_EQ(scene_from(merged(saved, {{"fov", "50"}})).camera.ortho, 0);
  EXPECT_EQ(scene_from(merged(saved, {{"iso", "3"}})).mode, Mode::iso);
  EXPECT_EQ(scene_from(merged(saved, {{"iso", "3"}, {"mode", "mip"}})).mode, Mode::mip);
  EXPECT_EQ(scene_from(merged(saved, {{"eye", "3.5,3.5,40"}})).camera.up, glm::dvec3(0, 1, 0));
}

TEST(Settings, ListsMayBeTypedInManyWays) {
  for (const char* text :
       {"1.5,-2,3", " 1.5, -2, 3 ", "1.5 -2 3", "(1.5, \u22122, +3)", "1,5;-2;3", "[15D-1,-2.,3e0]"}) {
    EXPECT_EQ(scene_from({{"crosshair", text}}).crosshair, glm::dvec3(1.5, -2, 3)) << text;
  }
  EXPECT_NE(message_of([] { scene_from({{"particle-count", "1,000"}}); }).find("ambiguous"), std::string::npos);
}

TEST(Settings, ACopiedCommandIsQuotedForTheShell) {
  const Scene scene{.source = {"-it's $x.nii"}, .transfer = {{{0, {0, 0, 0, 0}}, {2.5, {1, 1, 1, 0.5}}}}, .step = 1};
  EXPECT_EQ(
      as_command({scene}, {30, 20}),
      "splinecast render './-it'\\''s $x.nii' -o picture.png --size 30x20 --edge natural --eye 0,-1,0 "
      "--target 0,0,0 --up 0,0,1 --fov 30 --mode composite --transfer '0:0,0,0,0;2.5:1,1,1,0.5' --step 1 --cell on");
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
