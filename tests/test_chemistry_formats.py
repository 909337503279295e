"""Cube, XSF, VASP and OpenDX files, beyond what test_formats.py shows."""
import numpy as np
import pytest

import volume_files as files
from volume_files import CELL, FRAMES, IN_CELL, OBLIQUE, VALUES, affine, numbers, written, wrapped, xsf_grid, xsf_text

VOLUME = np.linalg.det(CELL)


def cube_text(samples, atoms="1", extra="", sign=1, shape=VALUES.shape):
    axes = "".join(f"{sign * count} " + numbers(step) for count, step in zip(shape, OBLIQUE[:3, :3].T))
    return f"\n\n{atoms} 10 -20 30 {extra}\n{axes}8 8.0 1.0 -2.0-3.0\n{samples}"


def test_cube_orbitals_with_a_wrapped_list(read, tmp_path):
    got = read(written(tmp_path / "a.cube", cube_text("3 11\n12 13\n" + numbers(FRAMES), "-1"))).check(FRAMES, OBLIQUE)
    assert got.info["quantity"] == "orbital"
    assert got.info["atoms"] == [{"element": "O", "position": [1, -2, -3]}]
    read(written(tmp_path / "a.cub", cube_text(numbers(FRAMES), extra="3"))).check(FRAMES)


def test_cube_with_negative_counts(read, tmp_path):
    path = written(tmp_path / "a.cube", cube_text(numbers(VALUES), sign=-1))
    got = read(path).check(VALUES, OBLIQUE)
    assert got.info["unit"] == "angstrom" and "--unit bohr" in got.warnings
    assert read(path, "--unit", "bohr").check(VALUES, OBLIQUE).info["unit"] == "bohr"


@pytest.mark.parametrize("title, quantity, unit", [
    ("Electron density from Total SCF Density", "electron-density", "e/bohr^3"),
    ("Spin density from Total SCF Density", "unknown", "e/bohr^3"),
    ("Electrostatic potential from Total SCF Density", "potential", "hartree/e"),
    ("Written by Splinecast: electron-density, values in e/angstrom^3", "electron-density", "e/angstrom^3"),
    ("Laplacian of the density", "unknown", ""),
    ("Charge density with a pseudopotential", "electron-density", "e/bohr^3"),
])
def test_cube_titles(splinecast, tmp_path, title, quantity, unit):
    info = splinecast.json("info", written(tmp_path / "a.cube", title + cube_text(numbers(VALUES))))
    by_title = info["quantity"] if "title" in info["quantity_reason"] else "unknown"
    assert (by_title, info["value_unit"] or "") == (quantity, unit)


def test_cube_with_its_loops_turned_round(read, tmp_path):
    comment = "OUTER LOOP: Z, MIDDLE LOOP: Y, INNER LOOP: X"
    read(written(tmp_path / "a.cube", comment + cube_text(numbers(VALUES.T)))).check(VALUES, OBLIQUE)


def test_fortran_numbers(read, tmp_path):
    path = written(tmp_path / "a.cube",
                   cube_text("1.5D+01 -.25d0 +3. 0.1-100-2.0E+00-3.0E+00\n ******** NaN", shape=(2, 2, 2)))
    due = np.reshape([15, -0.25, 3, 1e-101, -2, -3, np.nan, np.nan], (2, 2, 2))
    assert "asterisks" in read(path).check(due).warnings


def test_a_text_long_enough_for_several_threads(read, tmp_path):
    values = np.random.default_rng(2).normal(size=(8, 200, 200)).astype("f4")
    lines = numbers(values, form="{:.8E}").splitlines()
    path = tmp_path / "a.cube"
    read(written(path, cube_text("\r\n".join(lines), shape=values.shape))).check(values)
    lines[33333] = "******" + lines[33333][lines[33333].index(" "):]
    values.flat[6 * 33333] = np.nan
    read(written(path, cube_text("\n".join(lines), shape=values.shape))).check(values)
    lines[50000] = "oops"
    read.refuses(written(path, cube_text("\r\n".join(lines), shape=values.shape)), because='line 50008: "oops"')


