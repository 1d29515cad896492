"""An open recording, with its panes and the user's view of it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from workbench.audio.reading import AudioFile
from workbench.audio.track import Track
from workbench.dsp.pitch_edits import Edits
from workbench.engine import Guides, Run
from workbench.errors import WorkbenchError
from workbench.methods.recipe import Recipe
from workbench.project.arriving import Arriving
from workbench.project.marks import Mark
from workbench.project.pane import FilePane, MethodPane, Pane, estimates_pitch
from workbench.project.peaks import Peaks
from workbench.project.result import Result

MOST_PANES = 9
SPEECH_BAND_HZ = 4000.0
LONGEST_OPENING_VIEW_S = 65.0

Range = tuple[float, float]


@dataclass
class View:
    """Where the user is. Times are seconds, and frequencies hertz."""

    chosen: Pane  # the one that is heard, and whose settings are shown
    time: Range
    band: Range = (0.0, SPEECH_BAND_HZ)
    selection: Range | None = None
    selected_band: Range | None = None  # makes the selection a box, and only that is heard
    playhead: float = 0.0
    channel: int = 0
    a: Pane | None = None
    b: Pane | None = None
    maximised: Pane | None = None


def _modified(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


class Recording:
    """Making one reads the file's header alone; `decode` does the rest."""

    def __init__(self, path: Path, name: str | None = None) -> None:
        self.file = AudioFile(path)
        self.path, self.name = path.absolute(), name or path.name
        self._modified = _modified(path)
        self.track: Track = self.file.track
        self.decoded = False
        self._arriving = Arriving(self.track)
        self.peaks = Peaks(self.track.frames)
        self.noisy = FilePane("noisy", self.path, self.track, overlays={"pitch"})
        self.reference: FilePane | None = None  # it need not be among the panes
        self.panes: list[Pane] = [self.noisy]
        self.marks: tuple[Mark, ...] = ()
        self.pitch_edits: Edits = ()
        self._claimed_view = self.opening_view()
        self.view = View(self.noisy, self._claimed_view)

    def is_of(self, path: Path, reference: Path | None) -> bool:
        """Whether opening these files again would give nothing new."""
        same_reference = reference is None or (
            self.reference is not None and self.reference.path == reference
        )
        return same_reference and path.absolute() == self.path and _modified(path) == self._modified

    def opening_view(self) -> Range:
        duration = self.track.duration
        return 0.0, duration if 0 < duration <= LONGEST_OPENING_VIEW_S else 30.0

    def decode(self) -> Iterator[None]:
        try:
            for samples in self.file.decode():
                self.peaks.add(samples)
                yield
        finally:
            self._arriving.ended.set()
        if _modified(self.path) not in (self._modified, None):
            self.file.warnings.append(f"{self.path} changed while it was being read; open it again.")

    def fit_view(self) -> None:
        """Once the true length is known. What reached the claimed end now reaches the true one."""
        view, end = self.view, self.track.duration

        def fitted(seconds: float) -> float:
            return end if round(seconds * self.track.rate) == self.claimed_frames > 0 else min(seconds, end)

        (start, stop), width = map(fitted, view.time), view.time[1] - view.time[0]
        if view.time == self._claimed_view:
            view.time = self.opening_view()
        elif stop != view.time[1]:
            view.time = max(0.0, stop - width) if start else 0.0, stop
        start, stop = map(fitted, view.selection or (0, 0))
        view.selection, view.selected_band = (
            ((start, stop), view.selected_band) if start < stop else (None, None)
        )
        view.playhead = min(view.playhead, end)

    @property
    def claimed_frames(self) -> int:
        """The length that a result has if it is started before the file is decoded."""
        return self._arriving.frames

    @property
    def starts_early(self) -> bool:
        """Whether methods need not wait for the decoding. A short file is not worth the risk of a rerun."""
        return self.claimed_frames > LONGEST_OPENING_VIEW_S * self.track.rate

    def frames(self, stretch: Range | None) -> tuple[int, int]:
        """Seconds as frames; None is the whole recording."""
        if stretch is None:
            return 0, self.track.frames
        start, stop = (min(max(0, round(each * self.track.rate)), self.track.frames) for each in stretch)
        return start, stop

    @property
    def method_panes(self) -> list[MethodPane]:
        return [pane for pane in self.panes if isinstance(pane, MethodPane)]

    def label(self, pane: Pane) -> str:
        """The pane's title, with as much more as tells it from the others."""
        twins = [other for other in self.panes if other.title == pane.title]
        if len(twins) < 2 or pane not in twins:
            return pane.title
        if sum(other.detail == pane.detail for other in twins) > 1:
            return f"{pane.title} ({self.panes.index(pane) + 1})"
        return f"{pane.title} ({pane.detail.removeprefix('default preset · ')})"

    def detail(self, pane: Pane) -> str:
        edited = self.pitch_edits and isinstance(pane, MethodPane) and estimates_pitch(pane.recipe)
        return pane.detail + (" · pitch edited" if edited else "")

    def result_with(self, trace: str, pane: Pane) -> Result | None:
        """Whose trace is drawn on a pane: its own if it has one, or else the first pane's that has."""
        results = (each.result for each in (pane, *self.panes) if isinstance(each, MethodPane))
        return next((result for result in results if result and result.has(trace)), None)

    def start(self, recipe: Recipe) -> Result:
        """A result that is yet to be filled. This can take a moment, so a worker calls it."""
        reference = self.reference.track if self.reference else None
        edits = self.pitch_edits if estimates_pitch(recipe) else ()
        source = self.track if self.decoded else self._arriving
        return Result(
            Run(source, recipe.unlimited, Guides(reference=reference, pitch_edits=edits)), self.track
        )

    def finish(self, recipe: Recipe, progress: Callable[[float], None] = lambda _: None) -> Result:
        """A whole result: that of a pane with this recipe, or else one computed here and now."""
        for pane in self.method_panes:
            if pane.recipe.unlimited == recipe.unlimited and (result := pane.result) and result.progress == 1:
                return result
        result = self.start(recipe)
        for share in result.fill():
            progress(share)
        return result

    def finished_track(self, pane: Pane, progress: Callable[[float], None]) -> Track:
        """A pane's whole sound, for a worker that cannot do with less."""
        if self.decoded and isinstance(pane, MethodPane):
            recipe = pane.recipe
            return self.finish(recipe, progress).at_strength(recipe.settings.floor)
        if not self.decoded or pane.track is None:
            raise WorkbenchError(pane.problem or f"{self.name} is still being read; try again in a moment.")
        return pane.track
