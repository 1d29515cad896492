"""Short-time objective intelligibility (Taal, Hendriks, Heusdens and Jensen, 2011)."""

import numpy as np
import scipy
import soxr

from workbench.arrays import Doubles, Floats
from workbench.dsp.framing import power
from workbench.dsp.jit import kernel

RATE, FRAME, HOP, SIZE = 10_000, 256, 128, 512
SEGMENT = 30  # frames
SPEECH_RANGE_DB = 40
CEILING = 1 + 10 ** (15 / 20)  # limits a band's distortion to 15 dB over the clean level
_BATCH = 256  # frames, so that their spectra stay in the cache
_HALF_WINDOWS = np.hanning(FRAME + 2)[1:-1].astype(np.float32).reshape(2, HOP)
_THIRD_OCTAVE_EDGES = np.rint(150 * 2 ** ((np.arange(16) - 0.5) / 3) * SIZE / RATE).astype(int)


class Reference:
    """Where the clean signal has speech, and its envelopes there."""

    def __init__(self, clean: Floats, rate: int) -> None:
        self._rate = rate
        halves = self._halves(clean)
        early, late = (np.einsum("mn,mn,n->m", halves, halves, np.square(each)) for each in _HALF_WINDOWS)
        energy = early[:-1] + late[1:]
        self._speech = np.flatnonzero(energy > energy.max(initial=0) * 10 ** (-SPEECH_RANGE_DB / 10))
        self._clean = self._envelopes(halves)

    def segment_values(self, processed: Floats) -> Doubles:
        """The intelligibility of every 384 ms of speech, whose mean is STOI. Empty if there is less."""
        if len(self._speech) <= SEGMENT:
            return np.empty(0)
        return _correlate(self._clean, self._envelopes(self._halves(processed)))

    def _halves(self, samples: Floats) -> Floats:
        """Frame m is rows m and m + 1. None ends with the last sample."""
        samples = soxr.resample(samples, self._rate, RATE)
        return samples[: max(0, len(samples) - 1) // HOP * HOP].reshape(-1, HOP)

    def _envelopes(self, halves: Floats) -> Doubles:
        """The band amplitudes of the sound that the frames of speech make when joined: (bands, frames)."""
        joined = halves[self._speech] * _HALF_WINDOWS[0]
        joined[1:] += halves[self._speech[:-1] + 1] * _HALF_WINDOWS[1]
        powers = np.empty((max(0, len(joined) - 1), len(_THIRD_OCTAVE_EDGES)), np.float32)
        padded = np.zeros((_BATCH, SIZE), np.float32)
        for first in range(0, len(powers), _BATCH):
            batch = joined[first : first + _BATCH + 1]
            frames = padded[: len(batch) - 1]
            np.multiply(batch[:-1], _HALF_WINDOWS[0], out=frames[:, :HOP])
            np.multiply(batch[1:], _HALF_WINDOWS[1], out=frames[:, HOP:FRAME])
            spectra = power(scipy.fft.rfft(frames))
            np.add.reduceat(spectra, _THIRD_OCTAVE_EDGES, axis=1, out=powers[first : first + _BATCH])
        return np.sqrt(powers[:, :-1].T, dtype=float, order="C")


@kernel
def _correlate(clean: Doubles, processed: Doubles) -> Doubles:
    """The segments are the innermost loops, so that they share the processor's vectors."""
    values = np.zeros(clean.shape[1] - SEGMENT + 1)
    for first in range(0, len(values), _BATCH):
        batch = values[first : first + _BATCH]
        for band in range(len(clean)):
            gain, sums = np.zeros(len(batch)), np.zeros((5, len(batch)))
            sx, sy, xx, yy, xy = sums[0], sums[1], sums[2], sums[3], sums[4]
            for n in range(first, first + SEGMENT):
                x, y = clean[band, n:], processed[band, n:]
                for m in range(len(batch)):
                    sx[m] += x[m]
                    xx[m] += x[m] * x[m]
                    gain[m] += y[m] * y[m]
            for m in range(len(batch)):
                gain[m], xx[m] = np.sqrt(xx[m] / (gain[m] + 1e-60)), 0
            for n in range(first, first + SEGMENT):
                x, y = clean[band, n:], processed[band, n:]
                for m in range(len(batch)):
                    sy[m] += min(gain[m] * y[m], CEILING * x[m])
            for n in range(first, first + SEGMENT):
                x, y = clean[band, n:], processed[band, n:]
                for m in range(len(batch)):
                    ours, theirs = (
                        x[m] - sx[m] / SEGMENT,
                        min(gain[m] * y[m], CEILING * x[m]) - sy[m] / SEGMENT,
                    )
                    xx[m] += ours * ours
                    yy[m] += theirs * theirs
                    xy[m] += ours * theirs
            for m in range(len(batch)):
                batch[m] += xy[m] / (np.sqrt(xx[m] * yy[m]) + 1e-60)
    return values / len(clean)
