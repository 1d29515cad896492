"""The artifact overlay."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from workbench.project.survey import Survey

if TYPE_CHECKING:
    from workbench.ui.panes.overlays import Scene

NAMES = ("Musical noise", "Lost speech", "Leftover noise")  # by kind
_INKS = ("#7dff5a", "#4cc9ff", "#ffe14d")
_INKS_ON_PALE = ("#00963c", "#0068e0", "#d9480f")
_INKS_ON_VIRIDIS = ("#ff8a3d", "#ff5cf0", "#ffffff")
_SMALLEST_PX = 7
_PIXELS_A_SPOT = 1500  # any more would hide the picture, so only the worst of each kind are drawn


def _inks(scene: "Scene") -> tuple[str, ...]:
    if scene.display.colours == "grey" or scene.pane.layer in ("difference", "phase"):
        return _INKS_ON_PALE
    return _INKS_ON_VIRIDIS if scene.display.colours == "viridis" else _INKS


def paint(painter: QPainter, scene: "Scene") -> None:
    survey, canvas, inks = Survey.of(scene.recording, scene.pane), scene.canvas, _inks(scene)
    if survey is None:
        return
    spots = survey.spots
    spots = spots[
        (spots["stop_s"] > canvas.time[0])
        & (spots["start_s"] < canvas.time[1])
        & (spots["high_hz"] > canvas.band[0])
        & (spots["low_hz"] < canvas.band[1])
    ]
    most = 1 + int(canvas.width * canvas.height / _PIXELS_A_SPOT)
    casing = QColor(255, 255, 255, 150) if inks is _INKS_ON_PALE else QColor(0, 0, 0, 150)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for kind in reversed(survey.kinds):
        ours = spots[spots["kind"] == kind]
        ours = ours[np.argsort(ours["weight"])[-most:]]
        left, right = (canvas.x(ours[edge]).clip(-20, canvas.width + 20) for edge in ("start_s", "stop_s"))
        top, bottom = (canvas.y(ours[edge]) for edge in ("high_hz", "low_hz"))
        width, height = np.maximum(right - left, _SMALLEST_PX), np.maximum(bottom - top, _SMALLEST_PX)
        boxes = np.column_stack([(left + right - width) / 2, (top + bottom - height) / 2, width, height])
        for pen in (QPen(casing, 2.6), QPen(QColor(inks[kind]), 1.2)):
            painter.setPen(pen)
            for box in boxes.tolist():
                painter.drawRect(QRectF(*box)) if kind else painter.drawEllipse(QRectF(*box))


def legend(scene: "Scene") -> list[tuple[str, str]]:
    survey = Survey.of(scene.recording, scene.pane)
    if survey is None:
        return []
    if scene.canvas.titled:  # a figure has one legend for all its panes
        return [(_inks(scene)[kind], NAMES[kind]) for kind in survey.kinds]
    counts, more = np.bincount(survey.spots["kind"], minlength=len(NAMES)), "" if survey.finished else "…"
    return [(_inks(scene)[kind], f"{NAMES[kind]} {counts[kind]}{more}") for kind in survey.kinds]
