"""Atoms, bonds and cell edges in pictures, against closed forms."""
import numpy as np
import pytest
from drawing import BACKENDS, along
from molecule_files import PEPTIDE, mmcif_text, pdb_text, xyz_text

pytestmark = pytest.mark.parametrize("backend", BACKENDS)
BALL, BOND, VAN_DER_WAALS = 0.36, 0.12, 1.7  # of carbon


@pytest.fixture
def draw(studio, backend):
    def picture(text, size=64, name="a.xyz", **options):
        (studio.folder / name).write_text(text)
        return studio.draw(studio.folder / name, (size, size), backend=backend, refine=1, **options)
    return picture


def screen(size, height):
    """The rightward and upward coordinates of each pixel."""
    centres = (np.arange(size) + 0.5 - size / 2) * height / size
    return np.meshgrid(centres, -centres)


def check_silhouette(picture, inside):
    """`inside` is positive within the outline, in units in which 0.002 is rounding."""
    sure = np.abs(inside) > 0.002
    assert np.array_equal(picture.any(2)[sure], inside[sure] > 0) and (inside > 0).sum() > 20


@pytest.mark.parametrize("size", [24, 72, 300])  # drawn by a few lanes, by a team and by many
def test_a_sphere_has_its_outline_in_perspective(draw, size):
    centre = np.array([1.2, 3.0, -0.5])
    picture = draw(xyz_text([("C", *centre)]), size, atom_style="spheres", eye=(0, 0, 0), target=(0, 1, 0),
                   up=(0, 0, 1), fov=90)
    u, v = screen(size, 2)
    rays = np.stack([u, np.ones_like(u), v], 2)
    miss = np.linalg.norm(np.cross(rays, centre), axis=2) / np.linalg.norm(rays, axis=2)
    check_silhouette(picture, VAN_DER_WAALS - miss)


def test_an_eye_within_a_molecule_sees_what_is_beside_it(draw):
    """One atom reaches behind the eye and covers half the picture, one holds the eye, and one is wholly behind it."""
    centre = np.array([1.6, 0.7, 0])
    picture = draw(xyz_text([("C", *centre), ("C", 0, 0.1, 0), ("C", 0, -3, 0)]), 1500, atom_style="spheres",
                   eye=(0, 0, 0), target=(0, 1, 0), up=(0, 0, 1), fov=90)
    u, v = screen(1500, 2)
    ahead = (u * centre[0] + centre[1]) / np.hypot(1, np.hypot(u, v))
    check_silhouette(picture, ahead - np.sqrt(centre @ centre - VAN_DER_WAALS**2))


def test_a_bond_is_a_cylinder_in_the_colours_of_its_atoms(draw):
    text, view = xyz_text([("O", -0.4, -0.3, -0.3), ("N", 0.4, 0.3, 0.3)]), along(1, [0, 0, 0], 2)
    u, v = screen(128, 2)
    length, across = 0.8 * u + 0.6 * v, 0.8 * v - 0.6 * u
    to_atom = np.hypot(np.abs(length) - 0.5, across)
    picture = draw(text, 128, **view)
    check_silhouette(picture, np.maximum(BALL - to_atom, np.minimum(BOND - np.abs(across), 0.5 - np.abs(length))))
    check_silhouette(draw(text, 128, bonds="off", **view), BALL - to_atom)
    sticks = draw(text, 128, atom_style="sticks", **view)
    check_silhouette(sticks, 0.2 - np.hypot(np.maximum(np.abs(length) - 0.5, 0), across))
    # The halves meet in a circle, which is seen aslant.
    beyond = length + 0.6 / np.hypot(1, 0.6) * -np.sqrt(np.maximum(0.04 - across**2, 0))
    sure = sticks.any(2) & (np.abs(beyond) > 0.01)
    assert np.array_equal(sticks.argmax(2)[sure], np.where(beyond < 0, 0, 2)[sure])
    assert set(draw(text, colour="#00ff00", **view).argmax(2).flat) == {0, 1}


