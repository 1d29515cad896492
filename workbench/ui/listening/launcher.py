"""From the main window into a test, and back."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QWidget

from workbench.errors import WorkbenchError
from workbench.listening.findings import YOU
from workbench.listening.kinds import ABX
from workbench.listening.plan import PLAN_FILE, Design, Plan, open_plan
from workbench.listening.rendering import render, unused_folder
from workbench.listening.sitting import new_sitting, read_sittings
from workbench.ui import dialogs
from workbench.ui.listening import LAST_TEST
from workbench.ui.listening.room import Room
from workbench.ui.listening.setup import SetupDialog
from workbench.ui.listening.sources import material, named_panes
from workbench.ui.workers import stop_if_cancelled

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow


class Launcher(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self.room: Room | None = None
        self._hidden: list[QWidget] = []
        window.closing.connect(lambda: self.room and self.room.close())

    def quick_check(self) -> None:
        """Straight into the first trial, at the level that the user has been listening at."""
        window = self._window
        recording, view = window.session.recording, window.view.now
        names = tuple(name for name, pane in named_panes(recording).items() if pane in (view.a, view.b))
        design, materials = Design("Quick check", ABX, names), [material(recording, {})]
        checks = user_data_path("speech-workbench", appauthor=False) / "quick checks"
        folder = unused_folder(checks, f"{datetime.now():%Y-%m-%d %H.%M.%S}")
        window.workers.call(
            self,
            lambda: render(folder, design, materials, level_db=None, progress=stop_if_cancelled),
            lambda plan: self._enter(plan, lambda room: room.sit(new_sitting(plan, YOU))),
        )

    def set_up(self) -> None:
        dialog = SetupDialog(self._window)
        dialog.rendered.connect(self._take)
        dialogs.present(dialog)

    def choose(self, results: bool) -> None:
        last = self._window.preferences.text(LAST_TEST)
        start = Path(last) if last else self._window.folder
        title, kinds = f"Choose the test's {PLAN_FILE}", f"Listening tests ({PLAN_FILE})"
        if path := dialogs.ask_file(self._window, title, start, kinds):
            self.open(path, results)

    def open(self, folder: Path, results: bool | None = None) -> None:
        """By default, the results if every listener so far has finished."""
        try:
            plan = open_plan(folder)
            if results is None:
                sittings, _ = read_sittings(plan)
                results = bool(sittings) and all(sitting.finished for sitting in sittings)
            if not results:
                plan.check_stimuli()
        except WorkbenchError as error:
            self._window.notice.warn(str(error))
            return
        self._enter(plan, Room.show_results if results else Room.greet)

    def _take(self, plan: Plan) -> None:
        self._enter(plan, Room.greet)

    def _enter(self, plan: Plan, begin: Callable[[Room], object]) -> None:
        """Every other window goes away meanwhile, since any of them could give a condition away."""
        if self.room:
            return
        window, player = self._window, self._window.transport.player
        window.transport.pause()
        player.close()
        window.preferences.store.setValue(LAST_TEST, str(plan.folder.absolute()))
        window.preferences.store.sync()
        self._hidden = [each for each in QApplication.topLevelWidgets() if each.isVisible()]
        self.room = Room(plan, window.preferences, player.backend)
        self.room.left.connect(self._return)
        begin(self.room)
        self.room.show()
        for each in self._hidden:
            each.hide()
        self.room.activateWindow()

    def _return(self) -> None:
        assert self.room
        for each in QApplication.topLevelWidgets():
            if each in self._hidden:
                each.show()
        self._window.transport.player.device = self.room.player.device
        self._window.commands.update()
        self.room.deleteLater()
        self.room = None
