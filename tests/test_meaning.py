"""What a volume is taken to hold, and labels, which must come through every command as they are."""
import grids
import numpy as np
import pytest
from drawing import BACKENDS, along, radii
from scipy import ndimage

SAMPLERS = ["cpu", *BACKENDS]
R = radii(32)
X = np.indices(R.shape)[0]


def atlas(labels, dtype):
    return np.array([0, *labels], dtype)[np.select([R < 6, (R < 13) & (X < 16), R < 13], [1, 2, 3])]


def lesions():
    samples = np.zeros((120, 120, 120), np.uint8)
    samples[30:33, 59:62, 59:62], samples[90:93, 59:62, 59:62] = 1, 5
    return samples


def colours_of(picture, least=3):
    colours, counts = np.unique(picture.reshape(-1, 3), axis=0, return_counts=True)
    return [tuple(colour) for colour in colours[counts >= least] if colour.any()]


@pytest.mark.parametrize("quantity, samples", [
    ("labels", atlas([17, 2, 41], np.uint8)),
    ("labels", atlas([17, 2, 41], np.float32)),
    ("labels", atlas([1, 2, 3], np.int16) - (X == 0)),
    ("labels", lesions()),
    ("labels", np.kron(np.arange(1, 8001).reshape(20, 20, 20), np.ones((5, 5, 5), int))),
    ("mask", R < 9),
    ("ct", np.select([R < 5, R < 12], [900, 30], -1000).astype(np.int16)),
    ("unknown", np.clip(60 * (12 - R), 0, 255).astype(np.uint8)),  # a saturated picture
    ("unknown", np.random.default_rng(1).integers(0, 256, R.shape, np.uint8)),
    ("unknown", np.round(12 * np.exp(-(radii(96) / 50) ** 2)).astype(np.int16)),
    ("unknown", X[:8].astype(np.uint8)),
    ("unknown", (R == R.min()) & (X == 15) & (X.T == 15) & (X.swapaxes(0, 1) == 15)),  # one voxel
    ("unknown", atlas([17, 2.5, 41], np.float32)),
], ids=lambda value: value if isinstance(value, str) else "")
def test_the_values_tell_what_they_are(splinecast, saved, quantity, samples):
    info = splinecast.json("info", saved(samples))
    assert info["quantity"] == quantity
    np.testing.assert_allclose([info["mean"], info["rms"]], [samples.mean(dtype=float), samples.std(dtype=float)])


def test_info_gives_the_reason_and_the_user_has_the_last_word(splinecast, saved):
    volume = saved(atlas([17, 2, 41], np.uint8))
    assert "labels, because the values are whole numbers" in splinecast("info", volume).stdout
    info = splinecast.json("info", volume, "--quantity", "potential")
    assert (info["quantity"], info["filter"]) == ("potential", "cubic") and "--quantity" in info["quantity_reason"]
    assert (info["channels"], info["times"], info["levels"]) == (["0"], 1, [{"dims": [32, 32, 32]}])


LABELS = [([17, 2, 41], np.uint8), ([614454287, 614454272, 614454311], np.uint32),
          ([2**64 - 1, 2**64 - 3, 2**60 + 1], np.uint64)]


@pytest.mark.parametrize("labels, dtype", LABELS)
class TestLabels:
    @pytest.mark.parametrize("backend", SAMPLERS)
    def test_sample_gives_the_nearest_exactly(self, splinecast, saved, labels, dtype, backend):
        samples = atlas(labels, dtype)
        points = np.random.default_rng(2).uniform(2, 29, (400, 3))
        done = splinecast("sample", saved(samples), "--points", "-", "--backend", backend, input=grids.as_text(points))
        got = [int(line.split(",")[3]) for line in done.stdout.splitlines()[1:]]
        assert got == samples[tuple(np.round(points).astype(int).T)].tolist() and set(got) == {0, *labels}

    def test_resampling_keeps_them_and_their_type(self, splinecast, saved, tmp_path, labels, dtype):
        samples = atlas(labels, dtype)
        splinecast("convert", saved(samples), "--resample", "96x96x96", "-o", tmp_path / "fine.npy")
        fine = np.load(tmp_path / "fine.npy")
        assert fine.dtype == dtype
        np.testing.assert_array_equal(fine, samples.repeat(3, 0).repeat(3, 1).repeat(3, 2))

    @pytest.mark.parametrize("backend", BACKENDS)
    def test_each_has_its_own_colour(self, studio, saved, labels, dtype, backend):
        view = along(2, (15.5, 15.5, 15), 32)
        picture = studio.draw(saved(atlas(labels, dtype)), (32, 32), backend=backend, mode="slice", **view)
        assert len(colours_of(picture, 1)) == 3


def test_a_named_filter_interpolates_labels_and_trace_guesses_nothing(splinecast, saved):
    samples = atlas([17, 2, 41], np.uint8)
    point = [[15.2, 15.7, 9.6]]
    expected = ndimage.map_coordinates(samples.astype(float), np.transpose(point))[0]
    done = splinecast("sample", saved(samples), "--points", "-", "--filter", "cubic", input=grids.as_text(point))
    assert grids.read_table(done.stdout)[0, 3] == pytest.approx(expected, abs=1e-3)
    run = "trace", saved(samples), "--particles", "-", "--dt", 0.01, "--steps", 1
    assert splinecast.json(*run, input=grids.as_text(point))["filter"] == "cubic"
    assert splinecast.json(*run, "--quantity", "labels", input=grids.as_text(point))["filter"] == "nearest"


@pytest.mark.parametrize("backend", BACKENDS)
def test_small_regions_are_all_seen(studio, saved, backend):
    picture = studio.draw(saved(lesions()), (120, 20), backend=backend, **along(1, (59.5, 60, 60), 20))
    assert picture[:, :60].max() > 40 and picture[:, 60:].max() > 40


@pytest.mark.parametrize("backend", BACKENDS)
def test_neighbours_differ_among_ten_thousand_labels(studio, saved, tmp_path, backend):
    volume = saved(np.kron(1 + np.arange(10000, dtype=np.uint16).reshape(100, 100, 1), np.ones((2, 2, 2), np.uint16)))
    picture = studio.draw(volume, (100, 100), backend=backend, transfer="labels", mode="slice",
                          save_scene=str(tmp_path / "scene.json"), **along(2, (99.5, 99.5, 0), 200))
    for axis in 0, 1:
        assert np.abs(np.diff(picture, axis=axis)).max(2).min() > 20
    np.testing.assert_array_equal(studio.draw(tmp_path / "scene.json", (100, 100)), picture)
