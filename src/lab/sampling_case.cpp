#include "lab/sampling_case.h"

#include <algorithm>

#include "base/words.h"
#include "spline/device_grid.h"

namespace splinecast::lab {
namespace {

constexpr std::string_view measured_filters = "cubic, catmull-rom, bspline, linear or nearest";

const Factor& find_factor(std::string_view key) { return *std::ranges::find(sampling_factors(), key, &Factor::key); }

template <typename Enum>
Factor named_factor(const std::string& key, std::string help, Enum SamplingCase::* member) {
  return {key, "NAME", std::move(help),
          [=](SamplingCase& it, std::string_view text) { it.*member = parse_name<Enum>(text, "--" + key); },
          [=](const SamplingCase& it) { return std::string(name(it.*member)); }};
}

Factor counted_factor(const std::string& key, std::string help, int SamplingCase::* member, int low, int high) {
  return {key, "N", std::move(help),
          [=](SamplingCase& it, std::string_view text) {
            it.*member = static_cast<int>(about("--" + key, [&] { return integer_within(text, low, high); }));
          },
          [=](const SamplingCase& it) { return std::to_string(it.*member); }};
}

// Empty where the case can be run.
std::string_view conflict(const SamplingCase& it) {
  if (it.fetch == Fetch::automatic) return "a benchmark needs a fetch other than auto";
  if (it.storage == gpu::Format::rgba8) return "a volume is not stored as rgba8";
  if (!compatible(it.filter, it.fetch)) return "the hardware fetch cannot serve catmull-rom";
  if (it.storage != gpu::Format::r32f && !it.textured()) return "--storage needs the hardware or texture fetch";
  if (it.dimensions == 2 &&
      (it.fetch != Fetch::hardware || it.filter < Filter::linear || it.compute != Compute::value)) {
    return "--dimensions 2 needs --fetch hardware, --filter linear or nearest, and --compute value";
  }
  if (it.layout == BufferLayout::bricked && it.fetch != Fetch::buffer) return "--layout bricked needs the buffer fetch";
  if (it.order != Order::x &&
      (it.fetch == Fetch::hardware || it.fetch == Fetch::packed || it.storage == gpu::Format::rgba32f)) {
    return "--order needs the texture or buffer fetch, with one value a texel";
  }
  return {};
}

}  // namespace

const std::vector<Factor>& sampling_factors() {
  using Case = SamplingCase;
  static const std::vector<Factor> factors = {
      {"filter", "NAME", std::string(measured_filters) + ".",
       [](Case& it, std::string_view text) {
         it.filter = parse_name<Filter>(text, "--filter");
         if (it.filter == Filter::automatic || it.filter == Filter::log_cubic || it.filter == Filter::quintic)
           fail_usage("--filter: a benchmark takes {}", measured_filters);
       },
       [](const Case& it) { return std::string(name(it.filter)); }},
      named_factor("fetch", "hardware, texture, buffer or packed.", &Case::fetch),
      named_factor("compute", "gradient (with the value), or value alone.", &Case::compute),
      named_factor("pattern", "Rays along x, y or z, slanted rays, or random points.", &Case::pattern),
      counted_factor("grid", "Samples a side, from 16 to 1024.", &Case::grid, 16, 1024),
      named_factor("storage", "The texture's format: r8, r16, r16f, r32f or rgba32f.", &Case::storage),
      counted_factor("dimensions", "Of the texture: 2 or 3.", &Case::dimensions, 2, 3),
      {"group", "WxH", "The work-group's shape.",
       [](Case& it, std::string_view text) { it.group = about("--group", [&] { return size_within(text, 1024); }); },
       [](const Case& it) { return fmt::format("{}x{}", it.group.x, it.group.y); }},
      named_factor("order", "The innermost axis among the 64 reads: x, y or z.", &Case::order),
      named_factor("layout", "Of the buffer: linear, or bricked (4 x 4 x 4).", &Case::layout),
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
