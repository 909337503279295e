#include "io/volumes/atoms/residues.h"

#include <algorithm>

#include "base/text.h"
#include "data/bonds.h"
#include "data/elements.h"

namespace splinecast::io {
namespace {

// The first letters, in lower case: `ca` for `CA2+`, and `hb` for `1HB`.
std::string letters_of(std::string_view label) {
  const std::string text = lowercase(label);
  const size_t first = std::min(text.find_first_not_of("0123456789"), text.size());
  return text.substr(first, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz", first) - first);
}

// Files from simulations have no elements, and align names as they please: CA is mostly carbon, and HG hydrogen.
int element_of_site(const AtomSite& site) {
  if (!site.element.empty() && !is_digit(site.element[0])) {
    if (const int number = atomic_number(site.element)) return number;
  }
  const std::string name = letters_of(site.name);
  constexpr std::string_view inorganic[] = {"cl", "co", "cu", "ni", "se", "si"};
  const bool is_ion = name == letters_of(site.residue_name);
  const bool organic = name.find_first_of("hcnospd") == 0 && !is_ion && std::ranges::count(inorganic, name) == 0;
  return element_of_label(organic ? name.substr(0, 1) : name);
}

}  // namespace

int element_of_label(std::string_view label) {
  if (const int number = atomic_number(label)) return number;
  // Deuterium, ghost atoms, water in minerals, and CHARMM's ions.
  constexpr std::pair<std::string_view, int> aliases[] = {{"d", 1},    {"bq", 0},   {"wat", 8}, {"sod", 11},
                                                          {"pot", 19}, {"cal", 20}, {"ces", 55}};
  const std::string name = letters_of(label);
  for (const auto& [alias, number] : aliases) {
    if (name == alias) return number;
  }
  const int number = atomic_number(name.substr(0, 2));
  return number > 0 ? number : atomic_number(name.substr(0, 1));
}

bool ResidueReader::is_later_alternative(const AtomSite& site) {
  if (site.alternative.empty()) return false;
  const std::string residue = site.chain + '\n' + site.residue;
  return alternatives_.try_emplace(residue, site.residue_name).first->second != site.residue_name ||
         !alternatives_.try_emplace(residue + '\n' + site.name).second;
}

void ResidueReader::add(const AtomSite& site) {
  if (is_later_alternative(site)) return;
  const size_t index = structure_->atoms.size();
  const int number = element_of_site(site);
  structure_->add({number, site.position});
  if (residues_.empty() || site.residue != last_residue_ || site.chain != residues_.back().chain)
    residues_.push_back({site.chain, index});
  last_residue_ = site.residue;

  Residue& residue = residues_.back();
  residue.end = index + 1;
  residue.has_sugar |= site.name == "C4'" || site.name == "C4*";
  // The first nucleotide of a strand often has no phosphate.
  const bool stands_in = !residue.trace && (site.name == "O5'" || site.name == "O5*");
  if ((site.name == "CA" && number == 6) || site.name == "P" || stands_in) residue.trace = index;
}

void ResidueReader::finish() {
  std::vector<Atom>& atoms = structure_->atoms;
  // A lipid has an atom named P too.
  std::erase_if(residues_, [&](const Residue& residue) {
    return !residue.trace ||
           (atoms[*residue.trace].number != 6 && !residue.has_sugar && residue.end > residue.first + 1);
  });
  std::map<std::string, int> chains;
  for (size_t i = 1; i < residues_.size(); ++i) {
    const Residue &before = residues_[i - 1], &after = residues_[i];
    if (before.chain != after.chain || !are_trace_neighbours(atoms[*before.trace], atoms[*after.trace])) continue;
    const int chain = chains.try_emplace(after.chain, static_cast<int>(chains.size())).first->second;
    for (const Residue* residue : {&before, &after}) {
      for (size_t atom = residue->first; atom < residue->end; ++atom) atoms[atom].chain = chain;
      atoms[*residue->trace].on_trace = true;
    }
  }
}

}  // namespace splinecast::io
