"""Copies of unsaved work, which outlive a crash. A window locks its own, so an unlocked one is an orphan."""

import secrets
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path
from PySide6.QtCore import QLockFile, QObject, Signal

from workbench.errors import WorkbenchError
from workbench.project.project_file import Project, write_project


def _folder() -> Path:
    return user_state_path("speech-workbench", appauthor=False) / "recovery"


class Copy:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = QLockFile(str(path.with_suffix(".lock")))
        self.lock.setStaleLockTime(0)  # only the death of its process frees it

    def remove(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.lock.unlock()


def orphans() -> Iterator[Copy]:
    """The newest first, each locked for the caller."""
    with suppress(OSError):
        paths = _folder().glob("unsaved-*.workbench")
        for path in sorted(paths, key=lambda each: each.stat().st_mtime, reverse=True):
            if (copy := Copy(path)).lock.tryLock(0):
                yield copy


class Recovery(QObject):
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._copy: Copy | None = None
        self._thread = ThreadPoolExecutor(1)  # one, so that a late write never follows the removal
        self._told = False

    def keep(self, project: Project) -> None:
        self._copy = self._copy or Copy(_folder() / f"unsaved-{secrets.token_hex(4)}.workbench")
        self._thread.submit(self._write, self._copy, project)

    def drop(self) -> None:
        if self._copy:
            self._thread.submit(self._copy.remove)
            self._copy = None

    def adopt(self, copy: Copy) -> None:
        """Go on with an orphan, so that there is no moment without a copy."""
        self.drop()
        self._copy = copy

    def close(self) -> None:
        self.drop()
        self._thread.submit(lambda: None).result()

    def _write(self, copy: Copy, project: Project) -> None:
        with suppress(OSError):  # the write will say what is wrong
            copy.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        if not copy.lock.isLocked():
            copy.lock.tryLock(0)
        try:
            write_project(copy.path, project)
        except WorkbenchError as error:
            if not self._told:
                self._told = True
                self.failed.emit(f"Unsaved edits would not survive a crash. {error}")
