"""Methods start on a long recording while it is being decoded."""

import json
import os
import threading

import numpy as np
import pytest
import soundfile

from tests.ui.answers import Answers
from tests.ui.driver import PATIENCE_MS, write_recording
from workbench import engine
from workbench.audio import reading
from workbench.project.marks import Mark
from workbench.ui.theme import colours
from workbench.ui.workers import stop_if_cancelled

RATE, SECONDS, HELD_AT_S = 8000, 90, 50


@pytest.fixture
def go_on(monkeypatch):
    """Decoding stops at HELD_AT_S until this is set."""
    event, decode = threading.Event(), reading.AudioFile.decode

    def held(self):
        for second, samples in enumerate(decode(self), 1):
            yield samples
            while second >= HELD_AT_S and not event.wait(0.01):
                stop_if_cancelled()

    monkeypatch.setattr(engine, "BLOCK_S", 10.0)
    monkeypatch.setattr(reading, "STRETCH_SAMPLES", RATE)
    monkeypatch.setattr(reading.AudioFile, "decode", held)
    return event


@pytest.fixture
def path(tmp_path):
    return write_recording(tmp_path, seconds=SECONDS, rate=RATE)


def open_until_in_view(user, path):
    def in_view():
        recording = user.window.session.current
        tracks = [pane.track for pane in recording.panes] if recording else [None]
        return all(track and not track.missing(0, 30 * RATE) for track in tracks)

    user.window.open(path)
    user.qtbot.waitUntil(in_view, timeout=PATIENCE_MS)
    assert not user.recording.decoded


def assert_as_if_decoded_first(user, path):
    samples = soundfile.read(path, dtype="float32", always_2d=True)[0]
    for pane in user.recording.method_panes:
        expected = engine.run_on_samples(samples, RATE, pane.recipe.unlimited)
        np.testing.assert_array_equal(pane.result.audio.read(), expected)


def test_the_part_in_view_comes_before_the_file_is_decoded_and_is_kept(empty, path, go_on):
    open_until_in_view(empty, path)
    early = [pane.result for pane in empty.recording.method_panes]
    assert all(result.audio.missing(40 * RATE, 50 * RATE) for result in early)  # decoding goes first
    go_on.set()
    empty.settle()
    assert [pane.result for pane in empty.recording.method_panes] == early
    assert_as_if_decoded_first(empty, path)


def misjudge_length(monkeypatch, error):
    read_header = reading.AudioFile.__init__

    def mistaken(self, path):
        read_header(self, path)
        self.track.frames += error

    monkeypatch.setattr(reading.AudioFile, "__init__", mistaken)


@pytest.mark.parametrize("error", [-3000, 3000])
def test_a_wrong_claim_of_the_length_leaves_no_trace(empty, path, go_on, monkeypatch, error):
    misjudge_length(monkeypatch, error)
    open_until_in_view(empty, path)
    go_on.set()
    empty.settle()
    assert_as_if_decoded_first(empty, path)


@pytest.mark.parametrize("cancelled", [False, True])
def test_noise_is_learned_from_a_stretch_that_is_yet_to_be_decoded(empty, path, go_on, cancelled):
    open_until_in_view(empty, path)
    pane = empty.pane("M-SPU")
    empty.window.session.set_recipe(pane, pane.recipe.changed(noise="70:71"))
    empty.qtbot.wait(100)
    assert pane.result is None and not pane.problem
    empty.window.status_bar.cancel.click() if cancelled else go_on.set()
    empty.settle()
    assert not empty.notice
    if cancelled:
        assert empty.window.session.current is None
    else:
        assert_as_if_decoded_first(empty, path)


@pytest.mark.parametrize(
    ("claimed", "before", "time", "selection"),
    [
        (200, (150, 170), (70, 90), None),
        (200, (80, 100), (70, 90), (80, 90)),
        (70, (0, 70), (0, 90), (0, 90)),
    ],
)
def test_the_view_follows_the_true_length(empty, path, go_on, monkeypatch, claimed, before, time, selection):
    misjudge_length(monkeypatch, (claimed - SECONDS) * RATE)
    open_until_in_view(empty, path)
    empty.window.view.show_time(before)
    empty.window.view.seek(before[0])
    empty.window.view.select(before)
    go_on.set()
    empty.settle()
    assert (empty.view.time, empty.view.selection) == (time, selection) and empty.view.playhead <= SECONDS
    assert empty.window.status_bar.position.text().endswith("/ 1:30.00")


