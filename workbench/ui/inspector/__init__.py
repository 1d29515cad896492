"""The inspector: plots of what each method saw and did at one point."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QWidget

from workbench.ui.panes.overlays import Scene

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

_PIN_PX = 7


def install(window: "MainWindow") -> None:
    def make() -> QWidget:
        from workbench.ui.inspector.panel import Inspector

        return Inspector(window)

    action = window.add_dock("Inspector", make, "I")
    action.toggled.connect(window.stack.repaint_pointers)
    window.commands.tool("docks", action, "inspect", "Inspect")
    window.context.decorations.append(partial(_paint_pin, window))


def _paint_pin(window: "MainWindow", painter: QPainter, scene: Scene) -> None:
    pin = window.view.pin
    if pin and (window.dock("Inspector").isVisible() or "artifacts" in scene.pane.overlays):
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for pen in (QPen(QColor(0, 0, 0, 200), 4), QPen(QColor("white"), 1.8)):
            painter.setPen(pen)
            painter.drawEllipse(QPointF(scene.canvas.x(pin[0]), scene.canvas.y(pin[1])), _PIN_PX, _PIN_PX)
