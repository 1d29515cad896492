import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QImage

from tests.ui.answers import Answers
from workbench.project.marks import Mark
from workbench.ui.figure import Figure, Paper
from workbench.ui.figure_dialog import FigureDialog

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def export(user, tmp_path, monkeypatch):
    answers = Answers(monkeypatch)

    def export(name, **settings):
        user.command("Export the panes as a figure")
        dialog = user.dialog(FigureDialog)
        for setting, value in settings.items():
            dialog.form.fields[setting].setValue(value)
        answers.expect(tmp_path / name)
        dialog.accept()
        user.settle()
        return tmp_path / name

    return export


def texts(path):
    return ["".join(each.itertext()).strip() for each in ElementTree.parse(path).iter(f"{SVG}text")]


def test_a_png_is_white_and_has_its_size_and_resolution(export):
    image = QImage(str(export("panes.png", width_mm=88, dpi=200)))
    assert image.width() == pytest.approx(88 / 25.4 * 200, abs=2)
    assert image.dotsPerMeterX() == pytest.approx(200 / 0.0254, abs=1)
    assert image.pixelColor(1, 1).name() == image.pixelColor(1, image.height() - 2).name() == "#ffffff"
    assert image.pixelColor(image.width() // 2, image.height() // 8).name() != "#ffffff"


def test_an_svg_has_real_text_for_axes_titles_legend_and_marks(user, export):
    pane = user.pane("M-SD")
    user.window.history.set_marks(user.recording, [Mark(1, 2, "<a> & b")], "marking")
    user.window.session.set_recipe(pane, pane.recipe.changed(beta=0.7))  # and it has not run yet
    written = texts(path := export("panes.svg", dpi=100))
    assert {"(a) Noisy", "(c) M-SD", "beta=0.7", "<a> & b", "Harmonic means", "Pitch (Hz)", "−40"} <= set(
        written
    )
    assert [written.count(each) for each in ("Frequency (kHz)", "Time (s)", "Level (dB)")] == [4, 1, 1]
    assert float(ElementTree.parse(path).getroot().get("width")[:-2]) == pytest.approx(180, abs=0.2)


def test_a_grid_has_two_time_axes_and_another_layer_its_own_colour_bar(user, export, tmp_path):
    user.command("Panes in a grid")
    user.window.session.set_layer(user.pane("EM"), "difference", user.pane("M-SD"))
    written = texts(export("panes.svg", dpi=100))
    assert [written.count(each) for each in ("Time (s)", "Level (dB)", "Difference (dB)")] == [2, 3, 1]
    tree = ElementTree.parse(tmp_path / "panes.svg")
    bars = [each for each in tree.iter(f"{SVG}g") if "".join(each.itertext()).strip().endswith("(dB)")]
    lefts = {each.get("transform").split(",")[4] for each in bars if each.find(f"{SVG}text") is not None}
    assert len(lefts) == 2  # one for each column, beside a pitch axis or not
    assert not export("narrow.svg", width_mm=80).exists() and "too narrow" in user.notice


def test_a_pdf_is_one_page_of_the_figures_size_with_lossless_pictures(user, export):
    user.command("Maximise")
    data = export("panes.pdf").read_bytes()
    ((width, height),) = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", data)
    assert float(width) == pytest.approx(180 / 25.4 * 72, abs=1) and float(height) < 160
    assert max(map(int, re.findall(rb"/Width (\d+)", data))) > 1500 and b"DCTDecode" not in data


def test_artifacts_are_drawn_whether_or_not_the_window_has_found_them_yet(user, export):
    for title in ("M-SPU", "EM"):
        pane = user.pane(title)
        user.window.session.set_recipe(pane, pane.recipe.changed(max_reduction_db=None))
        user.window.session.set_overlay(pane, "artifacts", True)
    early, late = (export(name, dpi=72) for name in ("early.svg", "late.svg"))
    rings = [len(re.findall("<(circle|ellipse)", each.read_text("utf-8"))) for each in (early, late)]
    assert rings[0] == rings[1] > 0 and texts(late).count("Musical noise") == 1


def test_the_dialog_previews_the_figure(user):
    user.command("Export the panes as a figure")
    user.settle()
    assert user.dialog(FigureDialog).preview.pixmap().toImage().pixelColor(2, 2).name() == "#ffffff"


def test_a_figure_shows_the_panes_as_they_were_when_it_was_asked_for(user):
    def figure():
        return Figure(user.recording, user.window.preferences.display, Paper(), user.window.font())

    before, asked = figure().image(72), figure()
    user.window.view.zoom(0.5)
    user.window.session.set_layer(user.pane("EM"), "removed")
    assert np.array_equal(asked.image(72).constBits(), before.constBits())
    assert figure().image(72) != before
