"""Drives the real window as a user does."""

import numpy as np
import soundfile
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDialog

from tests.signals import noise, speech
from workbench.ui.panes.axes import LEFT

LEFT_BUTTON, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
PATIENCE_MS = 300_000  # the first run compiles the kernels


def write_recording(folder, name="talk.wav", seconds=3.0, rate=16000, channels=1, subtype="PCM_16"):
    """A noisy file, and beside it the clean one, clean-NAME."""
    clean = np.stack([speech(seconds, rate, 120 + 80 * each) for each in range(channels)], axis=1)
    soundfile.write(folder / name, clean + noise(seconds, rate)[:, None], rate, subtype)
    soundfile.write(folder / f"clean-{name}", clean, rate, subtype)
    return folder / name


class Driver:
    def __init__(self, qtbot, window, speakers):
        self.qtbot, self.window, self.speakers = qtbot, window, speakers

    @property
    def recording(self):
        return self.window.session.recording

    @property
    def view(self):
        return self.recording.view

    @property
    def notice(self):
        return self.window.notice.message.text()

    def pane(self, title):
        return next(pane for pane in self.recording.panes if pane.title == title)

    def pane_view(self, pane):
        return self.window.stack.views[self.pane(pane) if isinstance(pane, str) else pane]

    def settle(self):
        """Wait until no worker runs."""
        self.qtbot.wait(20)
        while not self.window.workers.idle:
            self.qtbot.waitUntil(lambda: self.window.workers.idle, timeout=PATIENCE_MS)
            self.qtbot.wait(20)

    def open(self, *paths):
        self.window.open(*paths)
        self.settle()

    def command(self, text):
        action = self.window.commands[text]
        assert action.isEnabled(), f"{text} is disabled"
        action.trigger()

    def choose(self, submenu, entry):
        """Pick an entry of a submenu that is filled as it opens."""
        menu = self.window.commands.submenus[submenu]
        menu.aboutToShow.emit()
        next(each for each in menu.actions() if each.text().split("\t")[0] == entry).trigger()

    def key(self, key, modifier=NO_KEY):
        self.qtbot.keyClick(self.window.focusWidget() or self.window, key, modifier)

    def dialog(self, kind=QDialog):
        return next(each for each in self.window.findChildren(kind) if each.isVisible())

    def point(self, pane, seconds, hz=2000):
        canvas = self.pane_view(pane).plot.scene.canvas
        return QPoint(LEFT + round(canvas.x(seconds)), round(canvas.y(hz)))

    def hover(self, pane, seconds, hz=2000):
        self.qtbot.mouseMove(self.window.windowHandle(), self._in_window(pane, seconds, hz))

    def click(self, pane, seconds, hz=2000):
        self.qtbot.mouseClick(self.pane_view(pane).plot, LEFT_BUTTON, pos=self.point(pane, seconds, hz))

    def drag(self, pane, *places, modifier=NO_KEY):
        """Through places given as (seconds, hertz)."""
        plot = self.pane_view(pane).plot
        self.qtbot.mousePress(plot, LEFT_BUTTON, modifier, self.point(pane, *places[0]))
        for place in places[1:]:
            self.qtbot.mouseMove(plot, self.point(pane, *place))
        self.qtbot.mouseRelease(plot, LEFT_BUTTON, modifier, self.point(pane, *places[-1]))

    def _in_window(self, pane, seconds, hz):
        return self.pane_view(pane).plot.mapTo(self.window, self.point(pane, seconds, hz))
