"""Opening projects, and the work that a crash left."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from workbench.errors import UsageError, WorkbenchError
from workbench.project.places import exists, follow
from workbench.project.project_file import Project, read_project
from workbench.project.recording import Recording
from workbench.project.saved import SavedRecording
from workbench.ui import dialogs
from workbench.ui.keeper import SUFFIX, Keeper
from workbench.ui.preferences import Display
from workbench.ui.recovery import Copy, orphans

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

_LOCATE, _SKIP, _REMOVE = "Locate…", "Open without it", "Remove from the project"


class _Opening:
    """The open work stays until the project's recordings are ready to take its place."""

    def __init__(self, window: "MainWindow", keeper: Keeper, path: Path, copy: Copy | None = None) -> None:
        self._window, self._keeper, self._path, self._copy = window, keeper, path.absolute(), copy
        self._moved: dict[Path, Path] = {}
        self._removed: set[Path] = set()
        self._opened: dict[int, Recording] = {}  # by their place in the project
        self._problems: list[str] = []

    def start(self) -> None:
        self._window.workers.call("project", self._read, self._prepare)

    def _read(self) -> Project:
        project = read_project(self._path, self._moved)
        try:
            Display().changed(**project.display)
        except UsageError as error:
            raise WorkbenchError(f"The project {self._path} is damaged: {error}") from error
        return project

    def _prepare(self, project: Project) -> None:
        window = self._window
        if all(guard(window.session.recordings) for guard in window.guards) and self._find_files(project):
            window.workers.call("project", self._open_recordings, self._show)

    def _find_files(self, project: Project) -> bool:
        """False if the user gives up."""
        asked: set[Path] = set()
        for recording in project.recordings:
            for path in (recording.path, *recording.companions):
                if path not in asked and not exists(path) and not self._find(path, recording, project):
                    return False
                asked.add(path)
                if not exists(self._moved.get(recording.path, recording.path)):
                    break
        return True

    def _find(self, path: Path, recording: SavedRecording, project: Project) -> bool:
        itself = path == recording.path
        what = f"The recording {path.name}" if itself else f"{path.name}, which {recording.title} uses,"
        question = f"{what} is missing. It was in {path.parent}."
        others = [_SKIP, _REMOVE] if itself else [_SKIP]
        found = follow(path, self._moved)
        while found is None:
            if itself and len(project.recordings) == 1:
                others = []
            answer = dialogs.ask_choice(self._window, question, _LOCATE, *others)
            if answer != _LOCATE:
                self._removed |= {path} if answer == _REMOVE else set()
                return answer is not None
            folder = (project.belongs_to or self._path).parent
            kinds = f"{path.suffix[1:]} files (*{path.suffix});;All files (*)" if path.suffix else None
            found = dialogs.ask_file(self._window, f"Locate {path.name}", folder, kinds)
        self._moved[path] = found.absolute()
        return True

    def _open_recordings(self) -> Project:
        """In the worker. The file is read anew, as the user may just have saved over it."""
        project = self._read()
        for index, saved in enumerate(project.recordings):
            try:
                if saved.path not in self._removed:
                    self._opened[index] = saved.open()
            except WorkbenchError as error:
                self._problems.append(f"{error} The project keeps what it has on this recording.")
        return project

    def _show(self, project: Project) -> None:
        window, keeper, opened = self._window, self._keeper, self._opened
        if opened:
            former = {new: old for old, new in self._moved.items()}  # a wrong pick is asked about again
            absent = [
                replace(saved, path=former.get(saved.path, saved.path))
                for index, saved in enumerate(project.recordings)
                if index not in opened and saved.path not in self._removed
            ]
            window.notice.dismiss()
            path = project.belongs_to if self._copy else self._path
            keeper.take(path, list(opened.values()), absent, opened.get(project.current, opened[min(opened)]))
            window.preferences.set_display(window.preferences.display.changed(**project.display))
            if self._copy:
                keeper.recovery.adopt(self._copy)
            else:
                window.preferences.add_recent(self._path)
            if self._copy or self._moved or self._removed:
                keeper.count_as_unsaved()
            self._problems += [f"{each} has changed since the project was saved." for each in project.changed]
        else:
            self._problems.append("The project was not opened, as none of its recordings could be read.")
        for problem in self._problems:
            window.notice.warn(problem)


def _offer(window: "MainWindow", keeper: Keeper, copies: Iterator[Copy]) -> None:
    """One orphan after the other, until one is restored. The others come back at the next start."""
    copy = next(copies, None)
    if copy is None:
        return

    def read() -> tuple[Project, datetime]:
        return read_project(copy.path), datetime.fromtimestamp(copy.path.stat().st_mtime)

    def ask(found: tuple[Project, datetime]) -> None:
        project, when = found
        names = (
            [project.belongs_to.name] if project.belongs_to else [each.title for each in project.recordings]
        )
        what = ", ".join(names[:3]) + (" and more" if len(names) > 3 else "")
        question = (
            f"The workbench stopped with unsaved edits to {what}, from {when:%Y-%m-%d %H:%M}. Restore them?"
        )
        answer = dialogs.ask_choice(window, question, "Restore", "Discard", cancel="Not now")
        if answer == "Restore":
            _Opening(window, keeper, copy.path, copy).start()
        else:
            copy.remove() if answer else copy.lock.unlock()
            _offer(window, keeper, copies)

    def failed(problem: str) -> None:
        window.notice.warn(f"Unsaved edits could not be restored. {problem}")
        _offer(window, keeper, copies)

    window.workers.call("recovery", read, ask, failed)


def install(window: "MainWindow") -> None:
    keeper, commands = Keeper(window), window.commands

    def open_project(path: Path) -> None:
        _Opening(window, keeper, path).start()

    def ask() -> None:
        kinds = f"Projects (*{SUFFIX});;All files (*)"
        if path := dialogs.ask_file(window, "Open a project", window.preferences.folder, kinds):
            open_project(path)

    def close() -> None:
        if all(guard(window.session.recordings) for guard in window.guards):
            keeper.close_project()

    window.openers[SUFFIX] = open_project
    commands.add("project", "Open a &project…", ask, "Ctrl+Shift+O", anytime=True)
    commands.add("project", "&Save the project", keeper.save, "Ctrl+S")
    commands.add("project", "Save the project as…", lambda: keeper.save(ask=True), "Ctrl+Shift+S")
    commands.add("close", "Close the project", close, "Ctrl+Shift+W")
    QTimer.singleShot(0, keeper, lambda: _offer(window, keeper, orphans()))
