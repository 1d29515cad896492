"""Martin's (2001) noise tracker: the minimum of an optimally smoothed power, with its bias removed."""

import numpy as np
from numpy import float32 as f32

from workbench.arrays import Floats
from workbench.dsp.fastmath import TINY
from workbench.dsp.framing import Framing
from workbench.dsp.jit import inlined, kernel
from workbench.dsp.noise.forwards import Visits, run_forwards

_PAPER_HOP_S = 0.016
_SEARCH_S, _PARTS = 1.536, 8  # the minimum is taken over so many seconds, in so many parts
# The paper's M(D), which gives the mean of the minimum of D values.
_D = (1, 2, 5, 8, 10, 15, 20, 30, 40, 60, 80, 120, 140, 160)
_M = (0, 0.26, 0.48, 0.58, 0.61, 0.668, 0.705, 0.762, 0.8, 0.841, 0.865, 0.89, 0.9, 0.91)
_LARGE = f32(1e37)


def track(samples: Floats, power: Floats, framing: Framing) -> Floats:
    part = max(3, round(_SEARCH_S / _PARTS / framing.hop_s))
    # The bias depends on how many independent frames there are, and more overlap adds none.
    lengths = np.array([part * _PARTS, part]) * min(1, 2 * framing.hop / framing.length)
    shapes = np.interp(lengths, _D, _M)
    biases = np.stack([2 * (lengths - 1) * (1 - shapes), 2 * shapes], axis=1).astype(np.float32)
    smoothing = np.array([framing.per_hop(each, _PAPER_HOP_S) for each in (0.7, 0.96, 0.3, 0.8)], np.float32)

    def follow(visits: Visits, noise: Floats) -> None:
        _follow(power, visits, smoothing, f32(framing.hop_s / 0.064), part, biases, noise)

    return run_forwards(follow, power, framing)


@kernel
def _follow(
    power: Floats, visits: Visits, smoothing: Floats, fall: f32, part: int, biases: Floats, noise: Floats
) -> None:
    inertia, alpha_max, alpha_min, beta_max = smoothing
    level = np.maximum(power[visits[0]], TINY)
    smooth, mean, spread, inverse_q = level.copy(), level.copy(), np.zeros_like(level), np.zeros_like(level)
    lowest, lowest_short = np.full_like(level, _LARGE), np.full_like(level, _LARGE)
    dipped, past = np.zeros_like(level), np.full((_PARTS, len(level)), _LARGE)
    correction = f32(1)
    for step, m in enumerate(visits):
        total = _sum(smooth)
        lag = total / _sum(power[m]) - f32(1)
        correction = inertia * correction + (f32(1) - inertia) * max(f32(1) / (f32(1) + lag * lag), f32(0.7))
        least = min(alpha_min, (_sum(level) / total) ** fall)
        _smooth(power[m], level, alpha_max * correction, least, beta_max, smooth, mean, spread, inverse_q)
        unsteadiness = _sum(inverse_q) / f32(len(level))
        place = step % part
        edge = f32(-1 if place == part - 1 else 0 if place == 0 else 1)
        margin = f32(1) + f32(2.12) * np.sqrt(unsteadiness)
        _search(smooth, inverse_q, biases, margin, edge, lowest, lowest_short, dipped)
        if place == part - 1:
            rise = (
                8 if unsteadiness < 0.03 else 4 if unsteadiness < 0.05 else 2 if unsteadiness < 0.06 else 1.2
            )
            _end_part(step // part % _PARTS, f32(rise), lowest, lowest_short, dipped, past, level)
        out = noise[m]
        for k in range(len(level)):
            level[k] = out[k] = min(level[k], lowest_short[k])


@inlined
def _sum(values: Floats) -> f32:
    total = TINY
    for k in range(len(values)):
        total += values[k]
    return total


@inlined
def _smooth(
    heard: Floats,
    level: Floats,
    alpha_max: f32,
    alpha_min: f32,
    beta_max: f32,
    smooth: Floats,
    mean: Floats,
    spread: Floats,
    inverse_q: Floats,
) -> None:
    """One step of the smoothed power and of its standard deviation, which gives the degrees of freedom Q."""
    for k in range(len(level)):
        scale = f32(1) / level[k]
        excess = min(smooth[k] * scale - f32(1), f32(1e9))
        alpha = max(alpha_max / (f32(1) + excess * excess), alpha_min)
        smoothed = max(alpha * smooth[k] + (f32(1) - alpha) * heard[k], TINY)
        beta, offset = min(alpha * alpha, beta_max), smoothed - mean[k]
        # Relative to the noise, because a squared power can leave the range of float32.
        old, new = min(spread[k] * scale, f32(1e9)), min(abs(offset) * scale, f32(1e9))
        variance = beta * (old * old + (f32(1) - beta) * new * new) + f32(1e-9)
        smooth[k], mean[k], spread[k] = smoothed, smoothed - beta * offset, np.sqrt(variance) * level[k]
        inverse_q[k] = min(f32(0.5) * variance, f32(0.5))


@inlined
def _search(
    smooth: Floats,
    inverse_q: Floats,
    biases: Floats,
    margin: f32,
    edge: f32,
    lowest: Floats,
    lowest_short: Floats,
    dipped: Floats,
) -> None:
    """Follow this part's minimum, unbiased for the whole search and for the part. `dipped` ends up
    positive where the last new minimum lay inside the part (`edge` = 1), not on its first or last frame."""
    (long_gain, long_shape), (short_gain, short_shape) = biases
    for k in range(len(smooth)):
        q, value = inverse_q[k], smooth[k] * margin
        long = value * (f32(1) + long_gain * q / (f32(1) - long_shape * q))
        short = value * (f32(1) + short_gain * q / (f32(1) - short_shape * q))
        lower = long < lowest[k]
        lowest[k] = min(long, lowest[k])
        lowest_short[k] = short if lower else lowest_short[k]
        dipped[k] = edge if lower else dipped[k]


@inlined
def _end_part(
    slot: int, rise: f32, lowest: Floats, lowest_short: Floats, dipped: Floats, past: Floats, level: Floats
) -> None:
    """Take the minimum over all parts, or a true local minimum a little above it, to follow rising noise."""
    for k in range(len(level)):
        past[slot, k] = level[k] = lowest[k]
    for row in past:
        for k in range(len(level)):
            level[k] = min(level[k], row[k])
    for k in range(len(level)):
        if (dipped[k] > 0) & (level[k] < lowest_short[k]) & (lowest_short[k] < rise * level[k]):
            past[:, k] = level[k] = lowest_short[k]
    lowest[:] = _LARGE
    lowest_short[:] = _LARGE
