#include "spline/kernel_export.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <sstream>

#include "base/error.h"
#include "base/text.h"
#include "spline/device_grid.h"

namespace splinecast {
namespace {

// Names, comments, runs of blanks and single signs, which together are the whole of `source`.
std::vector<std::string_view> source_tokens(std::string_view source) {
  const auto in_name = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
  };
  std::vector<std::string_view> tokens;
  while (!source.empty()) {
    size_t length = 1;
    if (source.starts_with("//")) {
      length = std::min(source.find('\n'), source.size());
    } else if (in_name(source[0]) || is_blank(source[0])) {
      length =
          std::find_if_not(source.begin(), source.end(), is_blank(source[0]) ? is_blank : +in_name) - source.begin();
    }
    tokens.push_back(source.substr(0, length));
    source.remove_prefix(length);
  }
  return tokens;
}

struct DeclaredNames {
  std::set<std::string_view> macros;
  std::set<std::string_view> others;
};

DeclaredNames declared_names(std::vector<std::string_view> tokens) {
  std::erase_if(tokens, [](std::string_view token) { return is_blank(token[0]) || token.starts_with("//"); });
  DeclaredNames names{.others = {"grid", "GridBlock"}};
  for (size_t i = 1; i + 2 < tokens.size(); ++i) {
    if (tokens[i] == "define") names.macros.insert(tokens[i + 1]);
    if (tokens[i - 1] == "define") continue;
    const bool names_a_type = tokens[i] == "STRUCT" || (tokens[i] == "typedef" && tokens[i + 1] != "struct");
    if (names_a_type || tokens[i] == "FUNCTION" || tokens[i] == "constant") names.others.insert(tokens[i + 2]);
  }
  return names;
}

// Without the one-line macros and samplers that nothing uses, and without runs of empty lines.
std::string without_unused(const std::string& source) {
  const std::vector<std::string_view> tokens = source_tokens(source);
  std::string kept;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    const std::vector<std::string_view> words = split_words(line, "(");
    const size_t place = line.starts_with("#define ") ? 1 : line.starts_with("constant ") ? 2 : 0;
    const bool unused = place > 0 && !line.ends_with('\\') && std::ranges::count(tokens, words[place]) == 1;
    if (!unused && !(line.empty() && kept.ends_with("\n\n"))) kept.append(line).push_back('\n');
  }
  return kept.size() < source.size() ? without_unused(kept) : kept;
}

// With one underscore at its end.
std::string checked_prefix(std::string_view typed) {
  std::string prefix = std::string(typed) + (typed.ends_with('_') ? "" : "_");
  // GLSL reserves names that begin with gl_ or hold two underscores in a row.
  if (source_tokens(prefix).size() > 1 || std::isalpha(static_cast<unsigned char>(prefix[0])) == 0 ||
      prefix.find("__") != std::string::npos || lowercase(prefix).starts_with("gl_")) {
    fail_usage(
        "--prefix: '{}' cannot begin a name. Use letters, digits and single underscores, with a letter first, and not "
        "gl",
        printable(typed));
  }
  return prefix;
}

// Gives `prefix` to each name that `source` declares, and undefines its macros at the end. They keep a prefix of their
// own, so that none can meet one of the compiler's.
std::string keep_to_itself(std::string_view source, std::string_view prefix) {
  const std::vector<std::string_view> tokens = source_tokens(source);
  const DeclaredNames names = declared_names(tokens);
  const auto prefixed = [&](std::string_view name) {
    const bool capitals = std::ranges::none_of(name, [](char letter) { return letter >= 'a'; });
    return fmt::format("{}{}", names.others.contains(name) ? prefix : capitals ? "SPLINECAST_" : "splinecast_", name);
  };
  std::string text;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view token = tokens[i];
    // The prelude makes casts of `float(x)` and its like; the type itself stays as it is.
    const bool is_scalar = token == "float" || token == "double" || token == "int" || token == "uint";
    const bool called = i + 1 < tokens.size() && tokens[i + 1] == "(";
    const bool member = i > 0 && tokens[i - 1] == ".";
    const bool ours = names.others.contains(token) || (names.macros.contains(token) && (called || !is_scalar));
    text += ours && !member ? prefixed(token) : std::string(token);
  }
  text += '\n';
  for (const std::string_view macro : names.macros) text += fmt::format("#undef {}\n", prefixed(macro));
  return text;
}

struct GridAccess {
  std::string declaration;  // GLSL's global, or the macros that pass OpenCL's argument on
  std::string description;
};

