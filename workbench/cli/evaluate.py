"""`speech-workbench evaluate`."""

import math
import os
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.cli import DONE, FAILED, PROGRAM
from workbench.errors import UsageError, WorkbenchError
from workbench.measures import MEASURES
from workbench.methods import DEFAULT_METHOD
from workbench.process import own_process

if TYPE_CHECKING:
    from workbench.measures.pairing import Folder, Pairing
    from workbench.measures.report import Report

HEADLINE = ["pesq", "pesq_raw", "stoi", "si_sdr", "seg_snr"]
SUFFIXES = {"csv": (".csv",), "means": (".csv",), "plot": (".png", ".pdf", ".svg")}
FILES_NAMED = 3  # after a warning that many files share


def add_arguments(parser: ArgumentParser) -> None:
    parser.formatter_class = RawDescriptionHelpFormatter
    parser.epilog = "measures:\n" + "\n".join(
        f"  {name:<12}{each.summary}" for name, each in MEASURES.items()
    )
    add = parser.add_argument
    add("--clean", required=True, type=Path, metavar="DIR", help="the clean speech")
    add(
        "--noisy",
        required=True,
        type=Path,
        metavar="DIR",
        help="its noisy versions: the same names in any subfolders, or names like sp01_car_sn5 for sp01",
    )
    add(
        "-m",
        "--method",
        action="append",
        default=[],
        metavar="SPEC",
        help=f"a method to run, as in m-sd:pitch=clean; may be repeated (default: {DEFAULT_METHOD})",
    )
    add(
        "--processed",
        action="append",
        default=[],
        metavar="[NAME=]DIR",
        help="another tool's output for the noisy files, to score beside ours; may be repeated",
    )
    add("--preset", metavar="paper|FILE", help="start from the paper's settings, or from a preset file")
    add("--skip", type=float, default=0.0, metavar="SECONDS", help="leave each file's opening unscored")
    add("--measures", metavar="NAME,...", help="compute and show only these (default: all)")
    add("--csv", type=Path, metavar="FILE", help="write every file's scores")
    add("--means", type=Path, metavar="FILE", help="write the means and their intervals as CSV")
    add("--plot", type=Path, metavar="FILE", help="draw the means in a .png, .pdf or .svg file")


@own_process()
def run(arguments: Namespace) -> int:
    names = _measures(arguments.measures)
    _check(arguments)
    from tqdm import tqdm

    from workbench.measures.evaluation import NOISY, Evaluation
    from workbench.measures.report import ALL, Report
    from workbench.methods.recipe import Recipe
    from workbench.project.importing import conform

    specs = arguments.method or ([] if arguments.processed and not arguments.preset else [None])
    recipes = {each.spec: each for each in (Recipe.parse(spec, arguments.preset) for spec in specs)}
    tools = _tools(arguments.processed, taken=[NOISY, *recipes])
    pairing = _pair(arguments.clean, arguments.noisy, tools)
    evaluation = Evaluation(recipes, names, partial(conform, in_place=True), arguments.skip)
    with closing(evaluation.run(pairing.trials)) as running:
        outcomes = list(tqdm(running, total=len(pairing.trials), unit="file", leave=False, disable=None))
    report = Report(outcomes, [NOISY, *recipes, *tools], names)
    available = [name for name in names if report.mean(ALL, NOISY, name).files]
    shown = [name for name in (names if arguments.measures else HEADLINE) if name in available] or names[:1]
    try:
        _write(arguments, report, shown)
    finally:  # the table is the work of minutes, whatever became of the files
        if report.conditions:
            print(report.text(shown), flush=True)
        failed = _tell(report, pairing)
    return FAILED if failed or not available else DONE


def _measures(text: str | None) -> list[str]:
    if text in (None, "all"):
        return list(MEASURES)
    names = [name.strip().lower().replace("-", "_") for name in (text or "").split(",")]
    for name in names:
        if name not in MEASURES:
            raise UsageError(f"There is no measure {name!r}; the measures are {', '.join(MEASURES)}.")
    return list(dict.fromkeys(names))


def _check(arguments: Namespace) -> None:
    """Before the work, not after it."""
    if not 0 <= arguments.skip < math.inf:
        raise UsageError(f"--skip must be 0 or more seconds, not {arguments.skip:g}.")
    if arguments.csv and arguments.means and arguments.csv.resolve() == arguments.means.resolve():
        raise UsageError(f"--csv and --means cannot both be {arguments.csv}.")
    for option, suffixes in SUFFIXES.items():
        if path := getattr(arguments, option):
            if path.suffix.lower() not in suffixes:
                raise UsageError(f"The name of the --{option} file must end in {' or '.join(suffixes)}.")
            if path.is_dir() or not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
                raise WorkbenchError(f"Cannot write {path}: it needs to be a file in a writable folder.")


def _tools(given: Sequence[str], taken: Sequence[str]) -> dict[str, Path]:
    tools: dict[str, Path] = {}
    for text in given:
        name, equals, folder = text.partition("=")
        if not equals or Path(text).is_dir():
            name, folder = Path(text).resolve().name, text
        if not name or name in taken or name in tools:
            raise UsageError(f"{folder} needs a name of its own, as in --processed NAME={folder}.")
        tools[name] = Path(folder)
    return tools


def _pair(clean: Path, noisy: Path, tools: Mapping[str, Path]) -> "Pairing":
    from workbench.batch.planning import recordings_in
    from workbench.measures.pairing import Folder, pair

    roots = {each.resolve() for each in (clean, noisy, *tools.values())}

    def listed(path: Path) -> "Folder":
        if not path.is_dir():
            raise WorkbenchError(f"{path} is not a folder.")
        real = path.resolve()
        inner = {path / each.relative_to(real) for each in roots if real in each.parents}
        files = [each for each in recordings_in(path) if inner.isdisjoint(each.parents)]
        if not files:
            raise WorkbenchError(f"{path} holds no audio files.")
        return Folder(path, files)

    pairing = pair(listed(clean), listed(noisy), {name: listed(path) for name, path in tools.items()})
    if not pairing.trials:
        raise WorkbenchError(f"No file can be scored. {pairing.problems[0]}")
    return pairing


def _write(arguments: Namespace, report: "Report", shown: list[str]) -> None:
    if arguments.csv:
        report.write_files(arguments.csv)
    if arguments.means:
        report.write_means(arguments.means)
    if arguments.plot:
        from workbench.measures.plot import write_plot

        write_plot(arguments.plot, report, shown)


def _tell(report: "Report", pairing: "Pairing") -> bool:
    """Warnings, and then the failures, where they are seen. Returns whether there are any of those."""
    warnings: dict[str, list[Path]] = defaultdict(list)
    for outcome in report.outcomes:
        for warning, path in outcome.warnings:
            warnings[warning].append(path)
    warnings |= {
        f"Some scores are not available. {reason}": files for reason, files in report.reasons().items()
    }
    lines = [f"Warning: {warning}{_naming(files, warning)}" for warning, files in warnings.items()]
    lines += [f"Warning: {path} has no noisy partner." for path in pairing.unused]
    problems = [*pairing.problems, *(problem for each in report.outcomes for problem in each.problems)]
    for line in dict.fromkeys([*lines, *problems]):
        print(f"{PROGRAM}: {line}", file=sys.stderr)
    return bool(problems)


def _naming(files: Sequence[Path], sentence: str) -> str:
    names = [str(each) for each in dict.fromkeys(files) if str(each) not in sentence]
    more = f" and {len(names) - FILES_NAMED} more" if len(names) > FILES_NAMED else ""
    return f" ({', '.join(names[:FILES_NAMED])}{more})" if names else ""
