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

Stream from_hex(Stream source) {
  const uint64_t most_bytes = source.most_left() / 2;
  auto pull = [source = std::move(source), high = -1](char* bytes, size_t count) mutable {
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
  return Stream({std::move(pull), most_bytes, [](Promise) { return true; }});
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

// One file, open at its share of the values.
class DataFile {
 public:
  DataFile(const Request& request, const DataFiles& files, size_t index, uint64_t count, const Progress& progress)
      : stream_(open(request, files, index, progress)), count_(count), bytes_(count * width_of(files.encoding.type)) {
    if (files.byte_skip == -1) {
      stream_.require(bytes_);
      const uint64_t held = open(request, files, index, {}).drain(bytes_ + max_surplus_bytes);
      if (!stream_.file() && held > bytes_ + max_surplus_bytes)
        fail("the data inflates to far more than the header describes");
      stream_.skip(held - std::min(held, bytes_));
    }
    if (files.packing == DataFiles::Packing::text) {
      text_.emplace(stream_, 1 + files.line_skip + (files.names.empty() ? files.header_lines : 0)).allow_commas();
      values = text_values(*text_, count);
    } else {
      values = binary_values(stream_, files.encoding, count);
    }
  }
  DataFile(const DataFile&) = delete;

  void rehearse() const { text_ ? rehearse_text(*text_, count_) : rehearse_binary(stream_, {bytes_}); }
  void close(FloatFrame& volume) {
    if (text_) note_overflows(volume, *text_);
    text_ ? check_end(volume, *text_) : check_end(volume, stream_);
  }

  Values values;

 private:
  static Stream open(const Request& request, const DataFiles& files, size_t index, const Progress& progress) {
    using enum DataFiles::Packing;
    Stream stream = files.names.empty() ? open_stream(request.path, progress, request.index)
                                        : open_detached(request, files, index, progress);
    if (files.names.empty()) stream.skip(files.header_bytes);
    skip_lines(stream, files.line_skip);
    const bool skip_later = files.packing == compressed && files.skip_after_inflation;
    if (!skip_later && files.byte_skip > 0) stream.skip(files.byte_skip);
    if (files.packing == compressed) stream = decompress(std::move(stream), request.index);
    if (files.packing == hex) stream = from_hex(std::move(stream));
    if (skip_later && files.byte_skip > 0) stream.skip(files.byte_skip);
    return stream;
  }

  static Stream open_detached(const Request& request, const DataFiles& files, size_t index, const Progress& progress) {
    const std::filesystem::path path = find_companion(request.path.parent_path(), files.names[index]);
    // Raw samples may begin with any bytes, so here only the name can say that they are compressed.
    const bool packed_later =
        files.packing != DataFiles::Packing::compressed && plain_name(path).size() < path.filename().string().size();
    return packed_later ? open_stream(path, progress, request.index) : Stream(path, progress);
  }

  Stream stream_;
  uint64_t count_;
  uint64_t bytes_;
  std::optional<TextReader> text_;
};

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

void read_data_files(FloatFrame& volume, const Request& request, const Layout& layout, const DataFiles& files) {
  const size_t file_count = std::max<size_t>(files.names.size(), 1);
  const uint64_t share = layout.value_count() / file_count;
  if (share * file_count != layout.value_count() || (file_count > 1 && share % layout.dims.x != 0)) {
    fail("{} samples cannot be shared equally among {} data files", layout.value_count(), file_count);
  }
  if (files.line_skip < 0 || files.byte_skip < -1) fail("the number of lines or bytes to skip is negative");
  volume.stored_type = name(files.encoding.type);

  const auto in_file = [&](size_t index, const auto& work) {
    if (files.names.empty()) return work();
    with_context("data file " + excerpt(files.names[index]), work);
  };
  // All are checked before the grid is allocated.
  for (size_t index = 0; index < file_count; ++index) {
    in_file(index, [&] {
      const DataFile checked(request, files, index, share, request.progress.part(0, 0));
      if (layout.is_large()) checked.rehearse();
    });
  }

  std::optional<DataFile> file;
  uint64_t done = 0;
  read_frame(volume, layout, request, [&](float* samples, size_t count) {
    while (count > 0) {
      const size_t index = done / share;
      const size_t part = std::min(count, share - done % share);
      in_file(index, [&] {
        if (done % share == 0) file.emplace(request, files, index, share, part_of(request.progress, index, file_count));
        file->values(samples, part);
        if ((done + part) % share == 0) file->close(volume);
      });
      done += part;
      count -= part;
      if (samples) samples += part;
    }
  });
}

}  // namespace splinecast::io
