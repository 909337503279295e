#!/usr/bin/env python3
"""Simulates an atomic force microscope whose tip ends in a CO molecule, by the probe-particle model (Hapala et al.,
Phys. Rev. B 90, 085421). It writes the frequency shift at four heights to afm.png, and all numbers to afm.npz.

Lengths are in angstrom and energies in eV. The sample lies flat, and the tip comes from above in z. Only the
file's own atoms repel and attract it, so give a crystal's surface as a cell that is larger than what you look at.
"""
import argparse
from typing import Any

import numpy as np
from PIL import Image

import splinecast

# Half the distance of the minimum and its depth, from OPLS, by atomic number. The probe is an oxygen atom.
LENNARD_JONES = {1: (1.487, 0.00068), 6: (1.908, 0.00373), 7: (1.78, 0.00737), 8: (1.661, 0.00911), 16: (2.0, 0.01084)}
ROUGH_GUESS = 2.0, 0.01  # for other elements
SPRINGS = 0.0156, 0.0156, 0  # 0.25 N/m sideways
BOND = 1.87, 3  # 30 N/m, and its length
CANTILEVER, FREQUENCY = 112.3, 30300  # 1800 N/m, and Hz
STEP, HEIGHTS, SWING = 0.1, 30, 10  # the cantilever swings over this many steps of height


def potentials(atoms: splinecast.Atoms, low: Any, high: Any, hartree: Any, backend: str) -> splinecast.Field:
    """The components are Pauli repulsion, London attraction, and an electron's energy."""
    points = np.stack(np.meshgrid(*map(np.arange, low, high, [0.1] * 3), indexing="ij"), -1)
    grids = np.zeros(points.shape)
    for number, position in zip(atoms.numbers, atoms.positions):
        (radius, depth), (probe_radius, probe_depth) = LENNARD_JONES.get(int(number), ROUGH_GUESS), LENNARD_JONES[8]
        sixth = ((radius + probe_radius) ** 2 / ((points - position) ** 2).sum(-1)) ** 3
        grids[..., 0] += np.sqrt(depth * probe_depth) * sixth ** 2
        grids[..., 1] -= np.sqrt(depth * probe_depth) * sixth * 2
    if hartree:
        grids[..., 2] = hartree.sample(points)[0]
    return splinecast.Field(grids, spacing=0.1, origin=low, components=True, backend=backend)


def frequency_shifts(forces: Any) -> Any:
    """In Hz, from upward forces at falling heights. The force's slope is weighted by a semicircle over the swing."""
    ends = np.linspace(-1, 1, SWING + 1)
    weights = np.diff(np.arcsin(ends) + ends * np.sqrt(1 - ends ** 2)) / np.pi
    slopes = np.lib.stride_tricks.sliding_window_view(np.diff(forces) / -STEP, SWING, axis=-1) @ weights
    return -FREQUENCY / (2 * CANTILEVER) * slopes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", help="atoms, as XYZ or PDB; or a LOCPOT, XSF or cube with an electron's energy")
    parser.add_argument("--charge", type=float, default=-0.05, help="of the probe, in e; it needs a potential")
    parser.add_argument("--pixels", type=int, default=128)
    parser.add_argument("--backend", default="cpu", help="cpu, cl or gl")
    options = parser.parse_args()

    atoms, hartree, volts = splinecast.read_atoms(options.input), None, 1.0
    if not options.input.lower().endswith((".xyz", ".pdb", ".cif")):
        file = splinecast.Field.open(options.input, filter="cubic")
        length, volts = (0.529177, 27.2114) if file.unit == "bohr" else (1, 1)
        atoms = splinecast.Atoms(atoms.numbers, atoms.positions * length)
        hartree = splinecast.Field(file.array, file.affine[:3] * length, edge="periodic")
    if not len(atoms):
        raise SystemExit(f"{options.input} has no atoms")
    if unknown := set(map(int, atoms.numbers)) - set(LENNARD_JONES):
        print(f"LENNARD_JONES lacks the elements {sorted(unknown)}, so their sizes are a rough guess")

    centre, top = (atoms.positions.min(0) + atoms.positions.max(0)) / 2, atoms.positions[:, 2].max()
    across = np.linspace(-1, 1, options.pixels) * (np.ptp(atoms.positions[:, :2], axis=0).max() / 2 + 2.5)
    heights = top + 8.9 - STEP * np.arange(HEIGHTS)
    tips = np.stack(np.meshgrid(centre[0] + across, centre[1] + across, heights, indexing="ij"), -1)
    field = potentials(atoms, tips.min((0, 1, 2)) - [2.5, 2.5, 4], tips.max((0, 1, 2)) + [2.5, 2.5, -2], hartree,
                       options.backend)

    end = field.relax(tips[:, :, 0] - [0, 0, BOND[1]], anchors=tips, stiffness=SPRINGS, bond=BOND,
                      weights=[1, 1, -options.charge * volts])
    shifts = frequency_shifts(end.forces[..., 2])
    np.savez("afm.npz", tips=tips, forces=end.forces[..., 2], shifts=shifts, converged=end.converged)
    panels = [np.rot90(shifts[..., level] - shifts[..., level].min()) for level in (-9, -6, -4, -2)]
    Image.fromarray(np.hstack([(255 * each / each.max()).round().astype(np.uint8) for each in panels])).save("afm.png")
    print(f"{end.converged.sum()} of {end.converged.size} relaxations converged, in {end.kernel_ms:.3g} ms")


if __name__ == "__main__":
    main()
