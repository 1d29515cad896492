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
_FIRST = 2 * (BINS + 1)  # of the real and imaginary parts that lie above the network's band
_BAND = 8  # bins that share a gain above the network's band, as its own top cells do
_GUIDES = 8  # the top cells, 6 to 8 kHz, which say whether there is speech above them
_BLENDED = 4  # bands over which the network's gain gives way to the statistical one
_OVERESTIMATE = f32(1.5)  # covers the scatter of a band's power, so that steady noise gets no gain


def estimate_speech(
    spectra: Spectra, framing: Framing, first_frame: int = 0, network: Network | None = None
) -> Spectra:
    """In place, for spectra by `prior_framing`. By `first_frame`, overlapping blocks group frames alike."""
    lead = first_frame % GROUP
    taps = (network or shipped()).taps(describe(spectra, framing, lead))[lead:]
    _deepen(taps)
    apply_taps(taps, spectra, spectra)
    if framing.bins > BINS + 1:
        _scale_high_band(taps, spectra.view(f32), lead)
    return spectra


@kernel
def _deepen(taps: Floats) -> None:
    for m in range(len(taps)):
        row = taps[m].ravel()
        for c in range(CELLS):
            share = (f32(1) + _KNEE) * row[c] / (row[c] + _KNEE)
            for tap in range(TAPS):
                row[tap * CELLS + c] *= share


@kernel
def _scale_high_band(taps: Floats, noisy: Floats, lead: int) -> None:
    """Wiener's gain over the noise floor, but no more than the network gives the band below."""
    power = _band_powers(noisy)
    inverse_floor = _inverse_floor(power, lead)
    gains, by_four, by_two, by_bin = _rungs(power.shape[1])
    for m in range(len(noisy)):
        below, now, inverse = taps[m, 0], power[m], inverse_floor[(lead + m) // GROUP]
        guide = f32(sum(below[CELLS - _GUIDES :]) / _GUIDES)
        for band in range(len(gains)):
            wiener = f32(1) - _OVERESTIMATE / (now[band] * inverse[band] + TINY)
            gains[band] = min(max(wiener, f32(0)), guide)
        for band in range(min(_BLENDED, len(gains))):
            gains[band] += (below[CELLS - 1] - gains[band]) * f32(1 - (band + 1) / (_BLENDED + 1))
        _repeat(gains, by_four)
        _repeat(by_four, by_two)
        _repeat(by_two, by_bin)
        parts = noisy[m, _FIRST:]
        for k in range(len(parts) // 2):
            parts[2 * k], parts[2 * k + 1] = by_bin[k] * parts[2 * k], by_bin[k] * parts[2 * k + 1]


@kernel
def _band_powers(noisy: Floats) -> Floats:
    """(frames, bands), each frame blended with its neighbours."""
    power = np.zeros((len(noisy), -((_FIRST - noisy.shape[1]) // (2 * _BAND))), f32)
    sums, by_four, by_two, by_bin = _rungs(power.shape[1])
    for m in range(len(noisy)):
        parts = noisy[m, _FIRST:]
        for k in range(len(parts) // 2):
            by_bin[k] = parts[2 * k] * parts[2 * k] + parts[2 * k + 1] * parts[2 * k + 1]
        _add_pairs(by_bin, by_two)
        _add_pairs(by_two, by_four)
        _add_pairs(by_four, sums)
        for other in (max(m - 1, 0), m, m, min(m + 1, len(noisy) - 1)):
            row = power[other]
            for band in range(len(sums)):
                row[band] += sums[band]
    return power


@inlined
def _rungs(bands: int) -> tuple[Floats, Floats, Floats, Floats]:
    """Rows for the way between bands and bins. Steps of two vectorise, where one step of eight does not."""
    return np.zeros(bands, f32), np.zeros(2 * bands, f32), np.zeros(4 * bands, f32), np.zeros(8 * bands, f32)


@inlined
def _add_pairs(values: Floats, sums: Floats) -> None:
    for k in range(len(sums)):
        sums[k] = values[2 * k] + values[2 * k + 1]


@inlined
def _repeat(values: Floats, twice: Floats) -> None:
    for k in range(len(values)):
        twice[2 * k] = twice[2 * k + 1] = values[k]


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
