"""The position and the loop. It draws no waveform, which would tell the stimuli apart."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.listening.audition import Audition
from workbench.ui.theme import colours

INSET, DRAG = 7, 4  # pixels


class Timeline(QWidget):
    sought = Signal(int)
    region_chosen = Signal(int, int)

    def __init__(self, audition: Audition) -> None:
        super().__init__()
        self._audition = audition
        self._drag: tuple[float, float] | None = None
        self.setFixedHeight(28)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setEnabled(not audition.whole)
        self.setToolTip("" if audition.whole else "Click to go there; drag to loop a part")

    def paintEvent(self, event: QPaintEvent) -> None:
        ink, audition, middle = colours(), self._audition, self.height() / 2
        left, right = sorted(self._drag or map(self._x, audition.region))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._drag or audition.region != (0, audition.frames):
                painter.setPen(QColor(ink.accent))
                painter.setBrush(QColor(ink.tint))
                painter.drawRoundedRect(QRectF(left, 2.5, right - left, self.height() - 5), 4, 4)
            painter.setPen(Qt.PenStyle.NoPen)
            playhead, start = self._x(audition.position), self._x(audition.region[0])
            for colour, first, last in (
                (ink.line, INSET, self.width() - INSET),
                (ink.accent, start, playhead),
            ):
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(QRectF(first, middle - 2, max(0, last - first), 4), 2, 2)
            painter.drawEllipse(QPointF(playhead, middle), 6, 6)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._drag = (event.position().x(),) * 2

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._drag = (self._drag[0], event.position().x())
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            left, right = sorted((self._drag[0], event.position().x()))
            self._drag = None
            if right - left < DRAG:
                self.sought.emit(self._frame(left))
            else:
                self.region_chosen.emit(self._frame(left), self._frame(right))

    def _x(self, frame: int) -> float:
        return INSET + frame / self._audition.frames * (self.width() - 2 * INSET)

    def _frame(self, x: float) -> int:
        frames = self._audition.frames
        return min(max(0, round((x - INSET) / (self.width() - 2 * INSET) * frames)), frames - 1)
