"""Short-time objective intelligibility (Taal, Hendriks, Heusdens and Jensen, 2011)."""

import numpy as np
import scipy
import soxr
from numpy.lib.stride_tricks import sliding_window_view

from workbench.arrays import Doubles, Floats
from workbench.dsp.jit import kernel

RATE, FRAME, HOP, SIZE = 10_000, 256, 128, 512
SEGMENT = 30  # frames
SPEECH_RANGE_DB = 40
CEILING = 1 + 10 ** (15 / 20)  # limits a band's distortion to 15 dB over the clean level
_WINDOW = np.hanning(FRAME + 2)[1:-1].astype(np.float32)
_THIRD_OCTAVE_EDGES = np.rint(150 * 2 ** ((np.arange(16) - 0.5) / 3) * SIZE / RATE).astype(int)


def segment_values(clean: Floats, processed: Floats, rate: int) -> Doubles:
    """The intelligibility of every 384 ms of speech, whose mean is STOI. Empty if there is less."""
    frames = [_frames(soxr.resample(each, rate, RATE)) for each in (clean, processed)]
    energy = np.einsum("mn,mn->m", frames[0], frames[0])
    speech = energy > energy.max(initial=0) * 10 ** (-SPEECH_RANGE_DB / 10)
    if np.count_nonzero(speech) <= SEGMENT:
        return np.empty(0)
    return _correlate(*(_envelopes(each[speech]) for each in frames))


def _frames(samples: Floats) -> Floats:
    starts = range(0, len(samples) - FRAME, HOP)
    return sliding_window_view(np.pad(samples, (0, FRAME)), FRAME)[::HOP][: len(starts)] * _WINDOW


def _envelopes(frames: Floats) -> Doubles:
    """The band amplitudes of the sound that these frames make when joined: (bands, frames)."""
    joined = np.pad(frames[:, :HOP], ((0, 1), (0, 0)))
    joined[1:] += frames[:, HOP:]
    power = np.square(np.abs(scipy.fft.rfft(_frames(joined.ravel()), SIZE)))
    return np.sqrt(np.add.reduceat(power, _THIRD_OCTAVE_EDGES, axis=1)[:, :-1].T, dtype=float, order="C")


@kernel
def _correlate(clean: Doubles, processed: Doubles) -> Doubles:
    values, limited = np.zeros(clean.shape[1] - SEGMENT + 1), np.empty(SEGMENT)
    for band in range(len(clean)):
        for m in range(len(values)):
            x, y = clean[band, m : m + SEGMENT], processed[band, m : m + SEGMENT]
            xx = yy = 0.0
            for n in range(SEGMENT):
                xx += x[n] * x[n]
                yy += y[n] * y[n]
            gain = np.sqrt(xx / (yy + 1e-60))
            for n in range(SEGMENT):
                limited[n] = min(gain * y[n], CEILING * x[n])
            x_mean, y_mean = x.mean(), limited.mean()
            xx = yy = xy = 0.0
            for n in range(SEGMENT):
                xx += (x[n] - x_mean) ** 2
                yy += (limited[n] - y_mean) ** 2
                xy += (x[n] - x_mean) * (limited[n] - y_mean)
            values[m] += xy / (np.sqrt(xx * yy) + 1e-60)
    return values / len(clean)
