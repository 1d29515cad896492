"""Paints one pane. The screen and exported figures share this."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, qGray

from workbench.project.layers import LAYERS
from workbench.project.tiles import Sheet
from workbench.ui.panes.axes import paint_frequency_axis, paint_value_axis
from workbench.ui.panes.overlays import OVERLAYS, Scene
from workbench.ui.panes.shading import Shading

_SWATCH, _GAP = 20, 12


def paint_pane(painter: QPainter, scene: Scene, sheet: Sheet | None, ink: QColor) -> None:
    """The picture has its top left at the origin, and the axes lie beside it."""
    paint_picture(painter, scene, sheet)
    paint_axes(painter, scene, ink)


def paint_picture(painter: QPainter, scene: Scene, sheet: Sheet | None) -> None:
    canvas = scene.canvas
    painter.save()
    painter.setClipRect(QRectF(0, 0, canvas.width, canvas.height))
    if sheet:
        Shading.of(sheet.scale, scene.recording, scene.display).paint(painter, canvas, sheet)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for name, overlay in OVERLAYS.items():
            if name in scene.pane.overlays:
                overlay.paint(painter, scene)
    painter.restore()


def paint_axes(painter: QPainter, scene: Scene, ink: QColor) -> None:
    canvas = scene.canvas
    painter.setPen(ink)
    paint_frequency_axis(painter, canvas)
    if scene.pitch_axis:
        paint_value_axis(painter, canvas.width, canvas.height, scene.pitch_axis, "Hz", titled=canvas.titled)


def title(scene: Scene) -> str:
    pane = scene.pane
    layer = f"Difference from {scene.recording.label(pane.other)}" if pane.other else LAYERS[pane.layer].title
    return pane.title if pane.layer == "result" else f"{pane.title}: {layer[0].lower()}{layer[1:]}"


def legend_width(metrics: QFontMetrics, entries: list[tuple[str, str]]) -> int:
    return sum(_SWATCH + 4 + metrics.horizontalAdvance(text) + _GAP for _, text in entries)


def paint_legend(painter: QPainter, entries: list[tuple[str, str]], height: float) -> None:
    """In one row from the origin, which is moved on to the row's end."""
    for colour, text in entries:
        ground = "#1a1030" if qGray(QColor(colour).rgb()) > 130 else "#e8e8e8"
        painter.fillRect(QRectF(0, height // 2 - 4, _SWATCH, 8), QColor(ground))
        painter.fillRect(QRectF(2, height // 2 - 1, _SWATCH - 4, 2), QColor(colour))
        painter.drawText(QRectF(_SWATCH + 4, 0, 400, height), Qt.AlignmentFlag.AlignVCenter, text)
        painter.translate(legend_width(painter.fontMetrics(), [(colour, text)]), 0)


def legend(scene: Scene) -> list[tuple[str, str]]:
    shown = (overlay for name, overlay in OVERLAYS.items() if name in scene.pane.overlays)
    return [entry for overlay in shown for entry in overlay.legend(scene)]
