"""The last stage of the learned prior: a tiny network that every cell shares, and the filter that it sets.

A cell has three taps. The gain scales its bins. The other two mix in the neighbouring bins, which
tilts the gain within the frame, so that an onset or a click is followed more closely than the hop allows."""

import numpy as np
from numpy import float32 as f32

from workbench.arrays import Floats, Spectra
from workbench.dsp.fastmath import exp
from workbench.dsp.jit import kernel
from workbench.dsp.prior_features import BINS, CELLS, CENTRES, PLANES, SINGLES, split

HINTS = 3  # values that a cell gets from the rest of the network
INPUTS = HINTS + PLANES + 6
UNITS = 12
TAPS = 3
_PLACES = np.interp(np.arange(BINS + 1), CENTRES, np.arange(CELLS))
CELL_BELOW = np.minimum(_PLACES, CELLS - 2).astype(np.uint32)  # by bin
SHARE_ABOVE = (_PLACES - CELL_BELOW).astype(f32)


@kernel
def refine(planes: Floats, hints: Floats, widen: Floats, bias: Floats, narrow: Floats) -> Floats:
    """The taps, (rows, TAPS, CELLS)."""
    taps = np.empty((len(planes), TAPS, CELLS), f32)
    inputs, sums = np.zeros(INPUTS * CELLS, f32), np.zeros(2 * UNITS * CELLS, f32)
    outputs = np.zeros(TAPS * CELLS, f32)
    for m in range(len(planes)):
        gather_inputs(planes, hints[m], m, inputs)
        weigh(inputs, widen, bias, sums)
        combine(inputs, sums, narrow, outputs)
        row = taps[m].ravel()
        for c in range(CELLS):
            gain = f32(1) / (f32(1) + exp(-outputs[c]))
            doubt, central, late = f32(2) * gain * (f32(1) - gain), outputs[CELLS + c], outputs[2 * CELLS + c]
            row[c] = gain
            row[CELLS + c] = doubt * central / np.sqrt(f32(1) + central * central)
            row[2 * CELLS + c] = doubt * late / np.sqrt(f32(1) + late * late)
    return taps


@kernel
def gather_inputs(planes: Floats, hints: Floats, m: int, inputs: Floats) -> None:
    """A frame's hints and planes, and the excess over the floor in six cells around each."""
    own, around = planes[m].ravel(), (HINTS + PLANES) * CELLS
    for n in range(HINTS * CELLS):
        inputs[n] = hints[n]
    for n in range(PLANES * CELLS):
        inputs[HINTS * CELLS + n] = own[n]
    before, now, after = planes[max(m - 1, 0), 1], planes[m, 1], planes[min(m + 1, len(planes) - 1), 1]
    for c in range(CELLS):
        inputs[around + c], inputs[around + CELLS + c] = before[c], after[c]
    for c in range(CELLS - 1):
        inputs[around + 2 * CELLS + c + 1] = now[c]
    for c in range(CELLS - 1):
        inputs[around + 3 * CELLS + c] = now[c + 1]
    for c in range(CELLS - 2):
        inputs[around + 4 * CELLS + c + 2] = now[c]
    for c in range(CELLS - 2):
        inputs[around + 5 * CELLS + c] = now[c + 2]


@kernel
def weigh(inputs: Floats, widen: Floats, bias: Floats, sums: Floats) -> None:
    """Each unit's value, then each unit's gate. Flat arrays and fixed sizes let the loops unroll."""
    for unit in range(2 * UNITS):
        weights, offsets, total = widen[unit], bias[unit], sums[unit * CELLS :]
        for c in range(CELLS):
            value = offsets[c]
            for n in range(INPUTS):
                value += weights[n] * inputs[n * CELLS + c]
            total[c] = value


@kernel
def combine(inputs: Floats, sums: Floats, narrow: Floats, outputs: Floats) -> None:
    """The taps before they are bounded. The first hint goes straight to the gain."""
    for tap in range(TAPS):
        weights, total, direct = narrow[tap], outputs[tap * CELLS :], f32(2 * (tap == 0))
        for c in range(CELLS):
            value = direct * inputs[c]
            for unit in range(UNITS):
                value += (
                    weights[unit] * sums[unit * CELLS + c] * max(sums[(UNITS + unit) * CELLS + c], f32(0))
                )
            total[c] = value


@kernel
def spread(cells: Floats, bins: Floats) -> None:
    """Interpolates from one frame's cells to its BINS + 1 bins."""
    for k in range(SINGLES):
        bins[k] = cells[k]
    for k in range(SINGLES, BINS + 1):
        below = cells[CELL_BELOW[k]]
        bins[k] = below + SHARE_ABOVE[k] * (cells[CELL_BELOW[k] + 1] - below)


@kernel
def apply_taps(taps: Floats, noisy: Spectra, estimate: Spectra) -> None:
    """Fills in the estimate's lowest BINS + 1 bins, or as many as there are."""
    count = min(noisy.shape[1], BINS + 1)
    per_bin, parts = np.zeros((TAPS, BINS + 1), f32), np.zeros((2, BINS + 3), f32)
    gain, central, late, re, im = per_bin[0], per_bin[1], per_bin[2], parts[0], parts[1]
    for m in range(len(noisy)):
        for tap in range(TAPS):
            spread(taps[m, tap], per_bin[tap])
        split(noisy[m], parts)
        row = estimate[m]
        for k in range(count):
            row[k] = complex(
                gain[k] * re[k + 1] + central[k] * (re[k] + re[k + 2]) + late[k] * (im[k] - im[k + 2]),
                gain[k] * im[k + 1] + central[k] * (im[k] + im[k + 2]) - late[k] * (re[k] - re[k + 2]),
            )
