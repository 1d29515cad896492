"""Pictures at screen resolution: cut into tiles, kept as bytes, and stretched to any view."""

import math
import threading
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from workbench.arrays import Doubles
from workbench.project import raster
from workbench.project.pictures import Picture, Scale
from workbench.project.raster import Bytes

COLUMNS = 128
_KEPT_BYTES = 128 << 20


@dataclass(frozen=True, eq=False)
class Sheet:
    """Neighbouring tiles of one picture, each (rows, COLUMNS)."""

    tiles: list[Bytes]
    start_s: float  # the centre of the first column
    step_s: float
    top_hz: float
    scale: Scale

    def pixels(self, seconds: Doubles, hertz: Doubles) -> Bytes:
        """(len(hertz) − 1, len(seconds) − 1) steps of the scale between these rising edges; high is up."""
        rows = hertz / self.top_hz * (len(self.tiles[0]) - 1)
        low, high = max(0, int(rows[0])), int(rows[-1]) + 2
        joined = b"".join(tile[low:high].data for tile in self.tiles)  # numpy would yield the GIL for each
        stacked = np.frombuffer(joined, np.uint8).reshape(len(self.tiles), -1, COLUMNS)
        band = stacked.transpose(1, 0, 2).copy().reshape(stacked.shape[1], -1)
        columns = (seconds - self.start_s) / self.step_s
        image = np.empty((len(hertz) - 1, len(seconds) - 1), np.uint8)
        raster.stretch(band, rows - low, columns, not self.scale.diverging, image)
        left, right = columns.searchsorted([-0.5, band.shape[1]])
        image[:, : max(0, left - 1)] = image[:, right:] = self.scale.blank
        return image

    def value(self, seconds: float, hz: float) -> float | None:
        tile, column = divmod(round((seconds - self.start_s) / self.step_s), COLUMNS)
        if not (0 <= tile < len(self.tiles) and 0 <= hz <= self.top_hz):
            return None
        stored = int(self.tiles[tile][round(hz / self.top_hz * (len(self.tiles[0]) - 1)), column])
        return self.scale.low + stored / 255 * (self.scale.high - self.scale.low)


@dataclass(frozen=True)
class Coverage:
    """The tiles that show a stretch of a picture with one or two columns to the pixel."""

    picture: Picture
    step: int
    indices: range

    @classmethod
    def of(cls, picture: Picture, seconds: tuple[float, float], width: int) -> "Coverage":
        start, stop = (each * picture.track.rate for each in seconds)
        doublings = math.floor(math.log2(max(1, (stop - start) / max(1, width) / picture.finest_step)))
        step = picture.finest_step << doublings
        return cls(picture, step, range(int(start / step) // COLUMNS, int(stop / step + 1) // COLUMNS + 1))

    def key(self, index: int) -> Hashable:
        return self.picture.key, self.step, index

    def present(self, index: int) -> int:
        """Frames that are there in or near a tile. The missing ones would not tell that a track has grown."""
        track = self.picture.track
        first, reach = index * COLUMNS * self.step, self.step + track.rate // 8
        start, stop = max(0, first - reach), min(first + COLUMNS * self.step + reach, track.frames)
        return stop - start - track.missing(start, stop) if start < stop else 0


class Tiles:
    """The most recently used tiles of all panes. Workers compute them, and the window draws them."""

    def __init__(self) -> None:
        self._kept: OrderedDict[Hashable, tuple[int, Bytes]] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def outdated(self, coverage: Coverage) -> list[int]:
        """The tiles to compute: those in view and next to it that are absent, or whose sound has grown."""
        beside = [index for index in (coverage.indices.stop, coverage.indices.start - 1) if index >= 0]
        return [
            index
            for index in (*coverage.indices, *beside)
            if self._kept.get(coverage.key(index), (None,))[0] != coverage.present(index)
        ]

    def compute(self, coverage: Coverage, index: int) -> None:
        raster.prepare()
        present, scale = coverage.present(index), coverage.picture.scale
        values = coverage.picture.columns(index * COLUMNS, COLUMNS, coverage.step)
        steps = (values - scale.low) * (255 / (scale.high - scale.low)) + 0.5
        tile = np.ascontiguousarray(steps.clip(0, 255).astype(np.uint8).T)
        with self._lock:
            self._bytes += 0 if coverage.key(index) in self._kept else tile.nbytes
            self._kept[coverage.key(index)] = present, tile
            while self._bytes > _KEPT_BYTES:
                self._bytes -= self._kept.popitem(last=False)[1][1].nbytes

    def sheet(self, coverage: Coverage, gaps: bool = False) -> Sheet | None:
        """None until every tile in view is there or, with `gaps`, until one is."""
        keys = [coverage.key(index) for index in coverage.indices]
        with self._lock:
            found = {key: self._kept[key][1] for key in keys if key in self._kept}
            for key in found:
                self._kept.move_to_end(key)
        if len(found) < (1 if gaps else len(keys)):
            return None
        blank = np.full_like(next(iter(found.values())), coverage.picture.scale.blank)
        tiles = [found.get(key, blank) for key in keys]
        picture = coverage.picture
        step_s = coverage.step / picture.track.rate
        return Sheet(
            tiles, coverage.indices.start * COLUMNS * step_s, step_s, picture.track.rate / 2, picture.scale
        )
