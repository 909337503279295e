import numpy as np


def unit(vector):
    vector = np.asarray(vector, float)
    return vector / np.linalg.norm(vector, axis=-1, keepdims=True)


class Transfer:
    def __init__(self, text, length=1.0):
        knots = [knot.split(":") for knot in text.split(";")]
        self.values = np.array([float(value) for value, _ in knots])
        self.colours = np.array([[float(part) for part in rgba.split(",")] for _, rgba in knots])
        self.length = length
        # The integral of (colour * extinction, extinction) over the value, which is linear beyond the knots.
        borders = [-1e4, *self.values, 1e4]
        self.nodes = np.unique(np.concatenate([np.linspace(a, b, 2001) for a, b in zip(borders, borders[1:])]))
        pieces = self.emission((self.nodes[1:] + self.nodes[:-1]) / 2) * np.diff(self.nodes)[:, None]
        self.integral = np.concatenate([np.zeros((1, 4)), np.cumsum(pieces, 0)])

    def __call__(self, value):
        return np.stack([np.interp(value, self.values, channel) for channel in self.colours.T], -1)

    def emission(self, value):
        rgba = self(value)
        extinction = -np.log1p(-rgba[:, 3:]) / self.length
        return np.hstack([rgba[:, :3] * extinction, extinction])

    def mean_emission(self, a, b):
        rise = np.stack([np.interp(b, self.nodes, s) - np.interp(a, self.nodes, s) for s in self.integral.T], -1)
        apart = np.abs(b - a)[:, None] > 1e-6
        return np.where(apart, rise / np.where(apart, (b - a)[:, None], 1), self.emission(a))


class Rays:
    """One for each pixel, with the stretch of it that lies in the field's box."""

    def __init__(self, field, size, eye, target, up, fov=30, ortho=None, clips=()):
        self.field = field
        self.size = size
        forward = unit(np.subtract(target, eye))
        right = unit(np.cross(forward, up))
        y, x = np.mgrid[:size[1], :size[0]].reshape(2, -1, 1) + 0.5
        across = ((x - size[0] / 2) * right + (size[1] / 2 - y) * np.cross(right, forward)) / size[1]
        self.origin = np.add(eye, across * (ortho or 0))
        self.direction = unit(forward + across * (0 if ortho else 2 * np.tan(np.radians(fov / 2))))

        offsets = np.array([[-0.5] * 3, field.dims - 0.5])[:, None] - field.index(self.origin)
        with np.errstate(divide="ignore", invalid="ignore"):
            walls = offsets / (self.direction @ field.inverse[:3, :3].T)
            self.enter = np.maximum(walls.min(0).max(1), 0)
            self.leave = walls.max(0).min(1)
            for *normal, limit in clips:
                approach = self.direction @ normal
                crossing = (limit - self.origin @ normal) / approach
                self.enter = np.where(approach < 0, np.maximum(self.enter, crossing), self.enter)
                self.leave = np.where(approach >= 0, np.minimum(self.leave, crossing), self.leave)

    def segments(self, step):
        """Front to back: which rays have such a segment, and its two ends. `step` is in the finest voxels."""
        length = step * np.linalg.norm(self.field.affine[:3, :3], axis=0).min()
        near = self.enter.copy()
        while (rays := np.flatnonzero(near < self.leave)).size:
            far = np.minimum(near[rays] + length, self.leave[rays])
            yield rays, near[rays], far
            near[rays] = far

    def sample(self, rays, t):
        """The value, |normal . ray| and the gradient's length."""
        value, gradient = self.field(self.origin[rays] + self.direction[rays] * t[:, None])
        steepness = np.linalg.norm(gradient, axis=1)
        return value, np.abs((gradient * self.direction[rays]).sum(1)) / np.maximum(steepness, 1e-9), steepness

    def picture(self, rgb):
        return np.clip(rgb, 0, 1).reshape(self.size[1], self.size[0], 3) * 255


def headlight(rgb, facing):
    return rgb * (0.2 + 0.7 * facing[:, None]) + 0.3 * facing[:, None] ** 20


def composite(rays, transfer, step=0.5, shaded=True, gradient_opacity=None):
    colour = np.zeros((len(rays.enter), 3))
    through = np.ones(len(rays.enter))
    for active, near, far in rays.segments(step):
        (a, b), facing, steepness = zip(rays.sample(active, near), rays.sample(active, far))
        if rays.field.filter == "nearest":
            a = b = rays.sample(active, (near + far) / 2)[0]
        emission = transfer.mean_emission(a, b)
        rgb = emission[:, :3] / np.maximum(emission[:, 3:], 1e-30)
        depth = emission[:, 3] * (far - near)
        if gradient_opacity:
            depth *= np.minimum(np.mean(steepness, 0) / gradient_opacity, 1)
        gain = through[active] * -np.expm1(-depth)
        colour[active] += gain[:, None] * (headlight(rgb, np.mean(facing, 0)) if shaded else rgb)
        through[active] -= gain
        rays.leave[active[through[active] < 1e-4]] = 0
    return rays.picture(colour)


def projection(rays, transfer, mode, step=0.05):
    hit = rays.enter < rays.leave
    result = np.full(len(hit), {"mip": -np.inf, "minip": np.inf, "xray": 0.0}[mode])
    for active, near, far in rays.segments(step):
        if mode == "xray":
            share = (far - near) / (rays.leave - rays.enter)[active]
            result[active] += rays.sample(active, (near + far) / 2)[0] * share
        else:
            seen = [result[active], rays.sample(active, near)[0], rays.sample(active, far)[0]]
            result[active] = np.max(seen, 0) if mode == "mip" else np.min(seen, 0)
    return rays.picture(transfer(result)[:, :3] * hit[:, None])


def surfaces(rays, transfer, levels, step=0.02):
    """By steps so short that a missed crossing is rare, then a secant."""
    levels = np.sort(levels)
    colour = np.zeros((len(rays.enter), 3))
    for active, near, far in rays.segments(step):
        a, b = rays.sample(active, near)[0], rays.sample(active, far)[0]
        before, after = np.searchsorted(levels, a), np.searchsorted(levels, b)
        hit = before != after
        level = levels[np.where(after > before, before, before - 1)[hit]]
        t = near[hit] + (far - near)[hit] * (level - a[hit]) / (b - a)[hit]
        colour[active[hit]] = headlight(transfer(level)[:, :3], rays.sample(active[hit], t)[1])
        rays.leave[active[hit]] = 0
    return rays.picture(colour)


def psnr(a, b):
    return 10 * np.log10(255**2 / max(np.mean((np.asarray(a, float) - b) ** 2), 1e-12))
