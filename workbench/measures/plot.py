"""An evaluation as a figure: a row for each measure, against the SNR where the conditions name one."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from workbench.files import atomic
from workbench.measures import MEASURES
from workbench.measures.pairing import noise_and_snr
from workbench.measures.report import ALL, Report

# Grey for the noisy files, then Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = "#7f7f7f", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"
MARKERS = "os^Dv<>PX"
MOST_CONDITIONS = 40  # beyond this, only the means over all files are drawn
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "text.parse_math": False,  # names of files and tools are plain text
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "grid.color": "#e6e6e6",
    "savefig.dpi": 200,
    "pdf.fonttype": 42,
}


def write_plot(path: Path, report: Report, names: Sequence[str]) -> None:
    with rc_context(STYLE), atomic(path) as partial:
        draw(report, names).savefig(partial)


def draw(report: Report, names: Sequence[str]) -> Figure:
    conditions = report.conditions if 1 < len(report.conditions) <= MOST_CONDITIONS else [ALL]
    curves = _by_noise(conditions)
    if curves:
        shape, size = (len(names), len(curves)), (max(5.0, 0.6 + 2.3 * len(curves)), 0.8 + 1.9 * len(names))
    elif len(conditions) > 1:
        shape, size = (len(names), 1), (max(5.0, 1 + 0.6 * len(conditions)), 1.2 + 1.9 * len(names))
    else:
        shape, size = (1, len(names)), (max(5.0, 2.0 * len(names)), 3.0)
    figure = Figure(size, layout="constrained")
    grid = figure.subplots(*shape, sharex="col", sharey="row" if curves else False, squeeze=False)
    for name, row in zip(names, grid.reshape(len(names), -1), strict=True):
        row[0].set_ylabel(MEASURES[name].heading)
        for axes, places in zip(row, curves.values() or [dict(enumerate(conditions))], strict=True):
            _draw_means(axes, report, name, places, joined=bool(curves))  # type: ignore[arg-type]
    for axes, noise in zip(grid[0], curves, strict=False):
        axes.set_title(noise)
    if curves:
        figure.supxlabel("SNR (dB)", fontsize="medium")
    figure.legend(
        grid[0, 0].containers,
        report.labels,
        loc="outside upper center",
        ncols=min(len(report.labels), int(size[0] / (0.6 + 0.07 * max(map(len, report.labels)))) or 1),
        frameon=False,
        title="Means with 95 % intervals",
    )
    return figure


def _by_noise(conditions: Sequence[str]) -> dict[str, dict[float, str]]:
    """The conditions by noise and SNR; empty unless that places them all and gives a line to draw."""
    curves: dict[str, dict[float, str]] = defaultdict(dict)
    for condition in conditions:
        if named := noise_and_snr(condition):
            curves[named[0]][named[1]] = condition
    return curves if sum(map(len, curves.values())) == len(conditions) > len(curves) else {}


def _draw_means(axes: Axes, report: Report, name: str, places: dict[float, str], joined: bool) -> None:
    positions = np.array(list(places), float)
    spread = 0.015 * np.ptp(positions) if joined else 0.7 / len(report.labels)
    for index, (label, colour, marker) in enumerate(zip(report.labels, cycle(COLOURS), cycle(MARKERS))):
        means = [report.mean(condition, label, name) for condition in places.values()]
        axes.errorbar(
            positions + spread * (index - (len(report.labels) - 1) / 2),
            np.ma.masked_invalid([each.value for each in means]).filled(np.nan),
            [each.margin for each in means],
            fmt=marker + "-" * joined,
            color=colour,
            markersize=4,
            linewidth=1.2,
            elinewidth=0.8,
            capsize=2,
        )
    if joined:
        axes.set_xticks(positions)
    elif len(places) > 1:
        axes.set_xticks(positions, list(places.values()), rotation=30, ha="right")
    else:
        axes.set(xticks=[], xlim=(-0.5, 0.5))
