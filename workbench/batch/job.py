"""One file's way from input to output."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from workbench.arrays import Floats
from workbench.audio.reading import AudioFile
from workbench.audio.track import MonoTrack
from workbench.audio.writing import written
from workbench.batch.exports import Exports
from workbench.batch.order import SUBTYPES, Order
from workbench.engine import Guides, Run

READING_SHARE = 0.1  # of a job's time, roughly


@dataclass(frozen=True)
class Job:
    source: Path
    target: Path
    reference: Path | None = None
    problem: str = ""  # why it cannot be done, if that is known already

    def naming(self, sentence: str) -> str:
        """Among many files, a message has to say which it is about."""
        named = str(self.source) in sentence or str(self.target) in sentence
        return sentence if named else f"{self.source}: {sentence}"


def enhance(
    job: Job,
    order: Order,
    threads: int,
    advance: Callable[[float], None],
    record: Callable[[Path, Path], None],
) -> list[str]:
    """Returns the warnings. `advance` hears the share that is done, and may raise to cancel.

    `record` gets each output's name, and the file that holds it by then."""
    advance(0)
    with AudioFile(job.source, in_place=True) as file:
        done = 0
        for stretch in file.decode():
            done += len(stretch)
            advance(READING_SHARE * (done / file.track.frames))
    advance(READING_SHARE)
    source = MonoTrack(file.track) if order.mono else file.track
    notes, reference, exports = file.warnings, None, Exports(order, job.target)
    if job.reference:
        from workbench.project.importing import conform

        reference, _, warnings = conform(job.reference, source, in_place=True)
        notes += warnings
    run = Run(source, order.recipe, Guides(reference=reference))
    notes += map(job.naming, run.warnings)
    if (span := order.recipe.settings.noise_span()) and span[1] > source.duration + 1:
        notes.append(
            f"{job.source} ends long before {span[1]:g} s; all from {span[0]:g} s was taken for noise."
        )

    def enhanced() -> Generator[Floats, None, None]:
        for piece in run.pieces(threads):
            advance(READING_SHARE + (1 - READING_SHARE) * piece.stop / source.frames)
            exports.add(piece)
            yield piece.audio

    subtype = SUBTYPES[order.bits] if order.bits else file.subtype
    with (
        closing(enhanced()) as chunks,
        written(job.target, chunks, source.rate, source.channels, subtype, source.frames) as (content, more),
    ):
        for path in exports.write():
            record(path, path)
        record(job.target, content)
    return notes + more