@pytest.mark.parametrize(
    ("claimed", "true", "time", "selection", "playhead"),
    [(70, 90, (75, 85), (78, 80), 78), (20, 90, (75, 85), (78, 80), 78), (60, 60, (50, 60), None, 60)],
)
def test_a_saved_view_is_fitted_to_the_true_length_and_not_to_the_claimed_one(
    empty, path, go_on, monkeypatch, claimed, true, time, selection, playhead
):
    go_on.set()
    empty.open(path)
    empty.window.view.show_time((75, 85))
    empty.window.view.seek(78)
    empty.window.view.select((78, 80))
    Answers(monkeypatch).expect(project := path.with_suffix(".workbench"))
    empty.command("Save the project")
    empty.command("Close the project")
    write_recording(path.parent, seconds=true, rate=RATE)
    misjudge_length(monkeypatch, (claimed - true) * RATE)
    go_on.clear()
    empty.window.open(project)
    empty.qtbot.waitUntil(lambda: empty.window.stack.isVisible())
    empty.window.grab()
    empty.key(" ")
    empty.key(" ")
    go_on.set()
    empty.settle()
    assert (empty.view.time, empty.view.selection, empty.view.playhead) == (time, selection, playhead)
    assert ("Selection" in empty.window.status_bar.position.text()) == bool(selection)


@pytest.mark.parametrize("saved", [False, True])
def test_cancelling_the_reading_loses_no_work(empty, path, go_on, monkeypatch, saved):
    answers, marks = Answers(monkeypatch), (Mark(1, 2, "hum"),)
    open_until_in_view(empty, path)
    empty.command("Clean up")
    if saved:
        answers.expect(path.with_suffix(".workbench"))
        empty.command("Save the project")
    else:
        empty.window.history.set_marks(empty.recording, marks, "marking")
    empty.window.status_bar.cancel.click()
    assert "Open it again" in empty.notice and empty.window.isWindowModified() != saved
    go_on.set()
    empty.open(path)
    assert not empty.notice
    assert empty.pane("Auto").track and empty.recording.marks == (() if saved else marks)
    answers.expect(again := path.with_name("again.workbench"))
    empty.command("Save the project as")
    assert len(json.loads(again.read_text("utf-8"))["recordings"]) == 1


def test_what_is_yet_to_be_read_does_not_pass_for_silence(empty, path, go_on, qtbot):
    open_until_in_view(empty, path)
    empty.key("S")
    scores, plot = empty.window.dock("Scores").widget(), empty.pane_view("Noisy").plot
    empty.window.view.show_time((60, 80))
    qtbot.wait(400)
    assert plot.grab().toImage().pixelColor(200, 5).name() == colours().field
    assert not scores.attach.isEnabled()
    go_on.set()
    empty.settle()
    assert plot.grab().toImage().pixelColor(200, 5).name() != colours().field
    assert scores.attach.isEnabled()


def test_a_file_that_changes_while_it_is_read_is_told_of_and_opens_again(empty, path, go_on):
    open_until_in_view(empty, path)
    os.utime(path, (1, 1))
    go_on.set()
    empty.settle()
    assert "changed while it was being read" in empty.notice
    empty.open(path)
    assert not empty.notice
    assert list(map(empty.window.recording_bar.tabs.tabText, (0, 1))) == ["talk.wav", "talk.wav (2)"]


def test_data_is_exported_only_once_the_length_is_known(empty, path, go_on):
    def offered():
        menu = empty.window.commands.submenus["Export data"]
        menu.aboutToShow.emit()
        return [each.isEnabled() for each in menu.actions()]

    open_until_in_view(empty, path)
    assert not any(offered())
    go_on.set()
    empty.settle()
    assert all(offered())
