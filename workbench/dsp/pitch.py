"""Pitch in noise: harmonic power over noise power, summed for each candidate and smoothed by Viterbi."""

from functools import lru_cache

import numpy as np
from numpy import float32 as f32
from numpy.typing import NDArray

from workbench.arrays import Doubles, Floats
from workbench.dsp.dense import panels, product
from workbench.dsp.fastmath import TINY, log
from workbench.dsp.framing import Framing
from workbench.dsp.jit import inlined, kernel
from workbench.dsp.noise import tracked
from workbench.dsp.pitch_track import PitchTrack
from workbench.dsp.voice_activity import voice_activity
from workbench.dsp.voice_band import BAND_HZ, BAND_RATE

_HOP, _SIZE = 128, 384  # samples at BAND_RATE
_STEPS = 48  # candidates in an octave
_TOOTH_HZ = 60  # half the width of the comb's teeth, at most
_DECAY = 0.7  # harmonic l counts l^−0.7: the penalty on many harmonics, which sub-octaves need
_FLOOR = 4e-4  # a bin this far under the loudest frame within a second counts as noise

# The terms of a path, in the units of the salience.
_UNVOICED = f32(1.3)  # what a frame earns without a pitch
_CHANCE = f32(9)  # and how much more when full of sound: a loud fricative has high peaks by chance
_SWITCH = f32(1.5)  # between voiced and unvoiced
_GLIDE = f32(0.09)  # for each candidate passed, up to _REACH of them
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
    half = min(
        max(128, round(1.25 * BAND_RATE / low_hz)), _SIZE // 2
    )  # two and a half of the longest periods
    framing = Framing(BAND_RATE, 2 * half, _HOP, _SIZE, "sqrt-hann")
    powers = framing.powers(band, framing.bins_below(BAND_HZ))
    frequencies = framing.frequencies[: powers.shape[1]]
    if noise is None:
        noise_power = tracked.track(band, powers, framing)
    else:
        noise_power = np.tile(np.interp(frequencies, *noise).astype(np.float32), (len(powers), 1))
    active = voice_activity(powers, noise_power, framing)
    floors = _FLOOR * _loudest_within(powers.sum(axis=1), round(1 / framing.hop_s))
    heard = np.empty_like(powers)
    filled = _log_snr(powers, noise_power, floors, heard)
    candidates = int(np.log2(high_hz / low_hz) * _STEPS) + 1
    salience = product(heard, _comb(low_hz, candidates, len(frequencies)))[:, :candidates].copy()
    unvoiced = np.full_like(filled, -100) if in_all_speech else _UNVOICED + _CHANCE * filled**3
    steps = _best_path(salience, np.flatnonzero(active), unvoiced)
    hz = f32(low_hz) * np.exp2(steps / f32(_STEPS))
    _refine(np.flatnonzero(hz > 0), hz, heard)
    return PitchTrack(np.arange(len(hz)) * framing.hop_s, hz)


@kernel
def _refine(voiced: NDArray[np.intp], hz: Floats, heard: Floats) -> None:
    """Least squares over the harmonics' own peaks, each weighted by how far it stands out."""
    bin_hz = f32(BAND_RATE / _SIZE)
    for m in voiced:
        row, spacing, shift, total = heard[m], hz[m] / bin_hz, f32(0), f32(1)
        for order in range(1, int((len(row) - 3) / spacing) + 1):
            expected = f32(order) * spacing
            k = int(expected)
            k += row[k + 1] > row[k]
            curvature = f32(2) * row[k] - row[k - 1] - row[k + 1]
            if row[k] > max(row[k - 1], row[k + 1], f32(1)):
                peak = f32(k) + (row[k + 1] - row[k - 1]) / (f32(2) * curvature)
                weight = (row[k] - f32(1)) * (row[k] - f32(1)) * f32(order)
                shift += weight * (peak - expected)
                total += weight * f32(order)
        hz[m] += shift / total * bin_hz


def _loudest_within(levels: Floats, reach: int) -> Floats:
    return np.lib.stride_tricks.sliding_window_view(np.pad(levels, reach), len(levels)).max(axis=0)


