"""Where a trial is played and answered. Panels know buttons and values, never conditions."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from workbench.listening.audition import Audition
from workbench.listening.kinds import SCALES
from workbench.ui.icons import decorate
from workbench.ui.listening.look import centred, column, quiet_button, row
from workbench.ui.widgets import set_on

Key = Qt.Key
Keys = dict[int, Callable[[], object]]


class Panel(QWidget):
    play_wanted = Signal(int)
    changed = Signal()
    hint = ""  # its keys, in words

    def __init__(self, audition: Audition, names: Sequence[str], values: list[int | None]) -> None:
        super().__init__()
        self.audition, self.names, self.values = audition, names, values
        self.players = [
            quiet_button(f" {name}", partial(self.play_wanted.emit, index), "stimulus")
            for index, name in enumerate(names)
        ]
        self.keys: Keys = {}

    @property
    def unheard(self) -> list[str]:
        return [name for index, name in enumerate(self.names) if not self.audition.heard(index)]

    def refresh(self) -> None:
        for index, player in enumerate(self.players):
            sounding = self.audition.playing and index == self.audition.current
            if player.property("on") != sounding:
                decorate(player, *(("speaker", "on_accent") if sounding else ("play", "muted")))
                set_on(player, sounding)

    def _play_with(self, keys: Sequence[int]) -> None:
        self.keys |= {key: partial(self.play_wanted.emit, index) for index, key in enumerate(keys)}


class ChoicePanel(Panel):
    """One answer from a few: ABX, preference and P.835."""

    def __init__(self, audition: Audition, scale_name: str, values: list[int | None]) -> None:
        names = {"ABX": ["A", "B", "X"], "CCR": ["First", "Second"]}.get(scale_name, ["Sample"])
        super().__init__(audition, names, values)
        scale = self._scale = SCALES[scale_name]
        self.answers: dict[int, QPushButton] = {}
        for value, text in enumerate(scale.labels, scale.low):
            answer = self.answers[value] = quiet_button("", partial(self.choose, value), "answer")
            answer.setCheckable(True)
            answer.setAccessibleName(text)
            answer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            number = f"{value:+d}".replace("-", "−") if value and scale.low < 0 else str(value)
            lines = (
                [centred(text, "strong")]
                if scale_name == "ABX"
                else [centred(number, "strong"), centred(text)]
            )
            column(answer, *lines, spacing=0, margin=8).setStretch(1, 1)
            answer.setFixedHeight(self.fontMetrics().lineSpacing() * (2 if scale_name == "ABX" else 4) + 22)
            answer.setMaximumWidth(226)
        for player in self.players:
            player.setFixedSize(148, 92)
        players, answers = row(None, *self.players, None, spacing=14), row(None, *self.answers.values(), None)
        for index in range(len(self.answers)):
            answers.setStretch(index + 1, 1000)
        column(self, players, answers, spacing=36).setContentsMargins(0, 20, 0, 0)
        self._bind(scale_name)

    def _bind(self, scale_name: str) -> None:
        self.keys |= {Key.Key_Left: partial(self._step, -1), Key.Key_Right: partial(self._step, 1)}
        digits = [Key.Key_0 + number for number in range(1, 6)]
        if scale_name == "ABX":
            self._play_with([Key.Key_A, Key.Key_B, Key.Key_X])
            self._play_with(digits[:3])
            self.hint = "A, B, X: play   ·   ←: X is A   ·   →: X is B"
        elif scale_name == "CCR":
            self._play_with(digits[:2])
            self.keys[Key.Key_0] = partial(self.choose, 0)
            self.hint = "1, 2: play   ·   ← → 0: rate"
        else:
            self.keys |= {key: partial(self.choose, value) for value, key in enumerate(digits, 1)}
            self.hint = "1–5: rate"

    def choose(self, value: int) -> None:
        if not self.unheard:
            self.values = [value]
        self.changed.emit()

    def _step(self, direction: int) -> None:
        low, high = self._scale.low, self._scale.high
        start = (low + high) / 2 if self.values[0] is None else self.values[0]
        self.choose(round(min(max(low, start + direction), high)))

    def refresh(self) -> None:
        super().refresh()
        for value, answer in self.answers.items():
            answer.setEnabled(not self.unheard)
            answer.setChecked(value == self.values[0])
