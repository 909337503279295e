"""`trace` against closed forms."""
import json
import os
import pty
import re
import select
import signal
import subprocess
import time

import grids
import numpy as np
import pytest

BACKENDS = ["cpu", "gl", "cl"]
HEADER = "x,y,z,vx,vy,vz,charge,mass\n"


@pytest.fixture
def trace(splinecast, tmp_path):
    """Rows of position, velocity and energy. `potential` takes x, y and z from the grid's centre."""
    def run(potential, particles, dt, steps, *options, shape=(33, 33, 33), affine=np.eye(4)):
        affine = affine.copy()
        affine[:3, 3] = -affine[:3, :3] @ (np.array(shape) - 1) / 2
        volume = grids.write_nrrd(tmp_path / "field.nrrd", potential(*grids.grid_points(shape, affine)), affine)
        done = splinecast("trace", volume, "--particles", "-", "--dt", dt, "--steps", steps, "--json", *options,
                          input=HEADER + grids.as_text(particles))
        run.report, run.stderr = json.loads(done.stdout), done.stderr
        rows = np.array(run.report["rows"], float)
        np.testing.assert_array_equal(rows[:, 7:], np.array(particles, float)[:, 6:])
        return rows[:, :7]
    return run


def well(x, y, z):
    return (x * x + y * y + z * z) / 2


def ripples(x, y, z):
    return np.sin(x * np.pi / 4) * np.cos(y * np.pi / 4) + np.sin(z * np.pi / 4)


@pytest.mark.parametrize("backend, fetch", [("cpu", "auto"), ("gl", "buffer"), ("gl", "packed"), ("gl", "texture"),
                                            ("cl", "buffer"), ("cl", "packed")])
def test_a_harmonic_well_follows_its_closed_form(trace, backend, fetch):
    particles = np.array([[3, 0, 0, 0, 0, 0, 1, 1], [1, -2, 2.5, 1.5, 1, -0.5, 1, 1], [2, 1, 0, 0, 0, 1, 2, 8]])
    dt, steps = 2 * np.pi / 1000, 10250
    end = trace(well, particles, dt, steps, "--backend", backend, "--fetch", fetch, affine=grids.SKEWED)

    position, velocity, charge, mass = np.split(particles, [3, 6, 7], 1)
    rate = np.sqrt(charge / mass)
    cos, sin = np.cos(rate * dt * steps), np.sin(rate * dt * steps)
    np.testing.assert_allclose(end[:, :3], position * cos + velocity / rate * sin, atol=1e-3)
    np.testing.assert_allclose(end[:, 3:6], velocity * cos - position * rate * sin, atol=1e-3)
    energy = (mass * velocity ** 2 + charge * position ** 2).sum(1) / 2
    np.testing.assert_allclose(end[:, 6], energy, rtol=1e-4)
    assert trace.report["energy_drift"] == pytest.approx(np.abs(end[:, 6] - energy).max(), abs=1e-5)
    assert "energy drift" in trace.stderr and "warning" not in trace.stderr


@pytest.mark.parametrize("options", [("--filter", "catmull-rom"), ("--filter", "bspline"), ("--filter", "linear"),
                                     ("--backend", "gl", "--filter", "linear"),
                                     ("--backend", "gl", "--fetch", "hardware")])
def test_a_uniform_field_gives_a_parabola(trace, options):
    end = trace(lambda x, y, z: x - 2 * z, [[0, 0, 0, 1, 0.5, 0, -1, 2]], 0.01, 200, *options)
    np.testing.assert_allclose(end, [[3, 1, -2, 2, 0.5, -2, 1.25]], atol=0.05 if "hardware" in options else 1e-4)


