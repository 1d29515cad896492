"""The inspector, through the window."""

from xml.etree import ElementTree

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtWidgets import QApplication

from tests.signals import noise
from tests.ui.driver import LEFT_BUTTON, NO_KEY, PATIENCE_MS, write_recording
from workbench.ui import dialogs
from workbench.ui.inspector.panel import PAGES


def plots(user, page="Levels"):
    """The page's two views, once they are up to date."""
    if not user.window.dock("Inspector").isVisible():
        user.key("I")
    inspector = user.window.dock("Inspector").widget()
    inspector.setCurrentIndex(list(PAGES).index(page))
    user.settle()
    user.qtbot.waitUntil(lambda: inspector.settled, timeout=PATIENCE_MS)
    return inspector.views[page]


def series(view):
    return {each.name: each for each in view.shown.series}


def at(line, x):
    return np.interp(x, line.x, line.y)


def points(line):
    return line.x + 1j * line.y


def leave(user):
    user.qtbot.mouseMove(user.window.windowHandle(), QPoint(1200, 400))


def pin(user, pane, seconds, hz):
    user.hover(pane, seconds, hz)
    user.click(pane, seconds, hz)
    leave(user)


@pytest.fixture
def steady(empty, tmp_path):
    """Ten harmonics of a gliding pitch, each at −26 dB, from 1 s to 2 s; the pitch is 200 Hz at 1.5 s."""
    times = np.arange(48000) / 16000
    phase = 2 * np.pi * np.cumsum(200 + 20 * (times - 1.5)) / 16000
    clean = sum(0.05 * np.cos(order * phase + order**2) for order in range(1, 11)) * (
        np.abs(times - 1.5) < 0.5
    )
    for name, samples in (("clean.wav", clean), ("noisy.wav", clean + noise(level=0.01))):
        soundfile.write(tmp_path / name, samples, 16000, "FLOAT")
    empty.window.session.open(tmp_path / "noisy.wav", reference=tmp_path / "clean.wav")
    empty.settle()
    for pane in empty.recording.method_panes:
        empty.window.session.set_recipe(pane, pane.recipe.changed(noise="0:0.9"))
    plots(empty)
    empty.window.view.show_band((0, 2500))
    pin(empty, "M-SD", 1.5, 600)
    return empty


def test_the_levels_are_those_of_the_signal_and_of_the_panes(steady):
    spectrum, over_time = map(series, plots(steady))
    for name in ("Reference", "Noisy", "M-SPU", "M-SD", "EM"):
        assert at(spectrum[name], 600) == pytest.approx(-26, abs=1.5)
        assert at(over_time[name], 1.5) == pytest.approx(-26, abs=2)
    assert at(spectrum["M-SD"], 600) == pytest.approx(
        steady.pane_view("M-SD").plot.sheet.value(1.5, 600), abs=1
    )
    assert at(over_time["Reference"], 0.95) < -100
    noise_db = 10 * np.log10(0.01**2 * 6 / 512)
    assert np.median(spectrum["Noise (M-SD)"].y) == pytest.approx(noise_db, abs=0.5)
    assert np.median(spectrum["AR noise"].y) == pytest.approx(noise_db, abs=2)
    assert at(spectrum["AR speech"], 600) > at(spectrum["AR speech"], 3000) + 20
    np.testing.assert_allclose(spectrum["Harmonic means"].x[:10], 200 * np.arange(1, 11), rtol=0.01)
    np.testing.assert_allclose(spectrum["Harmonic means"].y[:10], -26, atol=1.5)


def test_the_complex_plane_shows_the_bin_and_a_harmonic_that_stands_still(steady):
    steady.window.view.select((1.4, 1.6))
    views = plots(steady, "Complex plane")
    this_bin, paths = map(series, views)
    clean = points(this_bin["Reference"])[0]
    assert abs(clean) > 30 and "presence 1.00" in views[0].caption.text()
    for name in ("Observed Y", "Mean μ", "Estimate"):
        assert abs(points(this_bin[name])[0] - clean) < 0.2 * abs(clean), name
    path = points(paths["Reference"])
    assert views[1].title.text().startswith("Harmonic 3,") and len(path) in (13, 14)
    np.testing.assert_allclose(np.abs(path), 5, rtol=0.02)
    assert np.abs(np.angle(path[1:] / path[:-1])).max() < 0.2
    steady.key("2")
    assert "Mean μ" not in series(plots(steady, "Complex plane")[0])
    assert views[0].title.text().startswith("M-SPU at 0:01.")


def test_ems_likelihood_rises_and_the_marked_envelope_made_the_sound(steady):
    pane = steady.pane("EM")
    steady.window.session.set_recipe(pane, pane.recipe.changed(iterations=4))
    used = series(plots(steady)[0])["AR speech"]
    likelihood, envelopes = map(series, plots(steady, "EM"))
    assert np.diff(likelihood["Log-likelihood"].y).min() > 0
    assert list(likelihood["Made the sound"].x) == [4]
    np.testing.assert_allclose(envelopes["Made the sound"].y, used.y, atol=0.2)
    assert np.abs(envelopes["Start"].y - used.y).max() > 0.5


