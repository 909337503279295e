// Samples with no header. The options describe them, or else the file's name and size do.
#include "io/volumes/raw.h"

#include "base/numbers.h"
#include "base/text.h"
#include "io/input_limits.h"
#include "io/volumes/array_source.h"
#include "io/volumes/format.h"

namespace splinecast::io {
namespace {

// The first run of three or four numbers that `separator` joins, as in 256x256x128.
std::vector<int64_t> sizes_in_name(std::string_view name, char separator) {
  std::vector<int64_t> sizes;
  for (auto at = name.begin(); (at = std::find_if(at, name.end(), is_digit)) != name.end();) {
    const auto end = std::find_if_not(at, name.end(), is_digit);
    const std::string_view before(name.begin(), at), after(end, name.end());
    const bool ends_word = separator == '_' && !before.empty() && before.back() >= 'a' && before.back() <= 'z';
    const bool no_size = ends_word || before.ends_with("int") || before.ends_with("float") || after.starts_with("bit");
    if (!no_size) sizes.push_back(parse_integer({at, end}).value_or(0));
    at = end;
    if (!no_size && after.size() > 1 && after[0] == separator && is_digit(after[1])) continue;
    if (sizes.size() == 3 || (sizes.size() == 4 && separator == 'x')) return sizes;
    sizes.clear();
  }
  return {};
}

std::vector<int64_t> raw_sizes(std::string_view name) {
  const auto sizes = sizes_in_name(name, 'x');
  return sizes.empty() ? sizes_in_name(name, '_') : sizes;
}

bool resembles_raw(std::string_view name, std::string_view /*head*/) { return !sizes_in_name(name, 'x').empty(); }

struct RawPlan {
  ReadOptions options;
  int64_t frames = 1;
  bool type_from_size = false;
  bool compressed = false;

  Layout layout() const {
    Layout made{.dims = *options.dims};
    made.add_axis(Layout::by_grid, FrameAxis::Kind::time, frames);
    return made;
  }
};

void read_raw_name(const std::string& file_name, RawPlan& plan) {
  const auto sizes = raw_sizes(file_name);
  if (!plan.options.dims && !sizes.empty()) {
    Layout named{.dims = {sizes[0], sizes[1], sizes[2]}};
    if (sizes.size() == 4) named.add_axis(Layout::by_grid, FrameAxis::Kind::time, plan.frames = sizes[3]);
    named.value_count();
    plan.options.dims = named.dims;
  }
  std::string type, endian;
  std::string_view sign;
  for (const std::string_view word : split_words(file_name, "_-.,()[]")) {
    // Words that mean other things too are no evidence.
    const auto found =
        word == "single" || word == "half" ? std::nullopt : find_scalar_type(std::string(sign).append(word));
    if (found) type = name(*found);
    sign = word == "unsigned" || word == "signed" ? word : "";
    if (word == "be" || word == "msb" || word == "bigendian") endian = "big";
  }
  if (file_name.find("big_endian") != file_name.npos || file_name.find("big-endian") != file_name.npos) endian = "big";
  if (plan.options.type.empty()) plan.options.type = type;
  if (plan.options.endian.empty()) plan.options.endian = endian;
}

ScalarType raw_type(const std::string& text) {
  const auto type = find_scalar_type(text);
  return type ? *type : parse_name<ScalarType>(text, "--type");
}

// The size after the offset; of a compressed file, only as far as the plan could need.
uint64_t raw_bytes(const Request& request, const RawPlan& plan) {
  Stream stream = plan.compressed ? open_stream(request.path, request.progress.part(0, 0)) : Stream(request.path);
  stream.skip(plan.options.offset.value_or(0));
  if (plan.options.dims) stream.require(plan.compressed ? plan.layout().value_count() : 0);
  return stream.drain(plan.options.dims ? plan.layout().value_count() * sizeof(double) : max_whole_bytes);
}

RawPlan plan_raw(const Request& request) {
  RawPlan plan{request.options};
  read_raw_name(plain_name(request.path), plan);
  Stream stream(request.path);
  plan.compressed = is_compressed(stream);
  if (!plan.options.dims) return plan;

  // Samples may begin as a compressed file does. The name and the size tell them apart.
  const uint64_t count = plan.layout().value_count();
  if (plain_name(request.path) == lowercase(request.path.filename().string()) && stream.most_left() % count == 0)
    plan.compressed = false;
  if (plan.options.type.empty()) {
    const uint64_t bytes = raw_bytes(request, plan);
    const auto type = find_scalar_type(bytes / count > 2 ? 'f' : 'u', bytes / count);
    plan.type_from_size = type && bytes % count == 0;
    if (plan.type_from_size) plan.options.type = name(*type);
  }
  return plan;
}

std::unique_ptr<VolumeSource> open_raw(const Request& request) {
  const RawPlan plan = plan_raw(request);
  const ReadOptions& options = plan.options;
  if (!options.dims)
    fail("the size of a raw file is needed: give --dims X,Y,Z and --type, or name it like head_256x256x128_uint16.raw");
  const Layout layout = plan.layout();
  const std::string grid = fmt::format("{} x {} x {}", layout.dims.x, layout.dims.y, layout.dims.z);
  if (options.type.empty())
    fail("its {} bytes fit {} samples of no type: check --dims, and give --type or --offset", raw_bytes(request, plan),
         grid);

  constexpr std::string_view orders[] = {"little", "big"};
  const bool big = !options.endian.empty() && require_name(orders, options.endian, "--endian") == 1;
  GridInfo info{.unit = "voxel", .type = raw_type(options.type)};
  if (plan.type_from_size) {
    info.warnings.push_back(fmt::format("the type is guessed from the size as {}{}; --type and --endian override this",
                                        options.type,
                                        width_of(info.type) == 1 ? ""
                                        : big                    ? ", big-endian"
                                                                 : ", little-endian"));
  }
  StoredValues stored{.order = big ? std::endian::big : std::endian::little};
  stored.open = [file = std::make_shared<const File>(request.path), plan](size_t /*part*/) {
    Stream stream = plan.compressed ? open_stream(file) : Stream(file);
    stream.skip(plan.options.offset.value_or(0));
    return stream;
  };
  const auto refuse_surplus = [grid, type = info.type](Stream& rest, std::vector<std::string>& /*warnings*/) {
    if (const uint64_t surplus = rest.drain(max_surplus_bytes); surplus > 0) {
      fail(
          "it has {} bytes more than {} samples of {} need: check --dims and --type, or give --offset {} to skip a "
          "header, or --offset 0",
          surplus, grid, name(type), surplus);
    }
  };
  if (!options.offset) stored.check_rest = refuse_surplus;
  return open_array(std::move(info), layout, std::move(stored));
}

}  // namespace

RawGuess guess_raw_layout(const std::filesystem::path& path, const ReadOptions& options) {
  const Request request{path, options};
  const RawPlan plan = plan_raw(request);
  const uint64_t bytes = raw_bytes(request, plan);
  const auto type = find_scalar_type(plan.options.type);
  const bool known = plan.options.dims && type && !plan.type_from_size;
  return {plan.options, bytes + options.offset.value_or(0),
          known && plan.layout().value_count() * width_of(*type) == bytes};
}

extern const Format raw_format{.name = "raw", .extensions = ".raw", .resembles = resembles_raw, .open = open_raw};

}  // namespace splinecast::io
