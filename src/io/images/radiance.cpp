#include "io/images/radiance.h"

#include <array>
#include <cmath>
#include <fstream>

#include "base/error.h"
#include "base/text.h"
#include "base/words.h"
#include "platform/file.h"
#include "platform/file_guard.h"

namespace splinecast {
namespace {

// Three mantissas and their exponent.
using Rgbe = std::array<uint8_t, 4>;

uint8_t next_byte(std::streambuf& file) {
  const int byte = file.sbumpc();
  if (byte == EOF) fail("the file is cut short");
  return static_cast<uint8_t>(byte);
}

std::string next_line(std::streambuf& file) {
  std::string line;
  for (char letter = 0; (letter = static_cast<char>(next_byte(file))) != '\n'; line += letter) {
    if (line.size() > 4096) fail("a line of its header has no end");
  }
  return std::string(trim(line));
}

// A row is plain pixels, or else each of the four bytes in turn, in runs.
void read_row(std::streambuf& file, std::vector<Rgbe>& row) {
  for (uint8_t& byte : row[0]) byte = next_byte(file);
  const bool in_runs = row.size() >= 8 && row.size() < 32768 && row[0][0] == 2 && row[0][1] == 2 && row[0][2] < 128;
  for (size_t x = 1; x < row.size() && !in_runs; ++x) {
    for (uint8_t& byte : row[x]) byte = next_byte(file);
  }
  if (in_runs && size_t{256} * row[0][2] + row[0][3] != row.size()) fail("a row's length is not the picture's width");
  for (size_t part = 0; part < 4 && in_runs; ++part) {
    for (size_t x = 0; x < row.size();) {
      const size_t code = next_byte(file), count = code > 128 ? code - 128 : code;
      if (count == 0 || x + count > row.size()) fail("a run of pixels does not fit its row");
      const uint8_t first = next_byte(file);
      for (size_t i = 0; i < count; ++i) row[x++][part] = code > 128 || i == 0 ? first : next_byte(file);
    }
  }
}

FloatImage read_picture(std::streambuf& file, int most_width) {
  for (const uint8_t due : {'#', '?'}) {
    if (next_byte(file) != due) fail("it is not a Radiance picture (.hdr)");
  }
  next_line(file);
  for (std::string line; !(line = next_line(file)).empty();) {
    if (line.starts_with("FORMAT=") && !line.ends_with("rgbe")) fail("{} is not read; save it as RGBE", excerpt(line));
  }
  const std::string shape = next_line(file);
  const auto words = split_words(shape);
  if (words.size() != 4 || (words[0] != "-Y" && words[0] != "+Y") || words[2] != "+X")
    fail("its size is {}, and not of the form \"-Y 512 +X 1024\"", excerpt(shape));
  const glm::ivec2 size(integer_within(words[3], 1, 32768), integer_within(words[1], 1, 32768));

  const int factor = (std::max(size.x, size.y) - 1) / most_width + 1;
  FloatImage image{(size - 1) / factor + 1};
  image.pixels.resize(static_cast<size_t>(image.size.x) * image.size.y);
  std::vector<Rgbe> row(size.x);
  for (int y = 0; y < size.y; ++y) {
    read_row(file, row);
    const size_t start = static_cast<size_t>((words[0] == "-Y" ? y : size.y - 1 - y) / factor) * image.size.x;
    for (int x = 0; x < size.x; ++x) {
      // Radiance above 1e9 is no light that anyone has photographed.
      const float unit = row[x][3] == 0 ? 0 : std::ldexp(1.0F, std::min(row[x][3] - 136, 22));
      image.pixels[start + x / factor] += glm::vec4(glm::vec3(row[x][0], row[x][1], row[x][2]) * unit, 1);
    }
  }
  for (glm::vec4& pixel : image.pixels) pixel /= pixel.w;
  return image;
}

}  // namespace

FloatImage read_radiance(const std::filesystem::path& path, int most_width) {
  declare_input(path);
  const auto read = [&] {
    const io::File regular(path);  // refuses a pipe, and says why a file cannot be opened
    return read_picture(*std::ifstream(path, std::ios::binary).rdbuf(), most_width);
  };
  return about(path.string(), read, Error::Kind::failure);
}

}  // namespace splinecast
