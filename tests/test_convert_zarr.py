"""Writing OME-Zarr, and converting what does not fit in memory."""
import resource
import signal
import subprocess
import threading

import nibabel
import numpy as np
import pytest
import zarr

import volume_files as files
from web_server import Server
from zarr_files import array_2, image, multiscale, noise, open_2, put

VALUES = noise((70, 90, 131))  # z, y, x
SMALL = ["--host-memory", "1M"]


@pytest.fixture
def store(tmp_path):
    return tmp_path / "out.ome.zarr"


@pytest.fixture
def source(tmp_path):
    return files.npy(tmp_path / "a.npy", VALUES.T)


def levels_of(store):
    """Each one's values, scale and translation."""
    root = zarr.open_group(str(store), mode="r")
    return [(root[each["path"]][...], *(step[step["type"]] for step in each["coordinateTransformations"]))
            for each in root.attrs["multiscales"][0]["datasets"]]


def eights(values, factors=(2, 2, 2)):
    padded = np.pad(values, [(0, -n % f) for n, f in zip(values.shape, factors)], "edge")
    return np.stack([padded[k::factors[0], j::factors[1], i::factors[2]] for k, j, i in np.ndindex(*factors)])


@pytest.mark.parametrize("memory", [[], SMALL])
def test_levels_are_means_in_their_place(splinecast, read, source, store, memory):
    splinecast("convert", source, "-o", store, "--spacing", "1,1,3", "--origin", "10,20,30", "--unit", "um", *memory)
    finest, coarse, _ = levels_of(store)
    np.testing.assert_array_equal(finest[0], VALUES)
    np.testing.assert_array_equal(coarse[0], np.round(eights(VALUES, (1, 2, 2)).mean(0)))
    assert finest[1:] == ([3, 1, 1], [30, 20, 10]) and coarse[1:] == ([3, 2, 2], [30, 20.5, 10.5])
    assert zarr.open_group(str(store), mode="r").attrs["multiscales"][0]["axes"][2] == {
        "name": "x", "type": "space", "unit": "micrometer"}
    read(store, "--level", 1).check(coarse[0].T, [[2, 0, 0, 10.5], [0, 2, 0, 20.5], [0, 0, 3, 30], [0, 0, 0, 1]])


def test_labels_stay_labels(splinecast, store, tmp_path):
    labels = np.random.default_rng(1).choice(np.array([5, 2**63 + 1, 900], "u8"), (66, 64, 70))
    labels[64:] = 0
    described = {"colors": [{"label-value": 2**63 + 1, "rgba": [255, 0, 51, 255]}],
                 "properties": [{"label-value": 900, "name": "nucleus"}], "version": "0.4"}
    image(tmp_path / "a.zarr", [labels[:1, :1, :1]], **{"image-label": described})
    array_2(tmp_path / "a.zarr/0", labels, (32, 32, 32))
    splinecast("convert", tmp_path / "a.zarr", "-o", store, *SMALL)
    (finest, *_), (coarse, *_) = levels_of(store)
    np.testing.assert_array_equal(finest, labels)
    under = eights(labels)
    np.testing.assert_array_equal((under == coarse).sum(0), np.max([(under == each).sum(0) for each in under], 0))
    assert zarr.open_group(str(store), mode="r").attrs["image-label"] == described
    assert not (store / "0/1").exists()


def test_channels_and_times(splinecast, read, store, tmp_path):
    values = noise((3, 2, 4, 5, 6))
    channels = [{"label": "DAPI", "color": "0000FF"}, {"label": "GFP", "color": "00FF00"}]
    image(tmp_path / "a.zarr", [values.swapaxes(0, 1)], multiscale("ctzyx", [[1, 250, 1, 1, 1]]),
          omero={"channels": channels})
    splinecast("convert", tmp_path / "a.zarr", "-o", store)
    (got, scale, _), = levels_of(store)
    np.testing.assert_array_equal(got, values)
    written = zarr.open_group(str(store), mode="r").attrs["omero"]["channels"]
    assert scale[0] == 0.25 and [{key: each[key] for key in ("label", "color")} for each in written] == channels
    assert written[1]["window"]["max"] == values[:, 1].max()
    splinecast("convert", tmp_path / "a.zarr", "-o", store, "--channel", "GFP")  # replaces it
    np.testing.assert_array_equal(levels_of(store)[0][0], values[:, 1])
    assert sorted(tmp_path.glob(".draft*")) == [] and read(store).info["times"] == 3


def test_a_turned_and_scaled_scan(splinecast, read, store, tmp_path):
    scan = nibabel.Nifti1Image(VALUES.T.astype("i2"), files.OBLIQUE)
    scan.header.set_slope_inter(2, -1024)
    scan.to_filename(tmp_path / "a.nii")
    assert "turned" in splinecast("convert", tmp_path / "a.nii", "-o", store, *SMALL).stderr
    np.testing.assert_array_equal(levels_of(store)[0][0], 2.0 * VALUES - 1024)
    assert read(store).check(2.0 * VALUES.T - 1024, files.OBLIQUE).info["space"] == "RAS"


def test_missing_values_are_left_out_of_the_means(splinecast, store, tmp_path):
    values = VALUES.astype("f4")
    values[::2, 1::2, 1::2] = -9
    splinecast("convert", files.npy(tmp_path / "a.npy", values.T), "-o", store, "--missing", -9, *SMALL)
    values[values == -9] = np.nan
    np.testing.assert_array_equal(levels_of(store)[0][0], values)
    np.testing.assert_allclose(levels_of(store)[1][0], np.nanmean(eights(values), 0), rtol=1e-6)


