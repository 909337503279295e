"""Relaxation, against closed forms and against SciPy's minimiser in the analytic potential."""
import runpy
import subprocess
import sys

import grids
import numpy as np
import pytest
from conftest import ROOT
from PIL import Image
from scipy import optimize

pytestmark = pytest.mark.plain_build
BACKENDS = "cpu", "gl", "cl"
AFFINE = np.array([[0.125, 0.0625, 0, 50], [0, 0.11, 0, 0], [0, 0, 0.1, -1], [0, 0, 0, 1]])
SURFACE = "periodic", "periodic", "natural"


def surface(x, y, z):
    u, v = 2 * np.pi * np.tensordot(np.linalg.inv(24 * AFFINE[:2, :2]), [x - 50, y], 1)
    return np.stack([np.exp(-2 * z) * (1 + 0.05 * (np.cos(u) + np.cos(v) + np.cos(u + v))), -np.exp(-z),
                     np.sin(u) * np.exp(-z)], -1)


def bowl(curvatures=(1, 1, 1)):
    """With its bottom at (20, 20, 20)."""
    return np.tensordot(curvatures, (np.indices((41, 41, 41)) - 20.0) ** 2, 1) / 2


@pytest.mark.parametrize("backend, filter", [*((each, "cubic") for each in BACKENDS), ("cl", "quintic")])
def test_probes_follow_their_anchors_over_a_surface(package, backend, filter):
    field = package.Field(surface(*grids.grid_points((24, 24, 50), AFFINE)), AFFINE, components=True, edge=SURFACE,
                          backend=backend, filter=filter)
    random = np.random.default_rng(1)
    anchors = random.uniform(45, 55, (6, 1, 3)) * [1, 1, 0] + np.outer([4, 3.5, 3, 2.6], [0, 0, 1])
    weights, springs = random.uniform(0.5, 1, (6, 3)) * [1, 0.3, 0.1], np.array([0.5, 0.4, 0])
    end = field.relax(anchors[:, 0] - [0, 0, 2], anchors=anchors, stiffness=springs, bond=(20, 2), weights=weights,
                      tolerance=2e-5)
    assert end.converged.shape == (6, 4) and end.converged.all()
    for i, turn in np.ndindex(6, 4):
        def springs_energy(d):
            return springs @ (d * d) / 2 + 10 * (np.linalg.norm(d) - 2) ** 2

        best = optimize.minimize(lambda d: surface(*(anchors[i, turn] + d)) @ weights[i] + springs_energy(d),
                                 [0, 0, -2], tol=1e-8)
        np.testing.assert_allclose(end.positions[i, turn] - anchors[i, turn], best.x, atol=1e-3)
        np.testing.assert_allclose(end.energies[i, turn], best.fun, atol=1e-5)
        np.testing.assert_allclose(end.forces[i, turn], optimize.approx_fprime(best.x, springs_energy), atol=5e-4)
    assert np.abs((end.positions - anchors)[..., :2]).max() > 0.05


@pytest.mark.parametrize("backend", BACKENDS)
def test_any_units_a_narrow_valley_and_flags(package, backend):
    length, energy = 1e-10, 1e-19
    field = package.Field(bowl((1, 0.1, 0.01)) * energy, spacing=length, backend=backend)
    starts = np.array([[25, 14, 29], [22, 20, 20], [90, 0, 0]]) * length
    end = field.relax(starts, charge=[2, -1, 1], tolerance=1e-4 * energy / length)
    assert end.converged.tolist() == [True, False, False]
    np.testing.assert_allclose(end.positions / length, [[20, 20, 20], [40.5, 20, 20], [90, 0, 0]], atol=0.01)
    assert np.isnan(end.energies).tolist() == [False, False, True]
    assert not field.relax(starts[:1], steps=3, tolerance=1e-4 * energy / length).converged.any()
    # More steps than one launch takes.
    anchors = np.linspace([10, 20, 20], [30, 20, 20], 700)[None] * length
    dragged = field.relax(anchors[:, 0], anchors=anchors, stiffness=energy / length ** 2,
                          tolerance=1e-4 * energy / length)
    np.testing.assert_allclose(dragged.positions / length, (anchors / length + 20) / 2, atol=1e-3)


def test_the_offset_carries_over_and_keeps_a_probe_in_its_well(package):
    x = np.indices((81, 3))[0] * 0.05 - 2
    field = package.Field((x * x - 1) ** 2, spacing=0.05, origin=(-2, 0), precision="double")
    anchors = np.linspace([-0.5, 0.05], [0.5, 0.05], 11)
    end = field.relax([[-1, 0.05], [1, 0.05]], anchors=[anchors, anchors[::-1]], stiffness=0.5, tolerance=1e-10)
    assert end.converged.all() and (end.positions[0, :, 0] < -0.8).all() and (end.positions[1, :, 0] > 0.8).all()


