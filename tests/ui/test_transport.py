"""Hearing, through the window and speakers that are pulled by hand."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from tests.signals import decibels
from workbench.dsp.level import active_level_db

SPACE = Qt.Key.Key_Space


def hear(user, frames):
    """In real time, since the player prepares its sound in a thread."""
    blocks = []
    for _ in range(frames // 1600):
        blocks.append(user.speakers.pull(1600)[:, 0])
        user.qtbot.wait(30)
    return np.concatenate(blocks)


def sound(user, title, start, stop):
    return user.pane(title).track.read(start, stop)[:, 0]


def test_one_key_flips_between_a_and_b_at_the_same_position(user):
    for key in "1A4B1":
        user.key(key)
    user.key(SPACE)
    np.testing.assert_array_equal(hear(user, 3200), sound(user, "Noisy", 0, 3200))
    user.key("X")
    np.testing.assert_array_equal(hear(user, 3200)[200:], sound(user, "EM", 3400, 6400))
    assert [user.pane_view(title).header.property("on") for title in ("Noisy", "EM")] == [False, True]
    assert user.view.playhead == pytest.approx(0.4, abs=0.11)


def test_a_click_seeks_and_space_pauses(user):
    user.key(SPACE)
    hear(user, 1600)
    user.click("M-SD", 2)
    start = round(user.view.playhead * 16000)
    np.testing.assert_array_equal(hear(user, 1600)[200:], sound(user, "M-SD", start + 200, start + 1600))
    user.key(SPACE)
    assert not hear(user, 1600)[200:].any()


def test_a_selection_loops(user):
    user.window.view.select((1, 1.3))
    user.key("L")
    user.key(SPACE)
    rounds = hear(user, 9600).reshape(2, 4800)
    np.testing.assert_array_equal(rounds[:, 200:-200], [sound(user, "Noisy", 16200, 20600)] * 2)
    assert user.window.transport.playing


def test_a_box_is_heard_alone_in_a_and_in_b(user):
    user.drag("M-SPU", (0.5, 1000), (1.5, 2000), modifier=Qt.KeyboardModifier.ShiftModifier)
    user.key(SPACE)
    for _ in "ab":
        spectrum = np.abs(np.fft.rfft(hear(user, 3200) * np.hanning(3200)))
        assert decibels(spectrum[200:400]) > max(decibels(spectrum[:160]), decibels(spectrum[440:])) + 40
        user.key("X")


def test_what_was_removed_can_be_heard(user):
    user.key("2")
    user.choose("Show", "What was removed")
    user.key(SPACE)
    np.testing.assert_allclose(
        hear(user, 1600), sound(user, "Noisy", 0, 1600) - sound(user, "M-SPU", 0, 1600), atol=1e-7
    )


def test_matching_makes_the_levels_equal(user):
    user.command("Match levels")
    user.settle()
    levels = []
    for key, title in (("1", "Noisy"), ("2", "M-SPU")):
        user.key(key)
        user.key(Qt.Key.Key_Home)
        user.key(SPACE)
        gain_db = decibels(hear(user, 1600)[200:]) - decibels(sound(user, title, 200, 1600))
        levels.append(active_level_db(sound(user, title, 0, 48000), 16000) + gain_db)
        user.key(SPACE)
    assert levels[0] == pytest.approx(levels[1], abs=0.05)


def test_without_a_device_a_message_says_why(user):
    user.speakers.devices.clear()
    user.key(SPACE)
    assert "no audio output device" in user.notice
    assert not user.window.transport.playing


def test_a_device_that_vanishes_stops_playback_and_another_takes_over(user, monkeypatch):
    monkeypatch.setattr("workbench.ui.play_commands.output_devices", lambda: user.speakers.devices)
    user.key(SPACE)
    user.speakers.unplug()
    user.qtbot.waitUntil(lambda: "Playback stopped" in user.notice)
    user.choose("Output device", "Headphones")
    user.key(SPACE)
    assert user.speakers.stream.device == "Headphones"
    assert hear(user, 1600).any()


def test_playback_goes_on_while_a_new_pane_is_computed(user):
    user.key(SPACE)
    user.command("Clean up")
    assert user.window.transport.playing
    user.settle()
    np.testing.assert_array_equal(hear(user, 3200)[400:], sound(user, "Auto", 400, 3200))
    assert user.notice == ""


def test_a_pane_that_failed_says_why_it_has_no_sound(user):
    user.key("3")
    user.window.settings_panel.form.edited.emit("pitch", "clean")
    user.settle()
    user.key(SPACE)
    assert "needs the clean reference" in user.notice
    assert not user.window.transport.playing


def test_a_and_b_can_still_be_flipped_after_one_is_removed(user):
    user.key("3")
    user.command("Remove")
    user.key("X")
    assert (user.view.a.title, user.view.b.title, user.view.chosen.title) == ("M-SPU", "Noisy", "Noisy")
