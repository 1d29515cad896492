"""The main job, through the real window."""

import subprocess
import sys
import threading

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QPushButton

import workbench
from tests.signals import decibels
from tests.ui.driver import LEFT_BUTTON, NO_KEY, PATIENCE_MS, write_recording
from workbench import engine
from workbench.ui import dialogs, supply
from workbench.ui.export import ExportDialog
from workbench.ui.theme import LIGHT, colours
from workbench.ui.window import MainWindow

CONTROL = Qt.KeyboardModifier.ControlModifier


def export(user, **choices):
    user.command("Export")
    dialog = user.dialog(ExportDialog)
    for name, value in choices.items():
        dialog.path.setText(str(value)) if name == "path" else getattr(dialog, name).present(value)
    dialog.accept()
    user.settle()


def test_from_a_drop_to_an_export(empty, tmp_path):
    path, dropped = write_recording(tmp_path, channels=2, subtype="PCM_24"), QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(str(path))])
    empty.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, LEFT_BUTTON, NO_KEY))
    empty.settle()
    assert [pane.title for pane in empty.recording.panes] == ["Noisy", "M-SPU", "M-SD", "EM"]
    assert all(view.plot.settled for view in empty.window.stack.views.values())
    empty.key("3")
    export(empty)
    written = tmp_path / "talk-m-sd.wav"
    assert soundfile.info(written).subtype == "PCM_24"
    expected = workbench.enhance(*soundfile.read(path), "m-sd").audio
    np.testing.assert_allclose(soundfile.read(written)[0], expected, atol=1e-6)


def test_the_demo_is_one_click_away_and_has_its_reference(empty):
    next(each for each in empty.window.welcome.findChildren(QPushButton) if "demo" in each.text()).click()
    empty.settle()
    assert "synthetic" in empty.window.windowTitle()
    assert empty.recording.reference.track.frames == empty.recording.track.frames


def test_clean_up_leaves_export_one_click_away(user, tmp_path):
    user.command("Clean up")
    assert (user.view.a.title, user.view.b.title, user.view.chosen.title) == ("Noisy", "Auto", "Auto")
    user.key("X")
    export(user)  # while it still runs, and while the input is heard
    expected = workbench.enhance(*soundfile.read(tmp_path / "talk.wav")).audio
    np.testing.assert_allclose(soundfile.read(tmp_path / "talk-auto.wav")[0], expected, atol=1e-4)


@pytest.mark.parametrize("kind", [".flac", ".ogg", ".mp3"])
def test_a_selection_is_exported_in_any_format(user, tmp_path, kind):
    user.window.view.select((0.5, 1.5))
    export(user, part="selection", kind=kind)
    assert soundfile.info(tmp_path / f"talk-m-sd-selection{kind}").duration == pytest.approx(1, abs=0.01)


def test_a_lossy_input_is_exported_as_16_bit_wav(empty, tmp_path):
    empty.open(write_recording(tmp_path, "talk.ogg", subtype="VORBIS"))
    export(empty)
    assert soundfile.info(tmp_path / "talk-m-sd.wav").subtype == "PCM_16"


def test_export_asks_before_it_replaces_the_recording(user, tmp_path, monkeypatch):
    before, questions = (tmp_path / "talk.wav").read_bytes(), []
    monkeypatch.setattr(dialogs, "confirm", lambda parent, question, action: questions.append(question))
    export(user, path=tmp_path / "talk")
    assert "talk.wav already exists" in questions[0]
    assert (tmp_path / "talk.wav").read_bytes() == before


def test_an_unwritable_file_is_named(user, tmp_path):
    export(user, path=tmp_path / "nowhere" / "out.wav")
    assert user.notice.startswith(f"Cannot write {tmp_path / 'nowhere' / 'out.wav'}")


@pytest.mark.parametrize("content", [None, b"", b"<b>not audio</b>"])
def test_a_bad_file_is_named_and_the_work_stays(user, tmp_path, content):
    bad = tmp_path / "<b>bad.wav"
    if content is not None:
        bad.write_bytes(content)
    user.open(bad, write_recording(tmp_path, "good.wav"))
    assert "<b>bad.wav" in user.notice
    assert user.window.notice.message.textFormat() == Qt.TextFormat.PlainText
    assert [each.name for each in user.window.session.recordings] == ["talk.wav", "good.wav"]


