"""Values as colours."""

import math
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import pyqtgraph
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from workbench.project.pictures import LEVEL, Scale
from workbench.project.raster import Bytes
from workbench.project.recording import Range, Recording
from workbench.project.tiles import Sheet
from workbench.ui.panes.canvas import Canvas
from workbench.ui.panes.indexed import draw_indexed
from workbench.ui.preferences import Display


@cache
def colour_map(name: str) -> Bytes:
    """(256, 3)"""
    if name == "grey":
        return np.repeat(np.arange(255, -1, -1, dtype=np.uint8)[:, None], 3, axis=1)
    return pyqtgraph.colormap.get(name).getLookupTable(nPts=256, alpha=False)


@dataclass(frozen=True)
class Shading:
    scale: Scale
    shown: Range  # the values at the two ends of the colour map
    colours: str

    @classmethod
    def of(cls, scale: Scale, recording: Recording, display: Display) -> "Shading":
        """Levels have one scale for all panes. Its top follows the recording's peak, so quiet files show."""
        if scale != LEVEL:
            shown = scale.shown or (scale.low, scale.high)
            return cls(scale, shown, "CET-D1" if scale.diverging else "cividis")
        peak_db = 20 * math.log10(recording.peaks.highest or 1.0)
        top = min(5 * round((peak_db - 5) / 5), 0) - display.gain_db
        return cls(scale, (top - display.range_db, top), display.colours)

    def paint(self, painter: QPainter, canvas: Canvas, sheet: Sheet) -> None:
        width, height = canvas.device_size
        seconds, hertz = (
            np.linspace(*canvas.time, width + 1),
            canvas.hz(np.linspace(canvas.height, 0, height + 1)),
        )
        draw_indexed(
            painter, QRectF(0, 0, canvas.width, canvas.height), sheet.pixels(seconds, hertz), _table(self)
        )

    def paint_bar(self, painter: QPainter, rect: QRectF) -> None:
        """The colours from low to high: upwards, or to the right in a wide rectangle."""
        ramp = np.arange(256, dtype=np.uint8)
        table = _table(Shading(Scale(*self.shown, ""), self.shown, self.colours))
        draw_indexed(painter, rect, ramp[None] if rect.width() > rect.height() else ramp[::-1, None], table)


@lru_cache(32)
def _table(shading: Shading) -> list[int]:
    low, high = shading.shown
    shares = (np.linspace(shading.scale.low, shading.scale.high, 256) - low) / (high - low)
    red, green, blue = colour_map(shading.colours)[(shares.clip(0, 1) * 255).round().astype(int)].T.astype(
        np.uint32
    )
    return (0xFF000000 | red << 16 | green << 8 | blue).tolist()
