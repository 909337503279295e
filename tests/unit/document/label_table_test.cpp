#include "document/label_table.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include <glm/geometric.hpp>

#include "document/load.h"

namespace splinecast {
namespace {

using LabelNames = std::map<Exact, std::string>;

class LabelTables : public testing::Test {
 protected:
  void SetUp() override { create_directory(folder_); }
  void TearDown() override { remove_all(folder_); }

  std::filesystem::path written(const std::string& name, const std::string& bytes) const {
    std::ofstream(folder_ / name, std::ios::binary) << bytes;
    return folder_ / name;
  }

 private:
  std::filesystem::path folder_ = testing::TempDir() + "label_tables_" + std::to_string(getpid());
};

TEST_F(LabelTables, AreReadAsEachProgramWritesThem) {
  const char* const texts[] = {
      ("# IDX -R- -G- -B- -A-- VIS MSH LABEL\n    2   255    0   51        1  1  1    \"Area 4\"\n"
       "  300     0  102  255     0.50  1  1    \"Pons, left\"\n"),
      "#No. Label Name:  R G B A\n\n2\tArea_4    255 0   51 0  # motor\n300 Pons,_left\t0\t102 255 0 2\n",
      "# Color table file\n2 Area_4 255 0 51 255\n300 Pons,_left 0 102 255 255",
      ("\"LabelValue\",\"Name\",\"Color_R\",\"Color_G\",\"Color_B\",\"Color_A\",\"Category_CodeValue\"\n"
       "2,\"Area 4\",255,0,51,255,\"123\"\n300,\"Pons, left\",0,102,255,255,\"\"\n"),
      "\xEF\xBB\xBFMy atlas;;;;\r\n;;;;\r\nName;Index;R;G;B\r\nArea 4;2;1;0;0,2\r\nPons, left;300;0;0,4;1\r\n",
      "index\tname\tcolor\n2\tArea 4\t#ff0033\n300\tPons, left\t#0066FF\n",
      "2,Area 4,255,0,51\r300,\"Pons, left\",0,102,255\r",
      "2\tArea 4\t255\t0\t51\t0\n300\tPons, left\t0\t102\t255\t0\n"};
  for (const char* text : texts) {
    SCOPED_TRACE(text);
    LabelTable table = read_label_table(written("table.txt", text));
    for (auto& entry : table.names) std::ranges::replace(entry.second, '_', ' ');
    EXPECT_EQ(table.names, (LabelNames{{2, "Area 4"}, {300, "Pons, left"}}));
    EXPECT_LT(glm::distance(table.colours.at(2), {1, 0, 0.2}), 1e-9);
    EXPECT_LT(glm::distance(table.colours.at(300), {0, 0.4, 1}), 1e-9);
  }
}

TEST_F(LabelTables, EitherOfMricronsFilesBringsTheOther) {
  std::string colours(768, '\0');
  colours[7] = colours[512 + 7] = '\xff';
  for (const auto& file :
       {written("aal.nii.txt", "2 Precentral_R 2002\r\n7 Vermis_10 9170\r\n\r\n"), written("aal.nii.lut", colours)}) {
    const LabelTable table = read_label_table(file);
    EXPECT_EQ(table.names, (LabelNames{{2, "Precentral_R"}, {7, "Vermis_10"}}));
    EXPECT_EQ(table.colours.at(7), glm::dvec3(1, 0, 1));
  }
}

TEST_F(LabelTables, NamesJoinThoseOfTheVolume) {
  const auto volume = written("a.seg.nrrd",
                              "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 1 1\nencoding: ascii\n"
                              "Segment0_ID:=a\nSegment0_LabelValue:=1\nSegment0_Name:=liver\n"
                              "Segment1_ID:=b\nSegment1_LabelValue:=2\nSegment1_Name:=Segment_2\n\n1 2\n");
  const Settings settings = settings_from({{"label-table", written("names.txt", "2 spleen\n").string()}});
  EXPECT_EQ(load_scene(volume.string(), settings, 1).scene.first().label_names,
            (LabelNames{{1, "liver"}, {2, "spleen"}}));
}

}  // namespace
}  // namespace splinecast