def test_a_setting_runs_only_its_pane_and_stale_work_is_dropped(user, tmp_path):
    others = [user.pane(title).result for title in ("M-SPU", "EM")]
    user.key("3")
    for beta in (0.2, 0.4, 0.6):
        user.window.settings_panel.form.fields["beta"].setValue(beta)
    user.settle()
    assert [user.pane(title).result for title in ("M-SPU", "EM")] == others
    assert user.pane_view("M-SD").detail.text() == "default preset · beta=0.6"
    expected = workbench.enhance(*soundfile.read(tmp_path / "talk.wav"), "m-sd", beta=0.6).audio
    np.testing.assert_allclose(user.pane("M-SD").track.read()[:, 0], expected, atol=1e-6)


def test_the_strength_needs_no_new_run_and_shows_in_the_picture(user):
    user.key("2")
    result, plot = user.pane("M-SPU").result, user.pane_view("M-SPU").plot
    reduced = plot.sheet.value(0.4, 3900)
    user.window.settings_panel.strength.setValue(0)
    user.settle()
    assert user.pane("M-SPU").result is result
    assert plot.sheet.value(0.4, 3900) == user.pane_view("Noisy").plot.sheet.value(0.4, 3900) > reduced + 6


def test_the_paper_preset_is_one_switch_and_tells_of_speech_in_the_opening(user):
    user.key("2")
    user.window.settings_panel.paper.click()
    user.settle()
    assert user.pane_view("M-SPU").detail.text() == "paper preset"
    assert "opening 495 ms" in user.notice


def test_noise_is_learned_from_a_selection_that_is_long_enough(user):
    learn = user.window.settings_panel.learn
    user.key("2")
    assert not learn.isEnabled()
    user.drag("M-SPU", (0.32, 1000), (0.37, 1000))
    assert not learn.isEnabled()
    user.window.view.select((0.32, 0.48))
    learn.click()
    user.settle()
    assert user.pane("M-SPU").result.run.recipe.settings.noise_span() == (0.32, 0.48)


def test_cancel_stops_the_work_and_f5_takes_it_up(empty, tmp_path, monkeypatch):
    monkeypatch.setattr(engine, "BLOCK_S", 0.5)

    def cancel(pane):
        if pane.title == "EM":
            empty.window.status_bar.cancel.click()

    empty.window.session.sound_changed.connect(cancel)
    empty.open(write_recording(tmp_path, seconds=40))
    assert "Cancelled" in empty.pane("EM").problem
    assert empty.pane("EM").result.progress < 1
    assert not empty.window.status_bar.cancel.isVisible()
    empty.window.session.sound_changed.disconnect(cancel)
    empty.key(Qt.Key.Key_F5)
    empty.settle()
    assert all(pane.result.progress == 1 for pane in empty.recording.method_panes)


def test_closing_in_mid_run_exits_cleanly(tmp_path):
    code = """
import sys; from pathlib import Path; from workbench.ui.app import application
made = application()
from workbench.ui.window import MainWindow
window = MainWindow(); window.show(); window.open(Path(sys.argv[1]))
window.session.sound_changed.connect(lambda pane: pane.title != "Noisy" and window.close())
sys.exit(made.exec())
"""
    ended = subprocess.run(
        [sys.executable, "-c", code, write_recording(tmp_path, seconds=200)], capture_output=True
    )
    assert ended.returncode == 0
    assert b"Traceback" not in ended.stderr


def test_each_recording_keeps_its_own_view(user, tmp_path):
    user.key("1", CONTROL)
    zoomed = user.view.time
    user.open(write_recording(tmp_path, "other.wav", seconds=2, rate=8000))
    assert (user.view.time, user.window.recording_bar.tabs.count()) == ((0, 2), 2)
    user.key("W", CONTROL)
    assert user.view.time == zoomed != (0, 3)
    user.key("W", CONTROL)
    assert user.window.welcome.isVisible()


def test_the_channel_can_be_chosen(empty, tmp_path):
    empty.open(write_recording(tmp_path, channels=2))
    empty.window.recording_bar.channel.edited.emit("1")
    empty.settle()
    sheet = empty.pane_view("Noisy").plot.sheet
    assert sheet.value(0.15, 212) > sheet.value(0.15, 127) + 15  # the right channel's voice is higher


def test_recent_files_layout_and_settings_are_remembered(user, launch, tmp_path):
    user.key("2")
    user.window.settings_panel.strength.setValue(12)
    user.window.settings_panel.display.edited.emit("theme", "light")
    user.window.dock("Settings").close()
    user.window.close()
    again = launch()
    assert again.window.preferences.recent == [tmp_path / "talk.wav"]
    again.choose("Open recent", str(tmp_path / "talk.wav"))
    again.settle()
    assert again.pane("M-SPU").recipe.settings.max_reduction_db == 12
    assert colours() is LIGHT
    assert not again.window.dock("Settings").isVisible()


