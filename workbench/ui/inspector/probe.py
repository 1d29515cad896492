"""What the inspector looks at: one point of a recording, frozen so that a worker can read it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from workbench.arrays import Doubles, Floats, Rows
from workbench.audio.track import Track
from workbench.dsp.framing import Framing
from workbench.project.inner import InnerBlock
from workbench.project.levels import display_framing
from workbench.project.pane import MethodPane, Pane
from workbench.project.recording import Range, Recording
from workbench.project.result import Result
from workbench.ui.inspector.chart import AREA, BOLD, LINE, Style
from workbench.ui.widgets import clock


@dataclass(frozen=True, eq=False)
class Subject:
    """A pane, as it was when the probe was made."""

    pane: Pane
    name: str
    ink: int | str
    style: Style
    track: Track | None
    result: Result | None = None
    inner: tuple[str, ...] = ()  # the maps and traces that its method has


@dataclass(frozen=True, eq=False)
class Probe:
    seconds: float
    hz: float
    subjects: list[Subject]  # in the panes' order, after the reference
    chosen: Pane
    noisy: Track
    reference: Track | None
    channel: int
    time: Range
    band: Range
    selection: Range | None
    levels: Range
    window_ms: float
    lacking: list[tuple[InnerBlock, Sequence[str]]] = field(default_factory=list)  # noted by `inner`

    @classmethod
    def of(cls, recording: Recording, point: tuple[float, float], levels: Range, window_ms: float) -> "Probe":
        view, reference = recording.view, recording.reference
        subjects = [Subject(reference, "Reference", "text", AREA, reference.track)] if reference else []
        for place, pane in enumerate(recording.panes):
            if pane is not reference:
                style = BOLD if pane is view.chosen and pane is not recording.noisy else LINE
                method = (pane.result, pane.recipe.method.inner) if isinstance(pane, MethodPane) else ()
                subjects.append(Subject(pane, recording.label(pane), place, style, pane.track, *method))
        return cls(
            *point,
            subjects,
            view.chosen,
            recording.track,
            reference.track if reference else None,
            view.channel,
            view.time,
            view.band,
            view.selection,
            levels,
            window_ms,
        )

    @property
    def rate(self) -> int:
        return self.noisy.rate

    @property
    def display(self) -> Framing:
        return display_framing(self.rate, self.window_ms)

    @property
    def when(self) -> str:
        return clock(self.seconds)

    def having(self, *values: str) -> Subject | None:
        """The chosen pane if its method has one of these inner values, or else the first with the first."""
        chosen = [each for each in self.subjects if each.pane is self.chosen]
        found = (
            each
            for among in (chosen, self.subjects)
            for value in values
            for each in among
            if value in each.inner
        )
        return next(found, None)

    def frame(self, result: Result) -> int:
        """The method's frame that is nearest to the point."""
        hop = result.run.framing.hop
        return min(round(self.seconds * self.rate / hop), (self.noisy.frames - 1) // hop)

    def inner(self, result: Result | None, names: Sequence[str]) -> Rows | None:
        """One row of these maps and traces, if it is at hand. If not, its block is noted as lacking."""
        if result is None:
            return None
        frame = self.frame(result)
        block = InnerBlock.holding(result, self.channel, frame)
        if (rows := block.kept(names)) is None:
            self.lacking.append((block, names))
            return None
        return {name: values[frame - block.frames.start][None] for name, values in rows.items()}

    def traces(self, result: Result | None, names: Sequence[str]) -> Rows | None:
        """One row of these traces, if the run has come that far."""
        if result is None:
            return None
        times = np.array([self.frame(result) * result.run.framing.hop_s])
        rows = {name: result.trace(name, self.channel, times) for name in names}
        return None if np.isnan(rows[names[0]]).any() else rows

    def samples(self, track: Track | None, start: int, stop: int) -> Floats | None:
        if track is None or track.missing(start, stop):
            return None
        return np.ascontiguousarray(track.read(start, stop)[:, self.channel])

    def follow(self, centres: range, hz: float | Doubles) -> list[tuple[Subject, np.ndarray]]:
        """Each pane's complex amplitude at a frequency, which may change with every sample of `reach`.

        The phase that the frequency itself gathers is taken out, so a steady tone stands still."""
        window, (start, stop) = self.display.window, self.reach(centres)
        turns = np.cumsum(np.broadcast_to(hz, stop - start)) / self.rate
        angles = (2 * np.pi * (turns - np.floor(turns))).astype(np.float32)
        carrier, followed = np.stack([np.cos(angles), -np.sin(angles)]), []
        for subject in self.subjects:
            amplitudes = np.full(len(centres), complex(np.nan, np.nan))
            if (samples := self.samples(subject.track, start, stop)) is not None:
                frames = np.lib.stride_tricks.sliding_window_view(carrier * samples, len(window), axis=1)
                real, imaginary = np.einsum(
                    "cmn,n->cm", frames[:, :: centres.step], window * 2 / window.sum()
                )
                amplitudes = real + 1j * imaginary
            followed.append((subject, amplitudes))
        return followed

    def reach(self, centres: range) -> tuple[int, int]:
        """The samples under the display's window, centred on each of these."""
        half = self.display.length // 2
        return centres[0] - half, centres[-1] + half
