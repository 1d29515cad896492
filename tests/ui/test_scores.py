import csv
import threading

import pytest
import soundfile
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from tests.ui.driver import LEFT_BUTTON, PATIENCE_MS, write_recording
from workbench.measures import MEASURES, scoring
from workbench.project.pane import FilePane
from workbench.ui import dialogs


def scored(user):
    """The panel, once every cell is filled."""
    dock = user.window.dock("Scores")
    if not dock.isVisible():
        user.key(Qt.Key.Key_S)
    user.settle()
    user.qtbot.waitUntil(lambda: dock.widget().complete, timeout=PATIENCE_MS)
    return dock.widget()


def column(panel, name):
    table = panel.table
    index = [each.name for each in table.measures].index(name)
    return {table.verticalHeaderItem(row).text(): table.item(row, index) for row in range(table.rowCount())}


def expected(user, title, name, *span):
    tracks = user.recording.reference.track, user.pane(title).track
    found = scoring.score(*(each.read(*span) for each in tracks), tracks[0].rate, [name])
    return MEASURES[name].text(found[name].value)


@pytest.fixture
def referenced(empty, tmp_path):
    empty.window.session.open(
        write_recording(tmp_path, seconds=2, rate=8000), reference=tmp_path / "clean-talk.wav"
    )
    empty.settle()
    return empty


def test_without_a_reference_and_then_with_one(user, tmp_path, monkeypatch):
    panel = scored(user)
    assert list(column(panel, "noise_reduction")) == ["M-SPU", "M-SD", "EM"]
    assert 10 < float(column(panel, "noise_reduction")["M-SPU"].text()) <= 20
    assert abs(float(column(panel, "speech_change")["M-SPU"].text())) < 1.5

    monkeypatch.setattr(dialogs, "ask_file", lambda *_: tmp_path / "clean-talk.wav")
    user.qtbot.mouseClick(panel.attach, LEFT_BUTTON)
    cells = column(scored(user), "si_sdr")
    assert {title: cell.text() for title, cell in cells.items()} == {
        title: expected(user, title, "si_sdr") for title in ("Noisy", "M-SPU", "M-SD", "EM")
    }
    for name, choose in (("si_sdr", max), ("wss", min)):
        values = [(float(cell.text()), cell.font().bold()) for cell in column(panel, name).values()]
        assert all(bold == (value == choose(values)[0]) for value, bold in values)


def test_the_selection_is_scored_and_reasons_are_given(referenced):
    scored(referenced)
    referenced.window.view.select((0.5, 0.7))
    panel = scored(referenced)
    assert column(panel, "snr")["EM"].text() == expected(referenced, "EM", "snr", 4000, 5600)
    assert "selection" in panel.scope.text()
    assert column(panel, "stoi")["EM"].text() == "n/a"
    assert "0.4 s of speech" in column(panel, "stoi")["EM"].toolTip()


def test_only_what_changed_is_scored_off_the_gui_thread_and_not_while_hidden(referenced, monkeypatch):
    scored(referenced)
    calls, real = [], scoring.score_tracks

    def watched(reference, tracks, *arguments, **options):
        calls.append((len(tracks), threading.current_thread() is threading.main_thread()))
        return real(reference, tracks, *arguments, **options)

    monkeypatch.setattr(scoring, "score_tracks", watched)
    referenced.key(Qt.Key.Key_S)
    pane = referenced.pane("M-SD")
    referenced.window.session.set_recipe(pane, pane.recipe.changed(max_reduction_db=0))
    referenced.qtbot.wait(400)
    assert not calls
    cells = column(scored(referenced), "snr")
    assert cells["M-SD"].text() == cells["Noisy"].text()
    assert set(calls) == {(1, False)}


def test_a_long_recording_is_sampled_until_the_user_wants_all(referenced, monkeypatch):
    monkeypatch.setattr("workbench.ui.scores.spread", lambda *_: [(0, 2000), (8000, 12000)])
    panel = scored(referenced)
    assert "2 excerpts" in panel.scope.text()
    assert column(panel, "snr")["Noisy"].text() != expected(referenced, "Noisy", "snr")
    referenced.qtbot.mouseClick(panel.in_full, LEFT_BUTTON)
    assert column(scored(referenced), "snr")["Noisy"].text() == expected(referenced, "Noisy", "snr")
    assert not panel.in_full.isVisible()


def test_copy_export_and_choosing_a_row(referenced, tmp_path, monkeypatch):
    soundfile.write(tmp_path / "=1+1.wav", referenced.pane("EM").track.read(), 8000)
    for name in ("=1+1.wav", "missing.wav"):
        referenced.window.session.add_pane(FilePane("imported", tmp_path / name))
    panel = scored(referenced)
    assert "Cannot read" in column(panel, "snr")["missing"].toolTip()

    referenced.qtbot.mouseClick(panel.copy, LEFT_BUTTON)
    copied = list(csv.DictReader(QGuiApplication.clipboard().text().splitlines(), delimiter="\t"))
    monkeypatch.setattr(dialogs, "ask_target", lambda *_: tmp_path / "scores.csv")
    referenced.qtbot.mouseClick(panel.export, LEFT_BUTTON)
    referenced.settle()
    saved = list(csv.DictReader((tmp_path / "scores.csv").read_text("utf-8-sig").splitlines()))
    assert copied[4]["Pane"] == saved[4]["pane"] == "'=1+1"
    shown = float(column(panel, "snr")["EM"].text())
    assert [float(copied[4]["SNR (dB)"]), float(saved[4]["snr"])] == pytest.approx([shown] * 2, abs=0.011)
    assert (saved[5]["snr"], saved[5]["not_available"][:11]) == ("", "Cannot read")

    place = panel.table.visualItemRect(panel.table.item(2, 0)).center()
    referenced.qtbot.mouseClick(panel.table.viewport(), LEFT_BUTTON, pos=place)
    assert referenced.view.chosen is referenced.pane("M-SD")


def test_the_harmonics_demo_takes_the_table_over(referenced):
    referenced.key(Qt.Key.Key_S)
    for _ in range(2):
        referenced.command("Open the harmonics demo")
        referenced.settle()
    assert len(referenced.window.session.recordings) == 2
    cells = column(scored(referenced), "snr")
    assert float(cells["M-SD"].text()) > float(cells["M-SPU"].text()) > float(cells["Noisy"].text())
    for _ in range(2):
        referenced.command("Close recording")
    referenced.settle()
    assert not referenced.window.dock("Scores").isVisible()
