"""The shipped filter stage and resynthesis as one differentiable step.

PyTorch is several times slower at this per-cell work, so the gradients are written out."""

from typing import Any

import numpy as np
import torch
from mixtures import FRAMING
from numpy import float32 as f32
from torch import Tensor

from workbench.arrays import Floats, Spectra
from workbench.dsp import prior_filter as stage
from workbench.dsp.fastmath import exp
from workbench.dsp.jit import kernel
from workbench.dsp.prior_features import BINS, CELLS, SINGLES, split
from workbench.dsp.prior_filter import CELL_BELOW, HINTS, INPUTS, SHARE_ABOVE, TAPS, UNITS


def parts(spectra: Spectra) -> Tensor:
    """(2, …): the real and the imaginary part."""
    return torch.from_numpy(np.stack([spectra.real, spectra.imag]))


def resynthesised(spectra: Spectra) -> Spectra:
    """The spectra of the sound that spectra make: but for the end frames a projection, so its own adjoint."""
    return FRAMING.analyse(FRAMING.synthesise(spectra, (len(spectra) - 1) * FRAMING.hop))


class Filtered(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, noisy: Spectra, planes: Floats, *learned: Tensor) -> Tensor:
        hints, *weights = (each.detach().numpy() for each in learned)
        context.kept = noisy, planes, hints, weights
        estimate = np.empty_like(noisy)
        for cut, spectra in enumerate(estimate):
            stage.apply_taps(stage.refine(planes[cut], hints[cut], *weights), noisy[cut], spectra)
            spectra[:] = resynthesised(spectra)
        return parts(estimate)

    @staticmethod
    def backward(context: Any, slopes: Tensor) -> tuple[Tensor | None, ...]:
        noisy, planes, hints, weights = context.kept
        to_hints, to_weights = np.empty_like(hints), [np.zeros_like(each) for each in weights]
        for cut, spectra in enumerate(torch.complex(*slopes).numpy()):
            to_taps = _through_taps(resynthesised(spectra), noisy[cut])
            _through_cells(to_taps, planes[cut], hints[cut], *weights, to_hints[cut], *to_weights)
        return None, None, *map(torch.from_numpy, (to_hints, *to_weights))


@kernel
def _through_taps(slopes: Spectra, noisy: Spectra) -> Floats:
    to_taps, per_bin = np.zeros((len(noisy), TAPS, CELLS), f32), np.zeros((TAPS, BINS + 1), f32)
    y, d = np.zeros((2, BINS + 3), f32), np.zeros((2, BINS + 3), f32)
    for m in range(len(noisy)):
        split(noisy[m], y)
        split(slopes[m], d)
        for k in range(BINS + 1):
            re, im = d[0, k + 1], d[1, k + 1]
            per_bin[0, k] = re * y[0, k + 1] + im * y[1, k + 1]
            per_bin[1, k] = re * (y[0, k] + y[0, k + 2]) + im * (y[1, k] + y[1, k + 2])
            per_bin[2, k] = re * (y[1, k] - y[1, k + 2]) - im * (y[0, k] - y[0, k + 2])
        for tap in range(TAPS):
            bins, cells = per_bin[tap], to_taps[m, tap]
            for k in range(SINGLES):
                cells[k] = bins[k]
            for k in range(SINGLES, BINS + 1):
                cells[CELL_BELOW[k]] += (f32(1) - SHARE_ABOVE[k]) * bins[k]
                cells[CELL_BELOW[k] + 1] += SHARE_ABOVE[k] * bins[k]
    return to_taps


@kernel
def _through_cells(
    to_taps: Floats,
    planes: Floats,
    hints: Floats,
    widen: Floats,
    bias: Floats,
    narrow: Floats,
    to_hints: Floats,
    to_widen: Floats,
    to_bias: Floats,
    to_narrow: Floats,
) -> None:
    inputs, sums = np.zeros(INPUTS * CELLS, f32), np.zeros(2 * UNITS * CELLS, f32)
    outputs, to_outputs, to_sums = (
        np.zeros(TAPS * CELLS, f32),
        np.zeros(TAPS * CELLS, f32),
        np.zeros_like(sums),
    )
    flat_bias = to_bias.ravel()
    for m in range(len(planes)):
        stage.gather_inputs(planes, hints[m], m, inputs)
        stage.weigh(inputs, widen, bias, sums)
        stage.combine(inputs, sums, narrow, outputs)
        slope = to_taps[m].ravel()
        for c in range(CELLS):
            gain = f32(1) / (f32(1) + exp(-outputs[c]))
            central, late, doubt = outputs[CELLS + c], outputs[2 * CELLS + c], f32(2) * gain * (f32(1) - gain)
            a, b = f32(1) / np.sqrt(f32(1) + central * central), f32(1) / np.sqrt(f32(1) + late * late)
            to_doubt = slope[CELLS + c] * central * a + slope[2 * CELLS + c] * late * b
            to_outputs[c] = doubt * (f32(0.5) * slope[c] + to_doubt * (f32(1) - f32(2) * gain))
            to_outputs[CELLS + c] = slope[CELLS + c] * doubt * a * a * a
            to_outputs[2 * CELLS + c] = slope[2 * CELLS + c] * doubt * b * b * b
        for unit in range(UNITS):
            values, gates = sums[unit * CELLS :], sums[(UNITS + unit) * CELLS :]
            to_unit, w0, w1, w2 = to_sums[unit * CELLS :], narrow[0, unit], narrow[1, unit], narrow[2, unit]
            s0 = s1 = s2 = f32(0)
            for c in range(CELLS):
                d0, d1, d2 = to_outputs[c], to_outputs[CELLS + c], to_outputs[2 * CELLS + c]
                back, gate = w0 * d0 + w1 * d1 + w2 * d2, max(gates[c], f32(0))
                product = values[c] * gate
                to_unit[c] = back * gate
                to_unit[UNITS * CELLS + c] = back * values[c] * f32(gate > 0)
                s0, s1, s2 = s0 + d0 * product, s1 + d1 * product, s2 + d2 * product
            to_narrow[0, unit] += s0
            to_narrow[1, unit] += s1
            to_narrow[2, unit] += s2
        for n in range(2 * UNITS * CELLS):
            flat_bias[n] += to_sums[n]
        matrix = to_sums.reshape(2 * UNITS, CELLS)
        to_widen += matrix @ inputs.reshape(INPUTS, CELLS).T
        for hint in range(HINTS):
            row, direct = to_hints[m, hint * CELLS :], f32(2 * (hint == 0))
            for c in range(CELLS):
                value = direct * to_outputs[c]
                for unit in range(2 * UNITS):
                    value += widen[unit, hint] * to_sums[unit * CELLS + c]
                row[c] = value