@pytest.mark.parametrize("name", ["b.nrrd", "b.nii", "b.mrc", "b.xsf"])
def test_streaming_writes_the_same_samples(splinecast, read, tmp_path, name):
    turned = np.array([[0, 0, -1., 5], [1, 0, 0, 6], [0, -1, 0, 7], [0, 0, 0, 1]])
    nibabel.Nifti1Image(VALUES[:30, :40, :50].astype("f4"), turned).to_filename(tmp_path / "a.nii")
    results = []
    for memory in "1G", "100K":
        splinecast("convert", tmp_path / "a.nii", "-o", tmp_path / name, "--host-memory", memory, "--edge", "periodic")
        results.append(read(tmp_path / name))
    results[1].check(results[0].values, results[0].matrix)
    assert sorted(results[1].values.flat) == sorted(VALUES[:30, :40, :50].flat)


@pytest.mark.parametrize("memory", ["1G", "300K"])
def test_a_part_and_a_level(splinecast, read, source, store, memory):
    splinecast("convert", source, "-o", store, "--crop", "0.1,1,0.2,0.9,0,0.5", "--host-memory", memory)
    read(store).check(VALUES[:35, 18:81, 13:].T, [[1, 0, 0, 13], [0, 1, 0, 18], [0, 0, 1, 0], [0, 0, 0, 1]])
    splinecast("convert", source, "-o", store, "--crop", "0.5,1,0,1,0,1", "--level", 1, "--host-memory", memory)
    read(store).check(np.round(eights(VALUES).mean(0))[..., 33:].T,
                      [[2, 0, 0, 66.5], [0, 2, 0, 0.5], [0, 0, 2, 0.5], [0, 0, 0, 1]])


def test_a_part_of_a_vast_store_reads_only_its_chunks(splinecast, tmp_path):
    vast = open_2(zarr.open_array, tmp_path / "a.zarr", "w", shape=(2**16,) * 3, chunks=(64,) * 3, dtype="u2")
    vast[:64, :64, :64] = VALUES[:64, :64, :64]
    put(tmp_path / "a.zarr/0.0.1", b"damaged")
    splinecast("convert", tmp_path / "a.zarr", "-o", tmp_path / "b.npy", "--crop", ",".join([f"0,{2**-10}"] * 3),
               "--quantity", "mri")
    np.testing.assert_array_equal(np.load(tmp_path / "b.npy").T, VALUES[:64, :64, :64])


def test_what_cannot_stream_is_refused(splinecast, source, tmp_path):
    for options in ["--resample", 2, *SMALL], ["--resample", 0.5, "--host-memory", "16M"], ["--host-memory", "60K"]:
        assert "--host-memory" in splinecast("convert", source, "-o", tmp_path / "b.nii", *options, status=1).stderr
    assert list(tmp_path.iterdir()) == [source]


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_only_an_earlier_output_is_replaced(splinecast, source, store, tmp_path):
    splinecast("convert", "example:phantom", "-o", store, "--resample", "4x4x4")
    splinecast("convert", store, "-o", tmp_path / "annotated.zarr")
    image(tmp_path / "annotated.zarr/labels/cells", [VALUES[:2, :2, :2]])
    image(tmp_path / "foreign.zarr", [VALUES[:2, :2, :2]])
    put(tmp_path / "folder.zarr/thesis.txt", b"")
    put(tmp_path / "file.zarr", b"text")
    (tmp_path / "link.zarr").symlink_to(store)
    before = contents(tmp_path)
    for name in "annotated", "foreign", "folder", "file":
        assert "cannot write" in splinecast("convert", source, "-o", tmp_path / f"{name}.zarr", status=1).stderr
    for given, output in [(store, store), (store / "0", store), (store, tmp_path / "link.zarr"),
                          (store, store / "a.zarr")]:
        assert "the input" in splinecast("convert", given, "-o", output, status=1).stderr
    assert contents(tmp_path) == before


def test_a_full_disk_leaves_the_old_store(splinecast, source, store, tmp_path):
    splinecast("convert", source, "-o", store, "--crop", "0,0.1,0,0.1,0,0.1")
    before = contents(tmp_path)
    done = splinecast("convert", source, "-o", store, status=1,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99999, 99999)))
    assert f"{store}/0/0/" in done.stderr and "cannot write" in done.stderr
    assert contents(tmp_path) == before


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interruption_leaves_no_store(splinecast, store, tmp_path, monkeypatch, stop):
    monkeypatch.setenv("no_proxy", "*")
    array_2(tmp_path / "a.zarr", noise((2, 5, 6, 7)), (1, 5, 6, 7))
    halfway = threading.Event()
    with Server(tmp_path) as server:
        server.faults["a.zarr/1.0.0.0"] = [lambda handler: (halfway.set(), handler.rfile.read())]
        with subprocess.Popen([splinecast.path, "convert", f"{server.url}/a.zarr", "-o", store]) as running:
            assert halfway.wait(60)
            draft, = tmp_path.glob(".draft*")
            running.send_signal(stop)
    assert running.returncode != 0 and not store.exists()
    left = [path.relative_to(draft).as_posix() for path in draft.rglob("*") if path.is_file()]
    assert left == (["0/0/0/0/0"] if stop == signal.SIGKILL else [])
