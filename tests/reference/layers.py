"""Several layers along a ray, by steps so short that each takes the layers at its middle."""
from dataclasses import dataclass

import numpy as np

from .field import Field
from .picture import Rays, Transfer, headlight


@dataclass
class Layer:
    field: Field
    transfer: Transfer
    levels: tuple = ()  # with any, it is drawn as surfaces
    opacity: float = 1.0  # of one crossing
    adds: bool = False
    painter: "Layer" = None


def composite(layers, size, step, shaded=True, **camera):
    """`step` is in world units."""
    rays = [Rays(layer.field, size, **camera) for layer in layers]
    colour = np.zeros((size[0] * size[1], 3))
    through = np.ones(len(colour))
    own_through = np.ones((len(layers), len(colour)))
    first = min(each.enter[each.enter < each.leave].min() for each in rays)
    last = max(each.leave[each.enter < each.leave].max() for each in rays)
    for start in np.arange(first, last, step):
        mixed = np.zeros((len(colour), 4))
        for index, (layer, own) in enumerate(zip(layers, rays)):
            near, far = np.maximum(start, own.enter), np.minimum(start + step, own.leave)
            active = np.flatnonzero(near < far)
            near, far = near[active], far[active]
            if layer.levels:
                cross(layer, own, active, near, far, shaded, colour, through)
                continue
            value, facing, _ = own.sample(active, (near + far) / 2)
            rgb = layer.transfer(value)[:, :3]
            depth = layer.transfer.emission(value)[:, 3] * (far - near)
            if layer.adds:
                gain = own_through[index, active] * -np.expm1(-depth)
                colour[active] += (through[active] * gain)[:, None] * rgb
                own_through[index, active] -= gain
            else:
                lit = headlight(rgb, facing) if shaded else rgb
                mixed[active] += depth[:, None] * np.column_stack([lit, np.ones(len(lit))])
        gain = through * -np.expm1(-mixed[:, 3])
        colour += mixed[:, :3] * (gain / np.maximum(mixed[:, 3], 1e-30))[:, None]
        through -= gain
    return rays[0].picture(colour)


def cross(layer, rays, active, near, far, shaded, colour, through):
    a, b = rays.sample(active, near)[0], rays.sample(active, far)[0]
    for level in layer.levels:
        hit = (a < level) != (b < level)
        which = active[hit]
        t = near[hit] + (far - near)[hit] * (level - a[hit]) / (b - a)[hit]
        rgb = layer.transfer(np.full(len(t), level))[:, :3]
        if layer.painter:
            values = layer.painter.field(rays.origin[which] + rays.direction[which] * t[:, None])[0]
            rgb = layer.painter.transfer(values)[:, :3]
        gain = through[which] * layer.opacity
        colour[which] += gain[:, None] * (headlight(rgb, rays.sample(which, t)[1]) if shaded else rgb)
        through[which] -= gain