def test_another_tools_output_becomes_an_aligned_pane(user, tmp_path, monkeypatch):
    clean, rate = soundfile.read(tmp_path / "clean-talk.wav")
    soundfile.write(tmp_path / "rival.flac", np.pad(clean, (160, 0)), rate)
    monkeypatch.setattr(dialogs, "ask_files", lambda *_: [tmp_path / "rival.flac"])
    user.command("Import another tool's output")
    user.settle()
    assert "10.0 ms" in user.pane_view("rival").detail.text()
    assert decibels(user.pane("rival").track.read()[:, 0] - clean) < -80


def test_a_reference_is_shown_and_can_give_the_pitch(user, tmp_path, monkeypatch):
    user.key("3")
    user.window.settings_panel.form.edited.emit("pitch", "clean")
    user.settle()
    assert "needs the clean reference" in user.pane("M-SD").problem
    monkeypatch.setattr(dialogs, "ask_file", lambda *_: tmp_path / "clean-talk.wav")
    user.command("Attach a clean reference")
    user.settle()
    assert user.pane_view("Reference").plot.settled
    assert user.pane("M-SD").result.progress == 1


def test_a_file_opens_again_only_if_it_has_changed(user, tmp_path):
    user.open(tmp_path / "talk.wav")
    user.open(write_recording(tmp_path, seconds=1))
    assert [each.track.duration for each in user.window.session.recordings] == [3, 1]


def test_a_narrow_window_keeps_its_main_buttons(user):
    user.window.resize(900, 600)
    user.settle()
    commands = user.window.commands
    assert all(
        commands.toolbar.widgetForAction(commands[each]).isVisible() for each in ("Clean up", "Export")
    )


def test_the_first_window_fits_the_screen(qtbot):
    window = MainWindow()
    qtbot.addWidget(window)
    assert window.size() == window.size().boundedTo(window.screen().availableSize())


def test_the_figure_dialog_fits_the_screen(user):
    user.command("Export the panes as a figure")
    size = user.dialog().size()
    assert size == size.boundedTo(user.window.screen().availableSize())


def test_nine_panes_and_their_scores_do_not_push_the_window_off_a_small_screen(user):
    user.window.resize(1280, 680)
    user.key("2")
    for _ in range(5):
        user.command("Duplicate")
    user.window.dock("Scores").show()
    user.settle()
    assert user.window.height() == 680


def test_a_file_that_cannot_be_imported_leaves_no_pane(user, tmp_path, monkeypatch):
    (tmp_path / "notes.wav").write_text("not audio")
    monkeypatch.setattr(dialogs, "ask_files", lambda *_: [tmp_path / "notes.wav"])
    user.command("Import another tool's output")
    user.settle()
    assert "notes.wav is not an audio file" in user.notice
    assert (len(user.recording.panes), user.window.isWindowModified()) == (4, False)


def test_an_odd_name_is_exported_or_refused_with_a_message(user, tmp_path):
    export(user, path="~draft")
    assert (tmp_path / "~draft.wav").exists()
    export(user, path="long" * 100)
    assert user.notice.endswith("file name too long.")


def test_recent_files_take_no_room_from_the_panes(user, tmp_path):
    user.command("Scores")
    user.settle()
    before = user.window.minimumSizeHint().height()
    for number in range(5):
        user.window.preferences.add_recent(write_recording(tmp_path, f"{number}.wav", seconds=1))
    user.command("Close the project")
    user.open(tmp_path / "talk.wav")
    assert user.window.minimumSizeHint().height() == before


def test_news_does_not_go_and_move_the_panes_during_a_drag(user, qtbot):
    window, notice = user.window.windowHandle(), user.window.notice
    notice.tell("Saved.")
    place = user.pane_view("M-SD").plot.mapTo(user.window, user.point("M-SD", 1))
    for act, text in ((qtbot.mousePress, "Saved."), (qtbot.mouseRelease, "")):
        act(window, LEFT_BUTTON, NO_KEY, place)
        notice.findChild(QTimer).timeout.emit()
        assert user.notice == text


def test_the_status_bar_says_when_the_wait_is_for_compiling(empty, tmp_path, monkeypatch):
    shown, go_on, process = empty.window.status_bar.activity, threading.Event(), engine.Run.process
    monkeypatch.setattr(engine.Run, "process", lambda *given: go_on.wait() and process(*given))
    empty.window.open(write_recording(tmp_path))
    try:
        empty.qtbot.waitUntil(lambda: shown.text().startswith("Running M-SPU"), timeout=PATIENCE_MS)
        monkeypatch.setattr(supply, "compiling", lambda: True)
        empty.qtbot.waitUntil(lambda: shown.text().startswith("Compiling"), timeout=PATIENCE_MS)
    finally:
        go_on.set()
    empty.settle()
    assert not shown.isVisible()
