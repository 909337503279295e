"""PDB, CIF and XYZ files, against the atoms that were written and against ASE."""
import gzip

import ase.build
import ase.io
import numpy as np
import pytest
from molecule_files import PEPTIDE, SALT, mmcif_text, pdb_text, xyz_text

ELEMENTS, POSITIONS = [site[5] for site in PEPTIDE], np.array([site[4] for site in PEPTIDE])
ROWS = [(element, *position) for element, position in zip(ELEMENTS, POSITIONS)]
CRYST1 = "CRYST1   30.000   40.000   50.000  90.00  90.00  90.00 P 21 21 21\n"


@pytest.fixture
def info_of(splinecast, tmp_path):
    def info(name, text, *options):
        (tmp_path / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
        return splinecast.json("info", tmp_path / name, *options)
    return info


def check(info, elements=ELEMENTS, positions=POSITIONS):
    assert [atom["element"] for atom in info["atoms"]] == elements and info["unit"] == "angstrom"
    np.testing.assert_allclose([atom["position"] for atom in info["atoms"]], positions, atol=1e-6)


@pytest.mark.parametrize("name, text", {
    "a.pdb": CRYST1 + pdb_text() + "END\n",
    "no-elements.pdb": pdb_text(elements=False),
    "windows.PDB": "\ufeff" + pdb_text().replace("\n", "\r\n"),
    "pdb1abc.ent.gz": pdb_text(),
    "alternatives.pdb": pdb_text(alternative="B") + pdb_text(alternative="C", shift=1),
    "a.cif": mmcif_text(),
    "a.cif.gz": mmcif_text(),
    "a.xyz": xyz_text(ROWS, "lattice=fcc"),
    "numbers.xyz": xyz_text([(ase.data.atomic_numbers[row[0]], *row[1:]) for row in ROWS]).replace(" ", "\t") + "\n\n",
    "labels.xyz": xyz_text([(f"{row[0].upper()}{i}", *row[1:]) for i, row in enumerate(ROWS)]),
    "rows.xyz": xyz_text(ROWS).split("\n", 2)[2],
    "columns.extxyz": "11\nProperties=id:I:1:pos:R:3:species:S:1\n" + "".join(
        f"7 {x} {y} {z} {element}\n" for element, x, y, z in ROWS),
}.items(), ids=lambda value: value if len(value) < 20 else "")
def test_atoms_are_read_as_programs_write_them(info_of, name, text):
    info = info_of(name, text)
    check(info)
    assert not info["periodic"] and not info["warnings"]


@pytest.mark.parametrize("name, text", {
    "a.pdb": "".join(f"MODEL {i}\n{pdb_text(shift=i)}ENDMDL\n" for i in range(3)) + "END\n",
    "a.cif": mmcif_text(models=3),
    "a.xyz": "".join(xyz_text([(e, x + i, y, z) for e, x, y, z in ROWS]) for i in range(3)) + "11\n\nC 0 0 0\n",
}.items(), ids=["pdb", "cif", "xyz"])
def test_models_are_times(info_of, name, text):
    first = info_of(name, text)
    check(first)
    assert first["times"] == 3
    check(info_of(name, text, "--time", "2"), positions=POSITIONS + [2, 0, 0])


@pytest.mark.parametrize("name", ["a.xyz", "a.cif"])
def test_a_crystal_from_ase_has_its_atoms_and_cell(splinecast, tmp_path, name):
    crystal = ase.build.bulk("ZnO", "wurtzite", a=3.25, c=5.2)
    crystal.translate([0.1, 0.2, 0.7])
    crystal.wrap()
    ase.io.write(tmp_path / name, crystal)
    info = splinecast.json("info", tmp_path / name)
    assert info["periodic"] and [atom["element"] for atom in info["atoms"]] == crystal.get_chemical_symbols()
    np.testing.assert_allclose([atom["position"] for atom in info["atoms"]], crystal.positions, atol=1e-4)
    np.testing.assert_allclose(info["cell"]["edges"], crystal.cell, atol=1e-4)


def test_a_sheet_gets_room_across_its_plane(info_of):
    info = info_of("a.xyz", xyz_text([("C", 0, 0, 0)], 'Lattice="2 0 0 0 3 0 0 0 0" pbc="T T F"'))
    assert info["periodic"] and np.diag(info["cell"]["edges"]).tolist() == [2, 3, 5]


@pytest.mark.parametrize("text", [SALT, SALT.replace("'F m -3 m'", """?
loop_ _symmetry_equiv_pos_as_xyz x,y,z 'x, y+1/2, z+1/2' 0.500+x,y,.5+z "X+1/2,Y+1/2,Z" -x,-y,-z""")],
                         ids=["named", "listed"])
def test_symmetry_fills_the_cell(info_of, text):
    found = {(atom["element"], *np.round(np.array(atom["position"]) / 2.82, 6))
             for atom in info_of("a.cif", text)["atoms"]}
    assert found == {("Cl" if sum(site) % 2 else "Na", *site) for site in np.ndindex(2, 2, 2)}


@pytest.mark.parametrize("name, text, cause", [
    ("a.pdb", pdb_text()[:119], "line 2: columns 31 to 54"),
    ("a.pdb", "HEADER\nEND\n", "no atoms"),
    ("a.cif", mmcif_text()[:-6], "last row of a loop"),
    ("a.cif", SALT.replace("F m -3 m", "Q 7"), "space group"),
    ("a.cif", SALT.replace("_cell_length_b", "_other"), "no cell"),
    ("a.xyz", "3\n\nO 0 0 0\n", "after 1 of 3 atoms"),
    ("a.xyz", "1\n\nO 0 0 0\nH 1 0 0\n", "more atoms than the count"),
    ("a.xyz", "1\n\nO 0,5 0 0\n", "line 3"),
    ("a.xyz", '1\nLattice="1 0 0 2 0 0 0 0 1"\nO 0 0 0\n', "no volume"),
], ids=range(9))
def test_a_broken_file_is_refused_with_the_cause(splinecast, tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    assert cause in splinecast("info", tmp_path / name, status=1).stderr


def test_names_from_force_fields_give_elements(info_of):
    names = [("1HB", "ALA", "H"), ("HE21", "GLN", "H"), ("CD", "PRO", "C"), ("CA", "CAS", "C"), ("PB", "ATP", "P"),
             ("SOD", "SOD", "Na"), ("CLA", "CLA", "Cl"), ("Na+", "Na+", "Na"), ("ZN", "ZN2", "Zn"), ("CO", "B12", "Co"),
             ("CL1", "LIG", "Cl"), ("BR2", "LIG", "Br"), ("DB2", "SER", "H"), ("OH2", "TIP", "O"), ("MW", "SOL", "X")]
    sites = [(name, residue, "A", i, (i, 0, 0), "") for i, (name, residue, _) in enumerate(names)]
    info = info_of("a.pdb", pdb_text(sites))
    assert [atom["element"] for atom in info["atoms"]] == [element for _, _, element in names]
    assert "no known element" in info["warnings"][0]


def test_a_deposited_model_has_the_atoms_that_ase_reads(splinecast, corpus):
    path = corpus.parent / "models" / "1orc.pdb"
    if not path.exists():
        pytest.skip("no folder of real models beside the volumes")
    first = [line[16] in " A" for line in path.read_text().splitlines() if line.startswith(("ATOM", "HETATM"))]
    atoms = ase.io.read(path, format="proteindatabank")[first]
    check(splinecast.json("info", path), atoms.get_chemical_symbols(), atoms.positions)
