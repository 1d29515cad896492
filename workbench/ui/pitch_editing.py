"""Correcting the pitch by hand."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QAction, QColor, QGuiApplication, QPainter, QPen
from PySide6.QtWidgets import QHBoxLayout, QToolButton

from workbench.dsp import pitch_edits
from workbench.dsp.pitch_edits import Edits, Points
from workbench.project.pane import MethodPane, Pane, estimates_pitch
from workbench.project.recording import Range, Recording
from workbench.ui.panes.gestures import Drag, Select
from workbench.ui.panes.overlays import Scene
from workbench.ui.widgets import frame, label

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

_INK = QColor("#ffd23f")
_CLICK_PX = 3
_HINT = "Drag on a pitch line to redraw it. Shift+drag selects; Z enlarges the pane."
_NO_ESTIMATE = (
    "Only pitch that is found in the recording can be edited, not a reference's, a file's or a random one."
)


def _source(recording: Recording, pane: Pane) -> MethodPane | None:
    """The pane whose pitch is drawn on this one."""
    methods = (each for each in (pane, *recording.panes) if isinstance(each, MethodPane))
    return next((each for each in methods if each.recipe.pitch_source), None)


def _shows_estimate(recording: Recording, pane: Pane) -> bool:
    source = _source(recording, pane)
    return "pitch" in pane.overlays and source is not None and estimates_pitch(source.recipe)


class _Stroke:
    """A line with one height at each time: going back over it draws that part anew."""

    def __init__(self, editor: "PitchEditor", scene: Scene, axis: Range, point: QPointF) -> None:
        self._editor, self.scene, self.axis = editor, scene, axis
        self.points = [self._place(point)]
        self.tip: tuple[float, float] | None = self.points[0]  # None once the button is up

    def _place(self, point: QPointF) -> tuple[float, float]:
        canvas = self.scene.canvas
        seconds = canvas.seconds(min(max(0, point.x()), canvas.width))
        hz = np.interp(point.y(), (0, canvas.height), self.axis[::-1])
        return round(seconds, 4), round(float(np.clip(hz, pitch_edits.LOWEST_HZ, pitch_edits.HIGHEST_HZ)), 1)

    def move(self, point: QPointF) -> None:
        assert self.tip
        last, self.tip = self.tip, self._place(point)
        low, high = sorted((last[0], self.tip[0]))
        kept = {seconds: hz for seconds, hz in self.points if not low < seconds < high}
        self.points = sorted((kept | dict([self.tip])).items())
        self._editor.window.stack.repaint_pointers()

    def release(self, point: QPointF) -> None:
        self.move(point)
        self.tip, canvas = None, self.scene.canvas
        if canvas.x(self.points[-1][0]) - canvas.x(self.points[0][0]) > _CLICK_PX:
            self._editor.redraw(self.scene.recording, tuple(self.points))
        else:
            self._editor.window.view.seek(self.points[0][0])

    def paint(self, painter: QPainter, scene: Scene) -> None:
        canvas = scene.canvas

        def spot(seconds: float, hz: float) -> QPointF:
            return QPointF(canvas.x(seconds), np.interp(hz, self.axis, (canvas.height, 0)))

        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for colour, width in ((QColor(0, 0, 0, 200), 4.5), (_INK, 2.2)):
            painter.setPen(QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
            painter.drawPolyline([spot(*each) for each in self.points])
        if self.tip:
            tip, text, metrics = spot(*self.tip), f"{self.tip[1]:.0f} Hz", painter.fontMetrics()
            box = QRectF(0, 0, metrics.horizontalAdvance(text) + 10, metrics.height() + 2)
            box.moveTo(min(tip.x() + 10, canvas.width - box.width()), max(0, tip.y() - box.height() - 8))
            painter.fillRect(box, QColor(0, 0, 0, 200))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


class PitchEditor(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.window, self._session = window, window.session
        self._stroke: _Stroke | None = None
        self.bar = frame("notice")
        self.bar.hide()
        window.add_strip(self.bar)
        window.context.tools.append(self._press)
        window.context.decorations.append(self._paint)
        self._session.current_changed.connect(self.bar.hide)
        self._session.sound_changed.connect(self._retire_stroke)

    @property
    def on(self) -> bool:
        return not self.bar.isHidden()

    def toggle(self) -> None:
        if self.on:
            self.bar.hide()
        elif source := self._estimating_pane():
            recording, view = self._session.recording, self.window.view
            shown = [view.now.maximised] if view.now.maximised else recording.panes
            if not any(_shows_estimate(recording, pane) for pane in shown):
                self._session.set_overlay(source, "pitch", True)
                view.choose(source)
            self.bar.show()

    def fill_bar(self, actions: list[QAction], toggle: QAction) -> None:
        row = QHBoxLayout(self.bar)
        row.setContentsMargins(12, 2, 4, 2)
        row.setSpacing(4)
        row.addWidget(label(_HINT, wrap=True), 1)
        for action in actions:
            button = QToolButton()
            button.setDefaultAction(action)
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            row.addWidget(button)
        done = QToolButton()
        done.setText("Done")
        done.setToolTip("Stop editing the pitch (E)")
        done.setProperty("kind", "primary")
        done.clicked.connect(toggle.trigger)
        row.addWidget(done)

    def redraw(self, recording: Recording, points: Points) -> None:
        stretch = points[0][0], points[-1][0]
        edits = pitch_edits.redrawn(recording.pitch_edits, recording.view.channel, stretch, points)
        self.window.history.set_pitch_edits(recording, edits, "drawing the pitch")

    def change(self, text: str, how: Callable[[Edits, int, Range], Edits]) -> None:
        """Edit the selection."""
        if self._estimating_pane():
            self.window.history.set_pitch_edits(self._session.recording, self._in_selection(how), text)

    def restore(self) -> None:
        """Go back to the estimate in the selection or, without one, everywhere."""
        edits = self._in_selection(pitch_edits.replaced) if self.window.view.now.selection else ()
        self.window.history.set_pitch_edits(self._session.recording, edits, "going back to the estimate")

    def _in_selection(self, how: Callable[[Edits, int, Range], Edits]) -> Edits:
        view = self.window.view.now
        assert view.selection
        start, stop = view.selection
        return how(self._session.recording.pitch_edits, view.channel, (round(start, 4), round(stop, 4)))

    def _estimating_pane(self) -> MethodPane | None:
        """One that edits would change. If there is none, the user is told why."""
        recording = self._session.recording
        pane = next((each for each in recording.method_panes if estimates_pitch(each.recipe)), None)
        if pane is None:
            followed = _source(recording, recording.noisy)
            self.window.notice.warn(
                _NO_ESTIMATE if followed else "To edit the pitch, add an M-SD pane first."
            )
        return pane

    def _press(self, scene: Scene, point: QPointF) -> Drag | None:
        if not self.on:
            return None
        if QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier:
            return Select(self.window.view, scene.canvas, point, box=False)
        if not _shows_estimate(scene.recording, scene.pane):
            if scene.pitch_axis:
                self.window.notice.warn(_NO_ESTIMATE)
            return None
        axis = scene.pitch_axis or (self._stroke and self._stroke.axis)  # there is none during a new run
        self._stroke = _Stroke(self, scene, axis, point) if axis else None
        return self._stroke

    def _retire_stroke(self) -> None:
        """A stroke stands in for the pitch line until the method has run with it."""
        if (stroke := self._stroke) and not stroke.tip:
            recording = stroke.scene.recording
            source = _source(recording, stroke.scene.pane)
            if recording is not self._session.current or source is None or source.result:
                self._stroke = None

    def _paint(self, painter: QPainter, scene: Scene) -> None:
        recording, canvas = scene.recording, scene.canvas
        if not (recording.pitch_edits or self._stroke) or not _shows_estimate(recording, scene.pane):
            return
        for edit in recording.pitch_edits:
            if edit.channel == recording.view.channel:
                for part in edit.during(*canvas.time):
                    left, right = canvas.x(part.start_s), canvas.x(part.stop_s)
                    painter.fillRect(QRectF(left, canvas.height - 3, max(1, right - left), 3), _INK)
        if self.on and self._stroke and self._stroke.scene.recording is recording:
            self._stroke.paint(painter, scene)


def install(window: "MainWindow") -> None:
    editor, commands, view = PitchEditor(window), window.commands, window.view
    toggle = commands.add("pitch", "&Edit the pitch", editor.toggle, "E", checked=lambda: editor.on)
    changes: list[tuple[str, str, Callable[[Edits, int, Range], Edits]]] = [
        ("Octave up", "Alt+Up", partial(pitch_edits.shifted, octaves=1)),
        ("Octave down", "Alt+Down", partial(pitch_edits.shifted, octaves=-1)),
        ("Mark unvoiced", "U", partial(pitch_edits.redrawn, points=())),
    ]
    actions = [
        commands.add(
            "pitch",
            text,
            partial(editor.change, text.lower(), how),
            key,
            when=lambda: view.now.selection,
            tip=f"{text}, in the selection",
        )
        for text, key, how in changes
    ]
    restore = commands.add(
        "pitch",
        "Back to the estimate",
        editor.restore,
        "Shift+U",
        when=lambda: window.session.recording.pitch_edits,
        tip="Drop the pitch edits in the selection or, without one, all of them",
    )
    commands.add(
        None,
        "Select nothing, then stop editing the pitch",
        editor.toggle,
        "Esc",
        when=lambda: editor.on and not view.now.selection,
    )
    editor.fill_bar([*actions, restore], toggle)
