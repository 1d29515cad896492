import gc

import pytest

from tests.fake_audio import FakeBackend
from tests.ui.driver import Driver, write_recording
from workbench.audio.player import Player
from workbench.ui.window import MainWindow


@pytest.fixture
def launch(qtbot):
    """Opens a window, with speakers that are pulled by hand, and gives its driver."""
    windows = []

    def launch():
        speakers = FakeBackend()
        window = MainWindow(Player(speakers))
        windows.append(window)
        window.resize(1280, 720)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        return Driver(qtbot, window, speakers)

    gc.disable()  # as in the program: only the GUI thread may free widgets
    yield launch
    for window in windows:
        window.guards.clear()
        window.workers.close()
        window.close()
        window.deleteLater()
    qtbot.wait(1)
    gc.enable()
    gc.collect(1)


@pytest.fixture
def empty(launch):
    return launch()


@pytest.fixture
def user(empty, tmp_path):
    """A window with talk.wav open and every pane finished; clean-talk.wav lies beside it."""
    empty.open(write_recording(tmp_path))
    return empty
