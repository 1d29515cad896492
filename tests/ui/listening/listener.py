"""A listener who has only the keyboard and the speakers, and likes quiet pauses."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from workbench.ui.listening.faders import FaderPanel
from workbench.ui.listening.pages import GreetingPage, VolumePage
from workbench.ui.listening.trial_page import TrialPage

Key = Qt.Key


def cleanness(sound):
    """From 0 to 1 as the pauses fall from −38 to −52 dB."""
    powers = np.square(sound[: len(sound) // 320 * 320]).reshape(-1, 320).mean(axis=1)
    return float(np.interp(10 * np.log10(np.percentile(powers, 20) + 1e-12), [-52, -38], [1, 0]))


class Listener:
    def __init__(self, room, speakers):
        self.room, self.speakers = room, speakers

    @property
    def page(self):
        return self.room.page

    def press(self, *keys):
        for key in keys:
            QTest.keyClick(self.room.focusWidget(), key)

    def type(self, text):
        QTest.keyClicks(self.room.focusWidget(), text)

    def hear(self, *keys):
        """Once through, in two halves since the page must keep up."""
        self.press(*keys)
        audition, halves = self.page.audition, []
        frames = audition.frames + audition.whole * audition.rate // 100  # it may start after a fade
        for count in (frames // 2, frames - frames // 2):
            halves.append(self.speakers.pull(count)[:, 0])
            self.page.tick()
        return np.concatenate(halves)

    def arrive(self, name=None):
        assert isinstance(self.page, GreetingPage)
        if name:
            self.type(name)
        self.press(Key.Key_Return)
        assert isinstance(self.page, VolumePage)
        self.hear(Key.Key_Space)
        self.press(Key.Key_Return)
        while self.room.stage.text().startswith("Practice"):
            self.answer()

    def rate(self):
        panel = self.page.panel
        if isinstance(panel, FaderPanel):
            self.hear(Key.Key_R)
            for _ in panel.faders:
                steps = round(20 * cleanness(self.hear(Key.Key_Right)))
                self.press(Key.Key_End, *[Key.Key_PageUp] * (steps // 4), *[Key.Key_Up] * (steps % 4))
        elif len(panel.players) == 3:
            a, b, x = (self.hear(key)[1000:] for key in (Key.Key_A, Key.Key_B, Key.Key_X))
            self.press(Key.Key_Left if np.std(x - a) < np.std(x - b) else Key.Key_Right)
        elif len(panel.players) == 2:
            first, second = (cleanness(self.hear(key)) for key in (Key.Key_1, Key.Key_2))
            steps = round(5 * abs(second - first))
            self.press(Key.Key_0, *[Key.Key_Right if second > first else Key.Key_Left] * steps)
        else:
            self.press(Key(Key.Key_1 + round(4 * cleanness(self.hear()))))

    def answer(self):
        page = self.page
        self.rate()
        self.press(Key.Key_Return)
        assert self.page is not page, page.lacking.text() or self.room.notice.message.text()

    def finish(self):
        while isinstance(self.page, TrialPage):
            self.answer()
