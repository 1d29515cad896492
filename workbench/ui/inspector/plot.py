"""A chart's axes and series, on screen."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.project.recording import Range
from workbench.ui.inspector.chart import Chart
from workbench.ui.inspector.strokes import paint_series
from workbench.ui.panes.axes import multiples, paint_upright, round_step, small
from workbench.ui.theme import colours

_TOP, _RIGHT = 7, 14
_Align = Qt.AlignmentFlag


class ChartPlot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._chart: Chart | None = None
        self._font = small(self.font())
        self._line = QFontMetrics(self._font).height()
        self.setMinimumHeight(110)

    def present(self, chart: Chart) -> None:
        self._chart = chart
        self.update()

    @property
    def _area(self) -> QRectF:
        return QRectF(self.rect().adjusted(round(4.2 * self._line), _TOP, -_RIGHT, -2 * self._line - 11))

    @property
    def ranges(self) -> tuple[Range, Range]:
        """Of x and of y. A square chart shows more of one, to keep one scale."""
        assert self._chart
        ranges, area = np.array([self._chart.x.range, self._chart.y.range], float), self._area
        if self._chart.square:
            pixels = np.array([[area.width()], [area.height()]])
            ranges = ranges.mean(1, keepdims=True) + (np.diff(ranges) / pixels).max() * pixels * [-0.5, 0.5]
        (left, right), (low, high) = ranges.tolist()
        return (left, right), (low, high)

    def paintEvent(self, event: QPaintEvent) -> None:
        area, theme = self._area, colours()
        with QPainter(self) as painter:
            painter.translate(area.topLeft())
            area.moveTo(0, 0)
            painter.fillRect(area, QColor(theme.field))
            painter.setPen(QColor(theme.line))
            painter.drawRect(area.adjusted(0, 0, -1, -1))
            painter.setPen(QColor(theme.muted))
            if self._chart and self._chart.excuse:
                painter.drawText(area, _Align.AlignCenter | Qt.TextFlag.TextWordWrap, self._chart.excuse)
            elif self._chart:
                self._paint_axes(painter, self._chart, area)
                painter.setClipRect(area)
                self._paint_series(painter, self._chart, area)

    def _paint_axes(self, painter: QPainter, chart: Chart, area: QRectF) -> None:
        (across, up), width, height, line = self.ranges, area.width(), area.height(), self._line
        painter.setFont(self._font)
        advance = painter.fontMetrics().horizontalAdvance
        widest = max((advance(text) for _, text in _ticks(across, width, 40)), default=0)
        for x, text in _ticks(across, width, max(40, widest + 10)):
            painter.drawLine(QLineF(x, height, x, height + 3))
            if x + advance(text) / 2 <= width + _RIGHT:
                painter.drawText(QRectF(x - 50, height + 5, 100, line), _Align.AlignHCenter, text)
        for above, text in _ticks(up, height, 22):
            painter.drawLine(QLineF(-4, y := height - above, -1, y))
            painter.drawText(QRectF(-107, y - line / 2, 100, line), _Align.AlignRight, text)
        painter.drawText(
            QRectF(-50, height + line + 7, width + 100, line), _Align.AlignHCenter, chart.x.label
        )
        paint_upright(painter, -self._area.left(), height, chart.y.label, chart.y.label.partition(" (")[0])
        painter.setFont(self.font())

    def _paint_series(self, painter: QPainter, chart: Chart, area: QRectF) -> None:
        theme, ((left, right), (low, high)) = colours(), self.ranges
        across, up = area.width() / (right - left), area.height() / (high - low)
        if chart.square:
            x, y = -left * across, high * up
            painter.setPen(QColor(theme.line))
            painter.drawLines([QLineF(x, 0, x, area.height()), QLineF(0, y, area.width(), y)])
        if chart.marker is not None:
            painter.setPen(QColor(theme.muted))
            painter.drawLine(QLineF(x := (chart.marker - left) * across, 0, x, area.height()))
        foot = area.height() + 20  # silence lies hundreds of decibels down, and would be slow to draw
        for each in chart.series:
            xs, ys = (each.x - left) * across, np.minimum((high - each.y) * up, foot)
            if not chart.square and len(xs):
                near = np.convolve((xs >= 0) & (xs <= area.width()), np.ones(3))[1:-1] > 0
                xs, ys = xs[near], ys[near]
            paint_series(painter, xs, ys, foot, each.colour(theme), each.style)


def _ticks(span: Range, pixels: float, apart: int) -> list[tuple[float, str]]:
    """Their pixels from the low end, and their labels."""
    width = span[1] - span[0]
    step = round_step(width * apart / max(pixels, 2 * apart))
    decimals = max(0, -math.floor(math.log10(step) + 1e-9))
    return [
        (round((value - span[0]) / width * (pixels - 1)), f"{value:z.{decimals}f}".replace("-", "−"))
        for value in multiples(span, step)
    ]
