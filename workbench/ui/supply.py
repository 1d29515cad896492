"""The background work that brings each pane its sound."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING
from weakref import WeakSet

from workbench.audio.track import Track
from workbench.dsp.jit import compiling
from workbench.engine import BLOCK_S, CORES
from workbench.project.pane import FilePane, MethodPane, Pane
from workbench.project.recording import Recording
from workbench.project.result import Result
from workbench.ui.turns import in_turns
from workbench.ui.workers import Workers, stop_if_cancelled

if TYPE_CHECKING:
    from workbench.ui.session import Session

_HUSH_S, _NAP_S = 0.1, 0.02
_AHEAD_S = 5.0  # beyond the view, so that playback can turn the page
CANCELLED = "Cancelled. Press F5 to run it again."


class Supply:
    """A recording's job has the recording as its key, and a pane's the pane."""

    def __init__(self, session: "Session", workers: Workers) -> None:
        self._session, self._workers = session, workers
        self._hushed_until = 0.0
        self.on_trial: WeakSet[Pane] = WeakSet()  # removed again if their file cannot be read

    def decode(self, recording: Recording) -> None:
        def work() -> Iterator[None]:
            for _ in recording.decode():
                yield
                start, stop = recording.view.time
                ahead = recording.frames((start, stop + 2 * BLOCK_S))
                while self._hushed and not recording.track.missing(*ahead):
                    time.sleep(_NAP_S)
                    stop_if_cancelled()

        def decoded() -> None:
            recording.decoded = True
            before = replace(recording.view)
            recording.fit_view()
            mistaken = recording.track.frames != recording.claimed_frames
            if (mistaken or recording.view != before) and recording is self._session.current:
                self._session.length_changed.emit()  # first, so that playback goes on with the old sound
            if mistaken and recording.starts_early:
                self._session.rerun(lambda _: True, recording)  # the blocks' cuts depend on the length
            self._warn(recording.file.warnings)
            self._session.sound_changed.emit(recording.noisy)
            self.catch_up(recording)

        def failed(problem: str) -> None:
            self._workers.failed.emit(problem)
            self._session.close(recording)

        grown = lambda _: self._session.sound_changed.emit(recording.noisy)  # noqa: E731
        self._workers.stream(recording, work, grown, decoded, failed, pace_s=0.15)

    def cancel(self) -> None:
        for path in self._workers.writing:
            self._workers.cancel(path)
        for recording in self._session.recordings[:]:
            if not recording.decoded:
                self._session.close(recording)
            for pane in recording.method_panes:
                if self._workers.busy(pane):
                    self._workers.cancel(pane)
                    self._fail(pane, CANCELLED)

    def hush(self) -> None:
        """The view is moving, and needs the cores: work on what is out of view waits a moment."""
        self._hushed_until = time.monotonic() + _HUSH_S

    @property
    def _hushed(self) -> bool:
        return time.monotonic() < self._hushed_until

    def activity(self) -> tuple[str, float | None] | None:
        """What is being worked on, and how far it is, if that is known."""
        for path in self._workers.writing:
            return f"Writing {path.name}", None
        for recording in self._session.recordings:
            if not recording.decoded:
                track = recording.track
                return f"Reading {recording.name}", 1 - track.missing(0, track.frames) / max(1, track.frames)
        panes = [
            pane
            for each in self._session.recordings
            for pane in each.method_panes
            if self._workers.busy(pane)
        ]
        if not panes:
            return None
        if compiling():
            return "Compiling the methods, which happens only once", None
        done = sum(pane.result.progress for pane in panes if pane.result) / len(panes)
        return "Running " + ", ".join(dict.fromkeys(pane.title for pane in panes)), done

    def catch_up(self, recording: Recording) -> None:
        """Start whatever is lacking. Methods only run for a recording that is looked at."""
        for pane in (recording.reference, *recording.panes):
            if pane is None or pane.track or pane.problem or self._workers.busy(pane):
                continue
            if isinstance(pane, FilePane) and recording.decoded:
                self._load_pane(recording, pane)
            elif isinstance(pane, MethodPane) and self._may_run(recording, pane):
                self._run(recording, pane)

    def _may_run(self, recording: Recording, pane: MethodPane) -> bool:
        if recording is not self._session.current:
            return False
        if pane.recipe.pitch_source == "clean":
            return recording.decoded and not self._workers.busy(recording.reference)
        return recording.decoded or recording.starts_early

    def _run(self, recording: Recording, pane: MethodPane) -> None:
        recipe = pane.recipe

        def in_view() -> tuple[int, int]:
            start, stop = recording.view.time
            return recording.frames((start, stop + _AHEAD_S))

        def due(result: Result) -> bool:
            """What is in view, once it is decoded. The rest gives way to decoding, and to a moving view."""
            if result.audio.missing(*in_view()):
                return not recording.track.missing(*in_view())
            return recording.decoded and not self._hushed

        def wait(result: Result) -> None:
            while result.progress < 1 and not due(result):
                stop_if_cancelled()
                time.sleep(_NAP_S)

        def work() -> Iterator[Result]:
            result = recording.start(recipe)
            wait(result)
            for _ in in_turns(result.fill(max(1, CORES // 2), focus=lambda: in_view()[0])):
                yield result
                wait(result)

        def grown(result: Result) -> None:
            if pane.result is not result:
                pane.result = result
                self._warn([f"{pane.title}: {warning}" for warning in result.run.warnings])
            self._session.sound_changed.emit(pane)

        self._workers.stream(pane, work, grown, failed=lambda problem: self._fail(pane, problem))

    def _load_pane(self, recording: Recording, pane: FilePane) -> None:
        def loaded() -> None:
            self._session.pane_changed.emit(pane)
            self._session.sound_changed.emit(pane)
            self.catch_up(recording)

        def failed(problem: str) -> None:
            self._fail(pane, problem)
            if pane in self.on_trial and recording is self._session.current and len(recording.panes) > 1:
                self._session.remove_pane(pane)
            self._workers.failed.emit(problem)
            self.catch_up(recording)

        self.load(recording, pane, loaded, failed)

    def load(
        self, recording: Recording, pane: FilePane, then: Callable[[], None], failed: Callable[[str], object]
    ) -> None:
        def work() -> tuple[Track, float, list[str]]:
            from workbench.project.importing import conform

            return conform(pane.path, recording.track)

        def done(conformed: tuple[Track, float, list[str]]) -> None:
            pane.loaded, pane.delay_s, warnings = conformed
            self._warn(warnings)
            then()

        self._workers.call(pane, work, done, failed)

    def _fail(self, pane: Pane, problem: str) -> None:
        pane.problem = problem
        self._session.pane_changed.emit(pane)

    def _warn(self, warnings: list[str]) -> None:
        if warnings:
            self._session.warned.emit(" ".join(warnings))
