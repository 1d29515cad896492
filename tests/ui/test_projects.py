import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from tests.ui.answers import Answers
from tests.ui.driver import write_recording
from workbench.project import places
from workbench.project.marks import Mark
from workbench.project.pane import FilePane
from workbench.project.saved import SavedRecording

FIRST_VERSION = Path(__file__).parents[1] / "project" / "version-1.workbench"
MARK = Mark(1.0, 1.5, "café", (200.0, 800.0))


@pytest.fixture
def answers(monkeypatch):
    return Answers(monkeypatch)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "study" / "audio").mkdir(parents=True)
    return tmp_path / "study"


def mark(user):
    user.window.history.set_marks(user.recording, [MARK], "marking")


def save(user, answers, path):
    answers.expect(path)
    user.command("Save the project as")
    return path


@pytest.fixture
def pair(empty, answers, folder):
    """A closed project of two recordings, each with a mark."""
    for name in ("a.wav", "b.wav"):
        empty.open(write_recording(folder / "audio", name, seconds=2))
        mark(empty)
    path = save(empty, answers, folder / "pair.workbench")
    empty.command("Close the project")
    return path


def names(user):
    return [each.name for each in user.window.session.recordings]


def test_everything_comes_back_after_the_folder_has_moved(launch, answers, folder, tmp_path):
    user = launch()
    session, view = user.window.session, user.window.view
    user.open(write_recording(folder / "audio", channels=2))
    (folder / "f0.csv").write_bytes(b"time_s,pitch_hz\n0,150\n3,150\n")
    session.attach_reference(folder / "audio" / "clean-talk.wav")
    session.add_pane(FilePane("imported", write_recording(tmp_path, "outside.wav")))
    user.settle()
    view.choose(user.pane("M-SD"))
    user.command("Duplicate")
    session.set_recipe(user.view.chosen, user.view.chosen.recipe.changed(pitch=str(folder / "f0.csv"), q=0.4))
    session.set_layer(user.pane("EM"), "difference", user.recording.reference)
    session.remove_pane(user.recording.reference)
    session.set_overlay(user.pane("EM"), "pitch", True)
    view.show_channel(1)
    view.select((1, 1.4), (100, 900))
    view.show_time((0.5, 2))
    user.command("Octave up")
    user.command("Panes in a grid")
    mark(user)
    user.settle()
    save(user, answers, folder / "study.workbench")
    before, sounds = SavedRecording.of(user.recording), [each.track.read() for each in user.recording.panes]
    user.command("Panes in a grid")
    assert user.window.close()

    (tmp_path / "deep").mkdir()
    moved = folder.rename(tmp_path / "deep" / "moved")
    user = launch()
    user.open(moved / "study.workbench")
    after = SavedRecording.of(user.recording)
    assert repr(after) == repr(before).replace(str(folder), str(moved))
    for pane, sound in zip(user.recording.panes, sounds, strict=True):
        np.testing.assert_array_equal(pane.track.read(), sound)
    assert user.window.preferences.display.arrangement == "grid" and not user.notice
    assert user.window.windowTitle().startswith("study.workbench") and not user.window.isWindowModified()
    assert user.window.preferences.recent[0] == moved / "study.workbench"


def test_the_demo_is_found_after_a_reinstall(empty, answers, tmp_path, monkeypatch):
    empty.command("Open the demo")
    empty.settle()
    name, path = empty.recording.name, save(empty, answers, tmp_path / "demo.workbench")
    elsewhere = shutil.copytree(places.RESOURCES, tmp_path / "new", ignore=shutil.ignore_patterns("*.npz"))
    monkeypatch.setattr(places, "RESOURCES", elsewhere)
    empty.open(path)
    assert empty.recording.name == name and empty.recording.reference.track
    assert empty.recording.path.parent == empty.recording.reference.path.parent == elsewhere


def test_a_project_of_the_first_version_opens(empty, folder):
    write_recording(folder / "audio")
    (folder / "f0.csv").write_bytes(b"time_s,pitch_hz\n0,150\n3,150\n")
    empty.open(Path(shutil.copy(FIRST_VERSION, folder)))
    recording, view = empty.recording, empty.view
    assert [each.title for each in recording.panes] == [
        "Noisy",
        "M-SD",
        "W-SD",
        "EM",
        "clean-talk",
        "Reference",
    ]
    assert all(each.track for each in recording.panes) and "changed" not in empty.notice
    assert recording.marks == (MARK, Mark(2, 2, "click"))
    assert (view.time, view.selection, view.chosen.title, view.a.title) == (
        (0.5, 2.5),
        (1, 1.4),
        "M-SD",
        "Noisy",
    )
    assert empty.pane("EM").other is empty.pane("M-SD") and empty.pane("M-SD").recipe.settings.beta == 0.7
    drawn, unvoiced = empty.pane("M-SD").result.trace("pitch", 0, np.array([0.65, 1.15]))
    assert drawn == pytest.approx(190, abs=2) and np.isnan(unvoiced)


