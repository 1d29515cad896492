import csv

import numpy as np
import pytest
from PySide6.QtCore import Qt

from tests.ui.answers import Answers
from tests.ui.driver import write_recording
from workbench.audio.pitch_files import read_pitch
from workbench.project.pane import MethodPane
from workbench.ui.pitch_editing import PitchEditor

Key, Modifier = Qt.Key, Qt.KeyboardModifier
TIMES = np.arange(0.008, 2.95, 0.016)
HERTZ_PER_PITCH = 10  # the frequency axis ends at 4000, and the pitch axis at 400


def pitch(user, pane="M-SD", times=TIMES, channel=0):
    user.settle()
    return (user.pane(pane) if isinstance(pane, str) else pane).result.trace("pitch", channel, times)


def between(start, stop):
    return (start < TIMES) & (stop > TIMES)


def says_edited(user, pane):
    return "pitch edited" in user.pane_view(pane).detail.text()


def test_a_drag_redraws_the_pitch_and_undo_takes_it_back(user):
    before, sound, other = pitch(user), user.pane("M-SD").track.read(), user.pane("EM").result
    user.key(Key.Key_E)
    assert user.window.findChild(PitchEditor).bar.isVisible()
    user.drag(
        "Noisy", (1.0, 200 * HERTZ_PER_PITCH), (1.25, 250 * HERTZ_PER_PITCH), (1.5, 300 * HERTZ_PER_PITCH)
    )
    after, inside, outside = pitch(user), between(1.02, 1.48), ~between(0.98, 1.52)
    np.testing.assert_allclose(after[inside], 200 * TIMES[inside], atol=6)
    np.testing.assert_array_equal(after[outside], before[outside])
    assert not np.allclose(user.pane("M-SD").track.read(), sound, atol=1e-3)
    assert user.pane("EM").result is other and user.view.selection is None
    assert says_edited(user, "M-SD") and not says_edited(user, "M-SPU")

    user.key(Key.Key_Z, Modifier.ControlModifier)
    user.settle()
    np.testing.assert_array_equal(user.pane("M-SD").track.read(), sound)
    assert not says_edited(user, "M-SD")
    user.key(Key.Key_Y, Modifier.ControlModifier)
    np.testing.assert_array_equal(pitch(user), after)


def test_the_selection_moves_by_octaves_loses_its_voice_and_comes_back(user):
    before, inside = pitch(user), between(1.0, 1.3)
    assert np.nanmedian(before[inside]) == pytest.approx(110, rel=0.1)
    user.key(Key.Key_E)
    user.drag("M-SD", (0.9, 1000), (1.4, 3000), modifier=Modifier.ShiftModifier)
    assert user.view.selected_band is None and not user.recording.pitch_edits
    user.key(Key.Key_Up, Modifier.AltModifier)
    np.testing.assert_allclose(pitch(user), np.where(between(0.9, 1.4), 2 * before, before))
    user.command("Octave down")
    user.command("Octave down")
    np.testing.assert_allclose(pitch(user)[inside], before[inside] / 2)
    user.key(Key.Key_U)
    assert np.isnan(pitch(user)[inside]).all()
    user.command("Back to the estimate")
    np.testing.assert_array_equal(pitch(user), before)
    assert not says_edited(user, "M-SD")


def test_a_click_still_seeks_and_escape_ends_the_mode(user):
    user.key(Key.Key_E)
    user.click("M-SD", 2.0)
    assert user.view.playhead == pytest.approx(2, abs=0.01)
    user.key(Key.Key_Escape)
    user.drag("M-SD", (1.0, 1000), (1.5, 1000))
    assert user.view.selection and not user.recording.pitch_edits


def test_an_edit_before_the_estimate_is_there_leaves_the_rest_to_it(user):
    before = pitch(user)
    user.window.session.rerun(lambda pane: pane.title == "M-SD")
    user.window.view.select((0.9, 1.4))
    assert user.pane("M-SD").result is None
    user.command("Mark unvoiced")
    np.testing.assert_array_equal(pitch(user), np.where(between(0.9, 1.4), np.nan, before))


def test_edits_leave_other_sources_of_pitch_alone(user):
    random = MethodPane(user.pane("M-SD").recipe.changed(pitch="random"), overlays={"pitch"})
    user.window.session.add_pane(random)
    before = pitch(user, random)
    user.key(Key.Key_E)
    user.drag(random, (0.9, 1000), (1.4, 1000))
    assert "Only pitch that is found in the recording" in user.notice and not user.recording.pitch_edits
    user.command("Mark unvoiced")
    user.window.session.rerun(lambda pane: pane is random)
    np.testing.assert_array_equal(pitch(user, random), before)
    assert says_edited(user, "M-SD") and not says_edited(user, random)


def test_each_recording_has_its_own_undo_and_each_channel_its_own_edits(user, tmp_path):
    user.open(write_recording(tmp_path, "two.wav", channels=2))
    user.window.view.show_channel(1)
    user.command("Select all")
    user.command("Mark unvoiced")
    assert np.isnan(pitch(user, channel=1)).all() and not np.isnan(pitch(user)).all()
    user.command("Next recording")
    assert not user.window.commands["Undo"].isEnabled()
    user.command("Next recording")
    user.command("Undo")
    assert not user.recording.pitch_edits


def test_a_pane_takes_a_pitch_file_unless_it_is_unreadable(user, tmp_path, monkeypatch):
    answers, path = Answers(monkeypatch), tmp_path / "f0.csv"
    assert not user.window.commands["Use a pitch file"].isEnabled()
    user.click("M-SD", 1.0)
    for content in ("no numbers", "time_s,pitch_hz\n0,150\n3,150\n"):
        assert user.pane("M-SD").recipe.settings.pitch == "noisy"
        path.write_text(content)
        answers.expect(path)
        user.command("Use a pitch file")
        user.settle()
    assert "f0.csv cannot be used as a pitch track" in user.notice
    np.testing.assert_allclose(pitch(user), 150)
    assert user.pane_view("M-SD").detail.text().endswith("pitch=f0.csv")


def test_inner_values_are_exported_with_the_edits(user, tmp_path, monkeypatch):
    answers = Answers(monkeypatch)
    user.window.view.select((0.9, 1.4))
    user.command("Octave up")
    for entry, name in (
        ("Pitch track…", "f0.csv"),
        ("Harmonic means…", "h.csv"),
        ("AR parameters…", "ar.csv"),
    ):
        user.settle()
        answers.expect(tmp_path / name)
        user.choose("Export data", entry)
    user.settle()
    times, hz = read_pitch(tmp_path / "f0.csv")
    np.testing.assert_allclose(hz, pitch(user, times=times), atol=1e-3)
    assert np.nanmax(hz) > 200
    for name, column in (("h.csv", "amplitude"), ("ar.csv", "speech_gain")):
        rows = csv.DictReader((tmp_path / name).read_text("utf-8-sig").splitlines())
        assert max(float(row[column]) for row in rows) > 0
