"""Draws marks on a pane, on screen or on paper."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from workbench.project.marks import Mark
from workbench.ui.panes.canvas import Canvas

_INK, _ON_INK = QColor("#8ee6a5"), QColor("#06210f")
_WIDEST_FLAG_PX, _NARROWEST_FLAG_PX = 200, 14


class MarkPainter:
    """Its cost follows the pane's width, not the number of marks."""

    def __init__(self, marks: tuple[Mark, ...]) -> None:
        self.marks = marks
        self._times = np.array([(mark.start_s, mark.stop_s) for mark in marks]).reshape(-1, 2)

    def _in_view(self, canvas: Canvas) -> list[tuple[Mark, float, float]]:
        """With their left and right edges. Of those that start within three pixels, one is enough."""
        edges = np.round(canvas.x(self._times))
        seen = np.flatnonzero((edges[:, 1] >= 0) & (edges[:, 0] <= canvas.width))
        edges = edges[seen].clip(-3, canvas.width + 3)
        if len(seen) > canvas.width / 3:
            distinct = np.unique(edges[:, 0] // 3, return_index=True)[1]
            seen, edges = seen[distinct], edges[distinct]
        return [(self.marks[at], left, right) for at, (left, right) in zip(seen, edges.tolist(), strict=True)]

    def flags(self, canvas: Canvas, metrics: QFontMetricsF) -> list[tuple[Mark, QRectF]]:
        """Where the labels go: each gives way to the next, and a second row takes those without room."""
        rooms = [canvas.width] * 2
        flags: list[tuple[Mark, QRectF]] = []
        for mark, left, _ in reversed(self._in_view(canvas)):
            left = min(max(0, left), canvas.width - _NARROWEST_FLAG_PX)
            if max(rooms) - left >= _NARROWEST_FLAG_PX:
                wanted = min(
                    max(_NARROWEST_FLAG_PX, metrics.horizontalAdvance(mark.label) + 9), _WIDEST_FLAG_PX
                )
                left = min(left, canvas.width - wanted) if not flags else left
                row = int(rooms[0] - left < wanted and rooms[1] > rooms[0])
                height = round(metrics.height()) + 1
                flags.append((mark, QRectF(left, row * (height + 1), min(wanted, rooms[row] - left), height)))
                rooms[row] = left - 1
        return flags

    def paint(self, painter: QPainter, canvas: Canvas, labelled: bool) -> None:
        sides, boxes = [], []
        for mark, left, right in self._in_view(canvas):
            painter.fillRect(QRectF(left, 0, right - left, 3), _INK)
            if mark.band:
                bottom, top = np.clip(canvas.y(np.array(mark.band)), -3, canvas.height + 3)
                boxes.append(QRectF(left, top, right - left, bottom - top))
            else:
                sides += [QLineF(x, 0, x, canvas.height) for x in {left, right}]
        for pen in (QPen(QColor(0, 0, 0, 150), 1), QPen(_INK, 1, Qt.PenStyle.DashLine)):
            painter.setPen(pen)
            painter.drawLines(sides)
            painter.drawRects(boxes)
        if labelled:
            painter.setPen(_ON_INK)
            metrics = QFontMetricsF(painter.font())
            for mark, flag in self.flags(canvas, metrics):
                painter.fillRect(flag, _INK)
                text = metrics.elidedText(mark.label, Qt.TextElideMode.ElideRight, flag.width() - 7)
                painter.drawText(flag.adjusted(4, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)
