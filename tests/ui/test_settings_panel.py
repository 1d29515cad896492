"""The settings panel, under the user's hands."""

import pytest
from PySide6.QtCore import QPoint, Qt

from tests.ui.driver import LEFT_BUTTON
from workbench.methods import METHODS


@pytest.fixture
def panel(user):
    """With all of M-SD's settings in sight."""
    user.key("3")
    user.window.settings_panel.advanced.handle.setChecked(True)
    return user.window.settings_panel


def start_typing(user, text):
    field = user.window.settings_panel.form.fields["frame_ms"]
    field.setFocus()
    field.selectAll()
    user.qtbot.keyClicks(field, text)


@pytest.mark.parametrize("keys", [[Qt.Key.Key_Return, "2"], ["x"]])
def test_the_keys_work_after_a_number_is_typed(user, panel, keys):
    start_typing(user, "40")
    for key in keys:
        user.key(key)
    assert (user.view.chosen.title, user.pane("M-SD").changes) == ("M-SPU", ["frame_ms=40"])


def test_space_sets_a_typed_number_and_plays(user, panel):
    start_typing(user, "40")
    user.key(Qt.Key.Key_Space)
    assert user.pane("M-SD").changes == ["frame_ms=40"]
    assert user.window.transport.playing


def test_the_keys_work_after_a_click_on_an_arrow(user, panel):
    field = panel.form.fields["beta"]
    user.settle()
    field.setFocus()
    user.qtbot.mouseClick(field, LEFT_BUTTON, pos=QPoint(field.width() - 8, 5))
    user.key("2")
    assert (user.view.chosen.title, user.pane("M-SD").changes) == ("M-SPU", ["beta=0.91"])


def test_a_half_typed_number_never_reaches_another_pane(user, panel):
    start_typing(user, "40")
    user.window.view.choose(user.pane("M-SPU"))  # as its speaker button does, which takes no focus
    user.settle()
    assert user.pane("M-SPU").changes == []


def test_another_method_keeps_the_learned_noise(user, panel):
    pane = user.pane("M-SD")
    user.window.view.select((0.32, 0.48))
    panel.learn.click()
    for method in ("m-sd", "m-log"):
        panel.method.edited.emit(method)
        assert pane.recipe.spec == f"{method}:noise=0.320:0.480"


def test_a_method_without_a_paper_never_claims_its_preset(user, panel):
    pane = user.pane("M-SD")
    panel.paper.click()
    panel.method.edited.emit("em")
    assert pane.detail == "paper preset"
    panel.method.edited.emit("auto")
    assert pane.detail == "default preset"


def test_nothing_is_cut_off_at_the_panels_edge(user, panel):
    panel.display_fold.handle.setChecked(True)
    user.window.workers.close()  # only the forms matter
    for method in METHODS:
        panel.method.edited.emit(method)
        user.qtbot.wait(20)
        assert panel.widget().width() <= panel.viewport().width(), method
