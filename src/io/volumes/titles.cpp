#include "io/volumes/titles.h"

#include "base/error.h"
#include "base/text.h"

namespace splinecast::io {

bool read_title(std::string_view title, GridInfo& info) {
  std::string text = lowercase(title);
  std::ranges::replace(text, '_', ' ');
  // These name a method, and not the values.
  for (const std::string_view method : {"pseudopotential", "pseudo-potential", "density functional"}) {
    for (size_t at = 0; (at = text.find(method, at)) != text.npos;) text.replace(at, method.size(), method.size(), ' ');
  }
  const auto mention = [&](std::initializer_list<std::string_view> words) {
    const auto* found =
        std::ranges::find_if(words, [&](std::string_view word) { return text.find(word) != text.npos; });
    return found == words.end() ? std::string_view() : *found;
  };
  const auto decide = [&](Quantity quantity, std::initializer_list<std::string_view> words) {
    if (mention(words).empty()) return false;
    info.quantity = quantity;
    info.quantity_reason = fmt::format("the title says \"{}\"", mention(words));
    return true;
  };
  if (decide(Quantity::potential, {"potential"}) ||
      decide(Quantity::orbital, {"orbital", "wavefunction", "wave function", "mo coefficients"}))
    return false;
  // Programs also name the density that they derived something else from.
  if (!mention({"gradient", "laplacian", "kinetic", "energy density", "localiz", "localis", "of states"}).empty())
    return false;
  if (mention({"spin", "difference", "deformation", "transition"}).empty())
    decide(Quantity::electron_density, {"density"});
  return !mention({"density"}).empty();
}

}  // namespace splinecast::io
