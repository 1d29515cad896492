"""The one view that every pane and the player follow."""

from PySide6.QtCore import QObject, Signal

from workbench.project.pane import Pane
from workbench.project.recording import Range, View
from workbench.ui.session import Session

NARROWEST_S = 0.05
NARROWEST_HZ = 100.0


def _within(wanted: Range, narrowest: float, end: float) -> Range:
    width = min(max(wanted[1] - wanted[0], narrowest), end)
    start = min(max(0.0, (wanted[0] + wanted[1] - width) / 2), end - width)
    return float(start), float(start + width)


class ViewState(QObject):
    """Changes the current recording's `View` and tells of it. Read the values from `now`."""

    range_changed = Signal()  # time or band
    selection_changed = Signal()
    playhead_changed = Signal()
    sought = Signal()  # the user moved the playhead
    cursor_changed = Signal()
    roles_changed = Signal()  # the chosen pane, A, B or the maximised one
    channel_changed = Signal()

    def __init__(self, session: Session, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._session = session
        self.cursor: tuple[float, float] | None = None  # seconds and hertz under the mouse
        self.pin: tuple[float, float] | None = None  # and where it was clicked, until the next seek
        session.current_changed.connect(lambda: self.point_at(None))
        session.current_changed.connect(lambda: self.pin_at(None))
        for signal in (self.range_changed, self.selection_changed, self.playhead_changed):
            session.length_changed.connect(signal)

    @property
    def now(self) -> View:
        return self._session.recording.view

    @property
    def duration(self) -> float:
        track = self._session.recording.track
        return max(track.frames, 1) / track.rate

    @property
    def top_hz(self) -> float:
        return self._session.recording.track.rate / 2

    def show_time(self, time: Range) -> None:
        self.now.time = _within(time, NARROWEST_S, self.duration)
        self.range_changed.emit()

    def show_band(self, band: Range) -> None:
        self.now.band = _within(band, NARROWEST_HZ, self.top_hz)
        self.range_changed.emit()

    def zoom(self, factor: float, around: float | None = None) -> None:
        """Above 1 shows more. The time `around` stays in its place: by default the playhead, if in view."""
        start, stop = self.now.time
        if around is None:
            around = self.now.playhead if start < self.now.playhead < stop else (start + stop) / 2
        factor = max(factor, NARROWEST_S / (stop - start))
        self.show_time((around - (around - start) * factor, around + (stop - around) * factor))

    def pan(self, seconds: float) -> None:
        self.show_time((self.now.time[0] + seconds, self.now.time[1] + seconds))

    def reveal(self, stretch: Range) -> None:
        """Centre a stretch that is not wholly in view."""
        start, stop = self.now.time
        if stretch[0] < start or stretch[1] > stop:
            half, middle = max(stop - start, 1.2 * (stretch[1] - stretch[0])) / 2, sum(stretch) / 2
            self.show_time((middle - half, middle + half))

    def select(self, stretch: Range | None, band: Range | None = None) -> None:
        """Either pair may be in any order. An empty stretch is no selection."""
        start, stop = sorted(min(max(0.0, float(each)), self.duration) for each in stretch or (0, 0))
        low, high = sorted(min(max(0.0, float(each)), self.top_hz) for each in band or (0, 0))
        self.now.selection = (start, stop) if stop - start >= 0.001 else None
        self.now.selected_band = (low, high) if self.now.selection and low < high else None
        self.selection_changed.emit()

    def seek(self, seconds: float) -> None:
        """A seek to outside the selection ends the selection."""
        self.pin_at(None)
        self.move_playhead(seconds)
        if (selection := self.now.selection) and not selection[0] <= self.now.playhead <= selection[1]:
            self.select(None)
        self.sought.emit()

    def move_playhead(self, seconds: float) -> None:
        self.now.playhead = min(max(0.0, float(seconds)), self.duration)
        self.playhead_changed.emit()

    def point_at(self, cursor: tuple[float, float] | None) -> None:
        self.cursor = cursor
        self.cursor_changed.emit()

    def pin_at(self, point: tuple[float, float] | None) -> None:
        self.pin = point
        self.cursor_changed.emit()

    def choose(self, pane: Pane) -> None:
        if pane is not self.now.chosen:
            self.now.chosen = pane
            self.now.maximised = self.now.maximised and pane
            self.roles_changed.emit()

    def mark(self, letter: str, pane: Pane) -> None:
        """Make a pane "a" or "b". If it was the other one, the two swap."""
        other = "b" if letter == "a" else "a"
        if getattr(self.now, other) is pane:
            setattr(self.now, other, getattr(self.now, letter))
        setattr(self.now, letter, pane)
        self.roles_changed.emit()

    def flip(self) -> None:
        if self.now.a and self.now.b:
            self.choose(self.now.b if self.now.chosen is self.now.a else self.now.a)

    def maximise(self, pane: Pane | None) -> None:
        self.now.maximised, self.now.chosen = pane, pane or self.now.chosen
        self.roles_changed.emit()

    def show_channel(self, channel: int) -> None:
        self.now.channel = channel
        self.channel_changed.emit()
