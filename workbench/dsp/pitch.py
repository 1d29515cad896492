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
from workbench.dsp.pitch_track import PitchTrack
from workbench.dsp.voice_activity import voice_activity

_HOP, _SIZE = 128, 512  # samples at BAND_RATE
_STEPS = 64  # candidates in an octave
_TOOTH_HZ = 60  # half the width of the comb's teeth, at most
_DECAY = 0.7  # harmonic l counts l^−0.7: the penalty on many harmonics, which sub-octaves need
_FLOOR = 1.5e-4  # a bin this far under the loudest frame within a second counts as noise

# The terms of a path, in the units of the salience.
_UNVOICED = 1.5  # what a frame earns without a pitch
_SWITCH = f32(1.5)  # between voiced and unvoiced
_GLIDE = f32(0.07)  # for each candidate passed, up to _REACH of them
_REACH = 10
_LEAP = f32(5)  # to any other candidate
_NEVER = f32(-1e30)


def estimate(
    band: Floats,
    low_hz: float,
    high_hz: float,
    noise: tuple[Doubles, Floats] | None = None,
    in_all_speech: bool = False,
) -> PitchTrack:
    """The pitch of samples at `BAND_RATE`, where they are voiced or else wherever there is speech.

    `noise` is (frequencies, noise power there). Without it, the noise is tracked."""
    half = max(128, round(1.25 * BAND_RATE / low_hz))  # a frame holds two and a half periods or more
    framing = Framing(BAND_RATE, 2 * half, _HOP, _SIZE, "sqrt-hann")
    powers = power(framing.analyse(band), framing.bins_below(BAND_HZ))
    frequencies = framing.frequencies[: powers.shape[1]]
    if noise is None:
        noise_power = tracked.track(band, powers, framing)
    else:
        noise_power = np.tile(np.interp(frequencies, *noise).astype(np.float32), (len(powers), 1))
    active = voice_activity(powers, noise_power, framing)
    floors = _FLOOR * _loudest_within(powers.sum(axis=1), round(1 / framing.hop_s))
    comb = _comb(low_hz, high_hz, len(frequencies))
    salience = _salience(powers, noise_power, floors, active, comb)
    steps = _best_path(salience, active, f32(-100 if in_all_speech else _UNVOICED))
    return PitchTrack(np.arange(len(steps)) * framing.hop_s, f32(low_hz) * np.exp2(steps / f32(_STEPS)))


def _loudest_within(levels: Floats, reach: int) -> Floats:
    return np.lib.stride_tricks.sliding_window_view(np.pad(levels, reach), len(levels)).max(axis=0)


@lru_cache(8)
def _comb(low_hz: float, high_hz: float, bins: int) -> Floats:
    """Weights, (bins, candidates): a tooth up at each harmonic, and one down halfway between two."""
    bin_hz = BAND_RATE / _SIZE
    candidates = low_hz * np.exp2(np.arange(int(np.log2(high_hz / low_hz) * _STEPS) + 1) / _STEPS)
    order = np.arange(bins)[:, None] * bin_hz / candidates
    nearest, width = np.round(2 * order), np.minimum(candidates / 4, _TOOTH_HZ)
    teeth = np.cos(np.pi / 2 * np.minimum(np.abs(order - nearest / 2) * candidates / width, 1))
    teeth *= np.select([nearest == 0, nearest == 1], [0, -0.5], (-1) ** nearest) * np.pi / 4 * bin_hz / width
    fade = np.cos(np.pi / 2 * np.arange(bins) / bins)[:, None]
    return (teeth * fade * np.maximum(order, 1) ** -_DECAY).astype(np.float32)


@kernel
def _salience(powers: Floats, noise: Floats, floors: Floats, active: Flags, comb: Floats) -> Floats:
    """The comb's sum over log(1 + SNR), (frames, candidates). The log keeps one formant from deciding."""
    salience = np.zeros((len(powers), comb.shape[1]), np.float32)
    heard = np.empty_like(powers[0])
    for m in np.flatnonzero(active):
        row, noise_row, sums, floor = powers[m], noise[m], salience[m], floors[m] + TINY
        for k in range(len(row)):
            heard[k] = log(f32(1) + row[k] / (noise_row[k] + floor))
        for k in range(1, len(row) - 3, 4):  # four at once spares three of four stores; bin 0 has no weight
            a, b, c, d = heard[k], heard[k + 1], heard[k + 2], heard[k + 3]
            for n in range(len(sums)):
                sums[n] += a * comb[k, n] + b * comb[k + 1, n] + c * comb[k + 2, n] + d * comb[k + 3, n]
    return salience


@kernel
def _best_path(salience: Floats, active: Flags, unvoiced: f32) -> Floats:
    """Viterbi over the candidates and an unvoiced state: each frame's candidate, in fractions, or NaN."""
    frames, count = salience.shape
    # The best total that ends in each candidate, less the best that ends unvoiced. Row 0 is the start.
    totals = np.full((frames + 1, count + 2 * _REACH), _NEVER)
    peaks = np.full(frames + 1, _NEVER)
    totals[0], peaks[0] = 0, 0
    for m in np.flatnonzero(active):
        now, gains = totals[m + 1, _REACH:-_REACH], salience[m]
        now[:] = max(peaks[m] - _LEAP, -_SWITCH)
        for shift in range(2 * _REACH + 1):
            before, cost = totals[m, shift:], _GLIDE * f32(abs(shift - _REACH))
            for c in range(count):
                now[c] = max(now[c], before[c] - cost)
        rest, peak = max(peaks[m] - _SWITCH, f32(0)) + unvoiced, _NEVER
        for c in range(count):
            now[c] += gains[c] - rest
            peak = max(peak, now[c])
        peaks[m + 1] = peak
    steps, state = np.empty(frames, np.float32), -1
    for m in range(frames - 1, -1, -1):
        state = _origin(totals[m + 1, _REACH:-_REACH], peaks[m + 1], state)
        steps[m] = np.nan if state < 0 else _summit(salience[m], state)
    return steps


@kernel
def _origin(totals: Floats, peak: f32, state: int) -> int:
    """Where the best path into `state` came from; −1 is unvoiced."""
    if state < 0:
        return int(np.argmax(totals)) if peak > _SWITCH else -1
    origin, best = -1, -_SWITCH
    for c in range(max(0, state - _REACH), min(len(totals), state + _REACH + 1)):
        total = totals[c] - _GLIDE * f32(abs(c - state))
        if total > best:
            origin, best = c, total
    return int(np.argmax(totals)) if peak - _LEAP > best else origin


@kernel
def _summit(row: Floats, index: int) -> f32:
    """The top of the nearest hill, between the candidates."""
    for _ in range(2):
        if 0 < index < len(row) - 1:
            index += int(np.argmax(row[index - 1 : index + 2])) - 1
    if not 0 < index < len(row) - 1:
        return f32(index)
    left, middle, right = row[index - 1], row[index], row[index + 1]
    curvature = max(f32(2) * middle - left - right, TINY)
    return f32(index) + min(max((right - left) / (f32(2) * curvature), f32(-0.5)), f32(0.5))
