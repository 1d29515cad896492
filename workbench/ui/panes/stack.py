"""Lays out the current recording's panes, and keeps them in step with the session and the view."""

from PySide6.QtCore import QEvent, QPoint, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.project.pane import Pane
from workbench.ui.panes.context import Context
from workbench.ui.panes.pacing import Pacer
from workbench.ui.panes.pane_view import PaneView
from workbench.ui.panes.rulers import ColourBar, Overview, TimeAxis

_TOP, _GAP = 4, 3


class Stack(QWidget):
    menu_wanted = Signal(QPoint)

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.views: dict[Pane, PaneView] = {}
        self.overview, self._bar = Overview(context), ColourBar(context)
        self._axes = [TimeAxis(context), TimeAxis(context)]
        self.setMinimumHeight(120)  # however many panes there are: the window must not outgrow the screen
        self._grid = QGridLayout(self)
        self._grid.setHorizontalSpacing(0)
        self._grid.setVerticalSpacing(_GAP)
        self._arranged: tuple[list[Pane], int] | None = None
        self._drawn: object = None
        self._pacer = Pacer(self, self._draw_one)
        session, view = context.session, context.view
        for signal in (session.current_changed, session.panes_changed, context.preferences.display_changed):
            signal.connect(self._rebuild)
        for signal in (session.pane_changed, view.channel_changed):
            signal.connect(self.refresh)  # all of them: a pane may show another's pitch, or its difference
        session.sound_changed.connect(self._take_sound)
        view.range_changed.connect(self._move)
        view.roles_changed.connect(self._arrange)
        for signal in (view.selection_changed, view.playhead_changed, view.cursor_changed):
            signal.connect(self.repaint_pointers)

    def refresh(self) -> None:
        """Paint everything afresh."""
        self._pacer.start()
        self._move()
        self._bar.update()
        for each in self.views.values():
            each.describe()

    def repaint_pointers(self) -> None:
        """Paint the selection, cursor, playhead and decorations afresh, over the pictures as they are."""
        self.overview.update()
        for each in self.views.values():
            each.plot.update()

    def _in_view(self) -> object:
        """Which sounds there are, and how much of them is yet to come where it would show."""
        recording = self.context.session.current
        if recording is None:
            return None
        start, stop = recording.frames(recording.view.time)
        tracks = (pane.track for pane in (*recording.panes, recording.reference) if pane)
        sounds = [
            track and (track.key, track.missing(2 * start - stop, 2 * stop - start)) for track in tracks
        ]
        return sounds, recording.decoded, recording.peaks.highest

    def _take_sound(self) -> None:
        """Most of a long recording arrives out of sight, and needs no painting."""
        if self._in_view() != self._drawn:
            self.refresh()
        elif (recording := self.context.session.current) and not recording.decoded:
            self.overview.update()

    def _move(self) -> None:
        self._drawn = self._in_view()
        for ruler in (self.overview, *self._axes):
            ruler.update()
        for each in self.views.values():
            each.plot.refresh()

    def _draw_one(self) -> bool:
        return any(each.isVisible() and each.plot.draw() for each in self.views.values())

    def _rebuild(self) -> None:
        recording = self.context.session.current
        panes = recording.panes if recording else []
        for pane in [pane for pane in self.views if pane not in panes]:
            gone = self.views.pop(pane)
            self.context.workers.cancel(gone.plot)
            gone.hide()
            gone.deleteLater()
            self._arranged = None
        for pane in panes:
            if pane not in self.views:
                made = self.views[pane] = PaneView(self.context, pane)
                made.menu_wanted.connect(self.menu_wanted)
                made.dropped.connect(self._drop)
        self._arrange()
        self.refresh()

    def _arrange(self) -> None:
        recording = self.context.session.current
        shown = (
            []
            if recording is None
            else [recording.view.maximised]
            if recording.view.maximised
            else recording.panes
        )
        columns = 2 if self.context.preferences.display.arrangement == "grid" and len(shown) > 1 else 1
        if self._arranged != (shown, columns):
            self._arranged = list(shown), columns
            self._lay_out(shown, columns)
        for each in self.views.values():
            each.describe()

    def _lay_out(self, shown: list[Pane], columns: int) -> None:
        grid, rows = self._grid, max(1, -(-len(shown) // columns))
        while grid.count():
            grid.takeAt(0)
        for row in range(max(grid.rowCount(), rows + 1)):
            grid.setRowStretch(row, 1 <= row <= rows)
        grid.addWidget(self.overview, 0, 0, 1, 2)
        grid.addWidget(self._bar, 1, 2, rows, 1)
        for index, pane in enumerate(shown):
            grid.addWidget(self.views[pane], 1 + index // columns, index % columns, 1, 3 - columns)
        for column, axis in enumerate(self._axes):
            grid.setColumnStretch(column, 1)
            grid.addWidget(axis, rows + 1, column, 1, 1 if column else 3 - columns)
            axis.setVisible(column < columns)
        for pane, each in self.views.items():
            if pane in shown or each.parent():
                each.setVisible(pane in shown)
        self._even_out()

    def _drop(self, where: QPoint) -> None:
        """A header was dragged, and its pane is the chosen one, onto another pane."""
        recording = self.context.session.recording
        for pane, each in self.views.items():
            if each.isVisible() and each.geometry().contains(self.mapFromGlobal(where)):
                self.context.session.move_pane(recording.view.chosen, recording.panes.index(pane))
                return

    def _even_out(self) -> None:
        """Spare pixels go to the margins, so that all panes have exactly one size."""
        self._pacer.start()
        rows = max(1, sum(map(self._grid.rowStretch, range(self._grid.rowCount()))))
        fixed = _TOP + self.overview.height() + self._axes[0].height() + (rows + 1) * _GAP
        self._grid.setContentsMargins(
            0, _TOP, (self.width() - self._bar.width()) % 2, (self.height() - fixed) % rows
        )

    def resizeEvent(self, event: QEvent) -> None:
        self._even_out()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.refresh()
