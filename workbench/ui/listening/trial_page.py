"""One trial."""

import time
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent

from workbench.listening.audition import Audition
from workbench.listening.kinds import SCALES
from workbench.listening.sitting import Answer
from workbench.ui.icons import decorate
from workbench.ui.listening.faders import FaderPanel
from workbench.ui.listening.look import centred, fill_page, quiet_button, row, text_field
from workbench.ui.listening.pages import PlayingPage
from workbench.ui.listening.panels import ChoicePanel, Key, Panel
from workbench.ui.widgets import label

WIDE = 900


class TrialPage(PlayingPage):
    drafted = Signal(list)  # the values so far

    def __init__(self, audition: Audition, scale: str, values: list[int | None]) -> None:
        super().__init__("Next", audition)
        self._opened = time.monotonic()
        self.panel: Panel = (
            FaderPanel(audition, values) if scale == "MUSHRA" else ChoicePanel(audition, scale, values)
        )
        self.comment = text_field("Comment (optional)", 2000)
        self.loop = quiet_button("", self.acting(lambda: audition.set_looping(not audition.looping)))
        self.loop.setCheckable(True)
        self.loop.setAccessibleName("Loop")
        decorate(self.loop, "loop")
        self.lacking = label(kind="muted")
        self.lacking.setMinimumWidth(240)
        self.lacking.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._drafting = QTimer(self, interval=250, singleShot=True)
        self._drafting.timeout.connect(self.keep_draft)
        self.panel.play_wanted.connect(self.choose)
        self.panel.changed.connect(self._changed)
        self.keys |= self.panel.keys | {Key.Key_C: self.comment.setFocus}
        hints, transport = [self.panel.hint, "Space: play or pause"], row(self.play, self.timeline)
        if not audition.whole:
            self._allow_loops()
            hints.append("[ ]: loop a part")
            transport.addWidget(self.loop)
        asked = (centred(SCALES[scale].question, "title"), self.panel)
        fill_page(
            self,
            WIDE,
            *(asked if scale == "MUSHRA" else (None, *asked, None)),
            transport,
            row(self.comment, self.lacking, self.onward),
            centred("   ·   ".join([*hints, "Enter: next"]), "muted"),
        )
        self.tick()

    @property
    def answer(self) -> Answer:
        values = tuple(value for value in self.panel.values if value is not None)
        return Answer(values, round(time.monotonic() - self._opened, 3), self.comment.text().strip())

    def choose(self, index: int) -> None:
        self.acting(partial(self.audition.choose, index))()

    def keep_draft(self) -> None:
        self.drafted.emit(self.panel.values)

    def tick(self) -> None:
        super().tick()
        self.panel.refresh()
        self.loop.setChecked(self.audition.looping)
        self.lacking.setText(self._lacking())
        self.onward.setEnabled(not self.lacking.text())

    def leave(self) -> None:
        super().leave()
        self._drafting.stop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Esc and Enter end a comment, so that the keys play and answer again."""
        if not self.comment.hasFocus():
            super().keyPressEvent(event)
        elif event.key() == Key.Key_Escape:
            self.setFocus()
        elif event.key() in (Key.Key_Return, Key.Key_Enter):
            self.setFocus()
            super().keyPressEvent(event)

    def _allow_loops(self) -> None:
        audition = self.audition
        self.keys |= {
            Key.Key_L: self.loop.click,
            Key.Key_BracketLeft: lambda: self._set_region(audition.position, audition.region[1]),
            Key.Key_BracketRight: lambda: self._set_region(audition.region[0], audition.position),
            Key.Key_Backspace: lambda: self._set_region(0, audition.frames),
        }

    def _lacking(self) -> str:
        unheard, values = self.panel.unheard, self.panel.values
        if unheard and self.audition.whole:
            return "Listen to the end"
        if unheard:
            return f"Still to hear: {_some(unheard)}"
        if None not in values:
            return ""
        unrated = [name for name, value in zip(self.panel.names, values, strict=False) if value is None]
        return f"Still to rate: {_some(unrated)}" if len(values) > 1 else "Choose an answer"

    def _changed(self) -> None:
        self.setFocus()
        self.tick()
        if not self._drafting.isActive():
            self._drafting.start()


def _some(names: list[str]) -> str:
    return ", ".join(names[:4]) + "…" * (len(names) > 4)
