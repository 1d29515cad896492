"""Paints a series on screen, in a plot or as its sample in the legend."""

from functools import lru_cache

import numpy as np
import pyqtgraph
from pyqtgraph.graphicsItems.ScatterPlotItem import renderSymbol
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from workbench.arrays import Doubles
from workbench.ui.inspector.chart import Style
from workbench.ui.panes.segments import draw_segments
from workbench.ui.theme import colours


def paint_series(painter: QPainter, x: Doubles, y: Doubles, foot: float, colour: str, style: Style) -> None:
    """In pixels. `foot` is the y down to which an area is filled."""
    pen, there = _pen(colour, style), np.isfinite(x + y)
    if not there.any():
        return
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, not style.filled)
    if style.filled:
        outline = np.r_[x[there][0], x[there], x[there][-1]], np.r_[foot, y[there], foot]
        painter.fillPath(pyqtgraph.arrayToQPath(*outline), pen.color())
    if style.width:
        painter.setPen(pen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if style.dashes:
            painter.drawPath(pyqtgraph.arrayToQPath(x, y, connect="finite"))
        else:
            draw_segments(painter, x, y, there[:-1] & there[1:])
    if style.symbol:
        image = _symbol(colour, colours().field, style, painter.device().devicePixelRatioF())
        half = image.deviceIndependentSize().width() / 2
        for left, top in zip((x[there] - half).tolist(), (y[there] - half).tolist(), strict=True):
            painter.drawImage(QPointF(left, top), image)


@lru_cache(64)
def _pen(colour: str, style: Style) -> QPen:
    ink = QColor(colour)
    ink.setAlphaF(style.opacity)
    return pyqtgraph.mkPen(ink, width=style.width, dash=list(style.dashes) or None)


@lru_cache(64)
def _symbol(colour: str, background: str, style: Style, ratio: float) -> QImage:
    pen = pyqtgraph.mkPen(colour, width=1.5) if style.hollow else pyqtgraph.mkPen(background, width=0.7)
    return renderSymbol(
        style.symbol, style.size, pen, pyqtgraph.mkBrush(None if style.hollow else colour), dpr=ratio
    )
