#include "base/numbers.h"

#include <gtest/gtest.h>

#include <cmath>

#include "base/text.h"

namespace splinecast {

TEST(Numbers, EverySpellingGivesTheSameDouble) {
  for (const char* text : {"-0.00125", " -.125E-2\t", "-1.25d-3", "-1.25D-03", "-1.25-003", "\u22121.25e-3"}) {
    EXPECT_EQ(parse_number(text), -0.00125) << text;
  }
  EXPECT_EQ(parse_number("+1,5", ','), 1.5);
  EXPECT_EQ(parse_number("1.0+999"), HUGE_VAL);
  EXPECT_TRUE(std::isnan(*parse_number("NaN")));
  EXPECT_EQ(parse_integer("1.2e3"), 1200);
}

TEST(Numbers, NearMissesAreNoNumbers) {
  for (const char* text : {"", "+", "+-1", "1,5", "1.0-2.0", "1.0-100.5", "12-345", "1e5-100", "1D", "0x10", "1 2"}) {
    EXPECT_FALSE(parse_number(text)) << text;
  }
  EXPECT_FALSE(parse_integer("1.5"));
  EXPECT_FALSE(parse_integer("1e19"));
}

TEST(Text, OnlyWellFormedVisibleCharactersArePrintable) {
  EXPECT_EQ(printable("\u00c5 \u6f22 %s"), "\u00c5 \u6f22 %s");
  EXPECT_EQ(printable("\x1b\xc2\x9b\xc0\xaf\xe6\xbc"), R"(\x1b\xc2\x9b\xc0\xaf\xe6\xbc)");
}

}  // namespace splinecast
