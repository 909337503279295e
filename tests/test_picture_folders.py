"""Folders of TIFF and PNG pictures, and what their names say."""
import itertools

import numpy as np
import pytest

import volume_files as files
from volume_files import FRAMES, VALUES, tiff, written


def slices(folder, name_of, values=FRAMES):
    for k, frame in itertools.product(range(5), range(values.shape[3])):
        files.png(folder / name_of(k, frame), values[:, :, k, frame].T.astype("u1"))
    return folder


@pytest.mark.parametrize("suffix, values", [("png", VALUES.astype("u2") * 500), ("PNG", FRAMES.astype("u1")),
                                            ("tif", VALUES.astype("f4"))])
def test_slices_in_natural_order(read, tmp_path, suffix, values):
    folder = tmp_path / "slices"
    for k in range(5):
        files.png(folder / f"slice{k + 8}.{suffix}", values[:, :, k].swapaxes(0, 1))
    written(folder / f"._slice8.{suffix}", "left by macOS")
    assert read(folder).check(values).warnings == ""
    (folder / f"slice10.{suffix}").unlink()
    assert "jump" in read(folder).warnings
    files.png(folder / f"slice10.{suffix}", np.zeros((3, 3), "u1"))
    read.refuses(folder, because="slice10")


@pytest.mark.parametrize("name_of", [
    lambda k, _: f"sample_c_{k}.png", lambda k, _: f"t1_{k:03}.png", lambda k, _: f"z{k / 2:.1f}.png",
    lambda k, _: f"1.2.840.{8 + k}.png", lambda k, _: f"12-{k // 3}-{20 * k % 60:02}.png",
    lambda k, _: f"{k}_of_5_at_{3 * k}mm.png", lambda k, _: "abcde"[k] + ".png"
], ids=["sample", "weighting", "decimals", "uids", "clock", "two numbers", "letters"])
def test_names_that_only_count_slices(read, tmp_path, name_of):
    read(slices(tmp_path, name_of, VALUES[..., None])).check(VALUES)


@pytest.mark.parametrize("name_of, channels, times", [
    (lambda k, n: f"cells_z{k:02}_ch{n:02}.tif", ["0", "1", "2"], 1),
    (lambda k, n: f"C{n + 1}-stack{k:04}.png", ["0", "1", "2"], 1),
    (lambda k, n: f"img{3 * k + n}_w{n}.tif", ["0", "1", "2"], 1),
    (lambda k, n: f"well_{['DAPI', 'GFP', 'RFP'][n]}_{k}.tif", ["dapi", "gfp", "rfp"], 1),
    (lambda k, n: f"embryo_z{k}_t{n + 9}.tif", ["0"], 3),
    (lambda k, n: f"tile_{n}_{k}.tif", ["0", "1", "2"], 1),
    (lambda k, n: f"stack_{n}_{k}.tif", ["0", "1", "2"], 1),
], ids=["channels", "first", "counter", "words", "times", "tiles", "unnamed"])
def test_names_that_count_frames(read, tmp_path, name_of, channels, times):
    info = read(slices(tmp_path, name_of)).check(FRAMES).info
    assert (info["channels"], info["times"]) == (channels, times)


def test_channels_and_times_with_one_file_missing(read, tmp_path):
    values = np.concatenate([FRAMES, FRAMES + 5], axis=-1)
    slices(tmp_path, lambda k, n: f"img_channel{n // 2:03}_position000_time{n % 2:09}_z{k:03}.tif", values)
    read(tmp_path, "--channel", 2, "--time", 0).check(values[..., 4])
    (tmp_path / "img_channel001_position000_time000000001_z002.tif").unlink()
    read.refuses(tmp_path, because="some are missing")


def test_a_film_of_single_pictures(read, tmp_path):
    got = read(slices(tmp_path, lambda k, _: f"t{k:03}.tif", VALUES[..., None]))
    assert got.check(VALUES[:, :, None]).info["times"] == 5


@pytest.mark.parametrize("letter, times", [("c", 1), ("t", 3), ("stack", 3)])
def test_whole_stacks_are_frames(read, tmp_path, letter, times):
    for frame in range(3):
        tiff(tmp_path / f"{letter}{frame}.tif", FRAMES[..., frame].T)
    assert read(tmp_path).check(FRAMES).info["times"] == times


def test_a_folder_of_one_stack(read, tmp_path):
    assert read(tiff(tmp_path / "stack#1.tif").parent).check(VALUES).warnings == ""


def test_foreign_files_are_left_out(read, tmp_path):
    slices(tmp_path, lambda k, _: f"tooth_rec{k:04}.tif", VALUES[..., None])
    tiff(tmp_path / "a_preview.tif", VALUES[0, :3, :2])
    tiff(tmp_path / "tooth_rec_spr.tif", VALUES[:, :, 0].T.astype("u1"))
    written(tmp_path / "notes.tif", "no picture")
    files.dicom(tmp_path / "report.dcm", VALUES[0])
    assert '"a_preview.tif" and 2 more' in read(tmp_path).check(VALUES).warnings


def test_two_stacks_are_told_apart_by_series(read, tmp_path):
    slices(tmp_path, lambda k, _: f"tooth_rec{k}.png", VALUES[..., None])
    for k in range(3):
        files.png(tmp_path / f"tooth{k}.png", VALUES[:, :, k].T.astype("u1") + 1)
    read.refuses(tmp_path, because='"tooth#"')
    read(tmp_path, "--series", "tooth#").check(VALUES[:, :, :3] + 1)
    read(tmp_path, "--series", "rec").check(VALUES)


def test_calibrated_slices_with_no_step_between_them(read, tmp_path):
    for k in range(5):
        tiff(tmp_path / f"{k}.tif", VALUES[:, :, k].T, imagej=True, resolution=(2, 4), metadata={"unit": "um"})
    assert "--spacing" in read(tmp_path).check(VALUES, np.diag([0.5, 0.25, 1, 1])).warnings


def test_each_slice_has_its_own_calibration(read, tmp_path):
    for k in range(5):
        tiff(tmp_path / f"{k}.tif", VALUES[:, :, k].T.astype("u1"), imagej=True, metadata={"cf": 0, "c0": k, "c1": 2})
    read(tmp_path).check(2 * VALUES + np.arange(5))


@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_a_cut_slice_is_refused_by_name(read, tmp_path, suffix):
    path = slices(tmp_path, lambda k, _: f"{k}.{suffix}", VALUES[..., None]) / f"4.{suffix}"
    written(path, path.read_bytes()[:-20])
    read.refuses(tmp_path, because=f'"4.{suffix}": the file is cut short')


def test_no_slice_is_replaced_by_an_output(splinecast, tmp_path):
    slices(tmp_path, lambda k, n: f"z{k}_t{n}.png")
    before = (tmp_path / "z3_t2.png").read_bytes()
    assert "z3_t2.png" in splinecast("render", tmp_path, "-o", tmp_path / "z3_t2.png", status=1).stderr
    assert (tmp_path / "z3_t2.png").read_bytes() == before
