"""What the panes share."""

from collections.abc import Callable
from dataclasses import dataclass, field

from PySide6.QtCore import QPointF, QSizeF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from workbench.project.tiles import Tiles
from workbench.ui.panes.canvas import Canvas
from workbench.ui.panes.gestures import Drag
from workbench.ui.panes.overlays import Scene
from workbench.ui.preferences import Preferences
from workbench.ui.session import Session
from workbench.ui.view_state import ViewState
from workbench.ui.workers import Workers


@dataclass
class Context:
    session: Session
    view: ViewState
    workers: Workers
    preferences: Preferences
    tiles: Tiles = field(default_factory=Tiles)
    # Asked first when the left button goes down on a pane; one that returns a drag takes over the mouse.
    tools: list[Callable[[Scene, QPointF], Drag | None]] = field(default_factory=list)
    # Painted over every pane each time the cursor or playhead moves, so they must be cheap.
    decorations: list[Callable[[QPainter, Scene], None]] = field(default_factory=list)

    def canvas(self, size: QSizeF, widget: QWidget) -> Canvas:
        view, mel = self.view.now, self.preferences.display.frequency == "mel"
        return Canvas(
            view.time, view.band, mel, max(1, size.width()), max(1, size.height()), widget.devicePixelRatioF()
        )
