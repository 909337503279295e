"""What the tests of pictures share: volumes on disk, and `render` as a function."""
import json

import numpy as np
from PIL import Image
from scipy import ndimage

from grids import write_nrrd

BACKENDS = ["gl", "cl"]
SLAB = {"transfer": "0:1,1,1,.1;1:1,1,1,.1", "shading": "off"}
SKEW = np.array([[1.0, 0.25, 0, -11], [0.1, -0.8, 0.2, 5], [0, 0.2, 1.4, -13], [0, 0, 0, 1]])


def smooth_noise(shape, seed=1, sigma=1.2):
    """Mean 0 and deviation 1."""
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=shape), sigma, mode="wrap")
    return ((noise - noise.mean()) / noise.std()).astype(np.float32)


def radii(side):
    return np.linalg.norm(np.indices((side,) * 3) - (side - 1) / 2, axis=0)


def typed(value):
    return value if isinstance(value, str) else ",".join(map(str, np.ravel(value)))


class Studio:
    def __init__(self, splinecast, folder):
        self.splinecast = splinecast
        self.folder = folder
        self.saved = 0

    def save(self, samples, affine=np.eye(4), space="right-anterior-superior"):
        self.saved += 1
        return write_nrrd(self.folder / f"volume{self.saved}.nrrd", samples, affine, space)

    def draw(self, volume, size=(48, 40), channels=3, env=None, **options):
        """The picture as integers. The report is left in `self.report`, and the messages in `self.stderr`."""
        options = {"fetch": "buffer", "background": "0,0,0", **options}
        words = [f"--{key.replace('_', '-')}={typed(value)}" for key, value in options.items()]
        out = self.folder / "picture.png"
        done = self.splinecast("render", volume, "-o", out, "--size", "{}x{}".format(*size), "--json", *words, env=env)
        self.report, self.stderr = json.loads(done.stdout), done.stderr
        return np.asarray(Image.open(out).convert("RGBA")).astype(int)[:, :, :channels]


def along(axis, centre, height):
    """An orthographic camera that looks along +x, +y or +z."""
    return {"eye": np.subtract(centre, 5000 * np.eye(3)[axis]), "target": centre, "up": np.eye(3)[2 if axis < 2 else 1],
            "ortho": height}
