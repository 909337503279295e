"""Devices with small limits, slow GPUs and other makers' drivers, as tests/faults/other_device.cpp imitates them."""
import json
import os

import numpy as np
import pytest

from drawing import BACKENDS, SLAB, along, smooth_noise
from reference.field import sampled
from window_fixtures import largest_difference

pytestmark = pytest.mark.plain_build
on_both = pytest.mark.parametrize("backend", BACKENDS)

HAZE = {"transfer": "-2:0,0,1,0.1;2:1,1,0,0.5", "opacity_length": 30, "eye": (90, -70, 60), "shading": "off"}
SLOW_NS = 3000  # for each item. A ray through 44^3 is then 50 million samples a second at most


@pytest.fixture
def standin(splinecast, has_gpu, tmp_path):
    """Gives the environment for a device with these settings."""
    if has_gpu:
        pytest.skip("the stand-in wraps PoCL and llvmpipe")
    library = str(splinecast.path.with_name("libother_device.so"))
    return lambda **settings: {"LD_PRELOAD": library, "STANDIN_LOG": str(tmp_path / "launches"),
                               **{f"STANDIN_{key.upper()}": str(value) for key, value in settings.items()}}


@pytest.fixture
def launch_ms(tmp_path):
    """Gives the time of each launch since the last call."""
    def take():
        times = np.loadtxt(tmp_path / "launches")
        (tmp_path / "launches").unlink()
        return times
    return take


def test_a_picture_past_llvmpipes_own_buffer_limit(studio):
    drawn = studio.draw(studio.save(np.ones((8, 8, 8))), (3840, 2400), backend="gl", mode="slice", filter="nearest",
                        transfer="0:0,0,0,1;1:1,1,1,1", **along(1, (3.5, 3.5, 3.5), 4))
    assert (drawn == 255).all()


@pytest.mark.parametrize("backend, options", [("gl", {"refine": 3, "shading": "studio"}), ("cl", {}),
                                              ("gl", {"particle_count": 50, "particle_steps": 20, "repeat": "1,1,2",
                                                      "edge": "periodic"})])
def test_bands_give_the_same_picture(studio, standin, backend, options):
    volume = studio.save(smooth_noise((3, 3, 24)))
    options = {**HAZE, **along(0, (1, 1, 12), 20), "opacity_length": 1, "size": (100, 400), "step": 2,
               "backend": backend, "sharing": "copy", **options}
    whole = studio.draw(volume, **options)
    samples = studio.report["samples"]
    banded = studio.draw(volume, env=standin(max_buffer=250_000), **options)  # 156 rows
    assert whole.std() > 10 and np.abs(banded - whole).max() <= 1
    assert studio.report["samples"] == samples


def test_the_window_draws_and_picks_in_bands(start, ball, standin):
    seen = []
    for env in ({}, standin(max_buffer=500_000)):
        window = start(ball, "--backend=cl", "--fetch=buffer", "--refine=2", "--step=2", env=env)
        assert not window.state["notices"]
        view = window.pixels("Viewport").copy()
        window.key("2")
        seen.append((view, window.click("Viewport", x=0.5, y=0.55)["probe"]["position"]))
        window.process.kill()
    (whole, whole_pick), (banded, banded_pick) = seen
    # The top and the bottom hold text that differs from run to run.
    assert whole.size / 3 * 16 > 2 * 500_000 and largest_difference(whole[50:-50], banded[50:-50]) <= 1
    np.testing.assert_allclose(banded_pick, whole_pick, atol=1e-3)


@on_both
def test_a_slow_gpu_gets_short_launches_from_the_first_on(studio, standin, launch_ms, backend):
    volume = studio.save(smooth_noise((44, 44, 44)))
    options = {**HAZE, "size": (320, 240), "backend": backend, "filter": "linear"}
    whole = studio.draw(volume, **options)
    assert np.abs(studio.draw(volume, env=standin(ns_per_item=SLOW_NS), **options) - whole).max() <= 1
    times = launch_ms()
    assert 50 < times.max() <= 110 and times.sum() > 500


