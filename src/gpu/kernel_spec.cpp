#include "gpu/kernel_spec.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "base/embedded.h"
#include "base/error.h"

namespace splinecast {
std::span<const EmbeddedFile> kernel_files();
}

namespace splinecast::gpu {
namespace {

// GLSL's `#line` takes no name, and Mesa drops its file number, so the line number carries the file's.
constexpr size_t lines_per_file = 1000;

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

// Joins embedded files and generated text into one source.
class Assembler {
 public:
  Assembler(Api api, bool mark_lines) : api_(api), mark_lines_(mark_lines) {}

  void add_file(const std::string& path) {
    if (!included_.insert(path).second) return;
    const auto files = kernel_files();
    const auto file = std::ranges::find(files, path, &EmbeddedFile::name);
    if (file == files.end()) fail("{}: no such kernel file", path);
    const size_t number = file - files.begin() + 1;

    mark(1, number, path);
    std::string_view rest = file->text;
    int open_conditions = 0;
    for (int line_number = 1; !rest.empty(); ++line_number) {
      const std::string_view line = take_line(rest);
      if (line.starts_with("#if")) ++open_conditions;
      if (line.starts_with("#endif")) --open_conditions;
      if (constexpr std::string_view include = "#include \""; line.starts_with(include)) {
        // The file would count as included even where the condition is false.
        if (open_conditions > 0) fail("{}:{}: #include inside #if", path, line_number);
        const std::string_view quoted = line.substr(include.size());
        add_file(fmt::format("kernels/{}", quoted.substr(0, quoted.find('"'))));
        mark(line_number + 1, number, path);
        continue;
      }
      if (!line.starts_with("#pragma once")) text_ += line;
      text_ += '\n';
    }
  }

  void add_generated(const std::string& text) {
    mark(1, 0, "generated");
    text_ += text;
  }

  const std::string& text() const { return text_; }

 private:
  void mark(int line, size_t file_number, std::string_view path) {
    if (!mark_lines_) return;
    text_ += api_ == Api::gl ? fmt::format("#line {}\n", file_number * lines_per_file + line)
                             : fmt::format("#line {} \"{}\"\n", line, path);
  }

