"""Runs methods over a corpus on every core, and scores them beside the noisy files and other tools."""

import math
import threading
from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from threadpoolctl import threadpool_limits

from workbench.arrays import Floats
from workbench.audio.reading import AudioFile, load
from workbench.audio.track import Track, stored
from workbench.engine import CORES, Guides, Piece, Run
from workbench.errors import WorkbenchError
from workbench.measures import Score
from workbench.measures.pairing import Trial
from workbench.measures.scoring import Scores, score_tracks
from workbench.methods.recipe import Recipe

NOISY = "noisy"  # the label of the unprocessed files
LENGTH_TOLERANCE_S = 0.25

# A file's sound in step with a track, the seconds by which it was late, and any warnings.
Conform = Callable[[Path, Track], tuple[Track, float, list[str]]]


@dataclass
class Outcome:
    trial: Trial
    scores: dict[str, Scores] = field(default_factory=dict)  # by label: noisy, the recipes, the tools
    problems: list[str] = field(default_factory=list)
    warnings: list[tuple[str, Path]] = field(default_factory=list)  # each with the file that it is about


class _Cancelled(Exception):
    pass


@dataclass(frozen=True)
class Evaluation:
    recipes: Mapping[str, Recipe]  # by label
    names: Sequence[str]  # of the measures
    conform: Conform
    skip_s: float = 0.0  # the opening that the methods hear but that is not scored

    def run(self, trials: Sequence[Trial]) -> Generator[Outcome, None, None]:
        """The outcomes in order, whatever any one file does. Closing it cancels."""
        cancelled = threading.Event()

        def check(_: float = 0) -> None:
            if cancelled.is_set():
                raise _Cancelled

        # Threads suffice: the kernels release the GIL, and PESQ has a process for each thread.
        with threadpool_limits(1), ThreadPoolExecutor(CORES) as pool:
            try:
                yield from pool.map(partial(self._attempt, math.ceil(CORES / len(trials)), check), trials)
            finally:
                cancelled.set()

    def _attempt(self, threads: int, check: Callable[..., None], trial: Trial) -> Outcome:
        outcome = Outcome(trial)
        try:
            check()
            self._score(outcome, threads, check)
        except WorkbenchError as error:
            outcome.problems.append(str(error))
            outcome.scores.clear()
        return outcome

    def _score(self, outcome: Outcome, threads: int, check: Callable[..., None]) -> None:
        trial = outcome.trial
        file = load(trial.noisy, in_place=True)
        outcome.warnings += [(each, trial.noisy) for each in file.warnings]
        clean = self._partner(trial.clean, file.track, outcome)
        tracks: dict[str, Track] = {NOISY: file.track}
        for label in (*self.recipes, *trial.processed):
            try:
                if label in self.recipes:
                    run = Run(file.track, self.recipes[label], Guides(reference=clean))
                    outcome.warnings += [(each, trial.noisy) for each in run.warnings]
                    tracks[label] = _enhanced(run, threads, check)
                else:
                    tracks[label] = self._partner(trial.processed[label], file.track, outcome)
            except WorkbenchError as error:
                outcome.problems.append(f"{label} on {trial.noisy}: {error}")
                outcome.scores[label] = dict.fromkeys(self.names, Score(reason=str(error)))
        scores = score_tracks(
            clean,
            list(tracks.values()),
            self.names,
            round(min(self.skip_s, clean.duration) * clean.rate),
            check,
            threads,
        )
        outcome.scores = dict(zip(tracks, scores, strict=True)) | outcome.scores

    def _partner(self, path: Path, noisy: Track, outcome: Outcome) -> Track:
        track, late_s, warnings = self.conform(path, noisy)
        if late_s:
            warnings.append(f"A delay of {1000 * late_s:.3g} ms against the noisy file was taken out.")
        with AudioFile(path, in_place=True) as header:
            if (
                header.track.frames
                and abs(header.track.duration - late_s - noisy.duration) > LENGTH_TOLERANCE_S
            ):
                warnings.append(
                    "The length is not the noisy file's, so the end was cut or filled with silence."
                )
        outcome.warnings += [(each, path) for each in warnings]
        return track


def _enhanced(run: Run, threads: int, check: Callable[[], None]) -> Track:
    def audio(piece: Piece) -> Floats:
        check()
        return piece.audio

    return stored(map(audio, run.pieces(threads)), run.source.rate, run.source.channels)