@lru_cache(8)
def _comb(low_hz: float, count: int, bins: int) -> Floats:
    """The candidates' weights, as `panels`: a tooth up at each harmonic, and one down halfway between two."""
    bin_hz = BAND_RATE / _SIZE
    candidates = low_hz * np.exp2(np.arange(count) / _STEPS)
    order = np.arange(bins)[:, None] * bin_hz / candidates
    nearest, width = np.round(2 * order), np.minimum(candidates / 4, _TOOTH_HZ)
    teeth = np.cos(np.pi / 2 * np.minimum(np.abs(order - nearest / 2) * candidates / width, 1))
    teeth *= np.select([nearest == 0, nearest == 1], [0, -0.5], (-1) ** nearest) * np.pi / 4 * bin_hz / width
    fade = np.cos(np.pi / 2 * np.arange(bins) / bins)[:, None]
    return panels((teeth * fade * np.maximum(order, 1) ** -_DECAY).astype(np.float32).T)


@kernel
def _log_snr(powers: Floats, noise: Floats, floors: Floats, heard: Floats) -> Floats:
    """Fill `heard` with log(1 + SNR), so that no formant decides alone. Return how full each frame is."""
    filled = np.empty(len(powers), np.float32)
    weights = (1 / (10 + np.arange(powers.shape[1]))).astype(np.float32)
    weights /= sum(weights)
    for m in range(len(powers)):
        row, noise_row, out, floor, total = powers[m], noise[m], heard[m], floors[m] + TINY, f32(0)
        for k in range(len(row)):
            snr = row[k] / (noise_row[k] + floor)
            out[k] = log(f32(1) + snr)
            total += weights[k] * snr / (f32(4) + snr)
        filled[m] = total
    return filled


@kernel
def _best_path(salience: Floats, active: NDArray[np.intp], unvoiced: Floats) -> Floats:
    """Viterbi over the candidates and an unvoiced state: each frame's candidate, in fractions, or NaN."""
    frames, count = salience.shape
    # The best total that ends in each candidate, less the best that ends unvoiced. Row 0 is the start.
    totals = np.full((frames + 1, count + 2 * _REACH), _NEVER)
    peaks = np.full(frames + 1, _NEVER)
    first, second = totals[0].copy(), totals[0].copy()
    totals[0], peaks[0] = 0, 0
    for m in active:
        _spread(totals[m], 1, first)  # the cost is linear, so glides of 1, 3 and 6 make up every other
        _spread(first, 3, second)
        _spread(second, 6, first)
        now, glided, gains = totals[m + 1, _REACH:], first[_REACH:], salience[m]
        entry, rest = max(peaks[m] - _LEAP, -_SWITCH), max(peaks[m] - _SWITCH, f32(0)) + unvoiced[m]
        for c in range(count):
            now[c] = max(glided[c], entry) + gains[c] - rest
        peaks[m + 1] = _largest(now)
    steps, state = np.empty(frames, np.float32), -1
    for back in range(frames - 1, -1, -1):
        state = _origin(totals[back + 1, _REACH:-_REACH], peaks[back + 1], state)
        steps[back] = np.nan if state < 0 else _summit(salience[back], state)
    return steps


@inlined
def _spread(totals: Floats, shift: int, spread: Floats) -> None:
    middle, above, out, cost = totals[shift:], totals[2 * shift :], spread[shift:], _GLIDE * f32(shift)
    for c in range(len(above)):
        out[c] = max(middle[c], max(totals[c], above[c]) - cost)


@inlined
def _largest(totals: Floats) -> f32:
    """In whole thousandths, because only a maximum of integers vectorises."""
    largest = np.int32(-(10**9))
    for c in range(len(totals)):
        largest = max(largest, np.int32(max(totals[c], f32(-1e5)) * f32(1000)))
    return f32(largest) / f32(1000)


@inlined
def _argmax(values: Floats) -> int:
    best = 0
    for c in range(len(values)):
        best = c if values[c] > values[best] else best
    return best


@kernel
def _origin(totals: Floats, peak: f32, state: int) -> int:
    """Where the best path into `state` came from; −1 is unvoiced."""
    if state < 0:
        return _argmax(totals) if peak > _SWITCH else -1
    origin, best = -1, -_SWITCH
    for c in range(max(0, state - _REACH), min(len(totals), state + _REACH + 1)):
        total = totals[c] - _GLIDE * f32(abs(c - state))
        if total > best:
            origin, best = c, total
    return _argmax(totals) if peak - _LEAP > best else origin


@kernel
def _summit(row: Floats, index: int) -> f32:
    """The top of the nearest hill, between the candidates."""
    for _ in range(2):
        if 0 < index < len(row) - 1:
            index += _argmax(row[index - 1 : index + 2]) - 1
    if not 0 < index < len(row) - 1:
        return f32(index)
    left, middle, right = row[index - 1], row[index], row[index + 1]
    curvature = max(f32(2) * middle - left - right, TINY)
    return f32(index) + min(max((right - left) / (f32(2) * curvature), f32(-0.5)), f32(0.5))
