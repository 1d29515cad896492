"""What all panes share: the waveform of the whole file, the time axis and the colour bar."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from workbench.project.pictures import LEVEL
from workbench.project.raster import Bytes
from workbench.ui.panes import gestures
from workbench.ui.panes.axes import LEFT, RIGHT, paint_colour_bar, paint_time_axis, small
from workbench.ui.panes.canvas import Canvas
from workbench.ui.panes.context import Context
from workbench.ui.panes.indexed import draw_indexed
from workbench.ui.panes.plot import ORIGIN
from workbench.ui.panes.shading import Shading
from workbench.ui.theme import colours


class _Ruler(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context

    @property
    def canvas(self) -> Canvas:
        return self._context.canvas(QSizeF(self.width() - LEFT - RIGHT, self.height()), self)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._context.session.current:
            with QPainter(self) as painter:
                painter.setFont(small(self.font()))
                painter.setPen(QColor(colours().muted))
                self._paint(painter)

    def _paint(self, painter: QPainter) -> None:
        raise NotImplementedError


class TimeAxis(_Ruler):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._drag: gestures.Pan | None = None
        self.setFixedHeight(self.fontMetrics().height() + 7)
        self.setCursor(Qt.CursorShape.OpenHandCursor)

    def _paint(self, painter: QPainter) -> None:
        painter.translate(ORIGIN)
        paint_time_axis(painter, self.canvas)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._drag = gestures.Pan(self._context.view, self.canvas, event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._drag.move(event.position())

    def wheelEvent(self, event: QWheelEvent) -> None:
        gestures.turn_wheel(
            self._context.view, self.canvas, QPointF(max(0, event.position().x() - LEFT), 0), event
        )


class ColourBar(_Ruler):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.setFixedWidth(62)
        self.setToolTip("The level in every pane. A full-scale sine has 0 dB.")

    def _paint(self, painter: QPainter) -> None:
        shading = Shading.of(LEVEL, self._context.session.recording, self._context.preferences.display)
        painter.translate(6, 2)
        paint_colour_bar(painter, self.height() - 2, shading)


class Overview(_Ruler):
    """Drag to move the view. While the whole file is in view, it seeks and selects as a pane does."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._wave: Bytes = np.zeros((0, 0), np.uint8)
        self._outlined: object = None  # all that the wave depends on
        self._drag: gestures.Drag | None = None
        self.setFixedHeight(44)

    @property
    def canvas(self) -> Canvas:
        return replace(super().canvas, time=(0.0, self._context.view.duration))

    def _outline(self, canvas: Canvas) -> Bytes:
        recording, (width, height) = self._context.session.recording, canvas.device_size
        low, high = recording.peaks.outline(recording.view.channel, recording.track.frames, width)
        row = 2.2 * (recording.peaks.highest or 1.0) / height
        levels = (height / 2 - 0.5 - np.arange(height))[:, None] * row
        wave = np.zeros((height, width), np.uint8)
        wave[:, : len(low)] = (levels >= low - row / 2) & (levels <= high + row / 2)
        return wave

    def _paint(self, painter: QPainter) -> None:
        recording, canvas, theme = self._context.session.recording, self.canvas, colours()
        view, track = recording.view, recording.track
        outlined = track.key, track.frames, recording.peaks.frames, view.channel, canvas.device_size
        if outlined != self._outlined:
            self._outlined, self._wave = outlined, self._outline(canvas)

        def stretch(times: tuple[float, float]) -> QRectF:
            left, right = round(canvas.x(times[0])), round(canvas.x(times[1]))
            return QRectF(left, 0, max(2, right - left), canvas.height)

        painter.translate(ORIGIN)
        whole, seen = stretch(canvas.time), stretch(view.time)
        draw_indexed(painter, whole, self._wave, [QColor(theme.field).rgb(), QColor(theme.muted).rgb()])
        painter.setClipRect(seen)
        draw_indexed(painter, whole, self._wave, [QColor(theme.tint).rgb(), QColor(theme.accent).rgb()])
        painter.setClipRect(whole)
        if view.selection:
            painter.fillRect(stretch(view.selection), QColor(128, 128, 128, 90))
        painter.setPen(QColor(theme.accent))
        painter.drawRect(seen.adjusted(0, 0, -1, -1))
        painter.setPen(QColor(theme.text))
        x = round(canvas.x(view.playhead))
        painter.drawLine(QLineF(x, 0, x, canvas.height))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        view, canvas, point = self._context.view, self.canvas, event.position() - ORIGIN
        if view.now.time[1] - view.now.time[0] >= view.duration:
            self._drag = gestures.Select(view, canvas, point, box=False)
        else:
            self._drag = gestures.Slide(view, canvas, point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._drag.move(event.position() - ORIGIN)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag = self._drag, None
        if drag:
            drag.release(event.position() - ORIGIN)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._context.view.zoom(0.8 ** (event.angleDelta().y() / 120))
