// From the rows of a PDB or mmCIF file to atoms in chains.
#pragma once

#include <map>

#include "io/volumes/atoms/structure.h"

namespace splinecast::io {

struct AtomSite {
  std::string element;  // may be empty
  std::string name;
  std::string alternative;  // empty for an atom with one location
  std::string residue_name;
  std::string residue;  // its number and insertion code
  std::string chain;
  glm::dvec3 position{0};
};

// From a symbol, or else from a force field's or a crystallographer's name for an atom, such as `OW` or `Cl2A`.
int element_of_label(std::string_view label);

// Takes sites in the file's order. Of an atom's alternative locations, it keeps the first.
class ResidueReader {
 public:
  explicit ResidueReader(Structure& structure) : structure_(&structure) {}

  void add(const AtomSite& site);
  // Marks the residues that are linked to a neighbour as parts of chains.
  void finish();

 private:
  struct Residue {
    std::string chain;
    size_t first = 0;  // atoms
    size_t end = 0;
    std::optional<size_t> trace;
    bool has_sugar = false;
  };

  bool is_later_alternative(const AtomSite& site);

  Structure* structure_;
  std::vector<Residue> residues_;
  std::string last_residue_;
  std::map<std::string, std::string> alternatives_;  // the residue's name, for each atom and residue that has several
};

}  // namespace splinecast::io
