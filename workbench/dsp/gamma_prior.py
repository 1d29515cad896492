"""The MMSE amplitude estimator for a generalized-gamma prior (Erkelens et al., 2007).

The prior of the amplitude a is a^(γν−1)·exp(−β·a^γ). It has no closed form for γ = 1, so the gain is
integrated once over a grid of prior and posterior SNR, and interpolated."""

import math
from functools import lru_cache

import numpy as np
import scipy
from numpy import float32 as f32

from workbench.arrays import Floats
from workbench.dsp.fastmath import log
from workbench.dsp.jit import inlined

_POINTS, _SPAN = 64, 9.5  # each SNR runs from e^−9.5 to e^9.5, which is ±41 dB
_STEPS_PER_NEPER = f32((_POINTS - 1) / (2 * _SPAN))
_LOWEST, _HIGHEST = f32(math.exp(-_SPAN) * 1.001), f32(math.exp(_SPAN) / 1.001)


@lru_cache(maxsize=8)
def gain_table(gamma: float, nu: float) -> Floats:
    """E[a | y]/|y| over the grid, flattened, with the prior SNR as the slow index."""
    snrs = np.exp(np.linspace(-_SPAN, _SPAN, _POINTS))
    heard = np.sqrt(snrs)[:, None]  # in units of the noise's amplitude
    # Even steps in u are logarithmic near a = 0, where the prior has its pole, and linear above.
    step = 0.6
    u = np.arange(-14, heard.max() + 6, step)
    a = np.logaddexp(0, u)
    log_weight = (gamma * nu - 1) * np.log(a) + u - a
    log_weight[0] -= math.log(-math.expm1(-gamma * nu * step))  # stands for all smaller amplitudes too
    log_likelihood = np.log(scipy.special.i0e(2 * a * heard)) - np.square(a - heard)
    unit_power = math.exp(math.lgamma(nu + 2 / gamma) - math.lgamma(nu))
    table = np.empty((_POINTS, _POINTS), np.float32)
    for row, xi in zip(table, snrs, strict=True):
        exponent = log_likelihood + (log_weight - (unit_power / xi * a * a) ** (gamma / 2))
        posterior = np.exp(np.maximum(exponent - exponent.max(axis=1, keepdims=True), -60))
        row[:] = (posterior * a).sum(axis=1) / posterior.sum(axis=1) / heard[:, 0]
    return table.ravel()


@inlined
def look_up(table: Floats, xi: Floats, snr: Floats, places: Floats, gain: Floats) -> None:
    """One frame's gains, from its prior and posterior SNRs. `places` is room to work in, (2, bins)."""
    rows, columns = places[0], places[1]
    for k in range(len(gain)):
        rows[k] = (log(min(max(xi[k], _LOWEST), _HIGHEST)) + f32(_SPAN)) * _STEPS_PER_NEPER
        columns[k] = (log(min(max(snr[k], _LOWEST), _HIGHEST)) + f32(_SPAN)) * _STEPS_PER_NEPER
    for k in range(len(gain)):
        row, column = np.floor(rows[k]), np.floor(columns[k])
        at = np.uint32(np.int32(row * f32(_POINTS) + column)) % np.uint32(_POINTS * _POINTS)
        low = _between(table, at, columns[k] - column)
        high = _between(table, at + np.uint32(_POINTS), columns[k] - column)
        gain[k] = low + (rows[k] - row) * (high - low)


@inlined
def _between(table: Floats, at: np.uint32, share: f32) -> f32:
    return table[at] + share * (table[at + np.uint32(1)] - table[at])
