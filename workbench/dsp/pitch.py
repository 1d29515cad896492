"""Pitch in noise: harmonic power over noise power, summed for each candidate and smoothed by Viterbi."""

from functools import lru_cache

import numpy as np
from numpy import float32 as f32

from workbench.arrays import Doubles, Flags, Floats
from workbench.dsp.fastmath import TINY, log
from workbench.dsp.framing import Framing, power
from workbench.dsp.harmonics import BAND_HZ, BAND_RATE
from workbench.dsp.jit import kernel
from workbench.dsp.noise import tracked
from workbench.dsp.voice_activity import voice_activity

FRAMING = Framing(BAND_RATE, 352, 128, 512, "sqrt-hann")
_STEPS = 64  # candidates in an octave
_REACH = 10  # the most candidates that the pitch glides over in one hop
P = dict(
    decay=0.5, knee=2.0, floor=3e-4, glide=0.15, leap=5.0, switch=1.5, threshold=2.0, valley=1.0, tilt=0.0
)


def estimate(
    band: Floats, low_hz: float, high_hz: float, noise: Floats | None = None, voiced_only: bool = True
) -> tuple[Floats, Flags]:
    """The pitch in each frame of `FRAMING`, NaN where unvoiced, and whether the frame holds speech.

    `band` is sampled at `BAND_RATE`. `noise` is its power in the bins of `FRAMING`, or None to track it."""
    bins = FRAMING.bins_below(BAND_HZ)
    powers = power(FRAMING.analyse(band)[:, :bins])
    noise = tracked.track(band, powers, FRAMING) if noise is None else np.tile(noise[:bins], (len(powers), 1))
    snr = np.minimum(powers / noise, f32(1e9))
    active = voice_activity(snr, FRAMING)
    evidence = np.empty_like(powers)
    _evidence(powers, noise, _loudest_nearby(powers.sum(axis=1)) * f32(P["floor"]), f32(P["knee"]), evidence)
    candidates, comb = _comb(low_hz, high_hz, bins)
    salience = evidence @ comb
    unvoiced = np.where(active, P["threshold"] if voiced_only else -1e3, 1e3).astype(np.float32)
    steps = np.empty(len(powers), np.float32)
    _best_path(salience, unvoiced, f32(P["glide"]), f32(P["leap"]), f32(P["switch"]), steps)
    return f32(candidates[0]) * np.exp2(steps / f32(_STEPS)), active


def _loudest_nearby(levels: Floats) -> Floats:
    reach = round(1 / FRAMING.hop_s)
    return np.lib.stride_tricks.sliding_window_view(np.pad(levels, reach), 2 * reach + 1).max(axis=1)


@lru_cache(8)
def _comb(low_hz: float, high_hz: float, bins: int) -> tuple[Doubles, Floats]:
    candidates = low_hz * np.exp2(np.arange(int(np.log2(high_hz / low_hz) * _STEPS) + 2) / _STEPS)
    order = FRAMING.frequencies[:bins, None] / candidates
    teeth = np.cos(2 * np.pi * order) * (order > 0.25) * np.where(order < 0.75, 0.5, 1)
    teeth = np.where(teeth < 0, teeth * P["valley"], teeth)
    fade = np.cos(np.pi / 2 * np.arange(bins) / bins)[:, None]
    comb = teeth * fade * np.maximum(order, 1) ** -P["decay"] * np.pi * FRAMING.bin_hz / candidates
    return candidates, (comb * (candidates / 150) ** P["tilt"]).astype(np.float32)


@kernel
def _evidence(powers: Floats, noise: Floats, floors: Floats, knee: f32, evidence: Floats) -> None:
    for m in range(len(powers)):
        row, noise_row, out, floor = powers[m], noise[m], evidence[m], floors[m] + TINY
        for k in range(len(row)):
            out[k] = log(f32(1) + row[k] / (knee * noise_row[k] + floor))


@kernel
def _best_path(salience: Floats, unvoiced: Floats, glide: f32, leap: f32, switch: f32, steps: Floats) -> None:
    """Viterbi over the candidates and an unvoiced state. `steps` counts candidates, in fractions."""
    frames, count = salience.shape
    totals = np.full((frames + 1, count + 2 * _REACH), f32(-1e30))
    totals[0] = 0
    rests, peaks = np.zeros(frames + 1, np.float32), np.zeros(frames + 1, np.float32)
    for m in range(frames):
        now, gains = totals[m + 1, _REACH:-_REACH], salience[m]
        now[:] = max(peaks[m] - leap, rests[m] - switch)
        for shift in range(2 * _REACH + 1):
            before, cost = totals[m, shift:], glide * f32(abs(shift - _REACH))
            for c in range(count):
                now[c] = max(now[c], before[c] - cost)
        rest = max(rests[m], peaks[m] - switch) + unvoiced[m]
        peak = f32(-1e30)
        for c in range(count):
            now[c] += gains[c] - rest  # all totals count from the unvoiced one, which keeps them small
            peak = max(peak, now[c])
        peaks[m + 1] = peak
    state = -1
    for m in range(frames, 0, -1):
        row = totals[m, _REACH:-_REACH]
        if state < 0:
            state = np.argmax(row) if peaks[m] - switch > 0 else -1
        else:
            origin, best = state, max(peaks[m] - leap, -switch)
            state = -2 if best > -switch else -1
            for c in range(max(0, origin - _REACH), min(count, origin + _REACH + 1)):
                if row[c] - glide * abs(c - origin) >= best:
                    state, best = c, row[c] - glide * abs(c - origin)
            if state == -2:
                state = np.argmax(row)
        steps[m - 1] = np.nan if state < 0 else _summit(salience[m - 1], state)


@kernel
def _summit(row: Floats, index: int) -> f32:
    """The top of the nearest hill, between the candidates."""
    for _ in range(2):
        if 0 < index < len(row) - 1:
            index += np.argmax(row[index - 1 : index + 2]) - 1
    if not 0 < index < len(row) - 1:
        return f32(index)
    left, middle, right = row[index - 1], row[index], row[index + 1]
    curvature = max(f32(2) * middle - left - right, TINY)
    return f32(index) + min(max((right - left) / (f32(2) * curvature), f32(-0.5)), f32(0.5))
