"""Laying out the panes, drawing their pictures and painting the window take too long for one go."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from workbench.ui.turns import make_way

_STEP_S = 0.05  # the longest that one should take
_MOST_STEPS = 4  # or a drag could put the paint off for good


class Pacer(QObject):
    """Makes three steps of it, and input is answered in between. The screen changes only in the last."""

    def __init__(self, widget: QWidget, draw: Callable[[], None]) -> None:
        super().__init__(widget)
        self._widget, self._draw = widget, draw
        self._steps, self._drawn = 0, False
        self._timer = QTimer(self, singleShot=True, interval=1)  # 0 would go ahead of the input
        self._timer.timeout.connect(self._step)

    def laid_out(self) -> None:
        make_way(_STEP_S)
        if self._steps < _MOST_STEPS:
            self._drawn = False
            self._widget.window().installEventFilter(self)
            self._timer.start()

    def _step(self) -> None:
        make_way(_STEP_S)
        self._steps += 1
        if self._drawn:
            QCoreApplication.postEvent(self._widget.window(), QEvent(QEvent.Type.UpdateRequest), -1)
        else:
            self._drawn = True
            try:
                self._draw()
            finally:
                self._timer.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.UpdateRequest:
            return False
        if not self._timer.isActive():
            self._steps = 0
            watched.removeEventFilter(self)
        return self._timer.isActive()