def test_solids_of_another_layer_lie_at_their_depths_in_a_slab(studio, backend):
    """The slab is in bohr and the molecule in angstrom. It absorbs half over each angstrom."""
    bohr = 0.529177
    slab, molecule = studio.folder / "slab.cube", studio.folder / "a.xyz"
    slab.write_text("\n\n0 -3.5 -3.5 -3.5\n8 1 0 0\n8 0 1 0\n8 0 0 1\n" + "1\n" * 512)
    molecule.write_text(xyz_text([("C", -0.75, 0.2, 0), ("C", 0.75, 0.2, 0)]))
    options = {"backend": backend, "shading": "off", "refine": 1, "opacity_length": 1 / bohr, "overlay": molecule,
               **along(1, [0, 0, 0], 3 / bohr)}
    bare = studio.draw(slab, (96, 96), transfer="0:0,0,0,0", **options)
    veiled = studio.draw(slab, (96, 96), transfer="0:0,0,1,.5", **options)
    u, v = screen(96, 3)
    squared = np.maximum(BALL**2 - (np.abs(u) - 0.75)**2 - v**2, np.where(np.abs(u) < 0.75, BOND**2 - v**2, -1))
    check_silhouette(bare, squared)
    through = 0.5**(4 * bohr + 0.2 - np.sqrt(np.maximum(squared, 0)))[:, :, None]
    expected = bare * through + np.multiply([0, 0, 255], 1 - through)
    assert np.abs(veiled - expected)[squared > 0.002].max() < 1.5


def test_bonds_cross_walls_and_join_repeats(draw):
    chain = xyz_text([("C", 0.4 - 3, 4, 4)], 'Lattice="1.5 0 0 0 8 0 0 0 8"')
    u, v = screen(96, 6)

    def outline(atoms):
        balls = BALL - np.min([np.hypot(u - 1.5 * i, v) for i in atoms], axis=0)
        ends = np.minimum(u - 1.5 * atoms[0], 1.5 * atoms[-1] - u) + 0.75
        return np.maximum(balls, np.minimum(BOND - np.abs(v), ends))

    view = {"cell": "off", **along(1, [0.4, 4, 4], 6)}
    check_silhouette(draw(chain, 96, **view), outline([0]))
    check_silhouette(draw(chain, 96, repeat="2x1x1", **view), outline([0, 1]))
    check_silhouette(draw(chain, 96, repeat="2x1x1", clip=(-1, 0, 0, -1), **view), outline([1]))
    check_silhouette(draw(chain, 96, repeat="4x1x1", crop="0,0.5,0,1,0,1", **view), outline([0, 1]))


def test_the_edges_of_a_cell_are_even_lines_at_any_scale(draw):
    cube = xyz_text([("C", 2, 2, 2)], 'Lattice="4 0 0 0 4 0 0 0 4"')
    for centre, height in [(np.array([2, 2, 2]), 5.1), (np.array([0.003, 0, 0.002]), 0.02)]:
        u, v = screen(64, height)
        x, z = np.abs(u + centre[0] - 2) - 2, np.abs(v + centre[2] - 2) - 2
        to_square = np.hypot(np.maximum(x, 0), np.maximum(z, 0)) - np.minimum(np.maximum(x, z), 0)
        check_silhouette(draw(cube, atoms="off", **along(1, centre, height)), (0.8 - to_square * 64 / height) / 20)


@pytest.mark.parametrize("name, write", [("a.pdb", pdb_text), ("a.cif", mmcif_text)])
def test_a_backbone_joins_each_chain_and_leaves_out_side_chains_and_water(draw, name, write):
    picture = draw(write(PEPTIDE[:8] + PEPTIDE[10:]), 96, name, atom_style="backbone", **along(2, [5.7, 0, 0], 16))
    u, v = screen(96, 16)
    x = 5.7 - u
    tubes = 0.55 - np.hypot(np.maximum(np.abs(np.abs(u) - 3.8) - 1.9, 0), v)
    check_silhouette(picture, np.maximum(tubes, 0.58 - np.hypot(x - 6, v - 5)))
    assert picture[48, 25].argmax() != picture[48, 70].argmax()


def test_an_atom_casts_a_shadow_in_the_studio(draw):
    """The light comes from the upper left, along (0.48, 0.64, -0.6), so the shadow falls on the middle atom."""
    frame = [("C", -8, -8, -8), ("C", 8, 8, 8), ("C", 0, 0, 0)]
    options = {"atom_style": "spheres", "shading": "studio", **along(1, [0, 0, 0], 2)}
    lit = draw(xyz_text(frame), 8, **options)
    shaded = draw(xyz_text([*frame, ("C", -3.4, -5.8, 4.2)]), 8, **options)
    assert shaded.mean() < 0.75 * lit.mean()
