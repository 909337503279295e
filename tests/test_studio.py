"""The light on thin shells and on cut faces, and the shadows."""
import numpy as np
import pytest
from scipy import ndimage

from drawing import BACKENDS, along, radii, smooth_noise


@pytest.mark.parametrize("backend, opacity, layers", [("gl", 0.9, 1), ("cl", 0.9, 1), ("gl", 0.3, 1), ("gl", 0.9, 2)])
def test_a_thin_shell_is_lit_as_a_solid_ball_is(studio, backend, opacity, layers):
    """The far wall shows through, and must not draw the light into the dark inside."""
    options = {"backend": backend, "shading": "studio", "filter": "linear", **along(1, (23.5, 23.5, 23.5), 24)}
    if layers == 2:
        options.update(overlay=str(studio.save(np.zeros((2, 2, 2)))), overlay_transfer="0:0,0,0,0")

    def brightness(inside, absorbed):
        drawn = studio.draw(studio.save(inside), (12, 12), 4, transparent="on", opacity_length=2,
                            transfer=f"0:.8,.8,.8,0;.49:.8,.8,.8,0;.5:.8,.8,.8,{absorbed}", **options)
        return drawn[..., 0]

    shell, ball = brightness(1.5 - np.abs(radii(48) - 20), opacity), brightness(21.5 - radii(48), 0.9)
    assert ball.min() > 90 and np.abs(shell / ball - 1).max() < (0.15 if opacity > 0.5 else 0.25)


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("shading", ["headlight", "studio"])
@pytest.mark.parametrize("labels, cut", [(False, {"clip": "0.48,-0.64,0.6,8.6"}), (True, {"crop": "0,1,.5,1,0,1"})])
def test_a_cut_face_is_evenly_lit_in_the_values_colours(studio, backend, shading, labels, cut):
    noise = smooth_noise((40, 40, 40), sigma=2)
    volume = studio.save(np.where(noise > 0, 2, 1) if labels else np.clip(1.5 + noise / 4, 1, 2))
    view = {"backend": backend, "transfer": "1:.5,.4,.3,1;2:1,.95,.9,1", "filter": "nearest" if labels else "cubic",
            **cut, **along(1, (19.5, 19.5, 19.5), 12)}
    lit, plain = (studio.draw(volume, (16, 16), shading=each, **view) for each in (shading, "off"))
    ratio = lit / plain
    assert plain.std(axis=(0, 1)).min() > 15
    assert 0.6 < ratio.min() and ratio.max() < 1 and np.ptp(ratio) < 0.06


@pytest.mark.parametrize("backend, opacity", [("cl", 1), ("cl", 0.5), ("gl", 0.5)])
def test_a_shadow_falls_where_the_path_tracer_puts_it(studio, backend, opacity):
    """A ball, opaque or not, floats before a wall. The picture shows only the wall."""
    x, y, z = np.indices((48, 48, 48))
    wall, ball = studio.save(y - 40.0), studio.save(6 - np.sqrt((x - 13) ** 2 + (y - 22) ** 2 + (z - 37) ** 2))

    def shadow(shading, refine):
        lit, shaded = (studio.draw(wall, (24, 24), iso=0, overlay=str(ball), overlay_iso=0, overlay_opacity=each,
                                   shading=shading, refine=refine, backend=backend if shading == "studio" else "cl",
                                   **along(1, (27, 40, 19), 22)).mean(axis=2) for each in (0.01, opacity))
        darkness = 1 - shaded / lit
        core = np.maximum(darkness - darkness.max() / 2, 0)
        return np.array(ndimage.center_of_mass(core)), darkness.max()

    (place, depth), (right_place, right_depth) = shadow("studio", 8), shadow("path", 256)
    # The studio's light is far away, and the path tracer's is near.
    assert np.abs(place - right_place).max() < 2 and depth == pytest.approx(right_depth, rel=0.4)
