"""The open recordings and their panes. Every edit goes through here."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from workbench.methods.recipe import Recipe
from workbench.project.layers import LAYERS
from workbench.project.pane import FilePane, MethodPane, Pane
from workbench.project.recording import MOST_PANES, Recording
from workbench.project.saved import SavedRecording
from workbench.ui.preferences import Preferences
from workbench.ui.supply import Supply
from workbench.ui.workers import Workers

PAPERS_METHODS = ("m-spu", "m-sd", "em")


class Session(QObject):
    recordings_changed = Signal()
    current_changed = Signal()
    panes_changed = Signal()  # which there are, or their order
    pane_changed = Signal(object)  # its recipe, layer, overlays or problem
    sound_changed = Signal(object)  # a pane's track is another, or has grown
    length_changed = Signal()  # the current recording's view has been fitted to its true length
    edited = Signal()  # something changed that a project stores, other than the view
    opened = Signal(Path)
    warned = Signal(str)

    def __init__(self, workers: Workers, preferences: Preferences, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._workers, self._preferences = workers, preferences
        self.supply = Supply(self, workers)
        self.recordings: list[Recording] = []
        self.absent: list[SavedRecording] = []  # not read, but their work is kept until they are opened
        self.current: Recording | None = None

    @property
    def recording(self) -> Recording:
        """The current recording, for code that only runs while there is one."""
        assert self.current is not None
        return self.current

    def open(
        self,
        *paths: Path,
        reference: Path | None = None,
        name: str | None = None,
        afterwards: Callable[[], None] = lambda: None,
    ) -> None:
        """Open files beside those that are open, with the papers' methods, and go to the first."""

        def arrived(kept: SavedRecording | None, recording: Recording) -> None:
            if kept:
                self.absent = [each for each in self.absent if each is not kept]
            else:
                recording.panes += [self.new_pane(method) for method in PAPERS_METHODS]
                recording.view.a, recording.view.b = recording.panes[1:3]
                recording.reference = FilePane("reference", reference) if reference else None
            self.add(recording, show=recording.path == paths[0].absolute())
            if name is None:
                self.opened.emit(recording.path)

        def open_from(index: int) -> None:  # one at a time, to keep their order
            if index == len(paths):
                return afterwards()
            path = paths[index]
            if known := next((each for each in self.recordings if each.is_of(path, reference)), None):
                self.show(known)
                return open_from(index + 1)

            def then(step: Callable[..., object]) -> Callable[[object], None]:
                def both(value: object) -> None:
                    step(value)
                    open_from(index + 1)

                return both

            kept = next((each for each in self.absent if each.path == path.absolute()), None)
            work = kept.open if kept else partial(Recording, path, name)
            done, failed = then(partial(arrived, kept)), then(self._workers.failed.emit)
            self._workers.call(("open", path), work, done, failed)

        open_from(0)

    def new_pane(self, method: str) -> MethodPane:
        overlays = {"pitch", "harmonics"} if method == "m-sd" else set()
        return MethodPane(self._preferences.recipe(method), overlays=overlays)

    def add(self, recording: Recording, show: bool = True) -> None:
        """Take in a recording that is not decoded yet. Its panes' files and methods follow."""
        self.recordings.append(recording)
        self.supply.decode(recording)
        self.recordings_changed.emit()
        if show or self.current is None:
            self.show(recording)

    def show(self, recording: Recording | None) -> None:
        if recording is not self.current:
            self.current = recording
            self.current_changed.emit()
            if recording:
                self.supply.catch_up(recording)

    def close(self, recording: Recording) -> None:
        for key in (recording, recording.reference, *recording.panes):
            self._workers.cancel(key)
        index = self.recordings.index(recording)
        self.recordings.remove(recording)
        if recording is self.current:
            self.show(self.recordings[min(index, len(self.recordings) - 1)] if self.recordings else None)
        self.recordings_changed.emit()

    def add_pane(self, pane: Pane, after: Pane | None = None) -> bool:
        panes = self.recording.panes
        if len(panes) == MOST_PANES:
            self.warned.emit(f"There is room for {MOST_PANES} panes; remove one first.")
            return False
        panes.insert(panes.index(after) + 1 if after else len(panes), pane)
        self.recording.view.maximised = None
        self._rearranged()
        return True

    def remove_pane(self, pane: Pane) -> Callable[[], None]:
        """Returns what puts it back, with its place, its letter and the differences from it."""
        recording, view = self.recording, self.recording.view
        index, was_a, was_b = recording.panes.index(pane), view.a is pane, view.b is pane
        recording.panes.remove(pane)
        differences = []
        if pane is not recording.reference:
            self._workers.cancel(pane)
            differences = [each for each in recording.panes if each.other is pane]
        for each in differences:
            each.layer, each.other = "result", None
        if isinstance(pane, MethodPane):
            pane.result, pane.problem = None, ""  # it would hold disk space, and could be stale on its return

        def put_back() -> None:
            recording.panes.insert(index, pane)
            view.chosen, view.maximised = pane, None
            view.a, view.b = pane if was_a else view.a, pane if was_b else view.b
            if pane.other not in (None, recording.reference, *recording.panes):
                pane.layer, pane.other = "result", None
            self._rearranged()
            for each in differences:
                if each.layer == "result":
                    self.set_layer(each, "difference", pane)

        if view.chosen is pane:
            view.chosen = recording.panes[max(0, index - 1)]
        heir = next((each for each in (view.chosen, *recording.panes) if each not in (view.a, view.b)), None)
        view.a, view.b = (heir if each is pane else each for each in (view.a, view.b))
        view.maximised = None if view.maximised is pane else view.maximised
        self._rearranged()
        return put_back

    def move_pane(self, pane: Pane, index: int) -> None:
        self.recording.panes.remove(pane)
        self.recording.panes.insert(index, pane)
        self._rearranged()

    def import_file(self, path: Path) -> None:
        """Its pane goes again if it cannot be read, unlike that of a project's file, which may turn up."""
        pane = FilePane("imported", path.absolute())
        self.supply.on_trial.add(pane)
        self.add_pane(pane)

    def attach_reference(self, path: Path) -> None:
        """It replaces the old one once it has been read, so a bad file changes nothing."""
        recording = self.recording
        fresh = FilePane("reference", path.absolute())

        def attach() -> None:
            reference = recording.reference = recording.reference or fresh
            reference.path, reference.loaded, reference.delay_s = fresh.path, fresh.loaded, fresh.delay_s
            reference.problem = ""
            if recording is self.current and reference not in recording.panes:
                self.add_pane(reference)
            self._changed(reference, sound=True)
            self.rerun(lambda pane: pane.recipe.pitch_source == "clean", recording)

        self.supply.load(recording, fresh, attach, self._workers.failed.emit)

    def set_recipe(self, pane: MethodPane, recipe: Recipe) -> None:
        """Only a change of more than the strength needs a new run."""
        same_run = pane.recipe.unlimited == recipe.unlimited
        pane.recipe = recipe
        if not LAYERS[pane.layer].offered(self.recording, pane):
            pane.layer = "result"
        if sum(each.recipe.method == recipe.method for each in self.recording.method_panes) == 1:
            self._preferences.remember_recipe(recipe)  # a duplicate is only an experiment
        if same_run:
            self._changed(pane, sound=True)
        else:
            self.rerun(lambda each: each is pane)
            self.edited.emit()

    def set_layer(self, pane: Pane, layer: str, other: Pane | None = None) -> None:
        pane.layer, pane.other = layer, other
        self._changed(pane, sound=True)

    def set_overlay(self, pane: Pane, overlay: str, shown: bool) -> None:
        pane.overlays = pane.overlays | {overlay} if shown else pane.overlays - {overlay}
        self._changed(pane)

    def rerun(self, affected: Callable[[MethodPane], bool], recording: Recording | None = None) -> None:
        """Drop these panes' results and any work on them, and start afresh."""
        recording = recording or self.recording
        for pane in filter(affected, recording.method_panes):
            self._workers.cancel(pane)
            pane.result, pane.problem = None, ""
            self.pane_changed.emit(pane)
            self.sound_changed.emit(pane)
        self.supply.catch_up(recording)

    def _changed(self, pane: Pane, sound: bool = False) -> None:
        self.pane_changed.emit(pane)
        if sound:
            self.sound_changed.emit(pane)
        self.edited.emit()

    def _rearranged(self) -> None:
        self.panes_changed.emit()
        self.edited.emit()
        self.supply.catch_up(self.recording)
