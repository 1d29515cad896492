"""Knows what is saved and what is not, saves it, and asks before any of it is lost."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from workbench.errors import WorkbenchError
from workbench.project.project_file import Project, write_project
from workbench.project.recording import Recording
from workbench.project.saved import SavedRecording
from workbench.ui import dialogs
from workbench.ui.recovery import Recovery

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

SUFFIX = ".workbench"
_AUTOSAVE_MS = 500


class Keeper(QObject):
    """Everything that is open is one project, whether or not it has a file yet."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self.recovery = Recovery(self)
        self._saved: list[SavedRecording] = []
        self._open: list[Recording] = []
        self._filed: list[Recording] = []  # in a file; they leave the project only if the user says so
        self._released: list[Recording] = []
        self._timer = QTimer(self, interval=_AUTOSAVE_MS, singleShot=True)
        self._timer.timeout.connect(self._autosave)
        self._session.edited.connect(self._note_edit)
        self._session.recordings_changed.connect(self._follow)
        self.recovery.failed.connect(window.notice.warn)
        window.guards.append(self.may_close)
        window.closing.connect(self._timer.stop)
        window.closing.connect(self.recovery.close)

    @property
    def recordings(self) -> list[SavedRecording]:
        return [*map(SavedRecording.of, self._session.recordings), *self._session.absent]

    @property
    def unsaved(self) -> bool:
        """Without a project file, trying settings leaves nothing to lose."""
        now = self.recordings
        if self._window.project is None:
            return any(each.work for each in now)
        return len(now) != len(self._saved) or any(each not in self._saved for each in now)

    def save(self, ask: bool = False) -> bool:
        """In this thread: the file is small, and closing has to know whether it was written."""
        window, path = self._window, self._window.project
        if ask or path is None:
            suggestion = path or window.folder / f"{self.recordings[0].path.stem}{SUFFIX}"
            path = dialogs.ask_target(window, "Save the project", suggestion, {SUFFIX: "Projects"})
        if path is None:
            return False
        project = self._project()
        try:
            write_project(path, project)
        except WorkbenchError as error:
            window.notice.warn(str(error))
            return False
        self._filed = list(self._session.recordings)
        self._belong(path.absolute(), list(project.recordings))
        window.preferences.add_recent(path.absolute())
        window.notice.tell(f"Saved {path}.")
        self._autosave()
        return True

    def may_close(self, recordings: list[Recording]) -> bool:
        everything = recordings == self._session.recordings
        agreed = self._may_close_project() if everything else all(map(self._may_remove, recordings))
        self._released = list(recordings) if agreed else []
        return agreed

    def close_project(self) -> None:
        """Without asking."""
        self._released, self._session.absent = list(self._session.recordings), []
        self._belong(None, [])
        for recording in sorted(self._session.recordings, key=lambda each: each is self._session.current):
            self._session.close(recording)
        self._note_edit()

    def take(
        self, path: Path | None, opened: list[Recording], absent: list[SavedRecording], current: Recording
    ) -> None:
        """Replace all that is open with what was read from a file."""
        self.close_project()
        for recording in opened:
            self._session.add(recording, show=recording is current)
        self._filed, self._session.absent = list(opened), absent
        self._belong(path, self.recordings)

    def count_as_unsaved(self) -> None:
        self._belong(self._window.project, [])
        self._note_edit()

    def _project(self) -> Project:
        display, session = asdict(self._window.preferences.display), self._session
        del display["theme"]  # it belongs to the user's desktop
        current = session.recordings.index(session.current) if session.current else 0
        return Project(tuple(self.recordings), current, display)

    def _belong(self, path: Path | None, saved: list[SavedRecording]) -> None:
        self._window.project, self._saved = path, saved
        self._window.show_title()
        self._window.setWindowModified(self.unsaved)

    def _may_close_project(self) -> bool:
        if not self.unsaved:
            return True
        if path := self._window.project:
            question = f"Save the changes to {path.name}?"
        else:
            first, *others = (each for each in self.recordings if each.work)
            what = "your work on several recordings" if others else f"the {first.work} of {first.title}"
            question = f"Save {what} in a project?"
        answer = dialogs.ask_choice(self._window, question, "Save" if path else "Save…", "Discard")
        return answer == "Discard" or (answer is not None and self.save())

    def _may_remove(self, recording: Recording) -> bool:
        now, path = SavedRecording.of(recording), self._window.project
        edited = now not in self._saved and any(each.path == now.path for each in self._saved)
        if not (now.work or edited):
            return True
        fate = f"leave the project {path.name} with it" if path else "will be lost"
        question = f"Close {now.title}? Its {now.work or 'settings'} {fate}."
        return dialogs.ask_choice(self._window, question, None, "Close") is not None

    def _follow(self) -> None:
        """Cancel and a failure close a recording that is being read, and nobody is asked about that."""
        session = self._session
        gone = (each for each in self._open if each not in session.recordings)
        unread = [each for each in gone if not each.decoded and each not in self._released]
        for recording in unread:
            saved = SavedRecording.of(recording)
            if saved.work or recording in self._filed:
                session.absent.append(saved)
                what = saved.work or "panes"
                session.warned.emit(f"{saved.title} was not read. Open it again to get back its {what}.")
        self._open = list(session.recordings)
        self._filed = [each for each in self._filed if each in self._open]
        self._released = [each for each in self._released if each in self._open]
        if not session.recordings and not unread:
            session.absent = []
            self._belong(None, [])
        self._note_edit()

    def _note_edit(self) -> None:
        self._window.setWindowModified(self.unsaved)
        if not self._timer.isActive():
            self._timer.start()

    def _autosave(self) -> None:
        if self.unsaved:
            self.recovery.keep(replace(self._project(), belongs_to=self._window.project))
        else:
            self.recovery.drop()
