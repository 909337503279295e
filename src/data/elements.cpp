#include "data/elements.h"

#include <algorithm>
#include <gemmi/elem.hpp>

#include "base/names.h"
#include "base/numbers.h"

namespace splinecast {
namespace {

constexpr std::string_view element_symbols[] = {
    "X",  "H",  "He", "Li", "Be", "B",  "C",  "N",  "O",  "F",  "Ne", "Na", "Mg", "Al", "Si", "P",  "S",
    "Cl", "Ar", "K",  "Ca", "Sc", "Ti", "V",  "Cr", "Mn", "Fe", "Co", "Ni", "Cu", "Zn", "Ga", "Ge", "As",
    "Se", "Br", "Kr", "Rb", "Sr", "Y",  "Zr", "Nb", "Mo", "Tc", "Ru", "Rh", "Pd", "Ag", "Cd", "In", "Sn",
    "Sb", "Te", "I",  "Xe", "Cs", "Ba", "La", "Ce", "Pr", "Nd", "Pm", "Sm", "Eu", "Gd", "Tb", "Dy", "Ho",
    "Er", "Tm", "Yb", "Lu", "Hf", "Ta", "W",  "Re", "Os", "Ir", "Pt", "Au", "Hg", "Tl", "Pb", "Bi", "Po",
    "At", "Rn", "Fr", "Ra", "Ac", "Th", "Pa", "U",  "Np", "Pu", "Am", "Cm", "Bk", "Cf", "Es", "Fm", "Md",
    "No", "Lr", "Rf", "Db", "Sg", "Bh", "Hs", "Mt", "Ds", "Rg", "Cn", "Nh", "Fl", "Mc", "Lv", "Ts", "Og"};

}  // namespace

std::string_view element_symbol(int number) {
  return element_symbols[number > 0 && number < std::ssize(element_symbols) ? number : 0];
}

int atomic_number(std::string_view label) {
  if (const auto number = parse_integer(label)) {
    return *number > 0 && *number < std::ssize(element_symbols) ? static_cast<int>(*number) : 0;
  }
  const auto end =
      std::ranges::find_if_not(label, [](char letter) { return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z'; });
  return static_cast<int>(find_name(element_symbols, {label.begin(), end}).value_or(0));
}

double covalent_radius(int number) { return gemmi::Element(number).covalent_r(); }

double van_der_waals_radius(int number) {
  // The table's radii of many metals are no larger than their covalent ones.
  return std::max<double>(gemmi::Element(number).vdw_r(), covalent_radius(number) + 0.4);
}

bool is_metal(int number) { return gemmi::Element(number).is_metal(); }

}  // namespace splinecast
