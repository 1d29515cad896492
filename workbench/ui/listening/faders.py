"""MUSHRA's panel: a fader for each stimulus, over the five bands of the scale."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from workbench.listening.audition import Audition
from workbench.listening.kinds import SCALES
from workbench.ui.listening.panels import Key, Panel
from workbench.ui.theme import colours

SCALE = SCALES["MUSHRA"]
KNOB_WIDTH, KNOB_HEIGHT = 42, 24
STEPS = {Key.Key_Up: 5, Key.Key_Down: -5, Key.Key_PageUp: 20, Key.Key_PageDown: -20}
STEPS |= {Key.Key_Plus: 1, Key.Key_Equal: 1, Key.Key_Minus: -1, Key.Key_Home: 100, Key.Key_End: -100}
CENTRE = Qt.AlignmentFlag.AlignCenter


class Fader(QWidget):
    """A press on one that is not active asks for its stimulus and moves nothing."""

    wanted = Signal()
    moved = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=f"Rating of {name}", minimumHeight=190, minimumWidth=KNOB_WIDTH + 4)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.value: int | None = None
        self.active = self._held = False

    def present(self, value: int | None, active: bool) -> None:
        if (value, active) != (self.value, self.active):
            self.value, self.active = value, active
            self.update()

    def y_of(self, value: float) -> float:
        return KNOB_HEIGHT / 2 + 4 + (1 - value / SCALE.high) * (self.height() - KNOB_HEIGHT - 8)

    def paintEvent(self, event: QPaintEvent) -> None:
        ink, middle = colours(), self.width() / 2
        strong = QColor(ink.accent if self.active else ink.muted)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for colour, top in ((strong if self.active else QColor(ink.line), 100), (strong, self.value)):
                if top:
                    width = 4 if top == self.value else 2 if self.active else 4
                    painter.setPen(QPen(colour, width, c=Qt.PenCapStyle.RoundCap))
                    painter.drawLine(QPointF(middle, self.y_of(0)), QPointF(middle, self.y_of(top)))
            if self.value is not None:
                knob = QRectF(0, 0, KNOB_WIDTH, KNOB_HEIGHT)
                knob.moveCenter(QPointF(middle, self.y_of(self.value)))
                painter.setPen(strong)
                painter.setBrush(strong if self.active else QColor(ink.raised))
                painter.drawRoundedRect(knob, 6, 6)
                painter.setPen(QColor(ink.on_accent if self.active else ink.text))
                painter.drawText(knob, CENTRE, str(self.value))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = self.active
        self.mouseMoveEvent(event) if self._held else self.wanted.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held and self.active:
            share = (event.position().y() - self.y_of(0)) / (self.y_of(SCALE.high) - self.y_of(0))
            self.moved.emit(round(share * SCALE.high))


class FaderPanel(Panel):
    """The open reference is the last stimulus, and has no fader."""

    hint = "R, 1–9, ← →: play   ·   ↑ ↓ + −: rate   ·   Home: 100"

    def __init__(self, audition: Audition, values: list[int | None]) -> None:
        numbers = [str(number + 1) for number in range(len(values))]
        super().__init__(audition, [*numbers, "Reference"], values)
        self.faders = [Fader(number) for number in numbers]
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(8)
        grid.addWidget(self.players[-1], 1, 0)
        self.players[-1].setFixedWidth(160)
        for index, fader in enumerate(self.faders):
            fader.wanted.connect(partial(self.play_wanted.emit, index))
            fader.moved.connect(self.rate)
            grid.addWidget(fader, 0, index + 1)
            grid.addWidget(self.players[index], 1, index + 1)
            grid.setColumnStretch(index + 1, 1)
        for player in self.players:
            player.setFixedHeight(48)
        self._play_with([Key.Key_1 + index for index in range(min(len(values), 9))])
        self.keys |= dict.fromkeys((Key.Key_R, Key.Key_0), partial(self.play_wanted.emit, len(values)))
        self.keys |= {Key.Key_Left: partial(self._move, -1), Key.Key_Right: partial(self._move, 1)}
        self.keys |= {key: partial(self._nudge, step) for key, step in STEPS.items()}

    def rate(self, value: int) -> None:
        """Only the stimulus that was chosen last, and only once it has been heard."""
        index = self.audition.current
        if index is not None and index < len(self.values) and self.audition.heard(index):
            self.values[index] = min(max(SCALE.low, value), SCALE.high)
            self.changed.emit()

    def refresh(self) -> None:
        super().refresh()
        for index, fader in enumerate(self.faders):
            fader.present(self.values[index], index == self.audition.current)

    def _move(self, direction: int) -> None:
        current = -1 if self.audition.current is None else self.audition.current
        self.play_wanted.emit((current + direction) % len(self.players))

    def _nudge(self, step: int) -> None:
        value = [*self.values, None][self.audition.current or 0]
        self.rate((SCALE.high // 2 if value is None else value) + step)

    def paintEvent(self, event: QPaintEvent) -> None:
        ink, first, band = colours(), self.faders[0], SCALE.high // len(SCALE.labels)
        left, right = first.x(), Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            for number, name in enumerate(SCALE.labels):
                top, bottom = (round(first.y() + first.y_of(band * edge)) for edge in (number + 1, number))
                painter.fillRect(left, top + 1, self.width() - left, bottom - top - 2, QColor(ink.panel))
                painter.setPen(QColor(ink.text))
                painter.drawText(QRectF(0, top, left - 44, bottom - top), right, name)
            painter.setPen(QColor(ink.muted))
            for value in range(0, SCALE.high + 1, band):
                painter.drawText(
                    QRectF(0, first.y() + first.y_of(value) - 10, left - 8, 20), right, str(value)
                )
