// Enumerations as users type them. An enumeration takes part by overloading `names_of`, in the order of its values.
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace splinecast {

using Names = std::span<const std::string_view>;

// In any letter case, and with `_` for `-`.
std::optional<size_t> find_name(Names names, std::string_view text);
// Fails as wrong usage, naming `what` and the choices.
size_t require_name(Names names, std::string_view text, std::string_view what);

template <typename Enum>
std::string_view name(Enum value) {
  return names_of(value)[static_cast<size_t>(value)];
}

template <typename Enum>
Enum parse_name(std::string_view text, std::string_view what) {
  return static_cast<Enum>(require_name(names_of(Enum{}), text, what));
}

#define SPLINECAST_NAMES(Enum, ...)                            \
  inline Names names_of(Enum) {                                \
    static constexpr std::string_view names[] = {__VA_ARGS__}; \
    return names;                                              \
  }

}  // namespace splinecast
