"""Undo and redo of marks, pitch edits and wholesale changes of settings, for each recording by itself."""

import weakref
from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QUndoCommand, QUndoGroup, QUndoStack

from workbench.dsp.pitch_edits import Edits
from workbench.methods.recipe import Recipe
from workbench.project.marks import Mark, in_order
from workbench.project.pane import MethodPane, estimates_pitch
from workbench.project.recording import Recording
from workbench.ui.session import Session


class _Change(QUndoCommand):
    def __init__(self, text: str, redo: Callable[[], None], undo: Callable[[], None]) -> None:
        super().__init__(text)
        self._redo, self._undo = redo, undo

    def redo(self) -> None:
        self._redo()

    def undo(self) -> None:
        self._undo()


class History(QUndoGroup):
    """`text` names a change in the Edit menu, after "Undo"."""

    marks_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._stacks: dict[Recording, QUndoStack] = {}
        for signal in (session.current_changed, session.recordings_changed):
            signal.connect(self._follow)

    def set_marks(self, recording: Recording, marks: Iterable[Mark], text: str) -> None:
        if (marks := in_order(marks)) != recording.marks:
            put = partial(self._put_marks, recording)
            self._stacks[recording].push(_Change(text, partial(put, marks), partial(put, recording.marks)))

    def set_pitch_edits(self, recording: Recording, edits: Edits, text: str) -> None:
        if edits != (before := recording.pitch_edits):
            put = partial(self._put_pitch_edits, recording)
            self._stacks[recording].push(_Change(text, partial(put, edits), partial(put, before)))

    def set_recipe(self, pane: MethodPane, recipe: Recipe, text: str) -> None:
        """Undo and redo both swap, so that what was tuned in between is not lost either."""
        held = weakref.ref(pane)  # a removed pane lets go of its sound

        def swap() -> None:
            nonlocal recipe
            if (pane := held()) and pane in self._session.recording.panes:
                wanted, recipe = recipe, pane.recipe
                self._session.set_recipe(pane, wanted)

        if recipe != pane.recipe:
            self._stacks[self._session.recording].push(_Change(text, swap, swap))

    def _put_marks(self, recording: Recording, marks: tuple[Mark, ...]) -> None:
        recording.marks = marks
        self.marks_changed.emit()
        self._session.edited.emit()

    def _put_pitch_edits(self, recording: Recording, edits: Edits) -> None:
        recording.pitch_edits = edits
        self._session.rerun(lambda pane: estimates_pitch(pane.recipe), recording)
        self._session.edited.emit()

    def _follow(self) -> None:
        recordings, current = self._session.recordings, self._session.current
        for recording in self._stacks.keys() - recordings:
            stack = self._stacks.pop(recording)
            self.removeStack(stack)
            stack.clear()
            stack.deleteLater()
        for recording in recordings - self._stacks.keys():
            self._stacks[recording] = QUndoStack(self)
        if current:
            self.setActiveStack(self._stacks[current])
