// The Protein Data Bank's format of fixed columns. Only the records that place atoms are read, so a program's own way
// of writing the others does no harm.
#include <utility>

#include "base/numbers.h"
#include "base/text.h"
#include "io/volumes/atoms/residues.h"

namespace splinecast::io {
namespace {

// Columns count from 1, as in the format's description.
std::string pdb_field(std::string_view line, size_t first, size_t last) {
  return std::string(trim(line.substr(std::min(first - 1, line.size()), last + 1 - first)));
}

// Three numbers side by side. NaN where there is none.
glm::dvec3 pdb_triple(std::string_view line, size_t first, size_t width) {
  glm::dvec3 triple(0);
  for (int i = 0; i < 3; ++i, first += width)
    triple[i] = parse_number(pdb_field(line, first, first + width - 1)).value_or(NAN);
  return triple;
}

// `ended_chains` tells apart chains that have no name.
AtomSite pdb_site(const std::string& line, const TextReader& text, size_t ended_chains) {
  const glm::dvec3 position = pdb_triple(line, 31, 8);
  if (line.size() < 54 || !std::isfinite(position.x + position.y + position.z))
    text.fail("columns 31 to 54 hold {}, where three coordinates are due", excerpt(pdb_field(line, 31, 54)));
  const std::string chain = pdb_field(line, 22, 22), segment = pdb_field(line, 73, 76);
  return {.element = pdb_field(line, 77, 78),
          .name = pdb_field(line, 13, 16),
          .alternative = pdb_field(line, 17, 17),
          .residue_name = pdb_field(line, 18, 21),
          .residue = pdb_field(line, 23, 27),
          .chain = (chain.empty() ? std::to_string(ended_chains) : chain) + ' ' + segment,
          .position = position};
}

Structure read_pdb(TextReader& text, int model) {
  Structure structure{.models = 0};
  ResidueReader residues(structure);
  bool in_model = false;
  size_t ended_chains = 0;
  while (const auto line = text.line()) {
    text.restart_header();
    if (line->starts_with("ATOM") || line->starts_with("HETATM")) {
      structure.models += !std::exchange(in_model, true);
      if (structure.models == model + 1) residues.add(pdb_site(*line, text, ended_chains));
    } else if (const std::string record = pdb_field(*line, 1, 6);
               record == "END" || record == "ENDMDL" || record == "MODEL") {
      in_model = false;
    } else if (record.starts_with("TER")) {
      ++ended_chains;
    } else if (record == "CRYST1" && structure.models <= model + in_model) {
      structure.cell = cell_from(pdb_triple(*line, 7, 9), pdb_triple(*line, 34, 7));
    }
  }
  residues.finish();
  return structure;
}

bool resembles_pdb(std::string_view /*name*/, std::string_view head) {
  return head.starts_with("HEADER    ") || head.starts_with("ATOM  ") || head.find("\nATOM  ") != head.npos;
}

std::unique_ptr<VolumeSource> open_pdb(const Request& request) { return open_structure(request, read_pdb); }

}  // namespace

extern const Format pdb_format{.name = "pdb", .extensions = ".pdb .ent", .resembles = resembles_pdb, .open = open_pdb};

}  // namespace splinecast::io
