"""One band of a track, for hearing a box in time and frequency."""

from collections.abc import Hashable

import numpy as np
import scipy

from workbench.arrays import Floats
from workbench.audio.track import Track

_REACH_S = 0.03  # of the filter, each way: its edges are about 90 Hz wide


class BandTrack(Track):
    """Linear-phase, without delay, and the same wherever a read starts."""

    def __init__(self, track: Track, band: tuple[float, float]) -> None:
        super().__init__(track.rate, track.channels, track.frames)
        self._track, self._band, self._reach = track, band, round(_REACH_S * track.rate)
        offsets = np.arange(-self._reach, self._reach + 1)
        below, up_to = (2 * hz / track.rate * np.sinc(2 * hz / track.rate * offsets) for hz in band)
        self._taps = ((up_to - below) * np.blackman(len(offsets))).astype(np.float32)

    def missing(self, start: int, stop: int) -> int:
        return self._track.missing(start, stop)

    @property
    def key(self) -> Hashable:
        return self._track.key, self._band

    def _fill(self, start: int, samples: Floats) -> None:
        wider = self._track.read(start - self._reach, start + len(samples) + self._reach)
        size = scipy.fft.next_fast_len(len(wider), real=True)
        spectrum = scipy.fft.rfft(wider, size, axis=0) * scipy.fft.rfft(self._taps, size)[:, None]
        samples[:] = scipy.fft.irfft(spectrum, size, axis=0)[2 * self._reach : len(wider)]