def test_it_follows_the_mouse_then_the_pin_then_the_playhead(user):
    assert user.window.dock("Inspector").widget() is None
    state = plots(user) and user.window.dock("Inspector").widget().state

    def followed():
        spectrum, over_time = plots(user)
        return (
            state.text(),
            pytest.approx(over_time.chart.marker, abs=0.01),
            pytest.approx(spectrum.chart.marker, abs=40),
        )

    user.hover("EM", 2.1, 1500)
    assert followed() == ("Cursor", 2.1, 1500)
    pin(user, "EM", 1.2, 800)
    assert followed() == ("Pinned", 1.2, 800)
    user.hover("Noisy", 0.5, 3000)
    assert followed() == ("Cursor", 0.5, 3000)
    leave(user)
    assert followed() == ("Pinned", 1.2, 800)
    user.key(Qt.Key.Key_Home)
    assert followed() == ("Playhead", 0, 800)
    pin(user, "EM", 1.2, 800)
    user.key(Qt.Key.Key_Space)
    user.speakers.pull(1600)
    user.qtbot.waitUntil(lambda: state.text() == "Playhead")
    user.key(Qt.Key.Key_Space)


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
def test_a_plot_is_exported_as_it_is_shown_but_on_white(user, tmp_path, monkeypatch, suffix):
    path = tmp_path / f"plot{suffix}"
    monkeypatch.setattr(dialogs, "ask_target", lambda *_: path)
    view = plots(user, "Levels" if suffix == ".svg" else "EM" if suffix == ".png" else "Complex plane")[0]
    if suffix == ".svg":
        place = view.legend.places()[[name for name, _, _ in view.legend.looks].index("M-SPU")]
        user.qtbot.mouseClick(view.legend, LEFT_BUTTON, pos=place.center().toPoint())
    user.qtbot.mouseClick(view.export, LEFT_BUTTON)
    user.settle()
    assert user.notice == f"Saved {path}."
    if suffix == ".svg":
        texts = set(ElementTree.parse(path).getroot().itertext())
        assert {"Frequency (Hz)", "Level (dB)", "M-SD", "AR speech"} <= texts and "M-SPU" not in texts
    elif suffix == ".png":
        image = QImage(str(path))
        assert image.width() == 1400 and image.pixelColor(2, 2).name() == "#ffffff"
    else:
        assert path.read_bytes().startswith(b"%PDF") and b"/Type3" not in path.read_bytes()


def test_the_wheel_zooms_around_the_cursor(user):
    view = plots(user)[0]
    pin(user, "Noisy", 1, 2000)
    before = np.ptp(plots(user)[0].shown.x.range)
    turn = QWheelEvent(
        QPointF(99, 99),
        QPointF(),
        QPoint(),
        QPoint(0, 240),
        Qt.MouseButton.NoButton,
        NO_KEY,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(view, turn)
    assert np.ptp(view.shown.x.range) == pytest.approx(0.64 * before)
    assert np.mean(view.plot.ranges[0]) == pytest.approx(2000, abs=before / 10)


def test_the_axes_are_painted_afresh_as_the_cursor_moves(user):
    def time_axis(seconds):
        user.window.view.pin_at((seconds, 500))
        image = plots(user)[1].plot.grab().toImage()
        return image.copy(0, image.height() - 30, image.width(), 30)

    assert time_axis(1) != time_axis(2) != time_axis(1) == time_axis(1)


def test_missing_methods_are_named(user):
    for title in ("M-SPU", "M-SD", "EM"):
        user.window.session.remove_pane(user.pane(title))
    assert set(series(plots(user)[0])) == {"Noisy"}
    assert "Add an M-SD pane" in plots(user, "Complex plane")[1].chart.excuse
    assert not plots(user, "EM")[0].export.isEnabled()


@pytest.mark.parametrize(
    ("seconds", "rate", "silent"), [(0.002, 8000, False), (1, 44100, True), (1, 8000, False)]
)
def test_every_page_copes_with_the_corners_of_odd_recordings(empty, tmp_path, seconds, rate, silent):
    path = write_recording(tmp_path, seconds=seconds, rate=rate, channels=2)
    if silent:
        soundfile.write(path, np.zeros(rate), rate)
    empty.open(path)
    empty.window.notice.dismiss()
    for page in PAGES:
        for corner in ((0, 0), (seconds, rate / 2), (seconds / 10, rate / 2)):
            empty.window.view.pin_at(corner)
            assert all(
                np.isfinite([each.chart.x.range, each.chart.y.range]).all() for each in plots(empty, page)
            )
            empty.window.grab()
    assert not empty.notice
    empty.command("Close recording")
    empty.settle()
