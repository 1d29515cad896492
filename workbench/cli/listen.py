"""`listen`: take a listening test, or report on it."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.listening.plan import Plan
    from workbench.listening.tables import Table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a test, as the window made it")
    parser.add_argument("--name", default="", help="the listener's name")
    report = parser.add_argument_group("results", "Any of these works without a window or a sound device.")
    report.add_argument("--results", action="store_true", help="print the findings and the tables")
    report.add_argument("--plot", type=Path, metavar="FILE", help="write the plot, as .png, .svg or .pdf")
    report.add_argument("--csv", type=Path, metavar="FILE", help="write every rating, one a row")
    report.add_argument("--mushra-csv", type=Path, metavar="FILE", help="write webMUSHRA's mushra.csv")


def run(arguments: argparse.Namespace) -> int:
    from workbench.listening.plan import open_plan

    plan = open_plan(arguments.folder)
    if arguments.results or arguments.plot or arguments.csv or arguments.mushra_csv:
        _report(plan, arguments)
        return 0
    from workbench.cli import require_display

    plan.check_stimuli()
    require_display("A listening test needs a display; --results works without one.")
    from workbench.ui.listening.room import run_alone

    return run_alone(plan, arguments.name)


def _report(plan: "Plan", arguments: argparse.Namespace) -> None:
    from workbench.errors import UsageError, WorkbenchError
    from workbench.listening.exports import write_tidy, write_webmushra
    from workbench.listening.findings import caveats, findings
    from workbench.listening.results import Results

    results = Results.read(plan)
    for path in filter(None, (arguments.csv, arguments.mushra_csv)):
        if path.suffix.lower() != ".csv":  # so that a slip cannot replace a stimulus or an answer
            raise UsageError(f"Cannot write {path}: its name must end in .csv.")
    if arguments.mushra_csv:
        write_webmushra(results, arguments.mushra_csv)
    if arguments.csv:
        write_tidy(results, arguments.csv)
    if arguments.plot:
        from workbench.listening.figure import write_plot

        write_plot(results, arguments.plot)
    if arguments.results:
        from workbench.listening.scores import objective_scores
        from workbench.listening.tables import tables

        lines, objective = [*findings(results), *caveats(results)], {}
        try:
            objective = objective_scores(plan) if results.shown else {}
        except WorkbenchError as error:
            lines.append(f"There are no objective scores. {error}")
        print(*map(_printable, lines), sep="\n")
        for table in tables(results, objective):
            print(f"\n{table.title}", *_lines(table), sep="\n")


def _lines(table: "Table") -> list[str]:
    from workbench.listening.tables import WORDY

    rows = [table.header, *([_printable(cell) for cell in row.values()] for row in table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    forms = [f"{'<' if name in WORDY else '>'}{width}" for name, width in zip(rows[0], widths, strict=True)]
    return ["  ".join(map(format, row, forms)).rstrip() for row in rows]


def _printable(text: str) -> str:
    """Another person's comment must not steer the terminal."""
    return "".join(each if each.isprintable() else " " for each in text)
