"""What the mouse does on a pane."""

from typing import Protocol

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QWheelEvent

from workbench.ui.panes.canvas import Canvas
from workbench.ui.view_state import ViewState

_GRIP_PX = 4


class Drag(Protocol):
    """Lives from a press to its release. Points are in the canvas's pixels."""

    def move(self, point: QPointF) -> None: ...

    def release(self, point: QPointF) -> None: ...


def far_edge(view: ViewState, canvas: Canvas, point: QPointF) -> float | None:
    """If the point is on an edge of the selection, the time of its other edge."""
    edges = view.now.selection or ()
    near = (index for index, edge in enumerate(edges) if abs(canvas.x(edge) - point.x()) <= _GRIP_PX)
    return next((edges[1 - index] for index in near), None)


class Select:
    """A click seeks and pins. A drag selects a stretch or a box, or moves an edge of the selection."""

    def __init__(self, view: ViewState, canvas: Canvas, point: QPointF, box: bool) -> None:
        self._view, self._canvas, self._pressed, self._box = view, canvas, point, box
        edge = None if box else far_edge(view, canvas, point)
        self._anchor = canvas.seconds(point.x()) if edge is None else edge
        self._band = None if edge is None else view.now.selected_band
        self._dragged = False

    def move(self, point: QPointF) -> None:
        self._dragged |= (point - self._pressed).manhattanLength() > _GRIP_PX
        if self._dragged:
            canvas = self._canvas
            band = (canvas.hz(self._pressed.y()), canvas.hz(point.y())) if self._box else self._band
            self._view.select((self._anchor, canvas.seconds(min(max(0, point.x()), canvas.width))), band)

    def release(self, point: QPointF) -> None:
        selection = self._view.now.selection
        self._view.seek(selection[0] if self._dragged and selection else self._canvas.seconds(point.x()))
        if not self._dragged:
            self._view.pin_at(self._view.cursor)


class Pan:
    def __init__(self, view: ViewState, canvas: Canvas, point: QPointF, vertical: bool = False) -> None:
        self._view, self._canvas, self._pressed, self._vertical = view, canvas, point, vertical

    def move(self, point: QPointF) -> None:
        canvas, moved = self._canvas, self._pressed - point
        if self._vertical:
            self._view.show_band((canvas.hz(canvas.height + moved.y()), canvas.hz(moved.y())))
        else:
            self._view.show_time((canvas.seconds(moved.x()), canvas.seconds(canvas.width + moved.x())))

    def release(self, point: QPointF) -> None:
        self.move(point)


class Slide:
    """On the whole file's waveform: a drag moves the view, and a click seeks."""

    def __init__(self, view: ViewState, canvas: Canvas, point: QPointF) -> None:
        self._view, self._canvas, self._pressed = view, canvas, point
        seconds = canvas.seconds(point.x())
        view.reveal((seconds, seconds))
        self._grip = seconds - view.now.time[0]

    def move(self, point: QPointF) -> None:
        self._view.pan(self._canvas.seconds(point.x()) - self._grip - self._view.now.time[0])

    def release(self, point: QPointF) -> None:
        if (point - self._pressed).manhattanLength() <= _GRIP_PX:
            self._view.seek(self._canvas.seconds(point.x()))


def turn_wheel(view: ViewState, canvas: Canvas, point: QPointF, event: QWheelEvent) -> None:
    """Zooms time, or frequency over its axis; sideways or with Shift it pans."""
    across, up = event.angleDelta().x(), event.angleDelta().y()
    factor = 0.8 ** (up / 120)
    if abs(across) > abs(up) or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
        view.pan(-(across + up) / 1200 * (canvas.time[1] - canvas.time[0]))
    elif point.x() < 0:
        around = canvas.hz(point.y())
        view.show_band(
            (around - (around - canvas.band[0]) * factor, around + (canvas.band[1] - around) * factor)
        )
    else:
        view.zoom(factor, canvas.seconds(point.x()))
