"""Small files of atoms."""

# Name, residue, chain, residue number, position, element.
PEPTIDE = [("N", "CYS", "A", 1, (0, 1.4, 0), "N"), ("CA", "CYS", "A", 1, (0, 0, 0), "C"),
           ("HG", "CYS", "A", 1, (0, -3, 0), "H"), ("CA", "GLY", "A", 2, (3.8, 0, 0), "C"),
           ("CA", "GLY", "B", 1, (7.6, 0, 0), "C"), ("CA", "MSE", "B", 2, (11.4, 0, 0), "C"),
           ("SE", "MSE", "B", 2, (11.4, -3, 0), "Se"), ("CA", "CA", "B", 3, (6, 5, 0), "Ca"),
           ("FE", "HEM", "B", 4, (-110.5, -222.25, -333), "Fe"), ("NA", "HEM", "B", 4, (-110.5, -222.25, -331), "N"),
           ("OW", "SOL", "B", 5, (2, 5, 0), "O")]

SALT = """data_salt
_publ_section_title
;
 loop_ _cell_length_a 9
;
_cell_length_a 5.64(1)
_cell_length_b 5.64(1)
_cell_length_c 5.64(1)  # the angles are right by default
_symmetry_space_group_name_H-M 'F m -3 m'
loop_
_atom_site_label _atom_site_fract_x _atom_site_fract_y _atom_site_fract_z
Na1 0 0 0
Cl1 .5 .5
.5
"""


def pdb_text(sites=PEPTIDE, elements=True, alternative=" ", shift=0):
    return "".join(f"ATOM      1 {name:4}{alternative}{residue:>3} {chain}{number:4}    "
                   f"{x + shift:8.3f}{y:8.3f}{z:8.3f}" + (f"  1.00  0.00{element.upper():>12}\n" if elements else "\n")
                   for name, residue, chain, number, (x, y, z), element in sites)


def mmcif_text(sites=PEPTIDE, models=1):
    tags = "type_symbol label_atom_id label_comp_id label_asym_id label_seq_id Cartn_x Cartn_y Cartn_z"
    tags += " pdbx_PDB_model_num"
    return "data_test\nloop_\n" + "".join(f"_atom_site.{tag}\n" for tag in tags.split()) + "".join(
        f'{element} "{name}" {residue} {chain} {number} {x + model} {y} {z} {model + 1}\n'
        for model in range(models) for name, residue, chain, number, (x, y, z), element in sites)


def xyz_text(atoms, comment=""):
    return f"{len(atoms)}\n{comment}\n" + "".join("{} {} {} {}\n".format(*atom) for atom in atoms)
