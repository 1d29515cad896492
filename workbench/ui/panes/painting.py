"""Paints one pane. The screen and exported figures share this."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from workbench.project.tiles import Sheet
from workbench.ui.panes.axes import paint_frequency_axis, paint_value_axis
from workbench.ui.panes.overlays import OVERLAYS, Scene
from workbench.ui.panes.shading import Shading


def paint_pane(painter: QPainter, scene: Scene, sheet: Sheet | None, ink: QColor) -> None:
    """The picture has its top left at the origin, and the axes lie beside it."""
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
    painter.setPen(ink)
    paint_frequency_axis(painter, canvas)
    if scene.pitch_axis:
        paint_value_axis(painter, canvas.width, canvas.height, scene.pitch_axis, "Hz")


def legend(scene: Scene) -> list[tuple[str, str]]:
    shown = (overlay for name, overlay in OVERLAYS.items() if name in scene.pane.overlays)
    return [entry for overlay in shown for entry in overlay.legend(scene)]
