"""Splines of order 3 and 5 with two derivatives, from scipy.interpolate's basis and a dense solve."""
import numpy as np
from scipy.interpolate import BSpline

MARGIN = 60
PADDINGS = {"natural": {"mode": "reflect", "reflect_type": "odd"}, "periodic": {"mode": "wrap"},
            "mirror": {"mode": "reflect"}, "reflect": {"mode": "symmetric"}}


def cardinal(count, places, order, edge):
    """For each derivative, the matrix that takes a line's samples to its spline at `places`."""
    basis = BSpline.basis_element(np.arange(order + 2) - (order + 1) / 2, extrapolate=False)
    knots = np.arange(-MARGIN, count + MARGIN)
    continued = np.stack([np.pad(unit, MARGIN, **PADDINGS[edge]) for unit in np.eye(count)], 1)
    coefficients = np.linalg.solve(np.nan_to_num(basis(knots[:, None] - knots)), continued)
    places = places % count if edge == "periodic" else places
    return [np.nan_to_num(basis(places[:, None] - knots, derivative)) @ coefficients for derivative in range(3)]


def jets(samples, index, order, edges, affine=np.eye(4)):
    """Values, gradients and Hessians per world unit."""
    lines = [cardinal(count, places, order, edge)
             for count, places, edge in zip(samples.shape, index.T.astype(float), edges)]

    def derivative(*axes):
        x, y, z = (line[axes.count(axis)] for axis, line in enumerate(lines))
        return np.einsum("nij,ni,nj->n", np.einsum("ijk,nk->nij", samples, z), x, y)

    inverse = np.linalg.inv(affine[:3, :3])
    gradient = np.array([derivative(a) for a in range(3)]).T
    hessian = np.array([[derivative(a, b) for a in range(3)] for b in range(3)]).T
    return derivative(), gradient @ inverse, inverse.T @ hessian @ inverse
