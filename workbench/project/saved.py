"""What a project keeps of a recording, as values that can be compared and handed to another thread."""

from dataclasses import dataclass, field
from pathlib import Path

from workbench.dsp.pitch_edits import Edits
from workbench.methods.recipe import Recipe
from workbench.project.layers import LAYERS
from workbench.project.marks import Mark
from workbench.project.pane import FilePane, MethodPane, Pane, pitch_file
from workbench.project.recording import Range, Recording, View


@dataclass(frozen=True)
class SavedPane:
    sound: Recipe | Path | str  # a method, an imported file, "noisy" or "reference"
    layer: str
    other: int | str | None  # a pane's number, counted from 1, or "reference"
    overlays: tuple[str, ...]


@dataclass(frozen=True)
class SavedView:
    """A `View` with the panes' numbers in place of the panes."""

    time: Range
    band: Range
    selection: Range | None
    selected_band: Range | None
    playhead: float
    channel: int
    chosen: int
    a: int | None
    b: int | None
    maximised: int | None


@dataclass(frozen=True)
class SavedRecording:
    path: Path
    name: str | None  # where it is not the file's
    reference: Path | None
    panes: tuple[SavedPane, ...]
    marks: tuple[Mark, ...]
    pitch_edits: Edits
    view: SavedView = field(compare=False)  # looking around is not an edit

    @classmethod
    def of(cls, recording: Recording) -> "SavedRecording":
        numbers: dict[Pane | None, int] = {pane: number for number, pane in enumerate(recording.panes, 1)}
        panes = tuple(
            SavedPane(
                _sound(pane),
                pane.layer,
                numbers.get(pane.other, "reference") if pane.other else None,
                tuple(sorted(pane.overlays)),
            )
            for pane in recording.panes
        )
        view = recording.view
        return cls(
            recording.path,
            None if recording.name == recording.path.name else recording.name,
            recording.reference.path.absolute() if recording.reference else None,
            panes,
            recording.marks,
            recording.pitch_edits,
            SavedView(
                *(view.time, view.band, view.selection, view.selected_band, view.playhead, view.channel),
                numbers.get(view.chosen, 1),
                *(numbers.get(view.a), numbers.get(view.b), numbers.get(view.maximised)),
            ),
        )

    @property
    def title(self) -> str:
        return self.name or self.path.name

    @property
    def work(self) -> str:
        """What it would take effort to make again, in words; empty if there is nothing of the kind."""
        imports = any(isinstance(pane.sound, Path) for pane in self.panes)
        kinds = {"marks": self.marks, "pitch edits": self.pitch_edits, "imports": imports}
        present = [name for name, there in kinds.items() if there]
        return " and ".join(filter(None, [", ".join(present[:-1]), *present[-1:]]))

    @property
    def companions(self) -> list[Path]:
        """The other files that it uses."""
        sounds = (pane.sound for pane in self.panes)
        paths = (pitch_file(sound) if isinstance(sound, Recipe) else sound for sound in sounds)
        return [path for path in dict.fromkeys([self.reference, *paths]) if isinstance(path, Path)]

    def open(self) -> Recording:
        """This reads the file's header. Its length may be wrong, so the times wait for `fit_view`."""
        recording = Recording(self.path, self.name)
        recording.reference = FilePane("reference", self.reference) if self.reference else None
        recording.panes = [_pane(recording, saved.sound) for saved in self.panes]
        named: dict[int | str | None, Pane | None] = dict(enumerate(recording.panes, 1))
        named["reference"] = recording.reference
        for pane, saved in zip(recording.panes, self.panes, strict=True):
            pane.overlays = set(saved.overlays)
            if LAYERS[saved.layer].offered(recording, pane):
                pane.layer, pane.other = saved.layer, named.get(saved.other)
        recording.marks, recording.pitch_edits = self.marks, self.pitch_edits
        view, track = self.view, recording.track
        recording.view = now = View(recording.panes[view.chosen - 1], view.time)
        now.selection, now.playhead = view.selection, view.playhead
        now.a, now.b, now.maximised = map(named.get, (view.a, view.b, view.maximised))
        now.channel = view.channel if view.channel < track.channels else 0
        if max(view.band[1], *view.selected_band or [0]) <= track.rate / 2:
            now.band, now.selected_band = view.band, view.selected_band if view.selection else None
        return recording


def _sound(pane: Pane) -> Recipe | Path | str:
    if isinstance(pane, MethodPane):
        return pane.recipe
    assert isinstance(pane, FilePane)
    return pane.path if pane.role == "imported" else pane.role


def _pane(recording: Recording, sound: Recipe | Path | str) -> Pane:
    if isinstance(sound, Recipe):
        return MethodPane(sound)
    if isinstance(sound, Path):
        return FilePane("imported", sound)
    return recording.reference if sound == "reference" and recording.reference else recording.noisy
