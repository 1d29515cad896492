"""What can be drawn over a pane. A new overlay is one row of `OVERLAYS`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from workbench.project import raster
from workbench.project.pane import Pane
from workbench.project.pictures import LEVEL
from workbench.project.recording import Range, Recording
from workbench.ui.panes import spots
from workbench.ui.panes.canvas import Canvas
from workbench.ui.panes.indexed import draw_indexed
from workbench.ui.panes.segments import draw_segments
from workbench.ui.panes.shading import Shading
from workbench.ui.preferences import Display

_CLOSEST_HARMONICS_PX = 4
_HARMONICS_RANGE_DB = 50
_INKS = {  # of pitch and harmonics: colours that each map lacks
    "viridis": ("#ffffff", "#ff6ec7"),
    "grey": ("#2f8bff", "#ff3b30"),
}


@dataclass(frozen=True)
class Scene:
    """All that is needed to draw one pane, on screen or on paper."""

    recording: Recording
    pane: Pane
    canvas: Canvas
    display: Display

    @property
    def inks(self) -> tuple[str, str]:
        return _INKS.get(self.display.colours, ("#ffffff", "#3df2e0"))

    @property
    def pitch_axis(self) -> Range | None:
        """The range of the right-hand axis, if the pane draws pitch."""
        result = self.recording.result_with("pitch", self.pane) if "pitch" in self.pane.overlays else None
        if result is None:
            return None
        return 0.0, max(400.0, 100 * np.ceil(result.highest_pitch / 100))


@dataclass(frozen=True)
class Overlay:
    title: str
    help: str
    paint: Callable[[QPainter, Scene], None]
    legend: Callable[[Scene], list[tuple[str, str]]]  # colours and their meanings


def _paint_pitch(painter: QPainter, scene: Scene) -> None:
    result, canvas = scene.recording.result_with("pitch", scene.pane), scene.canvas
    if result is None or scene.pitch_axis is None:
        return
    times = result.frame_times(*canvas.time, most=int(canvas.width / 2))
    hz = result.trace("pitch", scene.recording.view.channel, times)
    x, y = canvas.x(times), canvas.height * (1 - hz / scene.pitch_axis[1])
    joined = np.abs(np.diff(np.log(hz))) < 0.3  # NaN is a gap, and so is a leap
    casing = QColor(255, 255, 255, 200) if scene.display.colours == "grey" else QColor(0, 0, 0, 200)
    for colour, width in ((casing, 3.8), (QColor(scene.inks[0]), 1.8)):
        painter.setPen(QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.SquareCap))
        draw_segments(painter, x, y, joined)


def _paint_harmonics(painter: QPainter, scene: Scene) -> None:
    """As an image, which costs the same at any zoom: tens of thousands of lines would not."""
    result, canvas = scene.recording.result_with("harmonics", scene.pane), scene.canvas
    if result is None:
        return
    channel, (width, height) = scene.recording.view.channel, canvas.device_size
    frames = result.frame_times(*canvas.time, most=width)
    times = canvas.seconds((np.arange(width) + 0.5) / canvas.ratio)
    f0 = np.interp(times, frames, result.trace("pitch", channel, frames))
    columns = np.flatnonzero(f0 > 0)
    if not len(columns):
        return
    nearest = np.interp(times[columns], frames, np.arange(len(frames))).round().astype(int)
    means, typical = result.trace("harmonics", channel, frames[nearest]), f0[columns].mean()
    orders = np.arange(1, means.shape[1] + 1)
    apart = canvas.y(typical * orders) - canvas.y(typical * (orders + 1))
    drawn = orders % 2 ** np.ceil(np.log2(np.maximum(1, _CLOSEST_HARMONICS_PX / apart))) == 0
    rows = canvas.y(f0[columns, None] * orders[drawn]) * canvas.ratio - 0.5
    full_db = Shading.of(LEVEL, scene.recording, scene.display).shown[1] - 10
    strengths = 1 + (20 * np.log10(2 * np.abs(means[:, drawn]) + 1e-12) - full_db) / _HARMONICS_RANGE_DB
    opacity = np.zeros((height, width), np.uint8)
    rows, strengths = (np.ascontiguousarray(each, np.float32) for each in (rows, np.minimum(strengths, 1)))
    raster.draw_lines(columns, rows, strengths, float(canvas.ratio), opacity)
    ink = QColor(scene.inks[1]).rgb() & 0xFFFFFF
    table = [alpha << 24 | ink for alpha in range(256)]
    draw_indexed(painter, QRectF(0, 0, canvas.width, canvas.height), opacity, table)


def _legend(trace: str, ink: int, meaning: str) -> Callable[[Scene], list[tuple[str, str]]]:
    return lambda scene: (
        [(scene.inks[ink], meaning)] if scene.recording.result_with(trace, scene.pane) else []
    )


OVERLAYS = {
    "harmonics": Overlay(
        "Harmonic means",
        "M-SD's prior: each harmonic at its frequency, bolder where its amplitude is larger",
        _paint_harmonics,
        _legend("harmonics", 1, "Harmonic means"),
    ),
    "pitch": Overlay(
        "Pitch track",
        "The pitch that M-SD used, on its own axis at the right",
        _paint_pitch,
        _legend("pitch", 0, "Pitch (right axis)"),
    ),
    "artifacts": Overlay(
        "Artifacts",
        "Rings mark musical noise; with a reference, boxes mark lost speech and leftover noise",
        spots.paint,
        spots.legend,
    ),
}
