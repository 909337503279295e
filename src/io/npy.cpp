#include "io/npy.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "io/input_limits.h"

namespace splinecast::io {
namespace {

constexpr std::string_view npy_signature = "\x93NUMPY";

// What follows a key of the header's Python dictionary, to the header's end.
std::string_view npy_entry(std::string_view dictionary, std::string_view key) {
  const size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == dictionary.npos) fail("the .npy header has no '{}'", key);
  return trim(dictionary.substr(colon + 1));
}

void read_npy_type(std::string_view entry, NpyHeader& header) {
  if (entry.starts_with('[')) fail("the array holds records; save one numeric field of them");
  const auto words = split_words(entry.substr(0, entry.find_first_of(",}")), "'\"");
  std::string_view code = words.empty() ? "" : words[0];
  header.encoding.order = code.starts_with('>') ? std::endian::big : std::endian::little;
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  std::optional<ScalarType> type;
  if (!code.empty()) {
    header.complex = code[0] == 'c';
    const char kind = header.complex ? 'f' : code[0] == 'b' ? 'u' : code[0];
    type = find_scalar_type(kind, parse_integer(code.substr(1)).value_or(0) / (header.complex ? 2 : 1));
  }
  if (!type)
    fail("the array's type {} is not supported: it must hold numbers of up to 64 bits, not objects or text",
         excerpt(code));
  header.encoding.type = *type;
}

}  // namespace

bool has_npy_signature(std::string_view head) { return head.starts_with(npy_signature); }

NpyHeader read_npy_header(Stream& stream) {
  if (!has_npy_signature(stream.peek(npy_signature.size()))) fail("not a .npy file: it lacks NumPy's signature");
  const int version = static_cast<unsigned char>(stream.read(8)[6]);
  if (version < 1 || version > 3) fail(".npy version {} is not supported, only 1 to 3", version);
  const size_t length = version == 1 ? load<uint16_t>(stream.read(2).data(), std::endian::little)
                                     : load<uint32_t>(stream.read(4).data(), std::endian::little);
  if (length > max_line_bytes) fail("the .npy header is longer than the limit of {} bytes", max_line_bytes);
  const std::string dictionary = stream.read(length);

  NpyHeader header;
  read_npy_type(npy_entry(dictionary, "descr"), header);
  const std::string_view order = npy_entry(dictionary, "fortran_order");
  header.fortran_order = order.starts_with("True");
  if (!header.fortran_order && !order.starts_with("False")) fail("'fortran_order' is neither True nor False");
  const std::string_view shape = npy_entry(dictionary, "shape");
  for (const std::string_view word : split_words(shape.substr(0, shape.find(')')), "(,L")) {  // Python 2 wrote 3L
    const auto size = parse_integer(word);
    if (!size || *size < 0) fail("the array's shape holds {}, which is no size", excerpt(word));
    header.shape.push_back(*size);
  }
  return header;
}

std::string npy_header(ScalarType type, std::span<const int64_t> shape, bool fortran_order) {
  std::string sizes;
  for (const int64_t size : shape) sizes += fmt::format("{}, ", size);
  const std::string dictionary = fmt::format("{{'descr': '{}{}{}', 'fortran_order': {}, 'shape': ({})}}",
                                             std::endian::native == std::endian::big ? '>' : '<', name(type)[0],
                                             width_of(type), fortran_order ? "True" : "False", sizes);
  constexpr char length = 118;
  return fmt::format("{}\1{}{}{}{:{}}\n", npy_signature, '\0', length, '\0', dictionary, length - 1);
}

}  // namespace splinecast::io
