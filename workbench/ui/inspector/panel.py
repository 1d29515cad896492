"""The dock's content: pages of two plots, which follow the cursor."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import starmap
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from workbench.project.inner import InnerBlock
from workbench.project.pictures import LEVEL
from workbench.ui import dialogs
from workbench.ui.inspector import em_charts, level_charts, paper, phase_charts
from workbench.ui.inspector.chart import Chart
from workbench.ui.inspector.probe import Probe
from workbench.ui.inspector.screen import ChartView
from workbench.ui.panes.shading import Shading
from workbench.ui.widgets import label

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

PAGES: dict[str, Callable[[Probe], Sequence[Chart]]] = {
    "Levels": lambda probe: (level_charts.spectrum(probe), level_charts.over_time(probe)),
    "Complex plane": lambda probe: (phase_charts.this_bin(probe), phase_charts.harmonic_path(probe)),
    "EM": em_charts.charts,
}
FIRST_HZ = 500.0  # looked at until the user points at a frequency
_HEADROOM_DB = 5  # beyond both ends of the panes' colours
_REST_MS = 60  # in one block before its inner values are computed: a sweep over an hour crosses a hundred


class Inspector(QTabWidget):
    """A worker makes the charts for the latest point. Another computes the inner values that they lacked."""

    presented = Signal(object)  # the probe

    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window, self._hz = window, FIRST_HZ
        self._stale = self._failed = False
        self._latest: Probe | None = None
        self.views = {title: self._add_page(title) for title in PAGES}
        self.state = label(kind="muted")
        self.state.setContentsMargins(0, 0, 10, 4)
        self.state.setToolTip("The plots follow the mouse. Click on a pane to pin a point.")
        self.setAutoFillBackground(True)
        self.setCornerWidget(self.state)
        self.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumWidth(48 * self.fontMetrics().horizontalAdvance("0"))
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._start)
        self._rested = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rested.timeout.connect(self._fetch)
        session, view = window.session, window.view
        for signal in (
            view.cursor_changed,
            view.playhead_changed,
            view.selection_changed,
            view.range_changed,
        ):
            signal.connect(self._follow)
        for signal in (
            *(session.current_changed, session.panes_changed, session.sound_changed, self.currentChanged),
            *(view.roles_changed, view.channel_changed, window.transport.changed),
            *(window.preferences.display_changed, window.dock("Inspector").visibilityChanged),
        ):
            signal.connect(self._renew)

    def _add_page(self, title: str) -> list[ChartView]:
        page, views = QWidget(autoFillBackground=True), [ChartView(), ChartView()]
        column = QVBoxLayout(page)
        column.setContentsMargins(0, 2, 0, 4)
        for each in views:
            each.export_wanted.connect(partial(self._export, each))
            column.addWidget(each, 1)
        self.addTab(page, title)
        return views

    def point(self) -> tuple[str, tuple[float, float]]:
        """What is followed, and where that is. Playback leaves a pin behind, unless it plays around it."""
        view = self._window.view
        self._hz = view.pin[1] if view.pin else min(self._hz, view.top_hz)
        if view.cursor:
            return "Pinned" if view.cursor == view.pin else "Cursor", view.cursor
        if view.pin and (view.now.selection or not self._window.transport.playing):
            return "Pinned", view.pin
        return "Playhead", (view.now.playhead, self._hz)

    def _renew(self) -> None:
        self._failed, self._latest = False, None
        self._follow()

    def _follow(self) -> None:
        self._stale = True
        self._soon.start()

    def _start(self) -> None:
        window, recording = self._window, self._window.session.current
        if not self._stale or self._failed or window.workers.busy(self) or self.visibleRegion().isEmpty():
            return
        if recording is None or not recording.track.frames:
            return
        self._stale, display, page = False, window.preferences.display, self.tabText(self.currentIndex())
        low, high = Shading.of(LEVEL, recording, display).shown
        state, point = self.point()
        probe = Probe.of(recording, point, (low - _HEADROOM_DB, high + _HEADROOM_DB), display.window_ms)
        present = partial(self._present, page, state, probe)
        window.workers.call(self, lambda: PAGES[page](probe), present, self._fail)

    def _present(self, page: str, state: str, probe: Probe, charts: Sequence[Chart]) -> None:
        self._start()  # the next are made while these are drawn
        for view, chart in zip(self.views[page], charts, strict=True):
            view.present(chart)
        self.state.setText(state)
        if probe.lacking and not (self._latest and self._latest.lacking == probe.lacking):
            self._rested.start()
        self._latest = probe
        self.presented.emit(probe)

    def _fetch(self) -> None:
        workers, lacking = self._window.workers, self._latest.lacking if self._latest else []
        if lacking and not workers.busy((self, "inner")):
            work = partial(starmap, InnerBlock.compute, lacking)
            workers.stream((self, "inner"), work, done=self._renew, failed=self._fail)

    def _fail(self, problem: str) -> None:
        self._failed = True
        self._window.notice.warn(problem)

    @property
    def settled(self) -> bool:
        """Whether the plots show the present point, with all its inner values."""
        return not (self._stale or self._window.workers.busy(self)) and bool(
            self._latest and not self._latest.lacking
        )

    def _export(self, view: ChartView) -> None:
        if view.chart:
            window, chart = self._window, view.shown
            suggestion = window.folder / f"{window.session.recording.path.stem}-plot.pdf"
            if path := dialogs.ask_target(window, "Export the plot", suggestion, paper.KINDS):
                window.write_file(path, lambda: paper.write(chart, path))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()
