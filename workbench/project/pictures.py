"""Values over time and frequency, computed for the columns that are asked for."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from workbench.arrays import Floats
from workbench.audio.track import Track
from workbench.dsp.fastmath import TINY
from workbench.dsp.framing import Framing, dft_size


@dataclass(frozen=True)
class Scale:
    """The range of a picture's values. Tiles keep them in 256 steps between `low` and `high`."""

    low: float
    high: float
    unit: str
    diverging: bool = False  # zero is neutral, and both signs matter
    shown: tuple[float, float] | None = None  # the part that the colours span, if not all

    @property
    def blank(self) -> int:
        """The step that stands for nothing."""
        return 128 if self.diverging else 0


LEVEL = Scale(-159.375, 0.0, "dB")  # of sound, where a full-scale sine has 0 dB; all panes share its colours


class Picture(ABC):
    """Column c at step s stands for the samples within s/2 of c·s. Its rows run evenly from 0 to rate/2.

    Making one costs nothing; a worker calls `columns`."""

    scale = LEVEL

    def __init__(self, track: Track, key: Hashable, finest_step: int) -> None:
        self.track = track  # what has to be ready before a stretch can be drawn
        self.key = key  # equal for equal pictures; it must not keep tracks or results alive
        self.finest_step = finest_step  # the steps asked for are this times a power of two

    @abstractmethod
    def columns(self, first: int, count: int, step: int) -> Floats:
        """(count, rows), with the same rows for every call at one step."""


class Spectrogram(Picture):
    """The level of a track's samples. Zoomed out, a column is its loudest frame, so no click fades."""

    _SAMPLES_AT_ONCE = 1 << 17  # they stay in the processor's cache

    def __init__(self, track: Track, channel: int, window_ms: float) -> None:
        finest_step = max(1, round(track.rate * window_ms / 32_000))
        super().__init__(track, (track.key, channel, finest_step), finest_step)
        self._channel, self._length = channel, 32 * finest_step

    def columns(self, first: int, count: int, step: int) -> Floats:
        hop = min(step, self._length // 2)
        pooled, padding = step // hop, 2 if step < self._length else 1
        size = dft_size(padding * self._length)
        framing = Framing(self.track.rate, self._length, hop, size, "hann")
        loudest = np.zeros((count, framing.bins), np.float32)
        batch = max(1, self._SAMPLES_AT_ONCE // step)
        for column in range(0, count, batch):
            columns = min(batch, count - column)
            start = (first + column) * step - pooled // 2 * hop
            if start - self._length < self.track.frames:
                powers = self._powers(framing, start, columns * pooled)
                loudest[column : column + columns] = powers.reshape(columns, pooled, -1).max(axis=1)
        return 10 * np.log10(loudest * np.float32(4 / framing.window.sum() ** 2) + TINY)

    def _powers(self, framing: Framing, start: int, frames: int) -> Floats:
        lead = self._length // 2 // framing.hop  # frames that see the mirrored ends, and are dropped
        samples = self.track.read(start - lead * framing.hop, start + (frames + lead) * framing.hop)
        return framing.powers(samples[:, self._channel])[lead : lead + frames]