def test_a_bond_that_starts_with_no_length_hangs_down(package):
    end = package.Field(np.zeros((9, 9, 9))).relax([4, 4, 6], bond=(2, 3))
    assert end.converged
    np.testing.assert_allclose(end.positions, [4, 4, 3], atol=1e-3)


@pytest.mark.parametrize("words, options", [
    ("position is not finite", {"positions": [[1, np.nan, 1]]}), ("anchor 0", {"anchors": [[np.inf, 1, 1]]}),
    ("anchors has the shape", {"anchors": np.ones((2, 4, 3))}), ("stiffness", {"stiffness": -1}), ("bond", {"bond": 3}),
    ("weights", {"weights": [1, 2]}), ("weight is not", {"weights": np.nan}), ("tolerance", {"tolerance": 0}),
    ("steps", {"steps": -1})])
def test_wrong_arguments(package, words, options):
    with pytest.raises(package.ArgumentError, match=words):
        package.Field(bowl()).relax(**{"positions": [[1, 1, 1]], **options})


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("filter", ["cubic", "quintic"])
def test_tracing_with_weights(package, backend, filter):
    parts = np.stack([bowl((1, 0, 0)), bowl((0, 1, 0)) + 1e5], -1)
    field = package.Field(parts, components=True, backend=backend, filter=filter)
    weights = np.array([[1, 4], [0.25, 0]])
    end = field.trace([[23, 22, 20]] * 2, dt=0.002, steps=1000, weights=weights)
    np.testing.assert_allclose(end.positions[:, :2], 20 + [3, 2] * np.cos(2 * np.sqrt(weights)), atol=1e-3)
    np.testing.assert_allclose(end.energies, weights @ [4.5, 2 + 1e5], atol=1e-3, rtol=0)


def test_the_command_line(splinecast, tmp_path, saved):
    volume = saved(np.stack([bowl((1, 0, 0)), bowl((0, 1, 0))], -1))
    (tmp_path / "anchors.csv").write_text("x,y,z\n24,26,9\n28,26,9\n22,22,22\n99,0,0\n")
    table = "x,y,z,w0,w1\n24,26,9,1,2\n22,22,22,3,0\n"
    report = splinecast.json("relax", volume, "--components", "--particles=-", "--anchors", tmp_path / "anchors.csv",
                             "--stiffness=1", input=table)
    assert (report["converged"], report["outside"]) == (3, 1)
    assert report["columns"] == "x y z energy fx fy fz converged steps".split()
    np.testing.assert_allclose([row[:8] for row in report["rows"][:3]],
                               [[22, 22, 9, 16, -2, -4, 0, 1], [24, 22, 9, 28, -4, -4, 0, 1],
                                [20.5, 22, 22, 1.5, -1.5, 0, 0, 1]], atol=1e-3)
    traced = splinecast("trace", volume, "--components", "--particles=-", "--dt=0.001", "--steps=1000",
                        input=table).stdout
    assert traced.startswith("x,y,z,vx,vy,vz,energy,w0,w1\n")
    np.testing.assert_allclose(grids.read_table(traced)[:, 0], 20 + [4, 2] * np.cos(np.sqrt([1, 3])), atol=1e-3)


def test_the_afm_example_agrees_with_the_analytic_potential(package, tmp_path):
    script = ROOT / "examples/afm/scan.py"
    subprocess.run([sys.executable, script, script.with_name("naphthalene.xyz"), "--pixels=32"],
                   cwd=tmp_path, check=True)
    assert np.ptp(np.array(Image.open(tmp_path / "afm.png"))) == 255
    scan, afm = np.load(tmp_path / "afm.npz"), runpy.run_path(str(script))
    atoms = package.read_atoms(script.with_name("naphthalene.xyz"))
    radii, depths = np.array([afm["LENNARD_JONES"][number] for number in atoms.numbers]).T
    reach, depth = radii + afm["LENNARD_JONES"][8][0], np.sqrt(depths * afm["LENNARD_JONES"][8][1])

    def potential(point):
        sixth = (reach / np.linalg.norm(point - atoms.positions, axis=1)) ** 6
        return depth @ (sixth * sixth - 2 * sixth)

    for pixel in (17, 13), (11, 18):
        offset, (k, length) = np.array([0, 0, -afm["BOND"][1]]), afm["BOND"]
        for tip, force in zip(scan["tips"][pixel], scan["forces"][pixel]):
            offset = optimize.minimize(lambda d: potential(tip + d) + np.dot(afm["SPRINGS"], d * d) / 2
                                       + k * (np.linalg.norm(d) - length) ** 2 / 2, offset, tol=1e-8).x
            np.testing.assert_allclose(force, -optimize.approx_fprime(tip + offset, potential)[2], atol=3e-4, rtol=0.01)
    # A force that falls by 1 for each angstrom of height stiffens the cantilever by that.
    shifts = afm["frequency_shifts"](afm["STEP"] * np.arange(30.0))
    np.testing.assert_allclose(shifts, afm["FREQUENCY"] / 2 / afm["CANTILEVER"], rtol=1e-9)
