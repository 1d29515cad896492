"""Methods start on a long recording while it is being decoded."""

import threading

import numpy as np
import pytest
import soundfile

from tests.ui.driver import PATIENCE_MS, write_recording
from workbench import engine
from workbench.audio import reading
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


@pytest.mark.parametrize("error", [-3000, 3000])
def test_a_wrong_claim_of_the_length_leaves_no_trace(empty, path, go_on, monkeypatch, error):
    read_header = reading.AudioFile.__init__

    def mistaken(self, path):
        read_header(self, path)
        self.track.frames += error

    monkeypatch.setattr(reading.AudioFile, "__init__", mistaken)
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
