"""A test's own window, as `speech-workbench listen` opens it."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QApplication

from tests.fake_audio import FakeBackend
from tests.listening.panel import rendered
from tests.null_sink import RATE, ROOT, null_sink, wait_for
from tests.ui.listening.listener import Key, Listener
from workbench.audio.track import ArrayTrack
from workbench.cli import main
from workbench.listening.kinds import ABX, MUSHRA, P835
from workbench.listening.plan import Design, open_plan
from workbench.listening.rendering import Material, render
from workbench.listening.sitting import new_sitting, read_sittings
from workbench.ui.app import application
from workbench.ui.listening.room import Room
from workbench.ui.preferences import Preferences

LEFT_BUTTON = Qt.MouseButton.LeftButton


@pytest.fixture
def visit(qtbot):
    def visit(plan, name=None):
        """At the first trial if there is a name, else at the greeting."""
        speakers = FakeBackend()
        room = Room(plan, Preferences(), speakers)
        qtbot.addWidget(room)
        room.sit(new_sitting(plan, name)) if name else room.greet()
        room.show()
        room.activateWindow()
        qtbot.waitUntil(room.isActiveWindow)
        return Listener(room, speakers)

    return visit


def test_nothing_is_rated_before_it_is_heard(visit, tmp_path):
    listener = visit(rendered(tmp_path, ABX, recordings=1), "Ann")
    page = listener.page
    listener.hear(Key.Key_A)
    listener.press(Key.Key_B, Key.Key_X, Key.Key_Left, Key.Key_Return)
    assert (listener.page, page.panel.values, page.lacking.text()) == (page, [None], "Still to hear: B, X")


def test_a_p835_sample_plays_by_itself_and_must_end(visit, tmp_path):
    listener = visit(rendered(tmp_path, P835, recordings=1), "Ann")
    assert listener.speakers.pull(15000).any()
    listener.page.tick()
    listener.press(Key.Key_3)
    assert (listener.page.panel.values, listener.page.lacking.text()) == ([None], "Listen to the end")


def test_with_the_mouse_only_the_heard_fader_moves_and_a_drag_loops(visit, qtbot, tmp_path):
    listener = visit(rendered(tmp_path, MUSHRA, recordings=1), "Ann")
    page, fader = listener.page, listener.page.panel.faders[1]
    at_75 = QPoint(20, round(fader.y_of(75)))
    for _ in range(2):
        qtbot.mouseClick(fader, LEFT_BUTTON, pos=at_75)
    assert (page.audition.current, page.panel.values) == (1, [None] * 5)
    listener.hear()
    qtbot.mouseClick(fader, LEFT_BUTTON, pos=at_75)
    assert page.panel.values == [None, 75, None, None, None]
    qtbot.mousePress(page.timeline, LEFT_BUTTON, pos=QPoint(page.timeline.width() // 4, 10))
    qtbot.mouseRelease(page.timeline, LEFT_BUTTON, pos=QPoint(page.timeline.width(), 10))
    assert page.audition.region == pytest.approx((4000, 16000), abs=150)
    listener.press(Key.Key_Escape)
    resumed = visit(listener.room.plan)
    resumed.press(Key.Key_Return)
    resumed.hear(Key.Key_Space)
    resumed.press(Key.Key_Return)
    resumed.answer()  # the practice
    assert resumed.page.panel.values == [None, 75, None, None, None]


def test_a_name_and_a_comment_are_shown_as_typed(visit, tmp_path):
    listener = visit(rendered(tmp_path, MUSHRA, recordings=1))
    listener.arrive("=1+1 <i>")
    listener.rate()
    listener.press(Key.Key_C)
    listener.type("<b>r 1")
    listener.page.comment.insert("\nend")
    listener.press(Key.Key_Return, Key.Key_Return)
    table = listener.page.tables["Comments"]
    assert [table.item(0, column).text() for column in (0, 2)] == ["=1+1 <i>", "<b>r 1\nend"]
    assert all(each.textFormat() == Qt.TextFormat.PlainText for each in listener.page.findings)


def test_enter_ends_a_comment_on_an_unanswered_trial(visit, tmp_path):
    listener = visit(rendered(tmp_path, ABX, recordings=1), "Ann")
    listener.press(Key.Key_C)
    listener.type("hiss")
    listener.press(Key.Key_Return, Key.Key_A)
    assert listener.page.comment.text() == "hiss"
    assert listener.page.audition.playing


def test_a_vanished_device_and_a_lost_stimulus_get_messages_and_cost_no_answer(visit, tmp_path):
    plan = rendered(tmp_path, ABX, recordings=1)
    listener = visit(plan, "Ann")
    listener.hear(Key.Key_A)
    listener.speakers.unplug()
    listener.page.tick()
    assert listener.room.notice.message.text().startswith("Playback stopped")
    listener.room.notice.message.setFocus()
    listener.press(Key.Key_B)
    assert listener.page.audition.current == 1
    listener.page.setFocus()
    plan.folder.joinpath("stimuli").rename(plan.folder / "moved")
    listener.answer()
    assert ".wav" in listener.room.notice.message.text()
    assert listener.page.onward.text() == "Resume at trial 2"


def answer_three_and_die(folder):
    from workbench.audio import player

    speakers = FakeBackend()
    player.PortAudio = lambda: speakers

    def take():
        try:
            listener = Listener(
                next(each for each in QApplication.topLevelWidgets() if each.isVisible()), speakers
            )
            listener.arrive()
            for _ in range(3):
                listener.answer()
        finally:
            os.kill(os.getpid(), signal.SIGKILL)

    QTimer.singleShot(0, application(), take)
    main(["listen", folder, "--name", "Ann"])


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_killing_the_program_in_mid_test_loses_no_answer(visit, tmp_path):
    plan = rendered(tmp_path, ABX, recordings=1, abx_trials=6)
    code = f"from {__name__} import *; answer_three_and_die({str(plan.folder)!r})"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, timeout=300).returncode == -signal.SIGKILL
    [before], _ = read_sittings(plan)
    listener = visit(plan)
    listener.arrive()
    assert listener.room.stage.text() == "Trial 4 of 6"
    listener.finish()
    [after], _ = read_sittings(plan)
    assert (after.finished, after.trials, after.answers[:3]) == (True, before.trials, before.answers)


SWITCHES = [Key.Key_B, Key.Key_B, Key.Key_X, Key.Key_A, Key.Key_X]


def switch_around(folder):
    application()
    plan = open_plan(Path(folder))
    room = Room(plan, Preferences())
    room.sit(new_sitting(plan, "Ann", "fixed"))
    listener = Listener(room, None)
    listener.press(Key.Key_L, Key.Key_A)
    for key in SWITCHES:
        moment = max(room.player.position, RATE // 2) + RATE // 5
        wait_for(lambda moment=moment: room.player.position > moment or not room.player.playing)
        listener.press(key)
    wait_for(lambda: not room.player.playing)
    room.close()


def test_on_a_real_device_a_switch_has_one_length_and_shape_whatever_follows(tmp_path):
    # Samples of one size make the recording's magnitude the envelope, and its signs tell the stimulus.
    random = np.random.default_rng(0)
    one = np.r_[np.zeros(RATE // 2), random.choice([-0.1, 0.1], 3 * RATE)].astype(np.float32)
    two = np.where(random.random(len(one)) < 0.2, -one, one)
    versions = {"One": ArrayTrack(one, RATE), "Two": ArrayTrack(two, RATE)}
    plan = render(
        tmp_path / "test", Design("Test", ABX, ("One", "Two")), [Material("", versions["One"], versions)]
    )
    stimuli = [
        plan.stimulus(0, name).read()[:, 0] for name in new_sitting(plan, "Ann", "fixed").trial.stimuli
    ]
    a, b, x = map(np.trim_zeros, stimuli)
    with null_sink() as sink:
        heard = sink.record_whole(lambda each: len(each) == len(a), switch_around, str(plan.folder))[:, 0]
    assert len(heard) == len(a)
    fade, envelope = RATE // 200, np.abs(heard / a)
    middles = np.flatnonzero((envelope[1:] < 2e-5) & (envelope[:-1] < 2e-5)) + 1
    assert len(middles) == len(SWITCHES)
    expected = np.concatenate([np.split(each, middles)[part] for part, each in enumerate((a, b, b, x, a, x))])
    for middle in middles:
        expected[middle - fade : middle + fade] *= (
            1 + np.cos(np.pi * (np.arange(2 * fade) + 0.5) / fade)
        ) / 2
    assert np.abs(heard - expected).max() < 1e-7
