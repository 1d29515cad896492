"""The settings panel, under the user's hands."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from tests.ui.driver import LEFT_BUTTON, NO_KEY
from workbench.methods import METHODS
from workbench.methods.recipe import Recipe
from workbench.project.saved import SavedRecording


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


def test_changed_settings_outlast_the_papers_preset(user, panel):
    pane = user.pane("M-SD")
    panel.form.fields["beta"].setValue(0.5)
    panel.strength.setValue(9)
    tuned = pane.recipe
    panel.paper.click()
    assert pane.recipe == Recipe.of("m-sd", paper=True).changed(beta=0.5, max_reduction_db=9)
    panel.paper.click()
    assert pane.recipe == tuned


@pytest.mark.parametrize("change", ["paper", "reset", "method"])
def test_undo_and_redo_lose_no_settings(user, panel, change):
    pane = user.pane("M-SD")
    panel.strength.setValue(9)
    before = pane.recipe
    panel.method.edited.emit("em") if change == "method" else getattr(panel, change).click()
    panel.strength.setValue(30)
    after = pane.recipe
    user.command("Undo")
    assert pane.recipe == before and not panel.paper.isChecked() and panel.strength.value() == 9
    user.command("Redo")
    assert pane.recipe == after


def test_the_wheel_changes_only_a_field_that_has_the_focus(user, panel):
    pane = user.pane("M-SD")
    for field in (panel.strength, panel.form.fields["beta"], panel.method):
        for focused in (False, True):
            before = pane.recipe
            field.setFocus() if focused else field.clearFocus()
            still = Qt.MouseButton.NoButton, NO_KEY, Qt.ScrollPhase.NoScrollPhase, False
            QApplication.sendEvent(
                field, QWheelEvent(QPointF(), QPointF(), QPoint(), QPoint(0, -120), *still)
            )
            assert (pane.recipe != before) == focused


def test_a_removed_pane_comes_back_as_it_was(user, panel):
    pane, other = user.pane("M-SD"), user.pane("EM")
    panel.paper.click()
    panel.strength.setValue(9)
    user.window.session.set_layer(other, "difference", pane)
    user.settle()
    before, sound = SavedRecording.of(user.recording), pane.track.read()
    user.command("Remove")
    for step in ("Undo", "Redo", "Undo"):
        assert (pane in user.recording.panes) == (other.layer == "difference") == (step == "Redo")
        user.command(step)
    user.settle()
    after = SavedRecording.of(user.recording)
    assert (after, after.view) == (before, before.view) and (pane.track.read() == sound).all()
    user.command("Undo")
    assert not pane.recipe.paper


def test_undo_passes_over_a_pane_that_is_back_or_has_no_room(user, panel):
    user.command("Add a mark")
    user.window.view.choose(user.pane("M-SD"))
    panel.paper.click()
    for title in ("M-SD", "Noisy"):
        user.window.view.choose(user.pane(title))
        user.command("Remove")
    user.choose("Add a pane", "Noisy")
    assert user.window.history.undo_text() == "removing M-SD"
    user.window.view.choose(user.pane("M-SPU"))
    for _ in range(6):
        user.command("Duplicate")
    user.command("Undo")
    assert len(user.recording.panes) == 9 and not user.recording.marks
