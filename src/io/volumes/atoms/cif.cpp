// Crystallographic information files: mmCIF models, the Protein Data Bank's ligands, and small-molecule crystals.
#include <algorithm>
#include <gemmi/symmetry.hpp>
#include <glm/glm.hpp>

#include "base/numbers.h"
#include "base/text.h"
#include "io/volumes/atoms/cif_syntax.h"
#include "io/volumes/atoms/residues.h"

namespace splinecast::io {
namespace {

constexpr size_t most_symmetry_operations = 192;  // of any space group
constexpr double same_site = 0.3;                 // angstrom

// The first of some tags that has values. They are empty past its end, and where there is none.
class CifColumn {
 public:
  CifColumn(const CifBlock& block, std::initializer_list<std::string> tags) {
    for (const std::string& tag : tags) {
      const auto found = block.columns.find(tag);
      if (values_.empty() && found != block.columns.end() &&
          std::ranges::any_of(found->second, [](const std::string& value) { return !value.empty(); }))
        values_ = found->second;
    }
  }

  size_t size() const { return values_.size(); }
  std::string operator[](size_t row) const { return row < size() ? values_[row] : ""; }
  // NaN where it is none. An uncertainty may follow in brackets.
  double number(size_t row) const { return parse_number((*this)[row].substr(0, (*this)[row].find('('))).value_or(NAN); }

