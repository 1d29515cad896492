"""The strips around the panes: the open recordings, messages, the cursor's readout and progress."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QSizePolicy,
    QStatusBar,
    QTabBar,
    QToolButton,
    QWidget,
)

from workbench.project.layers import LAYERS
from workbench.project.recording import Recording
from workbench.ui.forms import Choice
from workbench.ui.icons import decorate
from workbench.ui.panes.context import Context
from workbench.ui.panes.stack import Stack
from workbench.ui.widgets import Elided, Progress, button, clock, label, literal, set_on, tooltip


def _tab_text(recording: Recording, recordings: list[Recording]) -> str:
    """Namesakes get their folder. A file that was opened again, as after a change, gets a number."""
    namesakes = [each for each in recordings if each.name == recording.name]
    versions = [each for each in namesakes if each.path == recording.path]
    folder, number = f"{recording.path.parent.name}/" * (namesakes != versions), versions.index(recording) + 1
    return folder + recording.name + f" ({number})" * (number > 1)


class RecordingBar(QWidget):
    close_wanted = Signal(object)

    def __init__(self, context: Context) -> None:
        super().__init__()
        session = self._session = context.session
        self.tabs = QTabBar(tabsClosable=True, expanding=False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.setElideMode(Qt.TextElideMode.ElideNone)
        self.tabs.currentChanged.connect(lambda index: session.show(session.recordings[index]))
        self.tabs.tabCloseRequested.connect(lambda index: self.close_wanted.emit(session.recordings[index]))
        self.channel = Choice()
        self.channel.setToolTip("The channel that is drawn. All of them are enhanced, played and exported.")
        self.channel.setMinimumContentsLength(10)
        self.channel.edited.connect(lambda value: context.view.show_channel(int(value)))
        row = QHBoxLayout(self)
        row.setContentsMargins(4, 0, 6, 0)
        row.addWidget(self.tabs, 1)
        row.addWidget(self.channel)
        for signal in (session.recordings_changed, session.current_changed, context.view.channel_changed):
            signal.connect(self._present)

    def _present(self) -> None:
        recordings, current = self._session.recordings, self._session.current
        with QSignalBlocker(self.tabs):
            while self.tabs.count() > len(recordings):
                self.tabs.removeTab(0)
            for index, recording in enumerate(recordings):
                if index == self.tabs.count():
                    self.tabs.addTab("")
                self.tabs.setTabText(index, literal(_tab_text(recording, recordings)))
                self.tabs.setTabToolTip(index, tooltip(str(recording.path)))
            if current:
                self.tabs.setCurrentIndex(recordings.index(current))
        self.tabs.updateGeometry()  # Qt leaves this out while they are hidden, and they stay 0 high
        if current:
            count = current.track.channels
            names = (
                ["Left channel", "Right channel"]
                if count == 2
                else [f"Channel {each + 1}" for each in range(count)]
            )
            self.channel.offer({str(index): name for index, name in enumerate(names)})
            self.channel.present(str(current.view.channel))
            self.channel.setVisible(count > 1)


class Notice(QFrame):
    """A message that does not block the work. Good news goes by itself; problems stay until dismissed."""

    _MOST_LINES = 4

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._timer = QTimer(self, interval=6000, singleShot=True)
        self._timer.timeout.connect(self._expire)
        self._problems: list[str] = []
        close = QToolButton()
        close.setToolTip("Dismiss")
        close.clicked.connect(self.dismiss)
        decorate(close, "close")
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 2, 4, 2)
        row.addWidget(self.message, 1)
        row.addWidget(close)
        self.hide()

    def warn(self, problem: str) -> None:
        self._problems = list(dict.fromkeys([*self._problems, problem]))
        self._list_problems()

    def withdraw(self, subject: str) -> None:
        """Drop the problems that mention it, since the user is trying again."""
        if any(subject in each for each in self._problems):
            self._problems = [each for each in self._problems if subject not in each]
            self._list_problems() if self._problems else self.dismiss()

    def tell(self, news: str) -> None:
        self._problems = []
        self._say([news])
        self._timer.start()

    def dismiss(self) -> None:
        self._problems = []
        self.message.clear()
        self.hide()

    def _expire(self) -> None:
        """The panes move as it goes, which would bend a line or a box that is being drawn."""
        dragging = QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton
        self._timer.start() if dragging else self.dismiss()

    def _list_problems(self) -> None:
        earlier = len(self._problems) - self._MOST_LINES
        self._say([f"{earlier} earlier messages, and:"] * (earlier > 0) + self._problems[-self._MOST_LINES :])
        self._timer.stop()

    def _say(self, lines: list[str]) -> None:
        self.message.setText("\n".join(lines))
        set_on(self, bool(self._problems))
        self.show()


class StatusBar(QStatusBar):
    def __init__(self, stack: Stack) -> None:
        super().__init__(sizeGripEnabled=False)
        self._stack, context = stack, stack.context
        self._session, self._view = context.session, context.view
        self.readout, self.position, self.activity = Elided(), label(kind="muted"), label()
        self.progress = Progress(120)
        self.cancel = button("Cancel", context.session.supply.cancel, "link")
        self.setContentsMargins(8, 0, 8, 0)
        self.setFixedHeight(self.fontMetrics().height() + 12)
        self.addPermanentWidget(self.readout, 1)
        for widget in (self.activity, self.progress, self.cancel, self.position):
            self.addPermanentWidget(widget)
        for signal in (self._view.cursor_changed, self._view.playhead_changed, self._view.selection_changed):
            signal.connect(self._read_out)
        self._later = QTimer(self, singleShot=True)  # once for a burst of changes
        self._later.timeout.connect(self._show_progress)
        for signal in (context.workers.busy_changed, self._session.sound_changed):
            signal.connect(lambda *_: self._later.start(0))
        self._session.current_changed.connect(self._read_out)
        self._show_progress()

    def _show_progress(self) -> None:
        activity = self._session.supply.activity()
        for widget in (self.activity, self.progress, self.cancel):
            widget.setVisible(activity is not None)
        if activity:
            self.activity.setText(activity[0])
            self.progress.present(activity[1])
            self._later.start(500)  # no signal tells of compiling

    def _read_out(self) -> None:
        recording = self._session.current
        if recording is None:
            self.readout.clear()
            self.position.clear()
            return
        view = recording.view
        selected = "Selection {} – {}".format(*map(clock, view.selection)) if view.selection else ""
        selected += ", {:.0f} – {:.0f} Hz".format(*view.selected_band) if view.selected_band else ""
        self.position.setText(
            f"{selected}     {clock(view.playhead, 2)} / {clock(recording.track.duration, 2)}"
        )
        if self._view.cursor is None:
            self.readout.setText(
                "Space plays  ·  X flips between A and B  ·  drag to select  ·  scroll to zoom"
            )
            return
        seconds, hz = self._view.cursor
        parts = [clock(seconds), f"{hz:.0f} Hz"]
        for pane in recording.panes:
            sheet = self._stack.views[pane].plot.sheet if pane in self._stack.views else None
            if sheet and (value := sheet.value(seconds, hz)) is not None:
                decimals = 2 if sheet.scale.high - sheet.scale.low < 10 else 0
                number = f"{value:z.{decimals}f}".replace("-", "−")
                layer = "" if pane.layer == "result" else f" ({LAYERS[pane.layer].title})"
                parts.append(f"{pane.title}{layer} {number} {sheet.scale.unit}".strip())
        self.readout.setText("   ·   ".join(parts))
