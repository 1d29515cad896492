"""Undo and redo of marks, pitch edits, removed panes and wholesale changes of settings, by recording."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal

from workbench.dsp.pitch_edits import Edits
from workbench.methods.recipe import Recipe
from workbench.project.marks import Mark, in_order
from workbench.project.pane import MethodPane, Pane, estimates_pitch
from workbench.project.recording import MOST_PANES, Recording
from workbench.ui.session import Session


@dataclass(frozen=True, eq=False)
class _Change:
    text: str  # its name in the Edit menu, after "Undo"
    recording: Recording
    redo: Callable[[], None]
    undo: Callable[[], None]
    may_redo: Callable[[], bool] = lambda: True
    may_undo: Callable[[], bool] = lambda: True


class History(QObject):
    """A change is passed over while the panes rule it out, which Qt's undo stack cannot do."""

    marks_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._done: list[_Change] = []
        self._undone: list[_Change] = []
        session.recordings_changed.connect(self._forget)

    def undo_text(self) -> str:
        """Empty if there is nothing to undo."""
        return change.text if (change := self._to_undo()) else ""

    def redo_text(self) -> str:
        return change.text if (change := self._to_redo()) else ""

    def undo(self) -> None:
        if change := self._to_undo():
            self._done.remove(change)
            self._undone.append(change)
            change.undo()

    def redo(self) -> None:
        if change := self._to_redo():
            self._undone.remove(change)
            self._make(change)

    def set_marks(self, recording: Recording, marks: Iterable[Mark], text: str) -> None:
        if (marks := in_order(marks)) != recording.marks:
            put = partial(self._put_marks, recording)
            self._add(_Change(text, recording, partial(put, marks), partial(put, recording.marks)))

    def set_pitch_edits(self, recording: Recording, edits: Edits, text: str) -> None:
        if edits != (before := recording.pitch_edits):
            put = partial(self._put_pitch_edits, recording)
            self._add(_Change(text, recording, partial(put, edits), partial(put, before)))

    def set_recipe(self, pane: MethodPane, recipe: Recipe, text: str) -> None:
        """Undo and redo both swap, so that what was tuned in between is not lost either."""

        def swap() -> None:
            nonlocal recipe
            wanted, recipe = recipe, pane.recipe
            self._session.set_recipe(pane, wanted)

        def shown() -> bool:
            return pane in self._session.recording.panes

        if recipe != pane.recipe:
            self._add(_Change(text, self._session.recording, swap, swap, shown, shown))

    def remove_pane(self, pane: Pane) -> None:
        recording = self._session.recording
        put_back: list[Callable[[], None]] = []
        change = _Change(
            f"removing {recording.label(pane)}",
            recording,
            redo=lambda: put_back.append(self._session.remove_pane(pane)),
            undo=lambda: put_back.pop()(),
            may_redo=lambda: pane in recording.panes and len(recording.panes) > 1,
            may_undo=lambda: pane not in recording.panes and len(recording.panes) < MOST_PANES,
        )
        self._add(change)

    def _to_undo(self) -> _Change | None:
        return next((each for each in self._latest_first(self._done) if each.may_undo()), None)

    def _to_redo(self) -> _Change | None:
        return next((each for each in self._latest_first(self._undone) if each.may_redo()), None)

    def _latest_first(self, changes: list[_Change]) -> list[_Change]:
        return [each for each in reversed(changes) if each.recording is self._session.current]

    def _add(self, change: _Change) -> None:
        self._undone = [each for each in self._undone if each.recording is not change.recording]
        self._make(change)

    def _make(self, change: _Change) -> None:
        self._done.append(change)
        change.redo()

    def _put_marks(self, recording: Recording, marks: tuple[Mark, ...]) -> None:
        recording.marks = marks
        self.marks_changed.emit()
        self._session.edited.emit()

    def _put_pitch_edits(self, recording: Recording, edits: Edits) -> None:
        recording.pitch_edits = edits
        self._session.rerun(lambda pane: estimates_pitch(pane.recipe), recording)
        self._session.edited.emit()

    def _forget(self) -> None:
        for changes in (self._done, self._undone):
            changes[:] = [each for each in changes if each.recording in self._session.recordings]
