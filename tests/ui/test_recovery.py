import subprocess
import sys
from pathlib import Path

import pytest
from platformdirs import user_state_path

from tests.ui.answers import Answers
from tests.ui.driver import PATIENCE_MS, write_recording
from workbench.project.marks import Mark
from workbench.project.project_file import read_project

# The real command line. Its user marks the recording as soon as it is there, and never saves.
DOOMED = """
import sys
from PySide6.QtCore import QTimer
from workbench.cli import main
from workbench.ui import app, session, window

app.warm_up, session.PAPERS_METHODS = id, ("m-spu", "m-spu")
show = window.MainWindow.show

def show_and_mark(self):
    show(self)
    self.session.current_changed.connect(lambda: QTimer.singleShot(0, self.commands["Add a mark"].trigger))

window.MainWindow.show = show_and_mark
main(sys.argv[1:])
"""


def copies():
    return sorted(
        (user_state_path("speech-workbench", appauthor=False) / "recovery").glob("unsaved-*.workbench")
    )


def start(launch):
    user = launch()
    user.settle()
    return user


@pytest.fixture
def answers(monkeypatch):
    return Answers(monkeypatch)


def test_edits_are_offered_back_after_a_kill_but_not_while_their_window_runs(
    launch, qtbot, answers, tmp_path
):
    command = [sys.executable, "-c", DOOMED, write_recording(tmp_path)]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2]) as doomed:
        try:
            qtbot.waitUntil(lambda: bool(copies()) or doomed.poll() is not None, timeout=PATIENCE_MS)
            assert doomed.poll() is None and start(launch).window.close() and not answers.questions
        finally:
            doomed.kill()

    answers.expect(None)
    assert start(launch).window.close() and copies()
    answers.expect("Restore")
    user = start(launch)
    assert "unsaved edits to talk.wav" in answers.questions[-1]
    assert user.recording.marks == (Mark(0, 0, "Mark 1"),) and user.window.isWindowModified()
    assert start(launch).window.close() and len(copies()) == 1  # it is the second window's now
    answers.expect("Discard")
    assert user.window.close() and not copies()


def test_the_copy_follows_the_edits_and_goes_when_they_are_saved(user, qtbot, answers, tmp_path):
    for marks in ((Mark(1, 1),), (Mark(2, 2),)):
        user.window.history.set_marks(user.recording, marks, "marking")
        qtbot.waitUntil(
            lambda marks=marks: [read_project(each).recordings[0].marks for each in copies()] == [marks],
            timeout=PATIENCE_MS,
        )
    answers.expect(tmp_path / "talk.workbench")
    user.command("Save the project")
    qtbot.waitUntil(lambda: not copies(), timeout=PATIENCE_MS)


@pytest.mark.parametrize("reply", ["Restore", "Discard"])
def test_restored_edits_belong_to_their_project(user, launch, qtbot, answers, tmp_path, reply):
    answers.expect(project := tmp_path / "talk.workbench", "Discard", reply)
    user.command("Save the project")
    user.command("Remove")
    qtbot.waitUntil(lambda: bool(copies()), timeout=PATIENCE_MS)
    path, content = copies()[0], copies()[0].read_bytes()
    assert user.window.close()
    path.write_bytes(content)
    user = start(launch)
    assert "unsaved edits to talk.workbench" in answers.questions[-1]
    if reply == "Restore":
        assert len(read_project(project).recordings[0].panes) == 4
        user.command("Save the project")
        assert len(read_project(project).recordings[0].panes) == 3
    qtbot.waitUntil(lambda: not copies(), timeout=PATIENCE_MS)
