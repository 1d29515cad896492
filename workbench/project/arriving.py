"""Lets a method start on a recording that is still being decoded."""

import threading
from concurrent.futures import CancelledError

from workbench.arrays import Floats
from workbench.audio.track import Track


class Arriving(Track):
    """A track at the length that its file claims. Reading waits for the samples, so only a worker may."""

    def __init__(self, track: Track) -> None:
        super().__init__(track.rate, track.channels, track.frames)
        self._track = track
        self.ended = threading.Event()  # no more will come

    def missing(self, start: int, stop: int) -> int:
        return self._track.missing(start, stop)

    def _fill(self, start: int, samples: Floats) -> None:
        stop = start + len(samples)
        while self.missing(start, stop):
            if self.ended.wait(0.01) and self.missing(start, stop):
                raise CancelledError
        self._track._fill(start, samples)
