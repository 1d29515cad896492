"""A method's result, filling in block by block."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.arrays import Doubles, Floats, Rows
from workbench.audio.track import MixedTrack, StoredTrack, Track
from workbench.engine import CORES, Piece, Run, mix_back

MOST_BLOCKS_IN_MEMORY = 8  # beyond that, the wide traces lie on disk: an hour's are hundreds of megabytes
_THINNING = 16  # every such row is also in one table in memory: gathering them takes too long to paint


class _AtStrength(MixedTrack):
    """The engine's own sum, so that the window gives the command's samples to the last bit."""

    def __init__(self, estimate: Track, noisy: Track, floor: float) -> None:
        super().__init__((1 - floor, estimate), (floor, noisy))
        self._estimate, self._noisy, self._floor = estimate, noisy, np.float32(floor)

    def _fill(self, start: int, samples: Floats) -> None:
        estimate = self._estimate.read(start, start + len(samples))
        if self._floor:
            noisy, mixed = self._noisy.read(start, start + len(samples)), np.empty_like(estimate)
            mix_back(noisy.ravel(), estimate.ravel(), self._floor, mixed.ravel())
        samples[:] = mixed if self._floor else estimate


class Result:
    """One thread fills it while others read."""

    def __init__(self, run: Run, noisy: Track) -> None:
        self.run, self._noisy = run, noisy  # unlike the run's source, it never keeps a reader waiting
        self.audio = StoredTrack(run.source.rate, run.source.channels, run.source.frames)
        self.pieces: list[Piece] = []  # in time order, without their audio
        self.highest_pitch = 0.0
        self._tables: dict[tuple[str, int], tuple[StoredTrack, NDArray[Any]]] = {}  # by trace and channel
        self._thinned: dict[tuple[str, int], NDArray[Any]] = {}

    def fill(self, threads: int = CORES, focus: Callable[[], int] = lambda: 0) -> Iterator[float]:
        """Do the work, yielding the progress."""
        for piece in self.run.pieces(threads, focus):
            self.audio.write(piece.start, piece.audio)
            for traces in piece.traces:
                self.highest_pitch = float(np.nanmax(traces.get("pitch", 0.0), initial=self.highest_pitch))
            stored = [self._store(piece, channel) for channel in range(len(piece.traces))]
            kept = replace(piece, audio=piece.audio[:0].copy(), traces=stored)
            self.pieces = sorted([*self.pieces, kept], key=lambda each: each.start)
            yield self.progress

    def _store(self, piece: Piece, channel: int) -> Rows:
        traces, first = dict(piece.traces[channel]), piece.start // self.run.framing.hop
        count = self.run.framing.count(self.run.source.frames)
        for name, rows in traces.items():
            if (key := (name, channel)) not in self._thinned:
                self._thinned[key] = _unknown(count // _THINNING + 2, rows)
            few = rows[-first % _THINNING :: _THINNING]
            self._thinned[key][-(-first // _THINNING) :][: len(few)] = few
            if rows.ndim > 1 and len(self.run.spans) > MOST_BLOCKS_IN_MEMORY:
                words = np.ascontiguousarray(rows).view(np.float32)
                if key not in self._tables:
                    made = StoredTrack(1, words.shape[1], count)
                    self._tables[key] = made, made.mapped().view(rows.dtype)
                file, table = self._tables[key]
                file.write(first, words)
                traces[name] = table[first : first + len(rows)]
            else:
                traces[name] = rows.copy()  # a view would keep all of its block's array
        return traces

    @property
    def progress(self) -> float:
        return len(self.pieces) / len(self.run.spans)

    def at_strength(self, floor: float) -> Track:
        return _AtStrength(self.audio, self._noisy, floor)

    def has(self, trace: str) -> bool:
        return bool(self.pieces) and trace in self.pieces[0].traces[0]

    def frame_times(self, start_s: float, stop_s: float, most: int | None = None) -> Doubles:
        """The frame centres that cover a stretch, thinned to about `most`."""
        hop_s = self.run.framing.hop_s
        first, last = max(0, int(start_s / hop_s)), int(stop_s / hop_s) + 2
        stride = max(1, (last - first) // most) if most else 1
        stride += -stride % _THINNING if stride > _THINNING else 0
        return np.arange(first - first % stride, last + stride - 1, stride) * hop_s

    def trace(self, name: str, channel: int, times: Doubles) -> NDArray[Any]:
        """The rows of a trace that are nearest to rising `times`; NaN where there is none yet."""
        frames, thinned = np.rint(times / self.run.framing.hop_s).astype(int), self._thinned[name, channel]
        if not (frames % _THINNING).any():
            return thinned[(frames // _THINNING).clip(-1, len(thinned) - 1)]  # the last row is never filled
        rows = _unknown(len(times), thinned)
        for piece in self.pieces:
            first = piece.start // self.run.framing.hop
            left, right = frames.searchsorted([first, first + len(piece.times)])
            if left < right:
                rows[left:right] = piece.traces[channel][name][frames[left:right] - first]
        return rows


def _unknown(count: int, like: NDArray[Any]) -> NDArray[Any]:
    return np.full((count, *like.shape[1:]), np.nan, np.result_type(like, np.float32))
