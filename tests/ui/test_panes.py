"""What the panes draw, and how they are arranged."""

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent

from tests.signals import noise
from tests.ui.driver import LEFT_BUTTON, NO_KEY
from workbench.ui.panes.axes import LEFT, RIGHT

CONTROL = Qt.KeyboardModifier.ControlModifier


def picture(user, pane):
    """(height, width, 3), without the axes."""
    image = user.pane_view(pane).plot.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    return pixels[:, LEFT:-RIGHT, 2::-1].astype(int)


def titles(user):
    shown = [view for view in user.window.stack.views.values() if view.isVisible()]
    return [view.pane.title for view in sorted(shown, key=lambda view: (view.y(), view.x()))]


def test_a_click_is_in_one_column_of_every_pane_after_zooming_and_resizing(empty, tmp_path):
    samples = noise(level=0.0003)
    samples[20_000] = 0.9
    soundfile.write(tmp_path / "click.wav", samples, 16000)
    empty.open(tmp_path / "click.wav")
    empty.window.settings_panel.display.edited.emit("window_ms", 4)
    for pane in empty.recording.method_panes:
        empty.window.session.set_recipe(pane, pane.recipe.changed(max_reduction_db=0))
    empty.window.view.show_time((0.9, 1.9))
    empty.window.resize(1111, 701)
    empty.settle()
    plots = [empty.pane_view(pane).plot for pane in empty.recording.panes]
    assert len({(plot.mapTo(empty.window, QPoint()).x(), plot.width(), plot.height()) for plot in plots}) == 1
    (column,) = {int(picture(empty, plot.pane)[:40].sum(axis=(0, 2)).argmax()) for plot in plots}
    assert column == pytest.approx(plots[0].scene.canvas.x(1.25), abs=1.5)


@pytest.mark.parametrize("frequency", ["linear", "mel"])
def test_the_overlays_lie_at_the_true_pitch_and_its_harmonics(user, frequency):
    user.window.settings_panel.display.edited.emit("frequency", frequency)
    user.key("3")
    for key in "ZPH":
        user.key(key)
    user.window.view.show_band((0, 1000))
    user.settle()
    scene, plain = user.pane_view("M-SD").plot.scene, picture(user, "M-SD")
    f0, voiced, pause = 120 * (1 + 0.1 * np.sin(2 * np.pi * 0.7 * 0.65)), 0.65, 0.9

    def changed_rows(key, seconds):
        user.key(key)
        change = np.abs(picture(user, "M-SD") - plain).sum(axis=2)[:, round(scene.canvas.x(seconds))]
        user.key(key)
        return np.flatnonzero(change > 30) + 0.5

    assert 400 * (1 - changed_rows("P", voiced).mean() / scene.canvas.height) == pytest.approx(f0, abs=3)
    orders = scene.canvas.hz(changed_rows("H", voiced)) / f0
    np.testing.assert_allclose(orders, np.rint(orders), atol=0.15)
    assert set(np.rint(orders)) >= {1, 2, 3, 4, 5}
    assert len(changed_rows("P", pause)) == len(changed_rows("H", pause)) == 0


def test_any_pane_takes_the_overlays_and_gets_their_legend(user):
    user.key("4")
    user.window.settings_panel.overlays["harmonics"].click()
    assert [text for _, text in user.pane_view("EM").legend.entries] == ["Harmonic means"]


def test_the_wheel_zooms_around_the_mouse(user):
    plot, point = user.pane_view("EM").plot, QPointF(user.point("EM", 2))
    phase = Qt.ScrollPhase.NoScrollPhase
    plot.wheelEvent(
        QWheelEvent(point, point, QPoint(), QPoint(0, 360), Qt.MouseButton.NoButton, NO_KEY, phase, False)
    )
    assert user.view.time[1] - user.view.time[0] == pytest.approx(3 * 0.8**3)
    assert user.point("Noisy", 2).x() == pytest.approx(point.x(), abs=1)


def test_selecting_zooming_and_fitting(user):
    user.drag("M-SPU", (2, 1000), (1, 1000))
    user.drag("EM", (2, 1000), (2.5, 1000))  # by its edge
    assert user.view.selection == pytest.approx((1, 2.5), abs=0.01)
    user.key("E", CONTROL)
    assert user.view.time == pytest.approx(user.view.selection)
    user.key("F", CONTROL)
    user.key("F")
    assert (user.view.time, user.view.band) == ((0, 3), (0, 8000))
    user.click("EM", 0.5)
    assert (user.view.selection, user.view.playhead) == (None, pytest.approx(0.5, abs=0.01))


def test_the_cursor_reads_out_every_pane(user):
    user.hover("M-SPU", 0.4, 3000)
    time, hz, *levels = user.window.status_bar.readout.text().split("   ·   ")
    assert (float(time[2:]), float(hz[:-3])) == (pytest.approx(0.4, abs=0.01), pytest.approx(3000, abs=50))
    found = {each.split()[0]: float(each.split()[1].replace("−", "-")) for each in levels}
    assert list(found) == ["Noisy", "M-SPU", "M-SD", "EM"]
    assert found["M-SPU"] < found["Noisy"] - 6


def test_panes_are_added_duplicated_moved_maximised_and_removed(user):
    user.choose("Add a pane", "M-LOG")
    user.key(Qt.Key.Key_Up, CONTROL)
    user.key("2")
    user.key("D", CONTROL)
    user.window.settings_panel.form.fields["q"].setValue(0.9)
    user.settle()
    assert titles(user) == ["Noisy", "M-SPU", "M-SPU", "M-SD", "M-LOG", "EM"]
    assert [user.recording.label(pane) for pane in user.recording.panes[1:3]] == [
        "M-SPU (default preset)",
        "M-SPU (q=0.9)",
    ]
    user.key(Qt.Key.Key_Delete, CONTROL)
    user.settle()
    dragged = user.pane_view("EM")
    user.qtbot.mousePress(dragged, LEFT_BUTTON, pos=QPoint(300, 5))
    user.qtbot.mouseRelease(
        dragged, LEFT_BUTTON, pos=QPoint(300, user.pane_view("Noisy").y() - dragged.y() + 9)
    )
    user.key("G")
    user.settle()
    assert titles(user) == ["EM", "Noisy", "M-SPU", "M-SD", "M-LOG"]
    assert dragged.y() == user.pane_view("Noisy").y()
    assert dragged.width() == user.pane_view("Noisy").width()
    user.key("Z")
    assert titles(user) == ["EM"]
    user.key("4")
    assert titles(user) == ["M-SD"]


def test_in_a_grid_a_duplicate_still_says_what_differs(user):
    for key in (("3",), ("D", CONTROL), ("G",)):
        user.key(*key)
    user.window.settings_panel.form.fields["beta"].setValue(0.5)
    user.settle()
    original, copy = map(user.pane_view, user.recording.panes[2:4])
    assert copy.detail.width() >= copy.detail.sizeHint().width()
    assert original.legend.entries
