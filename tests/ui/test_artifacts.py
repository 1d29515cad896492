"""Layers and artifacts, through the window."""

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import Qt

from tests.measures.test_artifacts import burst, material, patch
from tests.ui.test_transport import hear
from workbench.project.layers import LAYERS
from workbench.ui import dialogs


def offered(user, title):
    user.window.view.choose(user.pane(title))
    menu = user.window.commands.submenus["Show"]
    menu.aboutToShow.emit()
    return [each.text() for each in menu.actions()]


def test_each_pane_offers_and_draws_its_own_layers(user):
    assert offered(user, "Noisy") == ["Result"]
    assert set(offered(user, "M-SD")) - set(offered(user, "M-SPU")) == {"Mean spectrum μ", "Phase change"}
    seen = {}
    for title in ("M-SD", "EM"):
        plot = user.pane_view(title).plot
        for layer in offered(user, title):
            user.choose("Show", layer)
            user.settle()
            assert plot.settled and not user.notice
            assert layer == "Result" or layer[1:] in user.pane_view(title).title.text()
            seen[layer] = plot.sheet.value(1.15, 1500), plot.sheet.value(1.4, 1500)  # speech, and a pause
    assert len(seen) == len(LAYERS) - 1
    for layer in ("Gain applied", "Prior SNR ξ", "Mean spectrum μ", "Speech envelope (AR)"):
        assert seen[layer][0] > seen[layer][1] + 6, layer
    assert seen["Phase change"][1] == 0


def test_a_difference_reads_out_and_follows_the_other_pane(user):
    pane = user.pane("M-SPU")
    user.key("2")
    user.choose("Show the difference from", "Noisy")
    assert user.pane_view(pane).plot.sheet is None
    user.window.session.set_recipe(pane, pane.recipe.changed(max_reduction_db=6))
    user.settle()
    sheet = user.pane_view(pane).plot.sheet
    assert sheet.scale.diverging and user.pane_view(pane).title.text() == "M-SPU: difference from Noisy"
    assert np.median([sheet.value(1.4, hz) for hz in range(500, 3500, 100)]) == pytest.approx(-5.5, abs=1)
    user.window.session.set_recipe(pane, pane.recipe.changed(max_reduction_db=0))
    user.settle()
    user.hover(pane, 1.4)
    assert "M-SPU (Difference) 0 dB" in user.window.status_bar.readout.text()


def test_a_layer_that_the_new_method_lacks_gives_way(user):
    user.key("3")
    user.choose("Show", "Phase change")
    user.window.settings_panel.method.edited.emit("m-spu")
    user.settle()
    assert user.view.chosen.layer == "result" and not user.notice


@pytest.fixture
def flawed(empty, tmp_path, monkeypatch):
    """The chosen pane has two bursts, the worse one above the band in view, and a hole in its speech."""
    clean, noisy, good = material()
    good += burst(0.4, 700, 16000, amplitude=0.01) + burst(2.4, 6000, 16000, amplitude=0.03)
    good -= patch(clean, 16000, (1.0, 1.31), (1200, 1800))
    for name, samples in (("clean", clean), ("noisy", noisy), ("flawed", good)):
        soundfile.write(tmp_path / f"{name}.wav", samples, 16000, "FLOAT")
    empty.open(tmp_path / "noisy.wav")
    monkeypatch.setattr(dialogs, "ask_files", lambda *_: [tmp_path / "flawed.wav"])
    empty.command("Import another tool's output")
    empty.settle()
    empty.key("5")
    return empty


def legend(user):
    user.settle()
    return [text for _, text in user.pane_view("flawed").legend.entries]


def test_the_overlay_marks_the_spots_and_learns_from_a_reference(flawed, tmp_path):
    plot = flawed.pane_view("flawed").plot
    before = plot.grab().toImage()
    flawed.key("R")
    assert legend(flawed) == ["Musical noise 2"]
    after, spot = plot.grab().toImage(), flawed.point("flawed", 0.4, 700)
    changed = [x for x in range(plot.width()) if before.pixel(x, spot.y()) != after.pixel(x, spot.y())]
    assert changed and spot.x() - 20 < min(changed) < spot.x() < max(changed) < spot.x() + 20
    flawed.window.session.attach_reference(tmp_path / "clean.wav")
    _, lost, leftover = legend(flawed)
    assert int(lost.removeprefix("Lost speech ")) > 0 and leftover == "Leftover noise 0"


def test_n_loops_the_worst_spot_and_then_the_next(flawed):
    flawed.key("N")
    flawed.settle()
    assert flawed.notice.startswith("flawed, artifact 1 of 2. Musical noise at 0:02.40 and 6000 Hz")
    assert flawed.view.band[1] > 6000 and flawed.window.view.pin == pytest.approx((2.4, 6000))
    start, stop = flawed.recording.frames(flawed.view.selection)
    heard, looped = hear(flawed, 24000), flawed.pane("flawed").track.read(start, stop)[200:-200, 0]
    for first in (200, stop - start + 200):
        np.testing.assert_array_equal(heard[first : first + len(looped)], looped)
    flawed.key("N")
    assert np.mean(flawed.view.selection) == pytest.approx(0.4, abs=0.02) and flawed.window.transport.playing
    flawed.key("N", Qt.KeyboardModifier.ShiftModifier)
    assert "artifact 1 of 2" in flawed.notice


def test_n_on_the_input_searches_a_result_and_says_if_it_is_flawless(user):
    pane = user.pane("M-SPU")
    user.window.session.set_recipe(pane, pane.recipe.changed(max_reduction_db=0))
    user.key("N")
    user.settle()
    assert user.view.chosen is pane and user.notice.startswith("Found no artifacts in M-SPU. Attach")
