"""Draws a chart for print: one column of a journal's page, on white."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.files import atomic
from workbench.project.recording import Range
from workbench.ui.inspector.chart import Chart, Series
from workbench.ui.theme import LIGHT

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

KINDS = {".pdf": "PDF", ".svg": "SVG", ".png": "PNG"}
_POINTS_A_PIXEL = 0.7
_SETTINGS = {
    "font.size": 8,
    "axes.linewidth": 0.6,
    "axes.formatter.useoffset": False,
    "text.parse_math": False,  # a pane's name may hold dollar signs
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.fonttype": "none",
    "legend.columnspacing": 1.0,
    "savefig.dpi": 400,
}
_drawing = threading.Lock()  # matplotlib's settings are global


def write(chart: Chart, path: Path) -> None:
    import matplotlib.style
    from matplotlib.figure import Figure

    with _drawing, matplotlib.style.context(["default", _SETTINGS]), atomic(path) as partial:
        names = [each.name for each in chart.series if each.name and len(each.x)]
        columns = max(1, min(3, 66 // (8 + max(map(len, names), default=0))))
        height = (3.5 if chart.square else 2.6) + 0.16 * -(-len(names) // columns)
        figure = Figure((3.5, height), layout="constrained", facecolor="white")
        axes = figure.subplots()
        x, y = _equal(chart.x.range, chart.y.range) if chart.square else (chart.x.range, chart.y.range)
        axes.set(xlabel=chart.x.label, xlim=x, ylabel=chart.y.label, ylim=y)
        axes.set_title("\n".join(filter(None, (chart.title, chart.caption))), fontsize=8)
        axes.set_aspect("equal" if chart.square else "auto")
        axes.grid(color="0.92", linewidth=0.5)
        axes.set_axisbelow(True)
        if chart.marker is not None:
            axes.axvline(chart.marker, color="0.5", linewidth=0.5)
        drawn = [(_draw(axes, each, chart.y.range[0]), each.name) for each in chart.series if len(each.x)]
        if named := [each for each in drawn if each[1]]:
            figure.legend(
                *zip(*named, strict=True),
                loc="outside lower center",
                ncols=columns,
                frameon=False,
                fontsize=7,
            )
        figure.savefig(partial, format=path.suffix[1:].lower())


def _equal(*ranges: Range) -> list[Range]:
    half = max(high - low for low, high in ranges) / 2
    return [(sum(each) / 2 - half, sum(each) / 2 + half) for each in ranges]


def _draw(axes: "Axes", series: Series, foot: float) -> "Artist":
    style, colour = series.style, series.colour(LIGHT)
    if style.filled:
        return axes.fill_between(
            series.x, series.y.clip(foot), foot, color=colour, alpha=style.opacity, linewidth=0
        )
    return axes.plot(
        series.x,
        series.y,
        color=colour,
        alpha=style.opacity,
        linewidth=style.width * _POINTS_A_PIXEL,
        linestyle=(0, style.dashes) if style.dashes else "-" if style.width else "none",
        marker={"d": "D"}.get(style.symbol, style.symbol),
        markersize=style.size * _POINTS_A_PIXEL * (0.7 if style.symbol == "d" else 1),
        markerfacecolor="none" if style.hollow else colour,
        markeredgewidth=float(style.hollow),
    )[0]