@pytest.mark.parametrize("samples, cause", [
    ("1 2 3 4\n5 6 7,5 8", 'line 9: "7,5"'),
    ("1 2 3 4 5 6 7 8 9", "more samples"),
    ("1.00 2.00 3.00 4.00\n5.00", "cut short"),
])
def test_cube_faults_are_named(read, tmp_path, samples, cause):
    read.refuses(written(tmp_path / "a.cube", cube_text(samples, shape=(2, 2, 2))), because=cause)


def test_xsf_grids_beside_planes_and_old_keywords(read, tmp_path):
    plane = "BEGIN_BLOCK_DATAGRID_2D\nplane\n" + xsf_grid(VALUES[:, :, 0], CELL[:2],
                                                          name="2D_cut") + "END_BLOCK_DATAGRID_2D\n"
    text = xsf_text(*(xsf_grid(wrapped(FRAMES[..., i]), name=f"3D_x#{i}") for i in range(3)),
                    structure="DIM-GROUP\n3 1")
    old = text.replace("BEGIN_DATAGRID", "  DATAGRID").replace("BLOCK_DATAGRID_3D", "BLOCK_DATAGRID3D")
    got = read(written(tmp_path / "a.xsf", plane + old + plane)).check(FRAMES, IN_CELL)
    assert got.info["periodic"] and [atom["element"] for atom in got.info["atoms"]] == ["Ga", "As"]
    assert got.info["cell"]["edges"] == CELL.tolist()
    read.refuses(written(tmp_path / "a.xsf", plane), because="no 3D grid")


@pytest.mark.parametrize("structure, values, spans", [
    ("MOLECULE", wrapped(VALUES), CELL), ("CRYSTAL", wrapped(VALUES), CELL * 0.8),
], ids=["no crystal", "part of the cell"])
def test_xsf_that_is_not_periodic(read, tmp_path, structure, values, spans):
    got = read(written(tmp_path / "a.xsf", xsf_text(xsf_grid(values, spans, (1, 2, 3)), structure=structure)))
    assert not got.check(values, affine(spans.T / (np.array(values.shape) - 1), (1, 2, 3))).info["periodic"]


def test_xsf_crystal_that_leaves_out_the_repeated_planes(splinecast, read, tmp_path):
    """Also where the walls hold far less than the peak, as in a density."""
    peaked = VALUES.astype(float)
    peaked[3, 3, 2] = 1e6
    got = read(written(tmp_path / "a.xsf", xsf_text(xsf_grid(peaked)))).check(peaked, IN_CELL)
    assert got.info["periodic"] and "one period" in got.warnings
    wave = np.broadcast_to(np.cos(np.arange(8) * np.pi / 4)[:, None, None], (8, 8, 8))
    path = written(tmp_path / "a.xsf", xsf_text(xsf_grid(wave)))
    table = splinecast("sample", path, "--backend", "cpu", "--points", "-", input="2 0 0\n4 0 0\n8 0 0\n").stdout
    assert [float(row.split(",")[3]) for row in table.splitlines()[1:]] == pytest.approx([-1, 1, 1], abs=1e-6)


def test_xsf_grids_of_different_sizes(splinecast, read, tmp_path):
    path = written(tmp_path / "a.xsf", xsf_text(xsf_grid(VALUES), xsf_grid(VALUES[1:]), structure="MOLECULE"))
    read(path, "--frame", 1).check(VALUES[1:])
    assert "--frame 1" in splinecast("convert", path, "-o", tmp_path / "a.npy", status=1).stderr


def test_xsf_repeated_plane_is_counted_once(splinecast, tmp_path):
    values = np.broadcast_to(np.reshape([0, 1, 0, -1, 0], (5, 1, 1)), (5, 2, 2))
    path = written(tmp_path / "a.xsf", xsf_text(xsf_grid(values)))
    table = splinecast("sample", path, "--backend", "cpu", "--points", "-", input="1 0 0\n5 0 0\n").stdout
    assert [float(row.split(",")[3]) for row in table.splitlines()[1:]] == pytest.approx([1, 1], abs=1e-6)


