"""The main window. It holds the shared parts; each module in `FEATURES` adds its commands to them."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QByteArray, Qt, QTimer, Signal
from PySide6.QtGui import (
    QAction,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QKeySequence,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QDockWidget,
    QMainWindow,
    QSizePolicy,
    QStackedWidget,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from workbench.audio.player import Player
from workbench.project.recording import Recording
from workbench.ui import icons, theme
from workbench.ui.bars import Notice, RecordingBar, StatusBar
from workbench.ui.commands import Commands
from workbench.ui.features import FEATURES
from workbench.ui.history import History
from workbench.ui.panes.context import Context
from workbench.ui.panes.stack import Stack
from workbench.ui.preferences import Preferences
from workbench.ui.session import Session
from workbench.ui.settings_panel import SettingsPanel
from workbench.ui.transport import Transport
from workbench.ui.view_state import ViewState
from workbench.ui.welcome import Welcome
from workbench.ui.widgets import confirm, frame, on_screen
from workbench.ui.workers import Workers


class MainWindow(QMainWindow):
    closing = Signal()

    def __init__(self, player: Player | None = None) -> None:
        super().__init__()
        self.preferences = Preferences(self)
        theme.apply(self.preferences.display.theme)
        self.workers = Workers(self)
        self.session = Session(self.workers, self.preferences, self)
        self.view = ViewState(self.session, self)
        self.history = History(self.session)
        self.project: Path | None = None  # the file that Save writes
        self.transport = Transport(self.session, self.view, self.workers, player or Player())
        self.context = Context(self.session, self.view, self.workers, self.preferences)
        self.commands = Commands(self, lambda: self.session.current)
        self.openers: dict[str, Callable[[Path], object]] = {}  # by suffix, for files that are not audio
        self.guards: list[Callable[[list[Recording]], bool]] = []  # may these recordings be closed?
        self._docks: dict[QDockWidget, bool] = {}  # whether each is wanted while a recording is open
        self._lay_out()
        self.settings_panel = SettingsPanel(self.context, self.history)
        self.add_dock("Settings", lambda: self.settings_panel, "Ctrl+,", shown=True)
        self.dock("Settings").setWidget(self.settings_panel)  # now, so that the first file opens sooner
        for feature in FEATURES:
            import_module(f"workbench.ui.{feature}").install(self)
        self._connect()
        self._restore()
        self.ensurePolished()

    def open(self, *paths: Path) -> None:
        """Recordings, and any other kind of file that a feature takes."""

        def open_the_rest() -> None:  # last, as labels need their recording
            for path in paths:
                if opener := self.openers.get(path.suffix.lower()):
                    opener(path)

        for path in paths:
            self.notice.withdraw(path.name)
        sounds = (path for path in paths if path.suffix.lower() not in self.openers)
        self.session.open(*sounds, afterwards=open_the_rest)

    def rehearse(self) -> None:
        """Paint some of what a recording brings, out of sight: fonts, icons and styles load on first use."""
        if self.session.current is None:
            self.dock("Settings").grab()
            self.recording_bar.grab()

    def close_recording(self, recording: Recording) -> None:
        if all(guard([recording]) for guard in self.guards):
            self.session.close(recording)

    @property
    def folder(self) -> Path:
        """Where files that are made from the current recording go: beside it, unless it is a demo."""
        recording = self.session.current
        return (
            recording.path.parent
            if recording and recording.name == recording.path.name
            else self.preferences.folder
        )

    def write_file(self, path: Path, write: Callable[[], list[str] | None]) -> None:
        """Call `write` in a worker, and tell the user how it went. It may return warnings."""

        def written(warnings: list[str] | None) -> None:
            self.notice.warn(" ".join(warnings)) if warnings else self.notice.tell(f"Saved {path}.")

        self.workers.call(path, write, written)

    def _may_quit(self) -> bool:
        question = "{} is still being written. Quit without it?"
        return all(confirm(self, question.format(path), "Quit") for path in self.workers.writing)

    def add_dock(
        self,
        title: str,
        make: Callable[[], QWidget],
        key: str,
        area: Qt.DockWidgetArea = Qt.DockWidgetArea.RightDockWidgetArea,
        shown: bool = False,
    ) -> QAction:
        """Its content is made when it is first shown. Returns the command that shows and hides it."""
        dock = QDockWidget(title, self)
        dock.setObjectName(title)
        dock.setFeatures(
            QDockWidget.DockWidgetFeature.DockWidgetClosable | QDockWidget.DockWidgetFeature.DockWidgetMovable
        )
        neighbour = next((each for each in self._docks if self.dockWidgetArea(each) == area), None)
        self.addDockWidget(area, dock)
        if neighbour:
            self.tabifyDockWidget(neighbour, dock)
        remembered = self.preferences.text(f"docks/{title}")
        self._docks[dock] = remembered == "open" if remembered else shown
        dock.hide()

        def toggled(on: bool) -> None:
            if on and dock.widget() is None:
                dock.setWidget(make())
            if on:
                QTimer.singleShot(0, dock, dock.raise_)  # it has no tab to raise until it is laid out

        action = dock.toggleViewAction()
        action.toggled.connect(toggled)
        action.setShortcut(QKeySequence(key))
        action.setToolTip(f"{title} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})")
        self.commands.adopt("docks", action)
        return action

    def add_strip(self, strip: QWidget) -> None:
        """Put a bar right above the panes."""
        column = self._workspace.layout()
        assert isinstance(column, QVBoxLayout)
        column.insertWidget(column.indexOf(self.stack), strip)

    def show_title(self) -> None:
        names = [each.name for each in (self.project, self.session.current) if each]
        first, *rest = *names, "Speech Workbench"
        self.setWindowTitle(" — ".join([f"{first}[*]", *rest]))

    def dock(self, title: str) -> QDockWidget:
        return next(dock for dock in self._docks if dock.objectName() == title)

    def _lay_out(self) -> None:
        self.stack, self.notice = Stack(self.context), Notice()
        self.recording_bar, self.welcome = RecordingBar(self.context), Welcome(self.preferences)
        self.status_bar = StatusBar(self.stack)
        self._pages, self._workspace, centre = QStackedWidget(), frame("workspace"), QWidget()
        for page, top, rest in (
            (self._workspace, self.recording_bar, self.stack),
            (centre, self.notice, self._pages),
        ):
            column = QVBoxLayout(page)
            column.setContentsMargins(0, 0, 0, 0)
            column.setSpacing(0)
            column.addWidget(top)
            column.addWidget(rest, 1)
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self._workspace)
        self.setCentralWidget(centre)
        self.setStatusBar(self.status_bar)
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.South)
        self.setCorner(Qt.Corner.BottomRightCorner, Qt.DockWidgetArea.RightDockWidgetArea)
        self.setWindowIcon(icons.application_icon())
        self.setAcceptDrops(True)

    def _connect(self) -> None:
        session, view = self.session, self.view
        for problem in (self.workers.failed, session.warned, self.transport.failed):
            problem.connect(self.notice.warn)
        session.opened.connect(self.preferences.add_recent)
        view.range_changed.connect(session.supply.hush)
        session.current_changed.connect(self._turn_page)
        self.recording_bar.close_wanted.connect(self.close_recording)
        self.welcome.recent_chosen.connect(self.open)
        self.stack.menu_wanted.connect(lambda where: self.commands.menus["show"].popup(where))
        self.preferences.display_changed.connect(self._apply_theme)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        for signal in (
            *(session.current_changed, session.panes_changed, session.pane_changed, session.sound_changed),
            session.edited,
            *(view.selection_changed, view.roles_changed, view.range_changed, self.transport.changed),
        ):
            signal.connect(self._update_commands)

    def _update_commands(self) -> None:
        self.commands.update()

    def _restore(self) -> None:
        self.resize(on_screen(self, 1360, 840))
        self.restoreGeometry(QByteArray.fromBase64(self.preferences.text("geometry").encode()))
        self.restoreState(QByteArray.fromBase64(self.preferences.text("layout").encode()))
        self._show_page()
        self.commands.update()

    def _apply_theme(self) -> None:
        theme.apply(self.preferences.display.theme)
        icons.recolour(self)

    def _note_docks(self) -> None:
        if self._pages.currentWidget() is self._workspace:
            self._docks = {dock: not dock.isHidden() for dock in self._docks}

    def _turn_page(self) -> None:
        """Making the first panes and showing them take too long for one go."""
        if self._pages.currentWidget() is self.welcome:
            QTimer.singleShot(1, self, self._show_page)
        else:
            self._show_page()

    def _show_page(self) -> None:
        recording = self.session.current
        self._note_docks()
        self._pages.setCurrentWidget(self._workspace if recording else self.welcome)
        policy = QSizePolicy.Policy.Ignored if recording else QSizePolicy.Policy.Preferred
        self.welcome.setSizePolicy(policy, policy)  # or, though hidden, it pushes the docks off the screen
        for dock, wanted in self._docks.items():
            dock.setVisible(wanted and recording is not None)
        self.show_title()
        self.stack.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.commands.fit_toolbar(self.width())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open(*(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self._may_quit() and all(guard(self.session.recordings) for guard in self.guards)):
            event.ignore()
            return
        self._note_docks()
        store = self.preferences.store
        for dock, wanted in self._docks.items():
            store.setValue(f"docks/{dock.objectName()}", "open" if wanted else "closed")
        store.setValue("geometry", self.saveGeometry().toBase64().toStdString())
        store.setValue("layout", self.saveState().toBase64().toStdString())
        store.sync()
        self.closing.emit()
        self.hide()  # at once, even if a worker has a kernel to finish compiling
        self.transport.pause()
        self.transport.player.close()
        self.workers.close()
