"""Keyframes, time-lapse, and one scene's settings on another subject."""
import json

import numpy as np
import pytest
from drawing import SLAB, along, radii, smooth_noise
from grids import write_nrrd
from window_fixtures import picture

QUICK = "--size=40x40", "--fetch=buffer"


@pytest.fixture
def film(splinecast, tmp_path):
    def frames(*arguments):
        for old in tmp_path.glob("film_*.png"):
            old.unlink()
        splinecast("render", *QUICK, *arguments, "-o", tmp_path / "film.png", cwd=tmp_path)
        return np.array([picture(path) for path in sorted(tmp_path.glob("film_*.png"))], int)
    return frames


def keyframe(studio, name, volume, **options):
    return studio.draw(volume, size=(40, 40), save_scene=str(studio.folder / name), **options)


def test_the_camera_turns_about_its_target_and_is_eased(studio, film):
    volume = studio.save(smooth_noise((12, 12, 12)))

    def turned(degrees):
        eye = 40 * np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), 0.3]) + 5.5
        return {"eye": eye, "target": [5.5] * 3, "up": "0,0,1"}
    for name, degrees in ("a.json", 0), ("b.json", 160):
        keyframe(studio, name, volume, **turned(degrees))
    for given in [], [volume], ["a.json"]:
        frames = film(*given, "--keyframes", "a.json,b.json", "--seconds", 1, "--fps", 5)
        assert len(frames) == 5
    for frame, degrees in zip(frames, [0, 25, 80, 135, 160]):
        assert np.abs(frame - studio.draw(volume, size=(40, 40), **turned(degrees))).max() <= 1


def test_cuts_and_transfer_functions_move_and_are_saved_with_the_scene(studio, film, splinecast, tmp_path):
    volume, top = studio.save(np.ones((20, 20, 20))), along(2, [9.5] * 3, 10)
    keyframe(studio, "a.json", volume, **SLAB, **top, clip="0,0,2,7")
    keyframe(studio, "b.json", volume, **{**SLAB, "transfer": "0:1,0,1,.1"}, **top)
    frames = film("--keyframes", "a.json,b.json", "--seconds", 1, "--fps", 3, "--save-scene", "movie.json")
    expected = 255 * (1 - 0.9 ** np.array([4, 12, 20]))[:, None] * [[1, 1, 1], [1, 0.5, 1], [1, 0, 1]]
    np.testing.assert_allclose(frames[:, 20, 20], expected, atol=1.5)
    for name in "a.json", "b.json":
        (tmp_path / name).unlink()
    np.testing.assert_array_equal(film("movie.json", "--seconds", 1, "--fps", 3), frames)


def test_typed_keyframes_need_only_what_changes(studio, film, tmp_path):
    (tmp_path / "a.json").write_text('{"background": "black"}')
    (tmp_path / "b.json").write_text('{"background": "white", "opacity": 0}')
    frames = film(studio.save(8 - radii(12)), "--keyframes", "a.json,b.json,a.json", "--seconds", 1, "--fps", 5)
    np.testing.assert_allclose(frames[:, 0, 0, 0], [0, 128, 255, 128, 0], atol=1)
    assert frames[2].min() == 255


def test_a_time_lapse_has_every_time_and_a_stamp(film, tmp_path):
    nibabel = pytest.importorskip("nibabel")
    image = nibabel.Nifti1Image(np.ones((4, 4, 4, 1)) * [0.2, 0.5, 0.9], np.eye(4))
    image.header.set_xyzt_units("mm", "sec")
    image.to_filename(tmp_path / "series.nii")
    options = "series.nii", "--play", "--mode=mip", "--transfer=0:0,0,0,1;1:1,1,1,1", "--size=120x60"
    stamped, bare = film(*options), film(*options, "--time-stamp=off")
    np.testing.assert_allclose(bare[:, 30, 60, 0], [51, 128, 230], atol=1)
    stamps = (stamped - bare)[:, :24, 90:]
    assert all(stamp.max() > 100 for stamp in stamps) and np.abs(stamps[0] - stamps[1]).max() > 100
    np.testing.assert_array_equal(film(*options, "--time-stamp=off", "--seconds=2", "--fps=3"), np.repeat(bare, 2, 0))


def test_movies_that_cannot_be_made(splinecast, studio, tmp_path):
    volume = studio.save(radii(8))
    keyframe(studio, "one.json", volume)
    keyframe(studio, "two.json", volume, overlay=str(studio.save(radii(8))))
    for options, cause in ((["--play"], "only one time"), (["--keyframes=one.json"], "at least two"), ([], "--orbit"),
                           (["--keyframes=one.json,one.json", "--seconds=999"], "limit")):
        assert cause in splinecast("render", volume, "-o", "no.mp4", *options, cwd=tmp_path, status=2).stderr
    assert "2 layers" in splinecast("render", "--keyframes=one.json,two.json", cwd=tmp_path, status=1).stderr


FIGURE = {"transfer": "0:1,.5,0,0;2:1,1,1,.6", "clip": "1,0,0,6", "layout": "quad", "crosshair": "3,4,5",
          "window": "3,0", "size": (120, 120), "cutaway": "5,5,5"}


def test_a_scene_gives_its_settings_to_another_subject(studio, tmp_path, package):
    scene, other = str(tmp_path / "figure.json"), studio.save(smooth_noise((12, 12, 12), 2))
    first = studio.save(smooth_noise((12, 12, 12)))
    studio.draw(first, save_scene=scene, ruler="0,0,0,9,9,9", **FIGURE)
    first.unlink()
    expected = studio.draw(other, **FIGURE)
    np.testing.assert_array_equal(studio.draw(other, size=(120, 120), scene=scene), expected)
    np.testing.assert_array_equal(package.render(other, (120, 120), scene=scene)[..., :3], expected)
    assert studio.stderr == ""
    np.testing.assert_array_equal(studio.draw(other, size=(120, 120), scene=scene, window="9,1"),
                                  studio.draw(other, **{**FIGURE, "window": "9,1"}))


def test_the_figure_follows_a_subject_that_lies_elsewhere_in_another_space(studio, tmp_path):
    values, scene = smooth_noise((12, 12, 12)), str(tmp_path / "figure.json")
    expected = studio.draw(studio.save(values), save_scene=scene, **FIGURE)
    affine = np.array([[-1, 0, 0, 300], [0, -1, 0, -40], [0, 0, 1, -900], [0, 0, 0, 1]])
    moved = write_nrrd(tmp_path / "moved.nrrd", values, affine, "left-posterior-superior")
    assert np.abs(studio.draw(moved, size=(120, 120), scene=scene) - expected).mean() < 0.1


def test_each_overlay_takes_the_place_and_the_look_of_the_scenes(studio, tmp_path):
    first, second, old_map, new_map = (str(studio.save(smooth_noise((12, 12, 12), seed))) for seed in range(4))
    look, scene = {"overlay_transfer": "1:1,0,0,0;2:1,0,0,1", "overlay_name": "Tumour"}, tmp_path / "figure.json"
    studio.draw(first, overlay=old_map, save_scene=str(scene), **look, **FIGURE)
    reused = studio.draw(second, size=(120, 120), scene=str(scene), overlay=new_map,
                         save_scene=str(tmp_path / "b.json"))
    assert studio.stderr == "" and json.loads((tmp_path / "b.json").read_text())["layers"][1]["name"] == "Tumour"
    np.testing.assert_array_equal(reused, studio.draw(second, overlay=new_map, **look, **FIGURE))
    studio.draw(second, scene=str(scene))
    assert "came with the scene" in studio.stderr
