"""The plot of the results: each mean with its interval, over the values that it comes from."""

import textwrap
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from workbench.errors import UsageError
from workbench.files import atomic
from workbench.listening.kinds import ABX, KINDS, MUSHRA, PREFERENCE, SCALES
from workbench.listening.results import Results
from workbench.listening.statistics import Estimate

FORMATS = {".png": "PNG", ".svg": "SVG", ".pdf": "PDF"}


@dataclass(frozen=True)
class Inks:
    paper: str = "#ffffff"
    text: str = "#1b2029"
    muted: str = "#5a6473"
    line: str = "#d9dee5"
    accent: str = "#1668d4"


@dataclass(frozen=True)
class _Row:
    name: str
    estimate: Estimate
    values: list[float]
    control: bool = False


def write_plot(results: Results, path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise UsageError(f"Cannot write {path}: its name must end in {', '.join(FORMATS)}.")
    if not results.shown:
        raise UsageError(f"There is nothing to plot: nobody has finished {results.plan.folder} yet.")
    figure = Figure((8, 1.3 + 0.42 * row_count(results)))
    draw(figure, results, Inks())
    with atomic(path) as partial:
        figure.savefig(partial, dpi=200)


def row_count(results: Results) -> int:
    return len(_rows(results, KINDS[results.kind].scales[0]))


def draw(figure: Figure, results: Results, inks: Inks) -> None:
    figure.clear()
    figure.set(facecolor=inks.paper)
    figure.set_layout_engine("constrained", w_pad=0.12, h_pad=0.08)
    scales = KINDS[results.kind].scales
    for axes, scale in zip(
        figure.subplots(1, len(scales), sharey=True, squeeze=False)[0], scales, strict=True
    ):
        _draw_scale(axes, results.kind, scale, inks)
        _draw_rows(axes, _rows(results, scale), inks)
    unit = "listener" if results.over_listeners else "recording"
    caption = "Share of right answers" if results.kind == ABX else "Mean"
    caption += " with its 95 % interval" + f"; each small dot is one {unit}" * (results.kind != ABX)
    figure.supxlabel(caption, color=inks.muted, fontsize=8.5)


def _rows(results: Results, scale: str) -> list[_Row]:
    if results.kind == ABX:
        return [
            _Row(f"{each.against} or {each.condition}", each.estimate, []) for each in results.comparisons
        ]
    if results.kind == PREFERENCE:
        return [
            _Row(
                f"{each.condition} against {each.against}",
                each.estimate,
                results.means(scale, each.condition, each.against),
            )
            for each in results.comparisons
        ]
    controls = results.plan.design.controls
    return [
        _Row(each.condition, each.estimate, results.means(scale, each.condition), each.condition in controls)
        for each in results.summaries
        if each.scale == scale
    ]


def _draw_scale(axes: Axes, kind: str, name: str, inks: Inks) -> None:
    scale = SCALES[name]
    margin = 0.03 * (scale.high - scale.low)
    axes.set(facecolor=inks.paper, xlim=(scale.low - margin, scale.high + margin), axisbelow=True)
    axes.spines[:].set_visible(False)
    axes.grid(axis="x", color=inks.line, linewidth=0.8)
    axes.tick_params(length=0, labelsize=9.5, labelcolor=inks.text)
    axes.tick_params("x", labelsize=9, labelcolor=inks.muted)
    if kind == ABX:
        axes.set_xticks(np.linspace(0, 1, 5), ["0 %", "25 %", "50 %", "75 %", "100 %"])
        words = {0.5: "Guessing", 0.94: "Always right"}
    elif kind == MUSHRA:
        axes.set_xticks(range(0, 101, 20))
        words = dict(zip(range(10, 100, 20), scale.labels, strict=True))
    else:
        axes.set_xticks(range(scale.low, scale.high + 1))
        words = {-2: "Worse", 0: "About the same", 2: "Better"} if kind == PREFERENCE else {3: scale.name}
    if kind in (ABX, PREFERENCE):
        axes.axvline((scale.low + scale.high) / 2, color=inks.muted, linewidth=1, linestyle=(0, (4, 3)))
    for place, word in words.items():
        above = axes.get_xaxis_transform()
        axes.text(place, 1.02, word, transform=above, ha="center", va="bottom", color=inks.text, fontsize=9.5)


def _draw_rows(axes: Axes, rows: list[_Row], inks: Inks) -> None:
    for place, row in enumerate(rows):
        ink, estimate = inks.muted if row.control else inks.accent, row.estimate
        scatter = place + 0.16 + 0.06 * (np.arange(len(row.values)) % 3)
        axes.plot(row.values, scatter, "o", color=ink, markersize=3.5, alpha=0.45, markeredgewidth=0)
        axes.plot(
            [estimate.low, estimate.high], [place] * 2, color=ink, linewidth=2.5, solid_capstyle="round"
        )
        axes.plot(estimate.value, place, "o", color=ink, markersize=9, markeredgecolor=inks.paper)
    names = [textwrap.fill(row.name, 42, max_lines=2, placeholder="…") for row in rows]
    axes.set_yticks(range(len(rows)), names, parse_math=False)
    axes.set_ylim(len(rows) - 0.4, -0.6)