GridAccess grid_access(const KernelExport& options) {
  const bool image = is_textured(options.fetch);
  const bool packed = options.fetch == Fetch::packed;
  constexpr std::string_view as_image = "one float channel, whose width is the array's last axis";
  if (options.language == Language::cuda && image) fail_usage("--language cuda takes --fetch buffer or packed");
  if (options.language != Language::glsl) {
    const std::string type =
        !options.grid_type.empty() ? options.grid_type
        : image
            ? "read_only image3d_t"
            : fmt::format("{}const float{}*", options.language == Language::opencl ? "global " : "", packed ? "4" : "");
    return {fmt::format(
                "#define RESOURCES {} grid\n#define PASS grid\n#define USER_GRID RESOURCES,\n#define USER_PASS PASS,\n",
                type),
            image ? fmt::format("`grid` is an image3d_t of {}", as_image)
                  : fmt::format("`grid` is a buffer of its bytes, as {}", type)};
  }
  if (image) {
    return {fmt::format("#define USER_GRID\n#define USER_PASS\nlayout(binding = {}) uniform sampler3D grid;\n",
                        options.binding),
            fmt::format("texture unit {} holds it as a 3D texture of {};\n// its filters are GL_LINEAR",
                        options.binding, as_image)};
  }
  return {fmt::format("#define USER_GRID\n#define USER_PASS\nlayout(std430, binding = {}) readonly buffer "
                      "GridBlock {{ {} grid[]; }};\n",
                      options.binding, packed ? "vec4" : "float"),
          fmt::format("shader storage binding {} holds its bytes", options.binding)};
}

std::string usage_comment(const KernelExport& options, const GridAccess& access, std::string_view prefix) {
  const bool glsl = options.language == Language::glsl;
  constexpr std::string_view titles[] = {"OpenCL C 1.2", "GLSL 4.30", "CUDA C++"};
  constexpr std::string_view jets = R"(//
// For second derivatives, and for the components that `coefficients --components` writes:
//
//   {prefix}Point {prefix}locate({ivec}3 dims, {vec}3 index)
//   {prefix}Point {prefix}locate_cell({ivec}3 dims, {ivec}3 cell, {vec}3 fraction)
//   {prefix}Jet {prefix}sample_component({grid}{prefix}Point point, int component)
//   {prefix}Jet {prefix}sample_weighted({grid}{prefix}Point point, int first, int count, {vec}4 weights)
//
// A Jet has `field`, as above, and the columns `hessian.by_x`, `hessian.by_y` and `hessian.by_z`, per voxel. A weighted
// sum takes up to four components. What you do not use of a Jet is not computed.
)";
  return fmt::format(
      fmt::runtime(
          std::string(
              R"(// Splinecast {version}'s sampler for {language}. MIT licence. It reads the array that this writes:
//
//   splinecast coefficients INPUT -o grid.npy --filter {filter} --fetch {fetch} --edge {edge0},{edge1},{edge2}
//
// Here {where}.
//
//   {vec}4 {prefix}sample({grid}{ivec}3 dims, {vec}3 index)
//   {vec}4 {prefix}sample_cell({grid}{ivec}3 dims, {ivec}3 cell, {vec}3 fraction)
//
// `dims` counts the volume's samples along x, y and z, without padding. Sample i sits at index i. The second form
// samples cell + fraction, and keeps its digits far from the origin. Both return the gradient per voxel in xyz and the
// value in w, or NaN outside the box, which runs from -0.5 to dims - 0.5 on an axis that is not periodic.
)")
              .append(options.fetch == Fetch::buffer ? jets : "")
              .append("\n")),
      fmt::arg("prefix", prefix), fmt::arg("version", SPLINECAST_VERSION),
      fmt::arg("language", titles[static_cast<size_t>(options.language)]), fmt::arg("filter", name(options.filter)),
      fmt::arg("fetch", name(options.fetch)), fmt::arg("edge0", name(options.edges[0])),
      fmt::arg("edge1", name(options.edges[1])), fmt::arg("edge2", name(options.edges[2])),
      fmt::arg("where", access.description), fmt::arg("vec", glsl ? "vec" : "float"),
      fmt::arg("ivec", glsl ? "ivec" : "int"), fmt::arg("grid", glsl ? "" : "grid, "));
}

}  // namespace

std::string exported_kernel(const KernelExport& options) {
  require_compatible(options.filter, options.fetch);
  const gpu::Api api = options.language == Language::opencl ? gpu::Api::cl : gpu::Api::gl;
  gpu::KernelSpec spec;
  add_sampler(spec, options.filter, options.fetch);
  for (int axis = 0; axis < 3; ++axis)
    spec.defines[fmt::format("PERIODIC_{}", "XYZ"[axis])] = options.edges[axis] == Edge::periodic;

  const GridAccess access = grid_access(options);
  constexpr const char* preludes[] = {"kernels/prelude.cl", "shaders/prelude.glsl", "kernels/prelude.cu"};
  std::string source = gpu::expand_includes(preludes[static_cast<size_t>(options.language)], api, false);
  if (options.language == Language::cuda) source += "typedef float scalar;\n";
  for (const auto& [macro, value] : spec.defines) source += fmt::format("#define {} {}\n", macro, value);
  source += access.declaration + gpu::expand_includes("kernels/core/exported.h", api, false);
  const std::string prefix = checked_prefix(options.prefix);
  return usage_comment(options, access, prefix) + keep_to_itself(without_unused(source), prefix);
}

}  // namespace splinecast
