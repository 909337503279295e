#include "lab/sampling_case.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/words.h"

namespace splinecast::lab {
namespace {

int whole_number(std::string_view text, int low, int high, std::string_view option) {
  const std::optional<double> number = typed_number(text);
  if (!number || *number != std::floor(*number) || *number < low || *number > high) {
    fail_usage("--{}: '{}' is not a whole number from {} to {}", option, text, low, high);
  }
  return static_cast<int>(*number);
}

const Factor& find_factor(std::string_view key) { return *std::ranges::find(sampling_factors(), key, &Factor::key); }

template <auto member>
void set_named(SamplingCase& settings, std::string_view text, std::string_view option) {
  settings.*member = parse_name<std::decay_t<decltype(settings.*member)>>(text, option);
}

template <auto member>
std::string get_named(const SamplingCase& settings) {
  return std::string(name(settings.*member));
}

// Empty where the case can be run.
std::string_view conflict(const SamplingCase& it) {
  if (it.fetch == Fetch::automatic) return "a benchmark needs a fetch other than auto";
  if (it.storage == gpu::Format::rgba8) return "a volume is not stored as rgba8";
  if (it.fetch == Fetch::hardware && it.filter == Filter::catmull_rom)
    return "the hardware fetch cannot serve catmull-rom";
  if (it.storage != gpu::Format::r32f && !it.textured()) return "--storage needs the hardware or texture fetch";
  if (it.dimensions == 2 && (it.fetch != Fetch::hardware || it.filter < Filter::linear || it.output != Output::value)) {
    return "--dimensions 2 needs --fetch hardware, --filter linear or nearest, and --output value";
  }
  if (it.layout == BufferLayout::bricked && it.fetch != Fetch::buffer) return "--layout bricked needs the buffer fetch";
  if (it.order != Order::x &&
      (it.fetch == Fetch::hardware || it.fetch == Fetch::packed || it.storage == gpu::Format::rgba32f)) {
    return "--order needs the texture or buffer fetch, with one value a texel";
  }
  return {};
}

}  // namespace

glm::ivec2 typed_shape(std::string_view text, int most, std::string_view option) {
  const auto sides = split_at(text, "xX");
  if (sides.size() != 2) fail_usage("--{}: '{}' is not of the form WxH", option, text);
  return {whole_number(sides[0], 1, most, option), whole_number(sides[1], 1, most, option)};
}

const std::vector<Factor>& sampling_factors() {
  using Case = SamplingCase;
  using Text = std::string_view;
  static const std::vector<Factor> factors = {
      {"filter", "NAME", "cubic, catmull-rom, bspline, linear or nearest.",
       [](Case& it, Text text) { set_named<&Case::filter>(it, text, "--filter"); }, get_named<&Case::filter>},
      {"fetch", "NAME", "hardware, texture, buffer or packed.",
       [](Case& it, Text text) { set_named<&Case::fetch>(it, text, "--fetch"); }, get_named<&Case::fetch>},
      {"output", "NAME", "gradient (with the value), or value alone.",
       [](Case& it, Text text) { set_named<&Case::output>(it, text, "--output"); }, get_named<&Case::output>},
      {"pattern", "NAME", "Rays along x, y or z, slanted rays, or random points.",
       [](Case& it, Text text) { set_named<&Case::pattern>(it, text, "--pattern"); }, get_named<&Case::pattern>},
      {"grid", "N", "Samples a side, from 16 to 1024.",
       [](Case& it, Text text) { it.grid = whole_number(text, 16, 1024, "grid"); },
       [](const Case& it) { return std::to_string(it.grid); }},
      {"storage", "NAME", "The texture's format: r8, r16, r16f, r32f or rgba32f.",
       [](Case& it, Text text) { set_named<&Case::storage>(it, text, "--storage"); }, get_named<&Case::storage>},
      {"dimensions", "N", "Of the texture: 2 or 3.",
       [](Case& it, Text text) { it.dimensions = whole_number(text, 2, 3, "dimensions"); },
       [](const Case& it) { return std::to_string(it.dimensions); }},
      {"group", "WxH", "The work-group's shape.",
       [](Case& it, Text text) { it.group = typed_shape(text, 1024, "group"); },
       [](const Case& it) { return fmt::format("{}x{}", it.group.x, it.group.y); }},
      {"order", "AXIS", "The innermost axis among the 64 reads: x, y or z.",
       [](Case& it, Text text) { set_named<&Case::order>(it, text, "--order"); }, get_named<&Case::order>},
      {"layout", "NAME", "Of the buffer: linear, or bricked (4 x 4 x 4).",
       [](Case& it, Text text) { set_named<&Case::layout>(it, text, "--layout"); }, get_named<&Case::layout>},
  };
  return factors;
}

std::vector<LabelledCase> combinations(const SamplingCase& base, const Choices& choices) {
  std::vector<LabelledCase> cases{{base}};
  for (const auto& [key, values] : choices) {
    const Factor& factor = find_factor(key);
    std::vector<LabelledCase> grown;
    for (const LabelledCase& stem : cases) {
      for (const std::string_view value : split_at(values, ",")) {
        LabelledCase next = stem;
        factor.set(next.settings, value);
        if (std::ranges::find(grown, next.settings, &LabelledCase::settings) != grown.end()) continue;
        const std::string_view unit = key == "grid" ? "^3" : key == "dimensions" ? "D" : "";
        next.label += fmt::format("{}{}{}", stem.label.empty() ? "" : " ", factor.get(next.settings), unit);
        grown.push_back(std::move(next));
      }
    }
    cases = std::move(grown);
  }
  const std::string_view last_conflict = conflict(cases.back().settings);
  std::erase_if(cases, [](const LabelledCase& it) { return !conflict(it.settings).empty(); });
  if (cases.empty()) fail_usage("no such case can be run: {}", last_conflict);
  return cases;
}

std::vector<SamplingCase> chosen_values(const Choices& choices, std::string_view key) {
  std::vector<SamplingCase> cases;
  const auto choice = std::ranges::find(choices, key, &Choices::value_type::first);
  if (choice == choices.end()) return cases;
  for (const std::string_view value : split_at(choice->second, ",")) find_factor(key).set(cases.emplace_back(), value);
  return cases;
}

}  // namespace splinecast::lab
