"""Axes, painted in the painter's pen around a picture whose top left is the origin."""

import math
from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QFont, QPainter

from workbench.project.recording import Range
from workbench.ui.panes.canvas import Canvas
from workbench.ui.panes.shading import Shading
from workbench.ui.widgets import clock

LEFT, RIGHT = 52, 46  # the margins of every pane, whatever its labels, so that their pictures line up
_CLOCK_STEPS = (15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400, 43200)
_Align = Qt.AlignmentFlag


def small(font: QFont) -> QFont:
    smaller = QFont(font)
    smaller.setPointSizeF(font.pointSizeF() * 0.85)
    return smaller


def round_step(at_least: float) -> float:
    decade = 10 ** math.floor(math.log10(at_least))
    return next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= at_least)


def multiples(span: Range, step: float) -> list[float]:
    return [
        index * step
        for index in range(math.ceil(span[0] / step - 1e-9), math.floor(span[1] / step + 1e-9) + 1)
    ]


def by_the_clock(canvas: Canvas) -> bool:
    """Whether times are written as minutes and seconds."""
    return canvas.time[1] > 61


def paint_time_axis(painter: QPainter, canvas: Canvas) -> None:
    """Below y = 0."""
    gap = 44 if canvas.titled and not by_the_clock(canvas) else 78
    at_least = (canvas.time[1] - canvas.time[0]) * gap / canvas.width
    step = round_step(at_least) if at_least <= 10 else next((s for s in _CLOCK_STEPS if s >= at_least), 86400)
    decimals = max(0, -math.floor(math.log10(step)))
    for seconds in multiples(canvas.time, step):
        x = canvas.x(seconds)
        painter.drawLine(QLineF(x, 0, x, 4))
        plain = f"{seconds:.{decimals}f}" + ("" if canvas.titled else " s")
        text = clock(seconds, decimals) if by_the_clock(canvas) else plain
        painter.drawText(QRectF(x - 50, 5, 100, 16), _Align.AlignHCenter | _Align.AlignTop, text)


def paint_frequency_axis(painter: QPainter, canvas: Canvas) -> None:
    low, high = canvas.band
    step = round_step((high - low) * 19 / max(canvas.height, 38))  # a low pane needs two labels too
    ticks = multiples(canvas.band, step)
    if canvas.mel:  # round values first, then finer ones wherever there is room
        ticks += [
            hz
            for finer in (2, 10)
            for hz in multiples(canvas.band, round_step(step / finer))
            if hz < 5 * step / finer
        ]
    labelled = [
        (canvas.y(hz), f"{hz / 1000:g} kHz" if step >= 500 and hz >= 1000 else f"{hz:g} Hz") for hz in ticks
    ]
    if canvas.titled:
        labelled = [(canvas.y(hz), f"{hz / 1000:g}") for hz in ticks]
    _paint_ticks(painter, 0, -1, canvas.height, labelled, canvas.titled)


def paint_value_axis(
    painter: QPainter, x: float, height: float, span: Range, unit: str, gap: int = 24, titled: bool = False
) -> None:
    """To the right of `x`, with the unit on the highest label unless a title gives it."""
    unit = "" if titled else unit
    values = multiples(span, round_step((span[1] - span[0]) * gap / max(height, 2 * gap)))[::-1]
    texts = [f"{value:g} {unit if value == values[0] else ''}".replace("-", "−").strip() for value in values]
    _paint_ticks(painter, x, 1, height, zip(np.interp(values, span, (height, 0)), texts, strict=True), titled)


def paint_colour_bar(painter: QPainter, height: float, shading: Shading) -> None:
    shading.paint_bar(painter, QRectF(0, 0, 10, height))
    paint_value_axis(painter, 10, height, shading.shown, shading.scale.unit, gap=34)


def paint_upright(painter: QPainter, x: float, height: float, text: str, short: str | None = None) -> None:
    """The title of an axis, reading upwards. `short` is for when it does not fit."""
    metrics = painter.fontMetrics()
    fits = short is None or metrics.horizontalAdvance(text) <= height + 8
    painter.save()
    painter.translate(x, height / 2)
    painter.rotate(-90)
    painter.drawText(
        QRectF(-200, 0, 400, metrics.height() + 2), _Align.AlignCenter, text if fits else short or ""
    )
    painter.restore()


def _paint_ticks(
    painter: QPainter, x: float, side: int, height: float, ticks: Iterable[tuple[float, str]], roomy: bool
) -> None:
    """Unless it is roomy, labels stay within the height. One that would touch another is left out."""
    line = painter.fontMetrics().height()
    taken: list[float] = []
    for y, text in ticks:
        top = y - line / 2 if roomy else min(max(y - line / 2, -1), height - line + 1)
        y = y if roomy else min(y, height - 1)
        if all(abs(top - other) >= line for other in taken):
            taken.append(top)
            painter.drawLine(QLineF(x, y, x + 3 * side, y))
            left, align = (x + 5, _Align.AlignLeft) if side > 0 else (x - 86, _Align.AlignRight)
            painter.drawText(QRectF(left, top, 80, line), align | _Align.AlignVCenter, text)
