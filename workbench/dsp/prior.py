"""The learned prior over the whole band: the network up to 8 kHz, and a gain that it guides above."""

import numpy as np
from numpy import float32 as f32

from workbench.arrays import Floats, Spectra
from workbench.dsp.fastmath import TINY
from workbench.dsp.framing import Framing
from workbench.dsp.jit import inlined, kernel
from workbench.dsp.prior_features import BINS, CELLS, GROUP, describe, surrounding_mean
from workbench.dsp.prior_filter import TAPS, apply_taps
from workbench.dsp.prior_network import Network, shipped

_KNEE = f32(0.05)  # gains under this are pushed further down, so that the noise that stays is steady
_BAND = 8  # bins that share a gain above the network's band, as its own top cells do
_GUIDES = 8  # the top cells, 6 to 8 kHz, which say whether there is speech above them
_BLENDED = 4  # bands over which the network's gain gives way to the statistical one
_OVERESTIMATE = f32(1.5)  # covers the scatter of a band's power, so that steady noise gets no gain


def estimate_speech(
    noisy: Spectra, framing: Framing, first_frame: int = 0, network: Network | None = None
) -> Spectra:
    """For spectra by `prior_framing`. `first_frame` lets overlapping blocks group their frames alike."""
    lead = first_frame % GROUP
    taps = (network or shipped()).taps(describe(noisy, framing, lead))[lead:]
    _deepen(taps)
    estimate = np.empty_like(noisy)
    apply_taps(taps, noisy, estimate)
    if framing.bins > BINS + 1:
        _scale_high_band(taps, noisy.view(f32), lead, estimate.view(f32))
    return estimate


@kernel
def _deepen(taps: Floats) -> None:
    for m in range(len(taps)):
        row = taps[m].ravel()
        for c in range(CELLS):
            share = (f32(1) + _KNEE) * row[c] / (row[c] + _KNEE)
            for tap in range(TAPS):
                row[tap * CELLS + c] *= share


@kernel
def _scale_high_band(taps: Floats, noisy: Floats, lead: int, estimate: Floats) -> None:
    """Wiener's gain over the noise floor, but no more than the network gives the band below."""
    first, width = 2 * (BINS + 1), 2 * _BAND  # in real and imaginary parts
    power = _band_powers(noisy, first, width)
    inverse_floor = _inverse_floor(power, lead)
    gains = np.empty(power.shape[1], f32)
    for m in range(len(noisy)):
        below, now, inverse = taps[m, 0], power[m], inverse_floor[(lead + m) // GROUP]
        guide = f32(sum(below[CELLS - _GUIDES :]) / _GUIDES)
        for band in range(len(gains)):
            wiener = f32(1) - _OVERESTIMATE / (now[band] * inverse[band] + TINY)
            gains[band] = min(max(wiener, f32(0)), guide)
        for band in range(min(_BLENDED, len(gains))):
            gains[band] += (below[CELLS - 1] - gains[band]) * f32(1 - (band + 1) / (_BLENDED + 1))
        parts, out = noisy[m, first:], estimate[m, first:]
        whole = len(parts) // width
        for band in range(whole):
            gain = gains[band]
            for n in range(2 * _BAND):
                out[_place(band, n)] = gain * parts[_place(band, n)]
        for n in range(whole * width, len(parts)):
            out[n] = gains[whole] * parts[n]


@inlined
def _place(band: int, n: int) -> np.uint64:
    """Unsigned, since the check for a negative index keeps a loop from vectorising."""
    return np.uint64(2 * _BAND * band + n)


@kernel
def _band_powers(noisy: Floats, first: int, width: int) -> Floats:
    """(frames, bands), each frame blended with its neighbours."""
    power = np.zeros((len(noisy), -((first - noisy.shape[1]) // width)), f32)
    sums = np.zeros(power.shape[1], f32)
    for m in range(len(noisy)):
        parts = noisy[m, first:]
        whole = len(parts) // width
        sums[:] = 0
        for band in range(whole):
            total = f32(0)
            for n in range(2 * _BAND):
                total += parts[_place(band, n)] * parts[_place(band, n)]
            sums[band] = total
        for n in range(whole * width, len(parts)):
            sums[whole] += parts[n] ** 2
        for other in (max(m - 1, 0), m, m, min(m + 1, len(noisy) - 1)):
            row = power[other]
            for band in range(len(sums)):
                row[band] += sums[band]
    return power


@kernel
def _inverse_floor(power: Floats, lead: int) -> Floats:
    """By group of frames. Speech is rare up here, so the harmonic mean of the power is near the noise."""
    sums = np.zeros(((lead + len(power)) // GROUP + 1, power.shape[1]), f32)
    counts = np.zeros(len(sums), f32)
    for m in range(len(power)):
        # Frames that reach into digital silence hold only a part of the noise.
        if min(power[max(m - 3, 0), 0], power[m, 0], power[min(m + 3, len(power) - 1), 0]) > 0:
            counts[(lead + m) // GROUP] += 1
            row, total = power[m], sums[(lead + m) // GROUP]
            for band in range(len(row)):
                total[band] += f32(1) / (row[band] + TINY)
    return surrounding_mean(sums, counts)
