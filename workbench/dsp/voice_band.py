"""The band in which pitch and harmonics are found, at one low rate, so that their cost is fixed."""

from functools import lru_cache

import numpy as np
from numpy import float32 as f32

from workbench.arrays import Floats
from workbench.dsp.jit import kernel

BAND_HZ = 3000.0  # higher up, a small error in the pitch misses the harmonic
BAND_RATE = 8000
_REACH_S = 0.001  # of the filter, to each side; enough for it to fall by 60 dB from 3 to 5 kHz
_FRACTIONS = 256  # filters between two samples
_LANES = 64  # a filter of whole multiples of this leaves no remainder to the vectorised loop


def voice_band(samples: Floats, rate: int) -> Floats:
    """The samples at `BAND_RATE`. Aliases may fall above `BAND_HZ`, which lets a short filter do.

    It takes under half the time of a general resampler, which would keep those out too."""
    if rate == BAND_RATE:
        return samples
    band = np.empty(max(1, round(len(samples) * BAND_RATE / rate)), np.float32)
    _decimate(samples, _filters(rate), rate / BAND_RATE, band)
    return band


@lru_cache(8)
def _filters(rate: int) -> Floats:
    """A Kaiser-windowed sinc for each fraction of a sample by which its centre lies past the middle tap."""
    half = -(-round(2 * _REACH_S * rate) // _LANES) * _LANES // 2
    offsets = np.arange(1 - half, half + 1) - np.arange(_FRACTIONS)[:, None] / _FRACTIONS
    filters = np.sinc(offsets * BAND_RATE / rate) * np.i0(6.2 * np.sqrt(1 - (offsets / half) ** 2))
    return (filters / filters.sum(axis=1, keepdims=True)).astype(np.float32)


@kernel
def _decimate(samples: Floats, filters: Floats, step: float, band: Floats) -> None:
    taps = filters.shape[1]
    for m in range(len(band)):
        whole, fraction = divmod(int(m * step * _FRACTIONS + 0.5), _FRACTIONS)
        first, total = whole + 1 - taps // 2, f32(0)
        for n in range(max(0, -first), min(taps, len(samples) - first)):
            total += filters[fraction, np.uint64(n)] * samples[np.uint64(first + n)]
        band[m] = total
