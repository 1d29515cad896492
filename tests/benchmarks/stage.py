"""The real window, outside pytest, with the tests' driver and none of the user's settings."""

import os
import tempfile
from contextlib import contextmanager

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtTest import QTest

from tests.fake_audio import FakeBackend
from tests.ui.driver import Driver
from workbench.audio.player import Player
from workbench.ui.app import application
from workbench.ui.window import MainWindow


class Bot:
    """As much of pytest-qt's as the driver needs. QTest's own waiting would keep the workers from running."""

    def __getattr__(self, name):
        return getattr(QTest, name)

    def wait(self, ms):
        loop = QEventLoop()
        QTimer.singleShot(ms, loop.quit)
        loop.exec()

    def waitUntil(self, condition, timeout=None):
        while not condition():
            self.wait(50)


@contextmanager
def staged_window(width=1280, height=720):
    with tempfile.TemporaryDirectory() as home:
        os.environ.update({f"XDG_{kind}_HOME": home for kind in ("CONFIG", "DATA", "STATE")})
        application()
        speakers = FakeBackend()
        window = MainWindow(Player(speakers))
        window.resize(width, height)
        window.show()
        try:
            yield Driver(Bot(), window, speakers)
        finally:
            window.guards.clear()
            window.close()