@pytest.mark.parametrize("backend", BACKENDS)
class TestOnEachBackend:
    def test_damping_follows_its_closed_form(self, trace, backend):
        end = trace(well, [[3, 0, 0, 0, 0, 0, 4, 4]], 0.005, 1000, "--damping", 0.5, "--backend", backend)
        rate = np.sqrt(1 - 0.25 ** 2)
        assert end[0, 0] == pytest.approx(3 * np.exp(-1.25) * (np.cos(5 * rate) + np.sin(5 * rate) / 4 / rate),
                                          abs=1e-4)

    def test_far_travel_keeps_its_accuracy_and_is_not_wrapped(self, splinecast, trace, backend):
        if backend == "cl" and not splinecast.json("doctor")["cl"][0]["doubles"]:
            pytest.skip("this device has no doubles")
        start = np.array([[1e7 + 0.3, -2e6, 0.1, 0.37, -0.21, 1e-9, 1, 1]])
        end = trace(lambda x, y, z: 0 * x, start, 0.7, 100000, "--edge", "periodic", "--backend", backend,
                    shape=(5, 1, 3), affine=grids.SKEWED)
        np.testing.assert_allclose(end[:, :3], start[:, :3] + 70000 * start[:, 3:6], rtol=0, atol=1e-6)

    def test_whole_periods_away_the_motion_is_the_same(self, trace, backend):
        near = np.array([0.25, 1.5, -2, 1.5, 0.3, 0.8, 1, 1])
        shift = np.array([8e6, -16e5, 8, 0, 0, 0, 0, 0])
        end = trace(ripples, [near, near + shift], 0.02, 1000, "--edge", "periodic", "--backend", backend,
                    shape=(8, 8, 8))
        np.testing.assert_allclose(end[1] - shift[:7], end[0], atol=1e-6)
        assert np.abs(end[0, :3]).max() > 8 and trace.report["energy_drift"] < 1e-3

    def test_a_particle_stops_where_it_leaves(self, trace, backend):
        particles = [[0, 0, 0, 0, 0, 0, 1, 1], [0, 0, 0, 0, -3, 7, 0, 1], [9, 0, 0, 1, 0, 0, 1, 1],
                     [0, 0, 0, 0, 0, 1, 0, 1]]
        end = trace(lambda x, y, z: -x, particles, 0.01, 1000, "--edge", "natural,mirror,periodic", "--backend",
                    backend,
                    shape=(9, 9, 9))
        expected = [[4.5, 0, 0, 3, 0, 0, 0], [0, -4.5, 10.5, 0, -3, 7, 29], [9, 0, 0, 1, 0, 0, np.nan],
                    [0, 0, 10, 0, 0, 1, 0.5]]
        np.testing.assert_allclose(end, expected, atol=1e-4)
        assert (trace.report["left"], trace.report["outside"]) == (2, 1)
        assert "2 of 4 particles left" in trace.stderr and "1 of 4 particles started outside" in trace.stderr

    def test_a_hole_stops_only_the_particle_that_meets_it(self, trace, backend):
        particles = [[-6, 0, 0, 1, 0, 0, 1, 1], [-6, 5, 0, 1, 0, 0, 1, 1]]
        end = trace(lambda x, y, z: np.where(well(x, y, z) == 0, np.nan, 0), particles, 0.01, 1200, "--backend",
                    backend)
        np.testing.assert_allclose(end, [[-0.5, 0, 0, 1, 0, 0, np.nan], [6, 5, 0, 1, 0, 0, 0.5]], atol=0.011)
        assert trace.report["lost"] == 1

    def test_a_step_that_is_far_too_long_is_named_and_harmless(self, trace, backend):
        particles = [[1, 2, 3, 0, 0, 0, 10.0 ** power, 1] for power in (1, 5, 9, 60)] + [[1, 2, 3, 1e30, 0, 0, 1, 1]]
        end = trace(ripples, particles, 1, 50, "--edge", "periodic", "--backend", backend, shape=(8, 8, 8))
        assert np.isfinite(end[:, :6]).all() and trace.report["lost"] == 3
        assert "time step is too long" in trace.stderr

    def test_writing_a_trajectory_does_not_change_the_run(self, trace, backend, tmp_path):
        run = ripples, [[0.3, 1, 2, 0.9, 0.2, -1, 1, 1]], 0.03, 500, "--edge", "periodic", "--backend", backend
        whole = trace(*run, shape=(8, 8, 8))
        np.testing.assert_array_equal(trace(*run, "--every", 7, "--trajectory", tmp_path / "a.xyz", shape=(8, 8, 8)),
                                      whole)


def test_heavy_damping_is_stable_and_finds_the_minimum(trace):
    end = trace(lambda x, y, z: well(x - 1.3, y + 0.4, z), [[5, 5, 5, 9, 0, 0, 1, 1]], 0.1, 20000, "--damping", 50)
    np.testing.assert_allclose(end[0, :6], [1.3, -0.4, 0, 0, 0, 0], atol=1e-4)


def test_an_electron_in_si_units(trace):
    charge, mass, field = -1.602e-19, 9.109e-31, 1e9
    end = trace(lambda x, y, z: field * x, [[0, 0, 0, 0, 0, 0, charge, mass]], 1e-17, 300,
                affine=np.diag([1e-10] * 3 + [1]))
    assert end[0, 0] == pytest.approx(-charge / mass * field * 3e-15 ** 2 / 2, rel=1e-5, abs=0)


def test_a_negative_step_retraces_the_way(trace):
    start = [[1, 2, 3, 0.5, 0, -1, 1, 1]]
    there = trace(ripples, start, 0.01, 500)
    np.testing.assert_allclose(trace(ripples, [[*there[0, :6], 1, 1]], -0.01, 500)[0, :6], start[0][:6], atol=1e-5)


