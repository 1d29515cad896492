"""The MMSE amplitude estimator for a generalized-gamma prior (Erkelens et al., 2007).

The prior of the amplitude a is a^(γν−1)·exp(−β·a^γ). It has no closed form for γ = 1, so the gain is
integrated once over a grid of prior and posterior SNR, and interpolated."""

import math
from functools import lru_cache

import numpy as np
from numpy import float32 as f32

from workbench.arrays import Doubles, Floats
from workbench.dsp.jit import inlined

# The grid is every float32 with one bit of mantissa (… 1, 1.5, 2, 3, 4 …) from −48 to 41 dB,
# so that a value's leading bits number its cell, and the others give its place in the cell.
_CELLS, _PLACE_BITS = 59, 22
_FIRST = int(f32(2**-16).view(np.int32))
_LAST = _FIRST + (_CELLS << _PLACE_BITS) - 1


@lru_cache(maxsize=8)
def gain_tables(gamma: float, nu: float) -> tuple[Floats, Floats]:
    """E[a | y]/|y| and E[a² | y]/|y|², for `look_up`."""
    snrs = (_FIRST + (np.arange(_CELLS + 1, dtype=np.int32) << _PLACE_BITS)).view(f32).astype(float)
    heard = np.sqrt(snrs)[:, None]  # in units of the noise's amplitude
    # Even steps in u are logarithmic near a = 0, where the prior has its pole, and linear above.
    step = 0.6
    u = np.arange(-14, heard.max() + 6, step)
    a = np.logaddexp(0, u)
    log_weight = (gamma * nu - 1) * np.log(a) + u - a
    log_weight[0] -= math.log(-math.expm1(-gamma * nu * step))  # stands for all smaller amplitudes too
    log_likelihood = _log_scaled_bessel(2 * a * heard) - np.square(a - heard)
    unit_power = math.exp(math.lgamma(nu + 2 / gamma) - math.lgamma(nu))
    moments = np.empty((len(snrs), len(snrs), 3))
    for row, xi in zip(moments, snrs, strict=True):
        exponent = log_likelihood + (log_weight - (unit_power / xi * a * a) ** (gamma / 2))
        exponent -= exponent.max(axis=1, keepdims=True)
        row[:] = np.exp(np.maximum(exponent, -60, dtype=f32)) @ np.vander(a, 3, increasing=True)
    total, first, second = moments.transpose(2, 0, 1)
    return _bilinear(first / total / heard.T), _bilinear(second / total / snrs)


def _log_scaled_bessel(x: Doubles) -> Doubles:
    """log(I₀(x)·e^−x), without the fifth of a second that scipy.special takes to load."""
    held = np.minimum(x, 700)  # beyond which I₀ overflows, and its asymptotic series needs only two terms
    return np.log(np.i0(held)) - held + np.log(held / x) / 2 + (1 / x - 1 / held) / 8


def _bilinear(values: Doubles) -> Floats:
    """Four coefficients per cell, with the prior SNR as the slow index."""
    across, down = np.diff(values, axis=1), np.diff(values, axis=0)
    cells = values[:-1, :-1], across[:-1], down[:, :-1], np.diff(across, axis=0)
    return np.stack(cells, axis=-1, dtype=f32).ravel()


@inlined
def locate(xi: f32, snr: f32) -> tuple[np.uint32, f32, f32]:
    """Where a prior and a posterior SNR lie in the table. Unlike `look_up`, this vectorises."""
    row, down = _cell(xi)
    column, across = _cell(snr)
    return np.uint32(4 * (row * _CELLS + column)), down, across


@inlined
def look_up(table: Floats, at: np.uint32, down: f32, across: f32) -> f32:
    return table[at] + across * table[at + 1] + down * (table[at + 2] + across * table[at + 3])


@inlined
def _cell(value: f32) -> tuple[np.int32, f32]:
    steps = np.int32(min(max(f32(value).view(np.int32), np.int32(_FIRST)), np.int32(_LAST)) - _FIRST)
    return np.int32(steps >> _PLACE_BITS), f32(np.int32(steps & (2**_PLACE_BITS - 1))) * f32(0.5**_PLACE_BITS)
