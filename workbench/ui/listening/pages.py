"""The pages before and after the trials, and what every page that plays has in common."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QWidget

from workbench.errors import WorkbenchError
from workbench.listening.audition import Audition
from workbench.listening.kinds import KINDS
from workbench.listening.plan import Plan
from workbench.listening.sitting import Sitting, same_listener
from workbench.ui.icons import decorate
from workbench.ui.listening.look import centred, column, fill_page, quiet_button, row, text_field
from workbench.ui.listening.panels import Key, Keys
from workbench.ui.listening.timeline import Timeline
from workbench.ui.widgets import button, frame, label

NARROW = 620


def describe_length(trials: int, minutes: int) -> str:
    return f"{trials} trial{'s' * (trials > 1)}, about {minutes} minute{'s' * (minutes > 1)}"


def card(*parts: QWidget) -> QFrame:
    made = frame("card")
    column(made, *parts, spacing=10, margin=22)
    return made


class Page(QWidget):
    """Enter presses its main button."""

    done = Signal()
    failed = Signal(str)

    def __init__(self, onward: str) -> None:
        super().__init__()
        self.onward = quiet_button(onward, self.done.emit, "primary")
        self.keys: Keys = dict.fromkeys((Key.Key_Return, Key.Key_Enter), self.onward.click)

    def leave(self) -> None:
        """It is about to go."""

    def recolour(self) -> None:
        """The theme has changed."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        held_enter = event.isAutoRepeat() and event.key() in (Key.Key_Return, Key.Key_Enter)
        if event.key() in self.keys and not held_enter:
            self.keys[event.key()]()
        else:
            event.ignore()


class PlayingPage(Page):
    def __init__(self, onward: str, audition: Audition) -> None:
        super().__init__(onward)
        self.audition = audition
        self.play = quiet_button("", self.acting(audition.toggle))
        self.play.setAccessibleName("Play or pause")
        self.timeline = Timeline(audition)
        self.timeline.sought.connect(self._seek)
        self.timeline.region_chosen.connect(self._set_region)
        self.keys[Key.Key_Space] = self.play.click
        self._ticker = QTimer(self, interval=30)
        self._ticker.timeout.connect(self.tick)
        self._ticker.start()

    def acting(self, act: Callable[[], object]) -> Callable[[], None]:
        """`act`, with any failure to play reported and the page brought up to date."""

        def run() -> None:
            try:
                act()
            except WorkbenchError as error:
                self.failed.emit(str(error))
            self.tick()

        return run

    def tick(self) -> None:
        self.audition.poll()
        if failure := self.audition.player.take_failure():
            self.failed.emit(failure)
        glyph = "pause" if self.audition.playing else "play"
        if self.play.property("glyph") != f"{glyph} text":
            decorate(self.play, glyph)
        self.timeline.update()

    def leave(self) -> None:
        self._ticker.stop()
        self.audition.pause()

    def _seek(self, frame: int) -> None:
        self.acting(lambda: self.audition.seek(frame))()

    def _set_region(self, start: int, stop: int) -> None:
        self.acting(lambda: self.audition.set_region(start, stop))()


class GreetingPage(Page):
    """The instructions, and who is listening."""

    def __init__(self, plan: Plan, unfinished: list[Sitting], name: str) -> None:
        super().__init__("")
        kind = KINDS[plan.design.kind]
        self._unfinished = {same_listener(each.listener): each for each in unfinished}
        self.name = text_field("Your name, or any label", 80)
        self.name.textChanged.connect(self._review)
        self.name.setText(name or (unfinished[-1].listener if unfinished else ""))
        self.name.selectAll()
        fill_page(
            self,
            NARROW,
            None,
            label("Listening test", "title"),
            label(f"{kind.name}   ·   {describe_length(plan.trial_count, plan.minutes)}", "muted"),
            card(
                label(kind.instructions, "body", wrap=True),
                label(
                    "Use headphones in a quiet room. A volume check and a practice trial come first. Every "
                    "answer is saved at once, so you can leave and come back under the same name.",
                    "muted",
                    wrap=True,
                ),
            ),
            row(self.name, self.onward),
            None,
        )
        self.setFocusProxy(self.name)
        self._review()

    @property
    def resumed(self) -> Sitting | None:
        return self._unfinished.get(same_listener(self.name.text()))

    def _review(self) -> None:
        self.onward.setEnabled(bool(self.name.text().strip()))
        self.onward.setText(f"Resume at trial {len(self.resumed.answers) + 1}" if self.resumed else "Begin")


class VolumePage(PlayingPage):
    def __init__(self, audition: Audition) -> None:
        super().__init__("The volume is right", audition)
        words = (
            "Turn your computer's volume down, play the sample, and turn the volume up until the speech is "
            "as loud as someone talking to you. Then leave it there for the whole test."
        )
        sample = QWidget()
        column(sample, row(self.play, self.timeline))
        keys = label("Space: play or pause   ·   Enter: go on", "muted")
        body = card(label(words, "body", wrap=True), sample)
        fill_page(
            self, NARROW, None, label("Volume check", "title"), body, row(keys, None, self.onward), None
        )
        self.tick()

    def tick(self) -> None:
        super().tick()
        self.onward.setEnabled(self.audition.heard(0))


class FarewellPage(Page):
    """`done` asks for the results."""

    def __init__(self, sitting: Sitting, next_listener: Callable[[], object]) -> None:
        super().__init__("Show the results")
        where = centred(str(sitting.path.absolute()), "muted")
        where.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.another = button("Next listener", next_listener, "link")
        self.another.setAutoDefault(True)
        fill_page(
            self,
            NARROW,
            None,
            centred("That was the last trial. Thank you.", "title"),
            card(centred("If someone sent you this test, send them this file:", "body"), where),
            row(None, self.another, self.onward, None),
            None,
        )