def test_launches_shrink_when_the_gpu_slows_down(splinecast, studio, standin, launch_ms):
    splinecast("render", studio.save(np.ones((44, 44, 44))), "--backend=gl", "--fetch=buffer", "--filter=nearest",
               "--shading=off", f"--transfer={SLAB['transfer']}", "--size=320x240", "--orbit=4",
               env=standin(ns_per_item=SLOW_NS, slower_after=25))
    late = launch_ms()[25:]
    assert late.max() > 150 and late[len(late) // 2:].max() <= 110


@on_both
def test_a_fast_gpu_soon_draws_a_frame_in_one_march(splinecast, studio, standin, launch_ms, tmp_path, backend):
    counts = []
    for frames in (2, 5):
        splinecast("render", studio.save(smooth_noise((44, 44, 44))), "--backend", backend, "--fetch=buffer",
                   "--shading=off", "--filter=linear", "--transfer=9:1,1,1,0;10:1,1,1,1", "--size=400x300",
                   "--orbit", frames, "-o", tmp_path / "empty.png", env=standin(ns_per_item=1))
        counts.append(len(launch_ms()))
    assert counts[1] - counts[0] == 3 * 2  # a march and a resolve


def test_fetches_are_timed_once_and_again_after_the_cache_is_damaged(studio, standin, launch_ms, tmp_path):
    env = standin() | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "MESA_SHADER_CACHE_DIR": os.environ["XDG_CACHE_HOME"]}
    volume = studio.save(np.ones((4, 4, 4)))

    def draw():
        studio.draw(volume, (4, 4), backend="gl", fetch="auto", filter="linear", env=env, **SLAB)
        return len(launch_ms()), studio.report["fetch"]

    first, fetch = draw()
    second, remembered = draw()
    trials = 2 * 2 * 2  # at the least: two fetches, two frames of each, and a march and a resolve
    assert second <= first - trials and remembered == fetch
    for path in (tmp_path / "cache").rglob("*"):
        if path.is_file():
            os.truncate(path, path.stat().st_size - 6)
    assert draw()[0] >= second + trials


def test_sampling_on_a_slow_gpu_is_cut_up_too(splinecast, studio, standin, launch_ms, tmp_path):
    samples = smooth_noise((8, 8, 8))
    points = np.random.default_rng(1).uniform(0, 7, (100_000, 3))
    np.save(tmp_path / "points.npy", points)
    splinecast("sample", studio.save(samples), "--points", tmp_path / "points.npy", "--backend=gl", "--filter=cubic",
               "-o", tmp_path / "out.npy", env=standin(ns_per_item=SLOW_NS))
    expected = sampled(samples, points[::100], "cubic", ["natural"] * 3)
    np.testing.assert_allclose(np.load(tmp_path / "out.npy")[::100, -4:], expected, atol=1e-4)
    times = launch_ms()
    assert times.max() <= 110 and times.sum() > 290


@pytest.mark.parametrize("ns_per_item, backend", [(1, "cl"), (1_000_000, "cpu")])
def test_trace_goes_where_it_measures_faster(splinecast, studio, standin, tmp_path, ns_per_item, backend):
    """All but one of the particles lie outside, so that a run that promises to be long is not."""
    np.save(tmp_path / "particles.npy", np.array([[4.0, 4, 4]] + [[99, 99, 99]] * 2000))
    report = splinecast.json("trace", studio.save(np.zeros((8, 8, 8))), "--particles", tmp_path / "particles.npy",
                             "--dt=0.1", "--steps=10000", "--threads=1", "-o", tmp_path / "end.npy",
                             env=standin(ns_per_item=ns_per_item))
    assert report["backend"] == backend


def test_intel_shares_what_it_can_and_stdout_stays_ours(splinecast, studio, standin):
    done = splinecast("doctor", "--json", env=standin(intel=1))
    report = json.loads(done.stdout)
    assert report["sharing"] == "gl" and report["routes"]["gl"]["copied"] == ["3D textures"]
    assert "no 3D textures here" in done.stderr

    volume = studio.save(smooth_noise((12, 12, 12)))
    options = {**HAZE, "eye": (25, -20, 18), "backend": "cl", "fetch": "texture"}
    copied = studio.draw(volume, **options)
    assert np.array_equal(studio.draw(volume, env=standin(intel=1), **options), copied) and copied.std() > 5
    assert studio.report["copy_ms"] == 0 and studio.report["handover_ms"] > 0


def test_radeonsi_is_planned_for_by_its_dedicated_memory(splinecast, studio, standin):
    env = standin(ns_per_item=1, dedicated_kb=8192)
    assert splinecast.json("doctor", env=env)["gl"]["memory"] == 8 << 20
    studio.draw(studio.save(np.ones((130, 130, 130))), backend="gl", env=env, **HAZE)
    assert "pages" in studio.report["fetch_reason"]


def test_doctor_says_how_to_enable_rusticl(splinecast, standin):
    env = standin(rusticl=1) | {"OCL_ICD_VENDORS": "pocl.icd"}
    advice = " ".join(splinecast.json("doctor", env=env | {"POCL_DEVICES": "none"})["advice"])
    assert advice.count("RUSTICL_ENABLE=") == 1 and "'render'" not in advice
    assert "RUSTICL_ENABLE" not in splinecast("doctor", env=env).stdout