  Api api_;
  bool mark_lines_;
  std::set<std::string> included_;
  std::string text_;
};

// Buffers, textures and pictures each count their bindings from 0, in the order of the slots.
std::string glsl_declarations(const KernelSpec& spec, bool pointers) {
  std::string text =
      fmt::format("layout(std140, binding = 0) uniform params_block {{ {} params; }};\n", spec.params_type);
  int buffers = 0;
  int textures = 0;
  int pictures = 0;
  for (const Slot& slot : spec.slots) {
    switch (slot.kind) {
      case Slot::Kind::read_buffer:
      case Slot::Kind::write_buffer:
        text += pointers && !slot.holds_structs()
                    ? fmt::format("uniform {}* {};\n", slot.element, slot.name)
                    : fmt::format("layout(std430, binding = {0}) {1}restrict buffer {2}_block {{ {3} {2}[]; }};\n",
                                  buffers++, slot.kind == Slot::Kind::read_buffer ? "readonly " : "", slot.name,
                                  slot.element);
        break;
      case Slot::Kind::picture:
        text +=
            fmt::format("layout(rgba8, binding = {}) writeonly restrict uniform image2D {};\n", pictures++, slot.name);
        break;
      default:
        text += fmt::format("layout(binding = {}) uniform sampler{}D {};\n", textures++,
                            slot.kind == Slot::Kind::texture_2d ? 2 : 3, slot.name);
    }
  }
  return text;
}

std::string opencl_argument(const Slot& slot) {
  switch (slot.kind) {
    case Slot::Kind::read_buffer:
      return fmt::format("global const {}* restrict {}", slot.element, slot.name);
    case Slot::Kind::write_buffer:
      return fmt::format("global {}* restrict {}", slot.element, slot.name);
    case Slot::Kind::texture_2d:
      return "read_only image2d_t " + slot.name;
    case Slot::Kind::texture_3d:
      return "read_only image3d_t " + slot.name;
    case Slot::Kind::repeating_3d:
      return fmt::format("read_only image3d_t {0}, sampler_t {0}_sampler", slot.name);
    default:
      return "write_only image2d_t " + slot.name;
  }
}

std::string opencl_declarations(const KernelSpec& spec) {
  std::string resources = fmt::format("const {} params", spec.params_type);
  std::string pass = "params";
  for (const Slot& slot : spec.slots) {
    resources += ", " + opencl_argument(slot);
    pass += ", " + slot.name;
    if (slot.kind == Slot::Kind::repeating_3d) pass += ", " + slot.name + "_sampler";
  }
  return fmt::format("#define RESOURCES {}\n#define PASS {}\n", resources, pass);
}

}  // namespace

std::string kernel_source(const KernelSpec& spec, Api api, bool pointers) {
  const bool gl = api == Api::gl;
  if (spec.fragment && !gl) fail("{}: OpenCL has no fragment shaders", spec.file);
  std::string defines = fmt::format("#define GROUP_X {}\n#define GROUP_Y {}\n#define GROUP_Z {}\n", spec.group.x,
                                    spec.group.y, spec.group.z);
  for (const auto& [key, value] : spec.defines) defines += fmt::format("#define {} {}\n", key, value);

  Assembler source(api, true);
  source.add_file(gl ? "shaders/prelude.glsl" : "kernels/prelude.cl");
  if (pointers || !gl) source.add_file(gl ? "shaders/pointers.glsl" : "kernels/drivers.cl");
  source.add_generated(defines);
  source.add_file("kernels/" + spec.header);
  source.add_generated(gl ? glsl_declarations(spec, pointers) : opencl_declarations(spec));
  source.add_file("kernels/" + spec.file);
  source.add_file(!gl ? "kernels/entry.cl" : spec.fragment ? "shaders/fragment.glsl" : "shaders/compute.glsl");
  return (gl ? "#version 430\n" : "") + source.text();
}

std::string expand_includes(const std::string& path, Api api, bool mark_lines) {
  Assembler source(api, mark_lines);
  source.add_file(path);
  return source.text();
}

std::string name_files_in_opencl_log(std::string_view log, std::string_view source) {
  std::vector<std::string> places{""};  // by line of the source
  std::string_view file;
  for (int number = 1; !source.empty(); ++number) {
    const std::string_view line = take_line(source);
    places.push_back(fmt::format("{}:{}", file, number));
    if (constexpr std::string_view mark = "#line "; line.starts_with(mark)) {
      const char* after = std::from_chars(line.data() + mark.size(), line.data() + line.size(), number).ptr;
      file = {after + 2, &line.back()};
      --number;
    }
  }
  std::string named;
  while (!log.empty()) {
    std::string_view line = take_line(log);
    if (constexpr std::string_view whole = "<kernel>:"; line.starts_with(whole)) {
      size_t number = 0;
      const char* after = std::from_chars(line.data() + whole.size(), line.data() + line.size(), number).ptr;
      if (number > 0 && number < places.size()) {
        named += places[number];
        line.remove_prefix(after - line.data());
      }
    }
    named.append(line).push_back('\n');
  }
  return named;
}

std::string name_files_in_glsl_log(std::string_view log) {
  std::string named;
  while (!log.empty()) {
    std::string_view line = take_line(log);
    // Compilers write "0:LINE" or "0(LINE)".
    const size_t start = std::min(line.find("0:"), line.find("0("));
    if (start != std::string_view::npos) {
      size_t number = 0;
      const char* after = std::from_chars(line.data() + start + 2, line.data() + line.size(), number).ptr;
      if (const size_t file = number / lines_per_file; file >= 1 && file <= kernel_files().size()) {
        named += fmt::format("{}:{}", kernel_files()[file - 1].name, number % lines_per_file);
        line.remove_prefix(after - line.data());
        if (line.starts_with(')')) line.remove_prefix(1);
      }
    }
    named.append(line).push_back('\n');
  }
  return named;
}

}  // namespace splinecast::gpu
