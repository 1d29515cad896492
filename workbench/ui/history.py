"""Undo and redo of marks, pitch edits and wholesale changes of settings, for each recording by itself."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal

from workbench.dsp.pitch_edits import Edits
from workbench.methods.recipe import Recipe
from workbench.project.marks import Mark, in_order
from workbench.project.pane import MethodPane, estimates_pitch
from workbench.project.recording import Recording
from workbench.ui.session import Session


@dataclass(frozen=True, eq=False)
class _Change:
    text: str  # its name in the Edit menu, after "Undo"
    recording: Recording
    redo: Callable[[], None]
    undo: Callable[[], None]
    pane: MethodPane | None = None


class History(QObject):
    """A change is forgotten when its pane or its recording goes, which Qt's undo stack cannot do."""

    marks_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._done: list[_Change] = []
        self._undone: list[_Change] = []
        for signal in (session.recordings_changed, session.panes_changed):
            signal.connect(self._forget)

    def undo_text(self) -> str:
        """Empty if there is nothing to undo."""
        return change.text if (change := self._last(self._done)) else ""

    def redo_text(self) -> str:
        return change.text if (change := self._last(self._undone)) else ""

    def undo(self) -> None:
        if change := self._last(self._done):
            self._done.remove(change)
            self._undone.append(change)
            change.undo()

    def redo(self) -> None:
        if change := self._last(self._undone):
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

        if recipe != pane.recipe:
            self._add(_Change(text, self._session.recording, swap, swap, pane))

    def _last(self, changes: list[_Change]) -> _Change | None:
        return next((each for each in reversed(changes) if each.recording is self._session.current), None)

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
        def stands(change: _Change) -> bool:
            recording = change.recording
            return recording in self._session.recordings and change.pane in (None, *recording.panes)

        self._done, self._undone = list(filter(stands, self._done)), list(filter(stands, self._undone))
