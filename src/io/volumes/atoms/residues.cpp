#include "io/volumes/atoms/residues.h"

#include <algorithm>

#include "base/text.h"
#include "data/bonds.h"
#include "data/elements.h"

namespace splinecast::io {
namespace {

// Files from simulations have no elements, and align names as they please: CA is mostly carbon, and HG hydrogen.
int element_of_site(const AtomSite& site) {
  if (!site.element.empty() && !is_digit(site.element[0])) {
    if (const int number = atomic_number(site.element)) return number;
  }
  const std::string name =
      lowercase(site.name.substr(std::min(site.name.find_first_not_of("0123456789"), site.name.size())));
  if (lowercase(site.residue_name).starts_with(name) && name.size() > 1) {  // an ion
    constexpr std::pair<std::string_view, int> charmm_ions[] = {{"sod", 11}, {"pot", 19}, {"cal", 20}, {"ces", 55}};
    for (const auto& [ion, number] : charmm_ions) {
      if (name == ion) return number;
    }
    if (const int number = atomic_number(name)) return number;
  }
  const bool organic = name.find_first_of("hcnospd") == 0 && !name.starts_with("cl") && !name.starts_with("se");
  return element_of_label(name.substr(0, organic ? 1 : 2));
}

}  // namespace

int element_of_label(std::string_view label) {
  if (const int number = atomic_number(label); number > 0 || label.empty() || is_digit(label[0])) return number;
  if (const int number = atomic_number(label.substr(0, 2))) return number;
  return (label[0] | 0x20) == 'd' && (label.size() == 1 || label[1] != 'u') ? 1 : atomic_number(label.substr(0, 1));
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
