"""How much later one version of a recording is than another."""

import numpy as np
import scipy

from workbench.arrays import Floats

LONGEST_DELAY_S = 2.0
COMPARED_S = 20


def delay(reference: Floats, other: Floats, rate: int) -> int:
    """The samples by which `other` lags `reference`: negative if it leads, and 0 if either is silent.

    Both are (frames,) or (frames, channels). Polarity, level and filtering make no difference."""
    reach = round(LONGEST_DELAY_S * rate)
    start = _loudest_start(reference[: len(other) + reach], rate)
    early = min(start, reach)
    ours = _one_channel(reference[start : start + COMPARED_S * rate])
    theirs = _one_channel(other[start - early : start + COMPARED_S * rate + reach])
    if not (ours.any() and theirs.any()):
        return 0
    size = scipy.fft.next_fast_len(max(len(ours), len(theirs)) + 2 * reach, real=True)
    cross = scipy.fft.rfft(theirs, size) * scipy.fft.rfft(ours, size).conj()
    # Whitening leaves one sharp peak where a vowel gives one per period. The floor spares empty bands.
    magnitude = np.abs(cross)
    cross /= (magnitude + 1e-4 * magnitude.mean()) ** 0.8
    lags = np.arange(-reach, reach + 1)
    return int(lags[np.abs(scipy.fft.irfft(cross, size)[lags + early]).argmax()])


def _loudest_start(samples: Floats, rate: int) -> int:
    if len(samples) <= COMPARED_S * rate:
        return 0
    energies = [np.square(samples[first : first + rate]).sum() for first in range(0, len(samples), rate)]
    return rate * int(np.convolve(energies, np.ones(COMPARED_S), "valid").argmax())


def _one_channel(samples: Floats) -> Floats:
    """The loudest channel at full scale; a sum could cancel."""
    if samples.ndim == 2:
        samples = samples[:, np.square(samples).sum(axis=0).argmax()]
    return samples / np.abs(samples).max() if samples.any() else samples
