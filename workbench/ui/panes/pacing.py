"""Laying out the panes, drawing each picture and painting the window take too long for one go."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from workbench.ui.turns import make_way

_STEP_S = 0.05  # the longest that one should take
_MOST_STEPS = 10  # or a drag could put the paint off for good


class Pacer(QObject):
    """Makes a step of each, and input is answered in between. The screen changes only in the last."""

    def __init__(self, widget: QWidget, draw_one: Callable[[], bool]) -> None:
        """`draw_one` says whether there was a picture left to draw."""
        super().__init__(widget)
        self._widget, self._draw_one, self._steps = widget, draw_one, 0
        self._timer = QTimer(self, singleShot=True, interval=1)  # 0 would go ahead of the input
        self._timer.timeout.connect(self._step)

    def start(self) -> None:
        make_way(_STEP_S)
        if self._steps < _MOST_STEPS and not self._timer.isActive():
            self._widget.window().installEventFilter(self)
            self._timer.start()

    def _step(self) -> None:
        make_way(_STEP_S)
        self._steps += 1
        self._timer.start()  # first, so that an error in drawing cannot leave the window unpainted
        if self._steps > _MOST_STEPS or not self._draw_one():
            self._timer.stop()
            QCoreApplication.postEvent(self._widget.window(), QEvent(QEvent.Type.UpdateRequest), -1)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.UpdateRequest:
            return False
        if not self._timer.isActive():
            self._steps = 0
            watched.removeEventFilter(self)
        return self._timer.isActive()
