import shlex

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QPushButton

from tests.ui.driver import LEFT_BUTTON, NO_KEY, PATIENCE_MS, write_recording
from workbench.batch import job
from workbench.cli import main
from workbench.methods.recipe import Recipe
from workbench.ui import dialogs
from workbench.ui.batch_dialog import BatchDialog


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "field" / "day 1").mkdir(parents=True)
    write_recording(folder, "a.wav", seconds=1)
    return folder.parent


def open_dialog(driver):
    driver.command("Batch")
    return driver.dialog(BatchDialog)


def press(dialog, text):
    (button,) = (
        each for each in dialog.findChildren(QPushButton) if each.text() == text and each.isVisible()
    )
    assert button.isEnabled()
    button.click()


def rows(dialog):
    model = dialog.results
    return [[model.index(row, column).data() for column in range(3)] for row in range(model.rowCount())]


def run_copied():
    return main(shlex.split(QGuiApplication.clipboard().text())[1:])


def test_a_folder_with_the_settings_of_a_pane(user, folder, monkeypatch):
    (folder / "z <b>.wav").write_text("not sound")
    user.click("M-SPU", 1)
    user.window.settings_panel.strength.setValue(9)
    dialog = open_dialog(user)
    assert not dialog.start.isEnabled()
    monkeypatch.setattr(dialogs, "ask_folder", lambda *_: folder)
    press(dialog, "Add folder…")
    press(dialog, "Copy as command")
    press(dialog, "Start")
    user.settle()
    assert dialog.headline.text() == "3 files: 2 enhanced, 1 failed."
    assert rows(dialog) == [
        ["z <b>.wav", "Failed", "z <b>.wav is not an audio file, or its header is damaged."],
        ["day 1/a.wav", "Done", ""],
        ["day 1/clean-a.wav", "Done", ""],
    ]
    assert dialog.message.text().endswith("z <b>.wav is not an audio file, or its header is damaged.")
    dialog.table.selectRow(1)
    assert dialog.message.text().startswith("Double-click")
    output = folder.with_name("field-enhanced") / "day 1" / "a.wav"
    alone = folder.with_name("alone.wav")
    main(["enhance", str(folder / "day 1" / "a.wav"), "-o", str(alone), "-m", "m-spu:max_reduction_db=9"])
    assert output.read_bytes() == alone.read_bytes()

    (folder / "z <b>.wav").unlink()
    assert run_copied() == 0  # it finds the dialog's outputs to be current
    dialog.table.doubleClicked.emit(dialog.results.index(1, 0))
    user.settle()
    assert user.recording.path == output


@pytest.mark.parametrize(("typed", "meant"), [("~draft", "~draft"), ("~/draft", "home/draft")])
def test_a_typed_output_folder(user, folder, tmp_path, monkeypatch, typed, meant):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    dialog = open_dialog(user)
    dialog.form.add([folder])
    dialog.form.output.setText(typed)
    press(dialog, "Start")
    user.settle()
    assert (tmp_path / meant / "day 1" / "a.wav").is_file()


def test_stop_and_continue(empty, folder, monkeypatch):
    dialog = open_dialog(empty)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(folder)])
    dialog.form.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT_BUTTON, NO_KEY))
    dialog.form.settings.present("M-SPU, default settings")

    def endless(self, *_):
        while True:
            yield next(iter(pieces(self, 1)))

    pieces = job.Run.pieces
    with monkeypatch.context() as patch:
        patch.setattr(job.Run, "pieces", endless)
        press(dialog, "Start")
        empty.qtbot.waitUntil(lambda: dialog.bar.value() > 0, timeout=PATIENCE_MS)
        press(dialog, "Stop")
        empty.settle()
    assert dialog.headline.text() == "2 files: 2 left to do."
    assert not list(folder.with_name("field-enhanced").rglob("*.wav"))
    press(dialog, "Continue")
    empty.settle()
    assert dialog.headline.text() == "2 files: 2 enhanced."


def test_a_refused_batch_returns_to_the_form(empty, folder):
    dialog = open_dialog(empty)
    dialog.form.add([folder])
    dialog.form.output.setText(str(folder))
    press(dialog, "Start")
    empty.settle()
    assert dialog.form.isVisible()
    assert "would replace the inputs" in dialog.message.text()


def test_presets_go_from_a_pane_to_a_pane_and_a_batch(user, tmp_path, monkeypatch):
    path, recipe = tmp_path / "mine.json", Recipe.of("m-sd").changed(beta=0.5)
    for name in ("ask_target", "ask_file"):
        monkeypatch.setattr(dialogs, name, lambda *_: path)
    user.click("M-SD", 1)
    pane, set_recipe = user.pane("M-SD"), user.window.session.set_recipe
    set_recipe(pane, recipe)
    user.command("Save preset")
    user.settle()
    set_recipe(pane, Recipe.of("m-sd"))
    user.command("Load preset")
    assert (pane.recipe, len(user.recording.panes)) == (recipe, 4)
    user.click("EM", 1)
    user.command("Load preset")
    assert (user.view.chosen.recipe, len(user.recording.panes)) == (recipe, 5)

    path.write_text("{}")
    user.command("Load preset")
    assert "mine.json is not" in user.notice

    (other := Recipe.of("a1").changed(max_reduction_db=None)).save(path)
    dialog = open_dialog(user)
    press(dialog, "Load preset…")
    assert dialog.form.order().recipe == other


def test_the_copied_command_gives_the_panes_sound(user, tmp_path):
    user.click("M-SPU", 1)
    pane = user.pane("M-SPU")
    user.window.session.set_recipe(pane, Recipe.of("m-spu", paper=True).changed(noise="0.3:0.5", q=0.4))
    user.click("Noisy", 1)  # the panel still shows M-SPU
    user.settle()
    user.command("Copy as command")
    assert run_copied() == 0
    np.testing.assert_allclose(
        soundfile.read(tmp_path / "talk-m-spu.wav")[0], pane.track.read()[:, 0], atol=2e-5
    )
