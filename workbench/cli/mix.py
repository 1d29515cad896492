"""`speech-workbench mix`."""

import os
import sys
import zlib
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.cli import DONE, FAILED, PROGRAM
from workbench.errors import UsageError, WorkbenchError
from workbench.measures.mix_settings import LARGEST_SEED, LOSSLESS, NOISES, MixSettings, reference_beside
from workbench.measures.pairing import folded
from workbench.process import own_process

if TYPE_CHECKING:
    from workbench.audio.track import Track


@dataclass(frozen=True)
class _Job:
    source: Path
    reference: Path
    mixtures: list[tuple[Path, MixSettings]]

    @property
    def targets(self) -> list[Path]:
        return [self.reference, *(path for path, _ in self.mixtures)]


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s CLEAN [CLEAN ...] -o OUTPUT [options]"  # --noise and --snr would swallow CLEAN
    parser.epilog = (
        "One mixture goes to the OUTPUT file, with its reference beside it as NAME.clean.wav. Otherwise "
        f"OUTPUT is a folder that gets clean/ and noisy/NOISE_SNRdB/, as `{PROGRAM} evaluate` reads them."
    )
    add, declared, defaults = parser.add_argument, MixSettings.declarations(), MixSettings()
    add("inputs", nargs="+", type=Path, metavar="CLEAN", help="files of clean speech, or folders of them")
    add("-o", "--output", required=True, type=Path, help="a .wav or .flac file, or a folder")
    add(
        "--noise",
        action="extend",
        nargs="+",
        metavar="NOISE",
        help=f"one or more of {', '.join(NOISES)} and audio files (default: {defaults.noise})",
    )
    add(
        "--snr",
        action="extend",
        nargs="+",
        metavar="DB",
        help=f"one or more ratios of the speech's active level to the noise's (default: {defaults.snr_db:g})",
    )
    add("--lead-in", default=0, metavar="SECONDS", help=declared["lead_in_s"].help.lower())
    add("--telephone", action="store_true", help="limit speech and noise to 300-3400 Hz")
    add("--seed", default=0, metavar="N", help=declared["seed"].help.lower())
    add("--overwrite", action="store_true", help="replace existing outputs (inputs are never replaced)")


@own_process()
def run(arguments: Namespace) -> int:
    common = MixSettings(band="telephone" if arguments.telephone else "full")
    common = common.changed(lead_in_s=arguments.lead_in, seed=arguments.seed)
    noises, snrs = arguments.noise or [common.noise], arguments.snr or [common.snr_db]
    conditions = list(
        dict.fromkeys(common.changed(noise=each, snr_db=snr) for each in noises for snr in snrs)
    )
    noise_files = [Path(each) for each in dict.fromkeys(noises) if each not in NOISES]
    for path in noise_files:
        if not path.is_file():
            raise UsageError(f"The noise must be {', '.join(NOISES)} or an audio file, not {str(path)!r}.")
    jobs = _plan(arguments.inputs, arguments.output, conditions)
    _protect(jobs, noise_files, arguments.overwrite)
    from tqdm import tqdm

    from workbench.audio.reading import load

    files = [load(path, in_place=True) for path in noise_files]
    recordings = {file.path: file.track for file in files}
    warnings, problems = [warning for file in files for warning in file.warnings], []
    for job in tqdm(jobs, unit="file", leave=False, disable=None):
        try:
            warnings += _make(job, recordings)
        except WorkbenchError as error:
            problems.append(str(error) if str(job.source) in str(error) else f"{job.source}: {error}")
    for line in [*(f"Warning: {each}" for each in dict.fromkeys(warnings)), *problems]:
        print(f"{PROGRAM}: {line}", file=sys.stderr)
    if made := (len(jobs) - len(problems)) * len(conditions):
        what = f"{jobs[0].mixtures[0][0]} and {jobs[0].reference}" if made == len(jobs) == 1 else None
        several = f"{made} mixture{'s' * (made > 1)} to {arguments.output}"
        print(f"Wrote {what or several}", file=sys.stderr)
    return FAILED if problems else DONE


def _plan(inputs: list[Path], output: Path, conditions: list[MixSettings]) -> list[_Job]:
    from workbench.audio.reading import SUFFIXES
    from workbench.batch.planning import recordings_in

    if output.suffix.lower() in SUFFIXES and not output.is_dir():
        if output.suffix.lower() not in LOSSLESS:
            raise UsageError(f"{output} must be a .wav or .flac file: a lossy format would change the SNR.")
        if len(inputs) > 1 or len(conditions) > 1 or inputs[0].is_dir():
            raise UsageError(f"{output} holds one mixture, but these need a folder.")
        return [_Job(inputs[0], reference_beside(output), [(output, conditions[0])])]
    jobs = []
    for given in dict.fromkeys(inputs):
        if given.resolve() == output.resolve():
            raise UsageError(
                f"The mixtures would go in among the clean speech in {given}; choose another folder."
            )
        sources = list(recordings_in(given, apart_from=output)) if given.is_dir() else [given]
        if not sources:
            raise WorkbenchError(f"{given} holds no audio files.")
        for source in sources:
            name = source.relative_to(given) if given.is_dir() else Path(source.name)
            name = name.with_suffix(".flac" if name.suffix.lower() == ".flac" else ".wav")
            # Each file gets its own stretch of noise, whichever others are mixed with it.
            seed = (conditions[0].seed + zlib.crc32(os.fsencode(name.as_posix()))) % LARGEST_SEED
            mixtures = [
                (output / "noisy" / each.condition / name, each.changed(seed=seed)) for each in conditions
            ]
            jobs.append(_Job(source, output / "clean" / name, mixtures))
    return jobs


def _protect(jobs: list[_Job], noise_files: list[Path], overwrite: bool) -> None:
    from workbench.batch.planning import protect

    targets, taken = [each for job in jobs for each in job.targets], set()
    protect([*noise_files, *(job.source for job in jobs)], targets)
    for target in targets:
        if (key := folded(str(target))) in taken:
            raise UsageError(f"Two inputs or noises have one name, and would both be written to {target}.")
        if target.exists() and not overwrite:
            raise WorkbenchError(f"{target} exists already; --overwrite replaces it.")
        taken.add(key)


def _make(job: _Job, recordings: Mapping[Path, "Track"]) -> list[str]:
    """All mixtures of a file get one gain, so that one reference fits them all."""
    from workbench.audio.reading import load
    from workbench.measures.mixing import TURNED_DOWN, mix_at_each_snr, save

    file, mixtures = load(job.source, in_place=True), []
    for noise, alike in groupby((each for _, each in job.mixtures), key=lambda each: each.noise):
        mixtures += mix_at_each_snr(file.track, list(alike), recordings.get(Path(noise)))
    warnings = [*file.warnings, *(warning for each in mixtures for warning in each.warnings)]
    gain = min(each.gain for each in mixtures)
    tracks = [mixtures[0].at_gain(gain).clean, *(each.at_gain(gain).noisy for each in mixtures)]
    if gain < 1:
        warnings.append(TURNED_DOWN)
    return warnings + save(dict(zip(job.targets, tracks, strict=True)), file.subtype)