def test_the_tabs_of_a_project_show_in_a_new_window(launch, pair):
    user = launch()
    user.window.rehearse()
    user.settle()
    user.open(pair)
    tabs = user.window.recording_bar.tabs
    assert tabs.count() == 2 and tabs.height() >= tabs.fontMetrics().height()


def test_one_missing_recording_is_asked_for_and_the_other_follows(empty, answers, pair, tmp_path):
    away = (pair.parent / "audio").rename(tmp_path / "away")
    answers.expect("Locate…", away / "a.wav")
    empty.open(pair)
    assert answers.questions == [f"The recording a.wav is missing. It was in {pair.parent / 'audio'}."]
    assert [each.path for each in empty.window.session.recordings] == [away / "a.wav", away / "b.wav"]
    assert empty.recording.name == "b.wav" and empty.recording.marks and empty.window.isWindowModified()


@pytest.mark.parametrize("fault", ["missing", "not audio", "empty"])
def test_a_recording_that_cannot_be_opened_survives_the_next_save(empty, answers, pair, fault):
    path = pair.parent / "audio" / "a.wav"
    sound = path.read_bytes()
    if fault == "missing":
        path.unlink()
        answers.expect("Open without it")
    else:
        path.write_bytes(sound[:44] if fault == "empty" else b"words")
    empty.open(pair)
    assert names(empty) == ["b.wav"] and "a.wav" in empty.notice and not empty.window.isWindowModified()
    empty.command("Save the project")
    path.write_bytes(sound)
    empty.open(pair)
    assert {each.name: each.marks for each in empty.window.session.recordings} == {
        "a.wav": (MARK,),
        "b.wav": (MARK,),
    }


def test_a_missing_recording_can_be_removed_or_the_opening_cancelled(empty, answers, pair):
    (pair.parent / "audio" / "a.wav").unlink()
    answers.expect(None, "Remove from the project")
    empty.open(pair)
    assert not names(empty)
    empty.open(pair)
    empty.command("Save the project")
    assert len(json.loads(pair.read_text("utf-8"))["recordings"]) == 1


def test_a_damaged_project_gets_one_sentence_and_the_open_work_stays(user, answers, tmp_path):
    mark(user)
    text, path = FIRST_VERSION.read_text("utf-8"), tmp_path / "bad.workbench"
    for content, cause in (
        (text[:900], "is not a readable project file"),
        (text.replace('"version": 1', '"version": 99'), "needs a newer Speech Workbench"),
        (text.replace('"chosen": 2', '"chosen": 12'), "recordings[0].view.chosen must be a whole number"),
        (text.replace('"magma"', '"plaid"'), "colours must be"),
    ):
        path.write_text(content, "utf-8")
        user.window.notice.dismiss()
        user.open(path)
        assert "bad.workbench" in user.notice and cause in user.notice and ". " not in user.notice
        assert user.recording.marks == (MARK,)


def test_trying_settings_without_a_project_is_not_work_to_lose(user, answers):
    user.click("M-SD", 1.0)
    user.window.settings_panel.strength.setValue(7)
    user.command("Duplicate")
    assert not user.window.isWindowModified() and user.window.close()


def test_closing_with_marks_asks_first(user, answers, tmp_path):
    mark(user)
    for reply in ([None], ["Save…", None], ["Save…", tmp_path / "no folder" / "talk.workbench"]):
        answers.expect(*reply)
        assert not user.window.close()
    assert (
        answers.questions[0] == "Save the marks of talk.wav in a project?" and "Cannot write" in user.notice
    )
    answers.expect("Save…", tmp_path / "talk.workbench")
    assert user.window.close() and "café" in (tmp_path / "talk.workbench").read_text("utf-8")


def test_in_a_project_settings_are_edits_but_looking_around_is_not(empty, answers, pair):
    empty.open(pair)
    empty.click("M-SD", 1.0)
    empty.command("Zoom in")
    empty.window.history.set_marks(empty.recording, [], "deleting")
    empty.command("Undo")
    assert not empty.window.isWindowModified()
    empty.window.settings_panel.strength.setValue(7)
    for reply, strength in ((None, 7), ("Discard", 20)):
        answers.expect(reply)
        empty.open(pair)
        assert empty.pane("M-SD").recipe.settings.max_reduction_db == strength
    empty.click("M-SD", 1.0)
    empty.window.settings_panel.strength.setValue(9)
    answers.expect("Save")
    empty.open(pair)
    assert empty.pane("M-SD").recipe.settings.max_reduction_db == 9


def test_closing_one_recording_of_a_project_says_what_goes_with_it(empty, answers, pair):
    empty.open(pair)
    for reply, left in ((None, ["a.wav", "b.wav"]), ("Close", ["a.wav"])):
        answers.expect(reply)
        empty.command("Close recording")
        assert names(empty) == left
    assert answers.questions[0] == "Close b.wav? Its marks leave the project pair.workbench with it."
    answers.expect("Discard")
    empty.command("Close recording")
    assert empty.window.project is None and len(json.loads(pair.read_text("utf-8"))["recordings"]) == 2
