#include "io/volumes/data_files.h"

#include "base/numbers.h"
#include "base/text.h"
#include "io/input_limits.h"

namespace splinecast::io {
namespace {

constexpr auto hex_values = [] {
  std::array<int8_t, 256> values{};
  values.fill(-1);
  for (int8_t i = 0; i < 16; ++i) values["0123456789abcdef"[i]] = values["0123456789ABCDEF"[i]] = i;
  return values;
}();

Stream from_hex(Stream digits) {
  const uint64_t most_bytes = digits.most_left() / 2;
  auto pull = [shared = std::make_shared<Stream>(std::move(digits)), high = -1](char* bytes, size_t count) mutable {
    Stream& source = *shared;
    size_t given = 0;
    const uint64_t start = source.position();
    for (std::string_view text; given == 0 && !(text = source.peek(1)).empty();) {
      if (source.position() - start > max_line_bytes)
        fail("a run of blanks in the data passes the limit of {} bytes", max_line_bytes);
      size_t at = 0;
      int held = high;
      for (; at < text.size() && given < count; ++at) {
        const int8_t digit = hex_values[static_cast<unsigned char>(text[at])];
        if (digit < 0) {
          if (!is_blank(text[at])) fail("{} in the data is not hexadecimal", excerpt(text.substr(at, 1)));
        } else if (held < 0) {
          held = static_cast<uint8_t>(digit);
        } else {
          bytes[given++] = static_cast<char>(std::exchange(held, -1) << 4 | digit);
        }
      }
      high = held;
      source.consume(at);
    }
    return given;
  };
  return Stream({std::move(pull), most_bytes});
}

void skip_lines(Stream& stream, int64_t count) {
  const uint64_t start = stream.position();
  while (count > 0) {
    const std::string_view text = stream.peek(1);
    if (text.empty() || stream.position() - start > max_header_bytes)
      fail("the file is cut short in the lines to skip");
    const size_t end = text.find('\n');
    count -= end != text.npos;
    stream.consume(end == text.npos ? text.size() : end + 1);
  }
}

// At the first value, unless the data is the file's last bytes.
Stream open_data_file(const std::shared_ptr<const File>& file, const std::filesystem::path& path,
                      const DataFiles& files) {
  using enum DataFiles::Packing;
  // Raw samples may begin with any bytes, so only a detached file's name can say that it was compressed later.
  const bool packed_later = files.packing != compressed && plain_name(path).size() < path.filename().string().size();
  Stream stream = files.names.empty() || packed_later ? open_stream(file) : Stream(file);
  if (files.names.empty()) stream.skip(files.header_bytes);
  skip_lines(stream, files.line_skip);
  const bool skip_later = files.packing == compressed && files.skip_after_inflation;
  if (!skip_later && files.byte_skip > 0) stream.skip(files.byte_skip);
  if (files.packing == compressed) stream = decompress(std::move(stream));
  if (files.packing == hex) stream = from_hex(std::move(stream));
  if (skip_later && files.byte_skip > 0) stream.skip(files.byte_skip);
  return stream;
}

// `measured` is a second stream of the same bytes.
void skip_to_last_bytes(Stream& stream, Stream measured, uint64_t bytes) {
  stream.require(bytes);
  const uint64_t held = measured.drain(bytes + max_surplus_bytes);
  if (!stream.file() && held > bytes + max_surplus_bytes)
    fail("the data inflates to far more than the header describes");
  stream.skip(held - std::min(held, bytes));
}

}  // namespace

std::vector<std::string> listed_names(TextReader& text) {
  std::vector<std::string> names;
  while (auto name = text.filled_line()) {
    if (names.size() == max_files) text.fail("the list passes the limit of {} files", max_files);
    names.push_back(std::move(*name));
  }
  if (names.empty()) text.fail("the list of data files is empty");
  return names;
}

std::vector<std::string> numbered_names(std::string_view pattern, int64_t first, int64_t last, int64_t step) {
  std::string parts[2];  // before and after the number
  std::optional<std::string_view> width;
  for (size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] != '%' || pattern.substr(at).starts_with("%%")) {
      parts[width.has_value()] += pattern[at];
      at += pattern[at] == '%';
      continue;
    }
    const size_t letter = pattern.find_first_not_of("0123456789.", at + 1);
    if (width || letter == pattern.npos || letter - at > 4 ||
        std::string_view("diu").find(pattern[letter]) == pattern.npos) {
      fail("the file pattern {} must hold just one conversion, such as %03d", excerpt(pattern));
    }
    width = pattern.substr(at + 1, letter - at - 1);
    at = letter;
  }
  const int64_t count = step == 0 ? 0 : (last - first) / step + 1;
  if (!width || pattern.size() > max_word_bytes || count < 1 || count > static_cast<int64_t>(max_files)) {
    fail("the file pattern {} from {} to {} in steps of {} must name 1 to {} files", excerpt(pattern), first, last,
         step, max_files);
  }
  const bool zeros = width->starts_with('0') || width->find('.') != width->npos;
  const auto digits = std::min(parse_integer(width->substr(width->find('.') + 1)).value_or(1), 32LL);
  std::vector<std::string> names;
  for (int64_t number = first; names.size() < static_cast<size_t>(count); number += step) {
    names.push_back(parts[0] + (zeros ? fmt::format("{:0{}}", number, digits) : fmt::format("{:{}}", number, digits)) +
                    parts[1]);
  }
  return names;
}

std::unique_ptr<VolumeSource> open_data_files(const std::filesystem::path& header, const DataFiles& files,
                                              GridInfo info, const Layout& layout) {
  const size_t file_count = std::max<size_t>(files.names.size(), 1);
  const uint64_t share = layout.value_count() / file_count;
  if (share * file_count != layout.value_count() || (file_count > 1 && share % layout.dims.x != 0)) {
    fail("{} samples cannot be shared equally among {} data files", layout.value_count(), file_count);
  }
  if (files.line_skip < 0 || files.byte_skip < -1) fail("the number of lines or bytes to skip is negative");

  const bool detached = !files.names.empty();
  for (const std::string& name : files.names) info.files.push_back(find_companion(header.parent_path(), name));
  // The working folder may change before the values are read.
  std::vector<std::filesystem::path> paths = detached ? info.files : std::vector{header};
  for (auto& path : paths) path = absolute(path);

  StoredValues stored{.part_names = files.names, .order = files.order, .commas = true};
  if (files.packing == DataFiles::Packing::text)
    stored.first_line = 1 + files.line_skip + (detached ? 0 : files.header_lines);
  // A single file stays open, so that one saved over it later is not read with this header.
  stored.open = [paths, files, bytes = share * width_of(info.type),
                 kept = std::shared_ptr<const File>()](size_t index) mutable {
    const auto file = kept ? kept : std::make_shared<const File>(paths[index]);
    if (paths.size() == 1) kept = file;
    Stream stream = open_data_file(file, paths[index], files);
    if (files.byte_skip == -1) skip_to_last_bytes(stream, open_data_file(file, paths[index], files), bytes);
    return stream;
  };
  return open_array(std::move(info), layout, std::move(stored));
}

}  // namespace splinecast::io
