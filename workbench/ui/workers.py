"""Slow work in QThreads. Every callback runs in the GUI thread, and none runs for stale work."""

import logging
import os
import sys
import time
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QThread, Signal

from workbench.errors import WorkbenchError

Callback = Callable[[Any], object]


def stop_if_cancelled(_share: float = 0.0) -> None:
    """For a job to call between its steps. It also serves as a progress callback."""
    if QThread.currentThread().isInterruptionRequested():
        raise CancelledError


def _ignore(_: Any) -> None:
    pass


class _Job(QThread):
    produced = Signal(object)

    def __init__(self, work: Callable[[], Iterable[Any]], pace_s: float) -> None:
        super().__init__()
        self._work, self._pace_s = work, pace_s
        self.problem = ""

    def run(self) -> None:
        if sys.platform == "linux":
            os.nice(5)  # of this thread alone; Qt's priorities do nothing here
            with suppress(OSError):  # on waking, it then shoves no thread aside that may hold the GIL
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        try:
            told = -self._pace_s
            for item in self._work():
                if self.isInterruptionRequested():
                    return
                if time.monotonic() - told >= self._pace_s:
                    told = time.monotonic()
                    self.produced.emit(item)
        except CancelledError:
            pass
        except WorkbenchError as error:
            self.problem = str(error)
        except Exception as error:
            logging.exception("A background job failed")
            self.problem = f"Something went wrong inside the workbench: {error!r}."
        finally:
            del self._work  # it may hold a whole recording


class Workers(QObject):
    """Each job has a key. Starting one cancels the job that had that key before."""

    failed = Signal(str)  # for jobs without a `failed` callback of their own
    busy_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._current: dict[Hashable, _Job] = {}
        self._running: set[_Job] = set()  # a QThread that is destroyed while it runs aborts the process
        self._closed = False

    def stream(
        self,
        key: Hashable,
        work: Callable[[], Iterable[Any]],
        each: Callback = _ignore,
        done: Callable[[], object] = lambda: None,
        failed: Callback | None = None,
        pace_s: float = 0.0,
    ) -> None:
        """Iterate `work()` in a thread; it can be cancelled between items.

        `each` gets every item or, with `pace_s`, at most one in that time."""
        if self._closed:
            return
        self.cancel(key)
        job = self._current[key] = _Job(work, pace_s)
        self._running.add(job)

        def produced(item: Any) -> None:
            if self._current.get(key) is job:
                each(item)

        def finished() -> None:
            job.wait()
            self._running.discard(job)
            job.deleteLater()
            if self._current.get(key) is job:
                del self._current[key]
                if job.problem:
                    (failed or self.failed.emit)(job.problem)
                else:
                    done()
                self.busy_changed.emit()

        job.produced.connect(produced)
        job.finished.connect(finished)
        job.start(QThread.Priority.LowPriority)
        self.busy_changed.emit()

    def call(
        self, key: Hashable, work: Callable[[], Any], done: Callback = _ignore, failed: Callback | None = None
    ) -> None:
        """Call `work` in a thread, and hand its value to `done`."""
        values: list[Any] = []
        self.stream(key, lambda: [work()], values.append, lambda: done(values.pop()), failed)

    def busy(self, key: Hashable) -> bool:
        return key in self._current

    @property
    def writing(self) -> list[Path]:
        """A job that writes a file has that file's path as its key."""
        return [key for key in self._current if isinstance(key, Path)]

    @property
    def idle(self) -> bool:
        return not self._running

    def cancel(self, key: Hashable) -> None:
        if job := self._current.pop(key, None):
            job.requestInterruption()
            self.busy_changed.emit()

    def close(self) -> None:
        self._closed = True
        self._current.clear()
        for job in self._running:
            job.requestInterruption()
        for job in self._running:
            job.wait()
