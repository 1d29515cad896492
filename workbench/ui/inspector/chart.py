"""A plot as plain data. `screen` and `paper` both draw it."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.project.recording import Range
from workbench.ui.theme import Colours


@dataclass(frozen=True)
class Style:
    width: float = 0.0  # of the line, in pixels; 0 draws none
    dashes: tuple[float, ...] = ()  # on and off, in widths
    symbol: str = ""  # "o", "s" or "d"
    size: float = 0.0
    hollow: bool = False
    filled: bool = False  # down to the foot of the plot
    opacity: float = 1.0


LINE, BOLD, FAINT = Style(1.0), Style(2.0), Style(1.0, opacity=0.4)
DASHED, DOTTED = Style(1.5, (4, 2)), Style(1.5, (1, 2))
AREA = Style(filled=True, opacity=0.2)
DOTS, PATH = Style(symbol="o", size=7), Style(1.0, symbol="o", size=5)
RING = Style(symbol="o", size=11, hollow=True)


@dataclass(frozen=True, eq=False)
class Series:
    """NaN leaves a gap. One without points keeps its place in the legend, and one without a name has none."""

    name: str
    ink: int | str  # a pane's place, or the name of one of the theme's colours
    style: Style
    x: NDArray[Any] = field(default_factory=lambda: np.zeros(0))
    y: NDArray[Any] = field(default_factory=lambda: np.zeros(0))

    def colour(self, theme: Colours) -> str:
        return theme.series[self.ink] if isinstance(self.ink, int) else getattr(theme, self.ink)


@dataclass(frozen=True)
class Axis:
    label: str  # with its unit
    range: Range = (0.0, 1.0)


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    x: Axis
    y: Axis
    series: list[Series] = field(default_factory=list)  # the last lies on top
    marker: float | None = None  # where on x the cursor is
    zoom: float = 1.0  # the share of x that is shown around it, until the user zooms
    square: bool = False  # both axes have one scale
    caption: str = ""
    excuse: str = ""  # why there is nothing to see

    def without(self, names: set[str]) -> "Chart":
        """A series without a name goes with the next that has one."""
        kept: list[Series] = []
        wanted = True
        for each in reversed(self.series):
            wanted = each.name not in names if each.name else wanted
            kept += [each] * wanted
        return replace(self, series=kept[::-1])

    def zoomed(self, share: float) -> "Chart":
        """With a share of the x axis, around the marker if there is one."""
        if self.marker is None:
            return self
        return replace(
            self, x=replace(self.x, range=around(self.marker, share * np.ptp(self.x.range), self.x.range))
        )


def around(centre: float, width: float, limits: Range) -> Range:
    """A range of up to that width, nearly centred. It moves in steps, so that an axis mostly rests."""
    width = min(width, limits[1] - limits[0])
    centre = round(4 * centre / width) * width / 4
    start = min(max(limits[0], centre - width / 2), limits[1] - width)
    return start, start + width
