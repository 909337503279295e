// The factors of the `sampling` suite, and their combinations.
#pragma once

#include <functional>
#include <glm/vec2.hpp>
#include <vector>

#include "data/options.h"
#include "gpu/resources.h"

namespace splinecast::lab {

enum class Compute { gradient, value };
SPLINECAST_NAMES(Compute, "gradient", "value")

enum class Pattern { x, y, z, slanted, random };
SPLINECAST_NAMES(Pattern, "x", "y", "z", "slanted", "random")

enum class Order { x, y, z };
SPLINECAST_NAMES(Order, "x", "y", "z")

enum class BufferLayout { linear, bricked };
SPLINECAST_NAMES(BufferLayout, "linear", "bricked")

struct SamplingCase {
  Filter filter = Filter::cubic;
  Fetch fetch = Fetch::packed;
  Compute compute = Compute::gradient;
  Pattern pattern = Pattern::slanted;
  int grid = 256;  // samples a side
  gpu::Format storage = gpu::Format::r32f;
  int dimensions = 3;
  glm::ivec2 group{8, 8};
  Order order = Order::x;
  BufferLayout layout = BufferLayout::linear;

  bool operator==(const SamplingCase&) const = default;
  bool textured() const { return is_textured(fetch); }
};

struct Factor {
  std::string key;
  std::string form;  // of one value, for help
  std::string help;
  std::function<void(SamplingCase&, std::string_view text)> set;  // fails as wrong usage
  std::function<std::string(const SamplingCase&)> get;
};

const std::vector<Factor>& sampling_factors();

// Factors' keys, each with values between commas. The first changes slowest.
using Choices = std::vector<std::pair<std::string, std::string>>;

struct LabelledCase {
  SamplingCase settings;
  std::string label;  // its value of each choice
};

// Every combination that can be run. Fails as wrong usage on a bad value, or where there is none.
std::vector<LabelledCase> combinations(const SamplingCase& base, const Choices& choices);

// The values that `choices` gives to `key`, each set on a default case; none where it is not chosen.
std::vector<SamplingCase> chosen_values(const Choices& choices, std::string_view key);

}  // namespace splinecast::lab
