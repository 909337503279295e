"""The cutaway and layers that the cuts spare, by Beer's law."""
import json

import numpy as np
import pytest
from drawing import BACKENDS, SLAB, along, radii

TOP = {**along(2, [9.5] * 3, 20), "size": (20, 20)}


def depth(picture):
    """Of SLAB, in voxels."""
    return np.log(1 - picture / 255) / np.log(0.9)


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("memory", ["0", "64K"], ids=["whole", "paged"])
def test_the_cutaway_takes_the_corner_towards_the_eye(studio, backend, memory):
    volume = studio.save(np.ones((20, 20, 20)))
    options = {"cutaway": "11.5,7.5,4.5", "backend": backend, "max_memory": memory, **SLAB, **TOP}
    for eye, corner in ((9.51, 9.51, 5000), np.s_[:12, 12:]), ((9.49, 9.49, 5000), np.s_[12:, :12]):
        expected = np.full((20, 20), 20.0)
        expected[corner] = 5
        np.testing.assert_allclose(depth(studio.draw(volume, **{**options, "eye": eye})[..., 0]), expected, rtol=0.02)


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("cut", [{"clip": "0,0,1,4.5"}, {"crop": "0,1,0,1,0,.25"}, {"cutaway": "-5,-5,14.5"}], ids=str)
def test_a_spared_layer_stays_whole(studio, backend, cut):
    volume = studio.save(np.ones((20, 20, 20)))
    thin = {"overlay": str(volume), "overlay_transfer": "0:1,1,1,.1", "overlay_opacity": 0.25, "backend": backend}
    for spared, expected in ({}, 6.25), ({"overlay_cut": "off"}, 10), ({"cut": "off"}, 21.25):
        picture = studio.draw(volume, **thin, **spared, **cut, **SLAB, **TOP)
        np.testing.assert_allclose(depth(picture), expected, rtol=0.02)


def test_cuts_spare_surfaces_projections_and_atoms(studio, tmp_path):
    (tmp_path / "atom.xyz").write_text("1\n\nC 0 0 0\n")
    for volume, options in ((studio.save(8 - radii(20)), {"iso": 0}), (studio.save(8 - radii(20)), {"mode": "mip"}),
                            (tmp_path / "atom.xyz", {})):
        options = {"eye": "60,70,80", "cutaway": "-9,-9,-9", "atom_style": "spheres", **options}
        assert studio.draw(volume, **options).max() == 0 < studio.draw(volume, cut="off", **options).max()


@pytest.mark.parametrize("classes, edge", [({0: 70, 100: 30}, (30, 70)), ({0: 50, 30: 45, 100: 5}, (45, 85)),
                                           ({0: 40, 30: 30, 100: 30}, (45, 85)),
                                           ({0: 40, 20: 40, 60: 15, 100: 5}, (30, 50))],
                         ids=["dry", "in tissue", "much bone", "tooth in a holder"])
@pytest.mark.parametrize("preset", ["bone", "ct-bone"])
def test_bone_is_found_in_any_unit(studio, tmp_path, classes, edge, preset):
    values = np.repeat(list(classes), list(classes.values())) + np.random.default_rng(1).normal(0, 3, (20, 20, 100))
    studio.draw(studio.save(9000 + 170 * values), transfer=preset, mode="iso", save_scene=str(tmp_path / "bone.json"))
    level, = json.loads((tmp_path / "bone.json").read_text())["layers"][0]["iso"]
    assert edge[0] < (level - 9000) / 170 < edge[1]
