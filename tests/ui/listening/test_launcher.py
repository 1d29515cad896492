"""Whole tests, from the main window to the findings."""

import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

from tests.ui.driver import PATIENCE_MS, write_recording
from tests.ui.listening.listener import Key, Listener
from workbench.listening.kinds import ABX, KINDS, MUSHRA, P835, PREFERENCE
from workbench.methods.recipe import Recipe
from workbench.project.pane import FilePane, MethodPane
from workbench.ui import dialogs
from workbench.ui.listening.launcher import Launcher
from workbench.ui.listening.setup import SetupDialog


@pytest.fixture
def researcher(empty, tmp_path):
    """With four recordings and their references; only the last has been processed."""
    for index in range(4):
        path = write_recording(tmp_path, f"talk{index}.wav", 1.0 + index / 2)
        empty.window.session.open(path, reference=tmp_path / f"clean-{path.name}")
    empty.settle()
    return empty


def enter(user):
    user.settle()
    room = user.window.findChild(Launcher).room
    assert room, user.notice
    user.qtbot.waitUntil(room.isActiveWindow)
    return Listener(room, user.speakers)


def set_up(user, kind, conditions):
    user.command("New listening test")
    dialog = user.dialog(SetupDialog)
    dialog.kind_buttons[kind].click()
    for item in map(dialog.conditions.item, range(dialog.conditions.count())):
        item.setCheckState(Qt.CheckState.Checked if item.text() in conditions else Qt.CheckState.Unchecked)
    return dialog


def test_the_arrow_keys_choose_the_kind(researcher, qtbot):
    researcher.command("New listening test")
    dialog = researcher.dialog(SetupDialog)
    qtbot.waitUntil(dialog.isActiveWindow)
    qtbot.keyClick(dialog.focusWidget(), Qt.Key.Key_Right)
    assert dialog.kind_buttons["p835"].isChecked()
    assert dialog.start.isDefault()
    dialog.reject()


def words_on_screen():
    widgets = [each for each in QApplication.allWidgets() if each.isVisible()]
    texts = [each.text() for each in widgets if isinstance(each, QLabel | QAbstractButton)]
    hidden = (QWidget.toolTip, QWidget.accessibleName, QWidget.windowTitle)
    return " ".join(texts + [read(each) for each in widgets for read in hidden])


def test_one_key_starts_a_blind_check_of_the_selection_that_ends_in_a_plain_answer(user):
    user.window.view.select((0.5, 1.75))
    user.key(Key.Key_Space)
    user.key(Key.Key_T)
    listener = enter(user)
    assert (listener.room.stage.text(), listener.page.audition.frames) == ("Trial 1 of 16", 20000)
    assert not user.window.isVisible() and not user.window.transport.playing
    listener.finish()
    [finding] = listener.page.findings
    assert finding.text() == "16 of 16, p < 0.001: you can hear a difference between M-SPU and M-SD."
    listener.press(Key.Key_Escape)
    assert user.window.isVisible()


@pytest.mark.parametrize("kind", KINDS)
def test_a_listener_who_likes_quiet_takes_the_test_by_keyboard_and_is_found_out(researcher, kind):
    dialog = set_up(researcher, kind, {"Noisy", "M-SPU"})
    count = {ABX: 16, PREFERENCE: 8, MUSHRA: 4, P835: 24}[kind]
    assert dialog.length.text().startswith(f"{count} trials, about ")
    dialog.start.click()
    listener = enter(researcher)
    seen = words_on_screen()
    listener.arrive("Ann")
    for _ in range(count):
        seen += words_on_screen()
        listener.answer()
    assert "Trial 1 of" in seen
    assert not any(secret in seen for secret in ("Noisy", "M-SPU", "Anchor", "talk", ".wav"))
    listener.press(Key.Key_Return)
    expected = {ABX: "16 of 16, p < 0.001: Ann can hear", PREFERENCE: "Ann preferred M-SPU to Noisy"}
    assert all(
        each.text().startswith(expected.get(kind, "Ann rated M-SPU ")) for each in listener.page.findings
    )
    researcher.qtbot.waitUntil(lambda: listener.room.workers.idle, timeout=PATIENCE_MS)
    table = next(iter(listener.page.tables.values()))
    assert "SI-SDR" in table.horizontalHeaderItem(table.columnCount() - 1).text()


def test_variants_and_imported_results_are_matched_across_recordings(researcher, tmp_path):
    session = researcher.window.session
    (tmp_path / "rival").mkdir()
    for recording in session.recordings[:2]:
        session.show(recording)
        copy = shutil.copy(recording.path, tmp_path / "rival" / recording.name)
        session.add_pane(FilePane("imported", copy))
    session.add_pane(MethodPane(Recipe.of("m-spu", paper=True).changed(max_reduction_db=6)))
    researcher.settle()
    variant = "M-SPU (paper, max_reduction_db=6)"
    dialog = set_up(researcher, PREFERENCE, {"rival", variant})
    assert (dialog.advice.text(), dialog.start.isEnabled()) == (
        "talk2.wav has no version called rival.",
        False,
    )
    for row in (2, 3):
        dialog.recordings.item(row).setCheckState(Qt.CheckState.Unchecked)
    assert "at least 3 recordings" in dialog.advice.text()
    dialog.start.click()
    plan = enter(researcher).room.plan
    assert (plan.design.conditions, plan.folder) == (("rival", variant), tmp_path / "Listening test")


def test_the_dialog_says_what_is_wrong_and_stays_open(user, tmp_path):
    dialog = set_up(user, MUSHRA, {"Noisy", "EM"})
    assert dialog.advice.text() == "MUSHRA needs a clean reference, and talk.wav has none."
    dialog.kind_buttons[ABX].click()
    dialog.folder.setText(str(tmp_path))
    dialog.start.click()
    user.settle()
    assert str(tmp_path) in dialog.advice.text() and dialog.start.isEnabled()
    assert (tmp_path / "talk.wav").exists()


def test_a_typed_folder_may_begin_with_a_tilde(user, tmp_path):
    dialog = set_up(user, ABX, {"Noisy", "M-SPU"})
    dialog.folder.setText("~draft")
    dialog.start.click()
    enter(user)
    assert any((tmp_path / "~draft").iterdir())


def test_a_selection_too_short_to_judge_gets_a_message(user):
    user.window.view.select((0.5, 0.6))
    user.key(Key.Key_T)
    user.settle()
    assert user.notice == "talk.wav gives 0.10 s to hear; a test needs 0.5 s."


def test_the_last_test_reopens_where_it_was_left_and_its_results_export(user, tmp_path, monkeypatch):
    user.key(Key.Key_T)
    listener = enter(user)
    listener.answer()
    listener.room.close()
    user.command("Reopen the last listening test")
    listener = enter(user)
    assert listener.page.onward.text() == "Resume at trial 2"
    listener.arrive()
    listener.finish()
    listener.room.close()
    monkeypatch.setattr(dialogs, "ask_file", lambda *_: listener.room.plan.folder / "plan.json")
    monkeypatch.setattr(dialogs, "ask_target", lambda _, title, suggestion, kinds: tmp_path / suggestion.name)
    user.command("Results of a listening test")
    for button in enter(user).page.findChildren(QAbstractButton):
        if button.text().startswith("Export"):
            button.click()
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    assert len((tmp_path / "ratings.csv").read_text().splitlines()) == 17
