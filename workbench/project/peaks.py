"""The outline of a whole waveform, gathered while the file is decoded."""

import numpy as np

from workbench.arrays import Floats


class Peaks:
    def __init__(self, frames: int) -> None:
        self._step = max(8, frames // 8192)
        self.frames = 0
        self._parts: list[tuple[np.ndarray, Floats, Floats]] = []
        self.highest = 0.0

    def add(self, samples: Floats) -> None:
        """The next stretch, (frames, channels)."""
        if len(samples):
            starts, channels = np.arange(0, len(samples), self._step), np.ascontiguousarray(samples.T)
            low, high = (extreme.reduceat(channels, starts, axis=1) for extreme in (np.minimum, np.maximum))
            self._parts.append((self.frames + starts, low, high))
            self.frames += len(samples)
            self.highest = max(self.highest, float(high.max()), -float(low.min()))

    def outline(self, channel: int, frames: int, columns: int) -> tuple[Floats, Floats]:
        """The lowest and highest sample in each column, for as many columns as are decoded."""
        parts = self._parts[:]
        if not parts:
            return np.zeros(0, np.float32), np.zeros(0, np.float32)
        starts = np.concatenate([part[0] for part in parts])
        edges = np.arange(columns) * (frames / columns)
        firsts = starts.searchsorted(edges[edges < starts[-1] + self._step], side="right") - 1
        low, high = (np.concatenate([part[side][channel] for part in parts]) for side in (1, 2))
        return np.minimum.reduceat(low, firsts), np.maximum.reduceat(high, firsts)