 private:
  std::span<const std::string> values_;
};

// From the tags `before` x `after`, and the same with y and z.
std::vector<glm::dvec3> cif_positions(const CifBlock& block, const std::string& before, const std::string& after = "") {
  const CifColumn x(block, {before + 'x' + after}), y(block, {before + 'y' + after}), z(block, {before + 'z' + after});
  std::vector<glm::dvec3> positions;
  for (size_t row = 0; row < x.size(); ++row) {
    const glm::dvec3 position = positions.emplace_back(x.number(row), y.number(row), z.number(row));
    if (!std::isfinite(position.x + position.y + position.z))
      fail("atom {}: {} stands where three coordinates are due", row + 1,
           excerpt(x[row] + ' ' + y[row] + ' ' + z[row]));
  }
  return positions;
}

std::optional<Cell> cif_cell(const CifBlock& block) {
  const auto number = [&](const std::string& name, double otherwise) {
    const CifColumn column(block, {"_cell_" + name});
    return column.size() > 0 ? column.number(0) : otherwise;
  };
  return cell_from({number("length_a", 0), number("length_b", 0), number("length_c", 0)},
                   {number("angle_alpha", 90), number("angle_beta", 90), number("angle_gamma", 90)});
}

void read_cif_model(const CifBlock& block, int model, Structure& structure) {
  const std::vector<glm::dvec3> positions = cif_positions(block, "_atom_site_cartn_");
  const CifColumn element(block, {"_atom_site_type_symbol"}),
      name(block, {"_atom_site_label_atom_id", "_atom_site_auth_atom_id", "_atom_site_label"}),
      alternative(block, {"_atom_site_label_alt_id"}),
      residue_name(block, {"_atom_site_label_comp_id", "_atom_site_auth_comp_id"}),
      residue(block, {"_atom_site_auth_seq_id", "_atom_site_label_seq_id"}),
      insertion(block, {"_atom_site_pdbx_pdb_ins_code"}),
      chain(block, {"_atom_site_auth_asym_id", "_atom_site_label_asym_id"}),
      model_name(block, {"_atom_site_pdbx_pdb_model_num"});
  ResidueReader residues(structure);
  std::map<std::string, int> models;
  for (size_t row = 0; row < positions.size(); ++row) {
    if (models.try_emplace(model_name[row], static_cast<int>(models.size())).first->second != model) continue;
    residues.add({element[row], name[row], alternative[row], residue_name[row], residue[row] + insertion[row],
                  chain[row], positions[row]});
  }
  residues.finish();
  structure.models = std::ssize(models);
}

void read_cif_ligand(const CifBlock& block, Structure& structure) {
  auto positions = cif_positions(block, "_chem_comp_atom_pdbx_model_cartn_", "_ideal");
  if (positions.empty()) positions = cif_positions(block, "_chem_comp_atom_model_cartn_");
  if (positions.empty()) positions = cif_positions(block, "_chem_comp_atom_");
  const CifColumn element(block, {"_chem_comp_atom_type_symbol"});
  for (size_t row = 0; row < positions.size(); ++row) structure.add({element_of_label(element[row]), positions[row]});
}

// gemmi takes only fractions, so the decimals that some programs write become 24ths.
gemmi::Op symmetry_operation(const std::string& text) {
  try {
    std::string fractions;
    for (size_t at = 0; at < text.size();) {
      const size_t end = std::clamp(text.find_first_not_of("0123456789.", at), at + 1, text.size());
      const std::string piece = text.substr(at, end - at);
      const double parts = 24 * parse_number(piece).value_or(0);
      if (parts > 2400 || std::abs(parts - std::round(parts)) > 0.1) fail("no shift of a space group");
      fractions += piece.find('.') == piece.npos ? piece : fmt::format("{:.0f}/24", parts);
      at = end;
    }
    return gemmi::parse_triplet(fractions);
  } catch (const std::runtime_error&) {
    fail("{} is no symmetry operation", excerpt(text));
  }
}

std::vector<gemmi::Op> cif_symmetry(const CifBlock& block, const Cell& cell, std::vector<std::string>& warnings) {
  const CifColumn listed(block, {"_space_group_symop_operation_xyz", "_symmetry_equiv_pos_as_xyz"});
  if (listed.size() > most_symmetry_operations) fail("there are more symmetry operations than any space group has");
  std::vector<gemmi::Op> operations(listed.size());
  for (size_t row = 0; row < listed.size(); ++row) operations[row] = symmetry_operation(listed[row]);
  if (!operations.empty()) return operations;

  const std::string name = CifColumn(block, {"_space_group_name_h-m_alt", "_symmetry_space_group_name_h-m",
                                             "_space_group_it_number", "_symmetry_int_tables_number"})[0];
  if (name.empty()) {
    warnings.emplace_back("the file names no symmetry, so only the atoms that it lists are in the cell");
    return {gemmi::Op::identity()};
  }
  // The angles tell rhombohedral axes from hexagonal ones.
  const auto degrees = [&](int one, int other) {
    return glm::degrees(std::acos(glm::dot(glm::normalize(cell.edges[one]), glm::normalize(cell.edges[other]))));
  };
  const gemmi::SpaceGroup* group = gemmi::find_spacegroup_by_name(name, degrees(1, 2), degrees(0, 1));
  if (!group) fail("the space group {} is not known, and its operations are not listed", excerpt(name));
  if (group->ext == '1' && name.find(':') == std::string::npos)
    warnings.push_back(fmt::format("the space group {} has two origins; the first is taken", excerpt(name)));
  return group->operations().all_ops_sorted();
}

// Fills the cell. Of disordered parts, the first is kept.
void read_cif_crystal(const CifBlock& block, Structure& structure) {
  const std::vector<glm::dvec3> sites = cif_positions(block, "_atom_site_fract_");
  if (sites.empty()) return;
  if (!structure.cell) fail("the atoms have fractional coordinates, but the cell's lengths and angles make no cell");
  const glm::dmat3& edges = structure.cell->edges;
  const auto operations = cif_symmetry(block, *structure.cell, structure.warnings);
  structure.periodic = glm::bvec3(true);
  const CifColumn element(block, {"_atom_site_type_symbol", "_atom_site_label"});
  const CifColumn disorder(block, {"_atom_site_disorder_group"});
  for (size_t row = 0; row < sites.size(); ++row) {
    if (std::abs(disorder.number(row)) > 1) continue;
    const glm::dvec3 site = sites[row];
    const int number = element_of_label(element[row]);
    std::vector<glm::dvec3> images;
    for (const gemmi::Op& operation : operations) {
      const auto [x, y, z] = operation.apply_to_xyz({site.x, site.y, site.z});
      const glm::dvec3 image = glm::fract(glm::dvec3(x, y, z));
      const auto is_same = [&](glm::dvec3 other) {
        return glm::length(edges * (image - other - glm::round(image - other))) < same_site;
      };
      if (std::ranges::any_of(images, is_same)) continue;
      images.push_back(image);
      structure.add({number, edges * image});
    }
  }
}

Structure read_cif_block(const CifBlock& block, int model) {
  Structure structure{.cell = cif_cell(block)};
  read_cif_model(block, model, structure);
  if (structure.atoms.empty()) read_cif_crystal(block, structure);
  if (structure.atoms.empty()) read_cif_ligand(block, structure);
  return structure;
}

bool is_about_atoms(std::string_view tag) {
  constexpr std::string_view starts[] = {"_atom_site_", "_cell_", "_chem_comp_atom_", "_space_group_", "_symmetry_"};
  return !tag.starts_with("_atom_site_aniso") &&
         std::ranges::any_of(starts, [&](std::string_view start) { return tag.starts_with(start); });
}

Structure read_cif(TextReader& text, int model) {
  const std::vector<CifBlock> blocks = parse_cif(text, is_about_atoms);
  for (const CifBlock& block : blocks) {
    Structure structure = read_cif_block(block, model);
    if (structure.atoms.empty()) continue;
    if (&block != &blocks.back())
      structure.warnings.push_back(fmt::format("the data blocks after {} are ignored", excerpt(block.name)));
    return structure;
  }
  return {};
}

bool resembles_cif(std::string_view /*name*/, std::string_view head) { return head.starts_with("data_"); }

std::unique_ptr<VolumeSource> open_cif(const Request& request) { return open_structure(request, read_cif); }

}  // namespace

extern const Format cif_format{
    .name = "cif", .extensions = ".cif .mmcif", .resembles = resembles_cif, .open = open_cif};

}  // namespace splinecast::io
