"""`speech-workbench enhance`."""

import os
import sys
import time
from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.batch.order import EXPORTS, FORMATS, SUBTYPES, Order
from workbench.cli import DONE, FAILED, PROGRAM
from workbench.methods import DEFAULT_METHOD, METHODS
from workbench.process import own_process

if TYPE_CHECKING:
    from workbench.batch.running import Batch

BAR = "{percentage:3.0f}% |{bar}| {desc}"


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s INPUT [INPUT ...] -o OUTPUT [options]"
    parser.epilog = (
        f"`{PROGRAM} methods NAME` lists a method's settings. Run an interrupted batch again to continue it."
    )
    add = parser.add_argument
    add("inputs", nargs="+", type=Path, metavar="INPUT", help="audio or video files, or folders of them")
    add(
        "-o",
        "--output",
        required=True,
        help="a .wav, .flac, .ogg or .mp3 file for one input file, else a folder that mirrors the inputs",
    )
    add(
        "-m",
        "--method",
        metavar="SPEC",
        help=f"{', '.join(METHODS)} (default: {DEFAULT_METHOD}), with any settings, as in m-sd:beta=0.7",
    )
    add("--preset", metavar="paper|FILE", help="start from the paper's settings, or from a preset file")
    add("--strength", metavar="DB", help="the most that noise is turned down (max_reduction_db)")
    add(
        "--noise",
        metavar="START:END",
        help="learn the noise from these seconds, instead of tracking it; the default method is then m-sd",
    )
    add(
        "--reference", type=Path, metavar="CLEAN", help="the clean file, or a folder of them, for pitch=clean"
    )
    add("--mono", action="store_true", help="mix the channels first, instead of enhancing each")
    add(
        "--format",
        type=str.lower,
        choices=FORMATS,
        help="of the files in an output folder (default: FLAC stays FLAC, the rest becomes WAV)",
    )
    add("--bits", choices=SUBTYPES, help="default: the input's, or 16 if that is lossy")
    add(
        "--export",
        action="append",
        default=[],
        choices=EXPORTS,
        help="also write the pitch track, harmonic means or AR parameters beside each output (repeatable)",
    )
    add("--export-channel", type=int, default=1, metavar="N", help="the channel to export (default: 1)")
    add("--overwrite", action="store_true", help="replace existing outputs (inputs are never replaced)")
    add("-q", "--quiet", action="store_true", help="print only warnings and errors")


@own_process()
def run(arguments: Namespace) -> int:
    from workbench.api import recipe_taking
    from workbench.batch.running import Batch

    shortcuts = {"noise": arguments.noise, "max_reduction_db": arguments.strength}
    recipe = recipe_taking(["noise"] if arguments.noise else [], arguments.method, arguments.preset)
    order = Order(
        tuple(arguments.inputs),
        Path(arguments.output),
        recipe.changed(**{name: value for name, value in shortcuts.items() if value is not None}),
        into_folder=arguments.output.endswith(("/", os.sep)),
        format=arguments.format,
        bits=arguments.bits,
        mono=arguments.mono,
        reference=arguments.reference,
        exports=tuple(arguments.export),
        export_channel=arguments.export_channel,
        overwrite=arguments.overwrite,
    )
    batch = Batch(order)
    if arguments.noise and not arguments.method and not arguments.quiet:
        print(f"Using {recipe.method.name}, with the noise {arguments.noise}", file=sys.stderr)
    try:
        _follow(batch, arguments.quiet)
    finally:
        _report(batch, arguments.quiet)
    return FAILED if any(outcome.state == "failed" for outcome in batch.outcomes) else DONE


def _follow(batch: "Batch", quiet: bool) -> None:
    """Run it, under a progress bar on a terminal, or with a line now and then for a log."""
    bar: Any = None
    live, logged = sys.stderr.isatty(), ""
    due = time.monotonic() + (0.2 if live else 5)
    try:
        with closing(batch.run()) as events:
            for _ in events:
                if quiet or time.monotonic() < due:
                    continue
                due = time.monotonic() + (0.1 if live else 5)
                if not live:
                    if (line := f"{batch.progress:4.0%} {batch.status}") != logged:
                        print(logged := line, file=sys.stderr)
                    continue
                from tqdm import tqdm

                bar = bar or tqdm(total=1.0, bar_format=BAR, leave=False, dynamic_ncols=True)
                bar.n = batch.progress
                bar.set_description_str(batch.status)
    finally:
        if bar:
            bar.close()


def _report(batch: "Batch", quiet: bool) -> None:
    """Failures come last, where they are seen."""
    for outcome in sorted(batch.outcomes, key=lambda each: (each.state == "failed", each.job.source)):
        for note in outcome.notes:
            print(f"{PROGRAM}: {'Warning: ' * (outcome.state != 'failed')}{note}", file=sys.stderr)
    if not quiet and len(batch.jobs) > 1 and batch.outcomes:
        print(batch.summary, file=sys.stderr)
    elif not quiet and batch.outcomes and (state := batch.outcomes[0].state) != "failed":
        print(
            f"{'Wrote' if state == 'enhanced' else 'Already done:'} {batch.jobs[0].target}", file=sys.stderr
        )