def test_ase_reads_the_trajectory(trace, tmp_path):
    ase_io = pytest.importorskip("ase.io")
    particles = [[3, 0, 0, 0, 0, 0, 1, 1], [0, 2, 0, 0, 0, 0, 1, 1]]
    end = trace(well, particles, 0.01, 100, "--every", 25, "--trajectory", tmp_path / "way.xyz",
                "--edge", "periodic,periodic,natural", affine=grids.SKEWED)
    frames = ase_io.read(tmp_path / "way.xyz", ":")
    assert [frame.info["step"] for frame in frames] == [0, 25, 50, 75, 100]
    np.testing.assert_allclose([frame.positions[0, 0] for frame in frames], 3 * np.cos(np.arange(5) / 4), atol=1e-3)
    np.testing.assert_array_equal(frames[-1].positions, end[:, :3])
    np.testing.assert_allclose(frames[0].cell[:], 33 * grids.SKEWED[:3, :3].T)
    assert frames[0].pbc.tolist() == [True, True, False]


@pytest.mark.parametrize("table, options, status, cause", [
    ("x,y,z,mass\n0,0,0,1\n\n0,0,0,0\n", (), 1, "line 4: the mass"),
    ("0,0,nan\n", (), 1, "line 1: the position"),
    ("0,0,0,1\n", (), 1, "4 columns with no names"),
    ("0,0,0\n", ("--dt", "0"), 2, "--dt"),
    ("0,0,0\n", ("--damping", "-1"), 2, "--damping"),
    ("0,0,0\n", ("--every", "2"), 2, "--trajectory"),
    ("0,0,0\n", ("--trajectory", "way.dcd"), 2, "must end in .xyz"),
    ("0,0,0\n", ("--trajectory", "way.xyz", "-o", "./way.xyz"), 2, "the same file"),
    ("0,0,0\n", ("-o", "end.csv.GZ"), 2, "plain CSV"),
])
def test_bad_runs_name_their_cause(splinecast, tmp_path, table, options, status, cause):
    volume = grids.write_nrrd(tmp_path / "a.nrrd", np.zeros((3, 3, 3)))
    done = splinecast("trace", volume, "--particles", "-", "--dt", 1, "--steps", 1, *options, input=table,
                      status=status, cwd=tmp_path)
    assert cause in done.stderr and not done.stdout


def test_ctrl_c_leaves_the_old_output_and_no_draft(splinecast, tmp_path):
    volume = grids.write_nrrd(tmp_path / "a.nrrd", np.zeros((3, 3, 3)))
    (tmp_path / "in.csv").write_text("1,1,1\n")
    (tmp_path / "out.csv").write_text("old")
    command = [splinecast.path, "trace", volume, "--particles", "in.csv", "--dt=1", "--steps=1e12", "-o", "out.csv"]
    with subprocess.Popen(command, cwd=tmp_path) as run:
        while run.poll() is None and len(list(tmp_path.iterdir())) == 3:
            time.sleep(0.01)
        run.send_signal(signal.SIGINT)
    assert run.returncode in (-signal.SIGINT, 128 + signal.SIGINT)
    assert (tmp_path / "out.csv").read_text() == "old" and len(list(tmp_path.iterdir())) == 3


def test_a_terminal_gets_a_progress_bar(splinecast, tmp_path):
    volume = grids.write_nrrd(tmp_path / "a.nrrd", np.zeros((3, 3, 3)))
    (tmp_path / "in.csv").write_text("1,1,1\n")
    terminal, its_end = pty.openpty()
    command = [splinecast.path, "trace", volume, "--particles", tmp_path / "in.csv", "--dt=1", "--steps=1e12"]
    with subprocess.Popen(command, stderr=its_end) as run:
        shown = os.read(terminal, 100) if select.select([terminal], [], [], 60)[0] else b""
        run.terminate()
    assert re.match(rb"\rTracing \[ +\] +0%", shown)


def test_a_pictures_particles_count_against_max_memory(splinecast, tmp_path):
    volume = grids.write_nrrd(tmp_path / "a.nrrd", np.indices((60, 60, 60))[0])  # 1 MiB, padded
    picture = "render", volume, "--size=8x8", "--backend=gl", "--fetch=buffer", "--particle-count=10"
    assert "max-memory" in splinecast(*picture, "--max-memory=1.7M", "-o", tmp_path / "a.png", status=1).stderr
    splinecast(*picture, "--max-memory=3M", "-o", tmp_path / "a.png")


def test_the_forces_benchmark_checks_what_it_times(splinecast):
    results = splinecast.json("bench", "forces", "--quick", "--backend", "gl")["results"]
    assert [result["study"] for result in results] == ["points", "points", "particles"]
    assert all(result["samples_per_second"] > 0 and result["max_error"] < 1e-3 for result in results)