def vasp_text(*grids, scale="1.0", cell=CELL, species="Ga_d/1a2b As\n", positions="Direct\n0 0 0\n0.25 0.5 0.75\n",
              between=""):
    return f"Ga As\n{scale}\n{numbers(cell, 3)}{species}1 1\n{positions}\n" + between.join(
        " 7 6 5\n" + numbers(grid.T, 10) for grid in grids)


@pytest.mark.parametrize("name, divisor", [
    ("PARCHG.0012.ALLK", VOLUME),
    ("chg", VOLUME),
    ("GaAs_chgcar.vasp", VOLUME),
    ("AECCAR0", VOLUME),
    ("LOCPOT_from_CHGCAR", 1),
    ("elfcar.1", 1),
])
def test_only_vasp_densities_are_divided(read, tmp_path, name, divisor):
    assert read(written(tmp_path / name, vasp_text(VALUES))).check(VALUES / divisor, IN_CELL).warnings == ""


@pytest.mark.parametrize("changes", [
    {"species": ""},
    {"scale": -VOLUME, "cell": CELL / 3},
    {"scale": "1 2 4", "cell": CELL / [1, 2, 4]},
    {
        "scale": 2, "cell": CELL / 2,
        "positions": "Selective dynamics\nCartesian\n0 0 0 T T F\n0.9375 0.875 2.25 F F F\n"
    },
], ids=["version 4", "volume", "three scales", "cartesian"])
def test_vasp_structures(read, tmp_path, changes):
    atom = read(written(tmp_path / "LOCPOT", vasp_text(VALUES, **changes))).check(VALUES, IN_CELL).info["atoms"][1]
    assert atom["element"] == "As" and atom["position"] == pytest.approx(np.array([0.25, 0.5, 0.75]) @ CELL)


def test_vasp_frames(read, tmp_path):
    read(files.chgcar(tmp_path / "CHGCAR", spin=True), "--frame", 1).check(-VALUES)
    grids = [VALUES + i for i in range(4)]
    read(written(tmp_path / "LOCPOT", vasp_text(*grids, between=" 0.1 0.2\n"))).check(np.stack(grids, -1))
    read(written(tmp_path / "CHG",
                 vasp_text(VALUES) + vasp_text(VALUES, scale=2)), "--frame", 1).check(VALUES / (8 * VOLUME))


def test_vasp_cut_between_its_grids(read, tmp_path):
    text = files.chgcar(tmp_path / "CHGCAR", spin=True).read_text()
    for end in ["augmentation occupancies   2", "5.0 6.0"]:
        read.refuses(written(tmp_path / "CHGCAR", text[:text.index(end)]), because="cut short")
    read.refuses(written(tmp_path / "CHGCAR", text[:text.index(" 0.6 0.6\n") + 9]), because="cut short")


def test_vasp_of_unknown_kind_says_so(read, tmp_path):
    assert "--format chgcar" in read(written(tmp_path / "difference.vasp", vasp_text(VALUES))).check(VALUES).warnings
    read(tmp_path / "difference.vasp", "--format", "CHG").check(VALUES / VOLUME)


def test_dx_as_other_programs_write_it(read, tmp_path):
    for array in ['type "float" rank 0 items 210 follows', "type double rank 0 times 210\ndata follows"]:
        got = read(written(tmp_path / "a.dx", files.dx_header(array) + numbers(VALUES, 3))).check(VALUES, OBLIQUE)
    assert (got.info["quantity"], got.info["value_unit"]) == ("potential", "kT/e")
    tensors = np.stack([FRAMES, -FRAMES], -2).reshape(7, 6, 5, 6)
    read(written(tmp_path / "a.dx", files.dx_header("rank 2 shape 2 3 data follows") + numbers(tensors))).check(tensors)
    cells = VALUES[1:, 1:, 1:]
    path = written(tmp_path / "a.dx", files.dx_header("type float items 120 data follows") + numbers(cells))
    read(path).check(cells, OBLIQUE @ affine([1, 1, 1], (0.5, 0.5, 0.5)))
    read.refuses(written(path, files.dx_header("items 200 data follows") + numbers(VALUES)), because="200 items")
