"""A pane's picture with its axes, selection, cursor and playhead."""

import time
from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from workbench.project.layers import LAYERS
from workbench.project.pane import Pane
from workbench.project.tiles import Coverage, Sheet
from workbench.ui.panes import gestures
from workbench.ui.panes.axes import LEFT, RIGHT, small
from workbench.ui.panes.context import Context
from workbench.ui.panes.overlays import Scene
from workbench.ui.panes.painting import paint_axes, paint_picture
from workbench.ui.theme import colours
from workbench.ui.turns import turn

ORIGIN = QPointF(LEFT, 0)
_PATIENCE_S = 0.3


class Plot(QWidget):
    """Tiles are computed by a worker. The last sheet is stretched to the view until they are all there or,
    if that takes long, they appear one by one."""

    sheet_changed = Signal()

    def __init__(self, context: Context, pane: Pane) -> None:
        super().__init__()
        self._context, self._recording, self.pane = context, context.session.recording, pane
        self.sheet: Sheet | None = None
        self._coverage: Coverage | None = None
        self._pixmap, self._painted = QPixmap(), False
        self._axes: object = None  # all that those in the pixmap depend on
        self._drag: gestures.Drag | None = None
        self._stale = self._broken = False
        self._asked = 0.0
        self._layer = pane.layer, pane.other
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMinimumSize(LEFT + RIGHT + 60, 4)

    @property
    def scene(self) -> Scene:
        canvas = self._context.canvas(QSizeF(self.width() - LEFT - RIGHT, self.height()), self)
        return Scene(self._recording, self.pane, canvas, self._context.preferences.display)

    @property
    def _shown(self) -> bool:
        return self._recording is self._context.session.current and self.pane in self._recording.panes

    @property
    def settled(self) -> bool:
        """Whether what is drawn is the pane's present picture, with nothing left to compute for it."""
        return not self._stale and self.sheet is not None and not self._context.workers.busy(self)

    def refresh(self) -> None:
        """Paint afresh: the view, the pane or its sound has changed."""
        if not self._shown:
            return
        scene, layer = self.scene, (self.pane.layer, self.pane.other)
        if layer != self._layer:  # the old picture must not stand under the new title
            self._layer, self.sheet = layer, None
        picture = LAYERS[self.pane.layer].picture(self._recording, self.pane, scene.display.window_ms)
        self._coverage = (
            Coverage.of(picture, scene.canvas.time, scene.canvas.device_size[0]) if picture else None
        )
        self._asked = self._asked if self._stale else time.monotonic()
        self._stale, self._broken = True, False
        self._take_tiles()
        self._repaint()

    def _repaint(self) -> None:
        self._painted = False
        self.update()

    def _take_tiles(self) -> None:
        tiles, coverage = self._context.tiles, self._coverage
        if coverage is None or not self._shown:
            return
        whole = tiles.sheet(coverage)
        slow = time.monotonic() - self._asked > _PATIENCE_S
        if sheet := whole or (tiles.sheet(coverage, gaps=True) if slow else None):
            same = self.sheet and list(map(id, sheet.tiles)) == list(map(id, self.sheet.tiles))
            self._stale = whole is None
            if not same:
                self.sheet = sheet
                self._repaint()
                self.sheet_changed.emit()
        if (
            self.isVisible()
            and not self._broken
            and not self._context.workers.busy(self)
            and tiles.outdated(coverage)
        ):
            self._context.workers.stream(
                self, self._compute, self._tile_done, self._take_tiles, self._failed, 0.03
            )

    def _compute(self) -> Iterator[None]:
        """In the worker. It follows the view from tile to tile, so that a long pan never starves it."""
        tiles = self._context.tiles
        while True:
            with turn(urgent=True):
                if not ((coverage := self._coverage) and (outdated := tiles.outdated(coverage))):
                    return
                tiles.compute(coverage, outdated[0])
            yield

    def _tile_done(self, _: None) -> None:
        self._take_tiles()

    def _failed(self, problem: str) -> None:
        self._broken = True
        self._context.workers.failed.emit(problem)

    def draw(self) -> bool:
        """Bring the pixmap up to date, and say whether it was not."""
        scene = self.scene
        axes = replace(scene.canvas, time=(0, 1)), scene.pitch_axis, colours()
        if axes != self._axes:
            self._axes, self._pixmap, self._painted = axes, self._paint_axes(scene), False
        if outdated := not self._painted:
            self._paint_picture(scene)
        return outdated

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._shown:
            return
        self.draw()
        scene = self.scene
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._pixmap)
            painter.translate(ORIGIN)
            painter.setClipRect(QRectF(0, 0, scene.canvas.width, scene.canvas.height))
            for decorate in self._context.decorations:
                painter.save()
                decorate(painter, scene)
                painter.restore()
            self._paint_pointers(painter, scene)

    def _paint_axes(self, scene: Scene) -> QPixmap:
        """Text is slow, so the axes are kept while only the time changes."""
        pixmap = QPixmap(self.size() * scene.canvas.ratio)
        pixmap.setDevicePixelRatio(scene.canvas.ratio)
        pixmap.fill(colours().window)
        with QPainter(pixmap) as painter:
            painter.translate(ORIGIN)
            painter.setFont(small(self.font()))
            paint_axes(painter, scene, QColor(colours().muted))
        return pixmap

    def _paint_picture(self, scene: Scene) -> None:
        self._painted, area = True, QRectF(0, 0, scene.canvas.width, scene.canvas.height)
        with QPainter(self._pixmap) as painter:
            painter.translate(ORIGIN)
            painter.setFont(small(self.font()))
            paint_picture(painter, scene, self.sheet)
            awaited = self._awaited(scene)
            if self.pane.problem or self._coverage is None or self.sheet is None or awaited:
                veil = QColor(colours().field)
                veil.setAlpha(255 if self.sheet is None or awaited else 215 if self.pane.problem else 90)
                painter.fillRect(area, veil)
                painter.setFont(self.font())
                painter.setPen(QColor(colours().warning if self.pane.problem else colours().muted))
                text = self.pane.problem or awaited or ("" if self.sheet else "Working…")
                painter.drawText(
                    area.adjusted(12, 0, -12, 0),
                    Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap,
                    text,
                )

    def _awaited(self, scene: Scene) -> str:
        """What to say while none of the sound in view is there, which would pass for silence."""
        start, stop = self._recording.frames(scene.canvas.time)
        if start == stop and not self._recording.decoded:  # past the end that the header claims
            return "Reading the file…"
        for track, text in (self._recording.track, "Reading the file…"), (self.pane.track, "Working…"):
            if track and 0 < track.missing(start, stop) == stop - start:
                return text
        return ""

    def _paint_pointers(self, painter: QPainter, scene: Scene) -> None:
        canvas, view = scene.canvas, self._recording.view
        pale = scene.display.colours == "grey" or (self.sheet and self.sheet.scale.diverging)
        ink = QColor("black" if pale else "white")
        if view.selection:
            left, right = (round(min(max(-5, canvas.x(edge)), canvas.width + 5)) for edge in view.selection)
            bottom, top = map(canvas.y, view.selected_band) if view.selected_band else (canvas.height, -1)
            ink.setAlpha(38)
            painter.setBrush(ink)
            ink.setAlpha(190)
            painter.setPen(ink)
            painter.drawRect(QRectF(left, top, right - left, bottom - top))
        if cursor := self._context.view.cursor:
            ink.setAlpha(110)
            painter.setPen(ink)
            x, y = round(canvas.x(cursor[0])), round(canvas.y(cursor[1]))
            painter.drawLines([QLineF(x, 0, x, canvas.height), QLineF(0, y, canvas.width, y)])
        if 0 <= (x := round(canvas.x(view.playhead))) <= canvas.width:
            painter.setPen(QPen(QColor("#59b0ff"), 2))
            painter.drawLine(QLineF(x, 0, x, canvas.height))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        view, scene, point = self._context.view, self.scene, event.position() - ORIGIN
        if event.button() == Qt.MouseButton.MiddleButton or (
            event.button() == Qt.MouseButton.LeftButton and point.x() < 0
        ):
            self._drag = gestures.Pan(view, scene.canvas, point, vertical=point.x() < 0)
            return
        view.choose(self.pane)
        if event.button() == Qt.MouseButton.LeftButton and point.x() <= scene.canvas.width:
            box = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            drags = (tool(scene, point) for tool in self._context.tools)
            self._drag = next(filter(None, drags), None) or gestures.Select(view, scene.canvas, point, box)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        view, point = self._context.view, event.position() - ORIGIN
        if self._drag:
            self._drag.move(point)
        canvas = self.scene.canvas
        inside = QRectF(0, 0, canvas.width, canvas.height).contains(point)
        view.point_at((canvas.seconds(point.x()), float(canvas.hz(point.y()))) if inside else None)
        on_edge = gestures.far_edge(view, canvas, point) is not None
        shapes = Qt.CursorShape
        self.setCursor(
            shapes.SizeVerCursor if point.x() < 0 else shapes.SizeHorCursor if on_edge else shapes.CrossCursor
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag = self._drag, None
        if drag:
            drag.release(event.position() - ORIGIN)

    def wheelEvent(self, event: QWheelEvent) -> None:
        gestures.turn_wheel(self._context.view, self.scene.canvas, event.position() - ORIGIN, event)

    def leaveEvent(self, event: QEvent) -> None:
        self._context.view.point_at(None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def showEvent(self, event: QEvent) -> None:
        self.refresh()
