"""The legend, the scale bar and the slices, measured in the pictures."""
import numpy as np
import pytest
from drawing import along
from scipy import ndimage

RAMP = np.indices((11, 4, 11))[0].astype(float)
PLAIN = {"backend": "gl", "shading": "off", "filter": "linear"}


def colourful(pixels):
    """Not the grey of text and rules."""
    return np.ptp(pixels, axis=-1) > 30


def bar_in(picture):
    """The colours down the middle of the rightmost bar."""
    columns = np.flatnonzero(colourful(picture).any(axis=0))
    column = picture[:, columns[-1] - 3]
    rows = np.flatnonzero(colourful(column))
    return column[rows[0]:rows[-1] + 1]


@pytest.mark.parametrize("background", ["0,0,0", "1,1,1"])
def test_a_bar_stands_beside_the_picture_with_a_gap_for_what_is_clear(studio, background):
    knots = "0:0,0,1,1;3:0,0,1,1;3:0,1,0,0;6:0,1,0,0;6:1,0,0,1;10:1,0,0,1"
    picture = studio.draw(studio.save(RAMP), (240, 200), transfer=knots, colour_bar="on", background=background,
                          **PLAIN, **along(1, (8, 1.5, 5), 1))
    view = (picture == [255, 0, 0]).all(axis=(0, 2))
    assert 150 < view.sum() < 220 and view[:view.sum()].all()
    bar = bar_in(picture)
    shares = [(bar == colour).all(axis=1).mean() for colour in ([255, 0, 0], picture[0, -1], [0, 0, 255])]
    np.testing.assert_allclose(shares, [0.4, 0.3, 0.3], atol=0.02)
    assert tuple(bar[0]) == (255, 0, 0)


def test_the_default_view_stays_whole_beside_the_legend(studio):
    picture = studio.draw(studio.save(np.ones((40, 2, 10))), (240, 120), transfer="0:1,0,0,1;2:1,0,0,1",
                          colour_bar="on", **PLAIN)
    regions, count = ndimage.label(picture[60, :, 0] - picture[60, :, 1] > 200)
    assert count == 2 and regions[0] == 0 and (regions == 1).sum() > 120


def test_grey_slices_get_a_grey_bar(studio):
    picture = studio.draw(studio.save(RAMP), (300, 240), transfer="0:1,0,0,0;10:1,0,0,1", layout="quad",
                          grey_slices="on", colour_bar="on", **PLAIN)
    strip = picture[:, np.flatnonzero(colourful(picture).any(axis=0))[-1] + 1:]
    falls = (np.diff(strip[..., 0], axis=0) < 0).sum(axis=0)
    assert (falls > 140).sum() >= 9


def test_a_coloured_surface_gets_its_painters_bar(studio):
    volume = studio.save(RAMP)
    picture = studio.draw(volume, (240, 200), iso=5, transfer="0:1,0,0,1;10:1,0,0,1", overlay=str(volume),
                          overlay_mode="colour", overlay_transfer="0:0,0,1,.1;10:0,1,0,.1", colour_bar="on", **PLAIN)
    bar = bar_in(picture)
    np.testing.assert_allclose(bar, np.linspace([0, 255, 0], [0, 0, 255], len(bar)), atol=2)
    assert (picture[..., 0] <= picture[..., 1]).all()


def test_the_scale_bar_stays_true_in_flight_and_goes_when_the_eye_is_near(studio):
    """A plate that is 20 units wide stands in the middle of the box."""
    samples = np.zeros((40, 41, 40))
    samples[10:30, 20, 18:22] = 1
    volume = studio.save(samples)

    def lengths(distance):
        picture = studio.draw(volume, (400, 300), transfer="0:1,0,0,0;1:1,0,0,1", backend="gl", shading="off",
                              filter="nearest", scale_bar="on", eye=(19.5, 20 - distance, 19.5),
                              target=(19.5, 220 - distance, 19.5))
        return (picture[250:].min(axis=2) > 200).sum(axis=1).max(), (picture[150, :, 0] > 128).sum()

    for distance, units in (200, 20), (130, 20), (70, 10):
        bar, plate = lengths(distance)
        assert bar / plate == pytest.approx(units / 20, rel=0.03)
    assert lengths(30)[0] == 0


def test_slices_show_a_layer_of_surfaces_whole_outside_the_first(studio):
    beside = np.eye(4)
    beside[0, 3] = 20
    block = studio.save(np.ones((10, 10, 10)), beside)
    picture = studio.draw(studio.save(np.ones((10, 10, 10))), (252, 200), transfer="0:1,0,0,1", layout="quad",
                          overlay=str(block), overlay_iso=0.5, overlay_transfer="0:0,1,0,1", crosshair=(0, 0, 0),
                          **PLAIN)
    # 126 pixels show 30 units and a margin of 5%.
    for pane in picture[:100, :126], picture[100:, :126]:
        for channel in 0, 1:
            rows, columns = np.nonzero((pane[..., channel] > 100) & (pane[..., 2] == 0))
            assert np.ptp(rows) + 1 == pytest.approx(40, abs=1) and np.ptp(columns) + 1 == pytest.approx(40, abs=1)
