import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from tests.ui.answers import Answers
from tests.ui.driver import LEFT_BUTTON, NO_KEY, write_recording
from workbench.project.marks import Mark, read_labels

Key = Qt.Key
LABELS = "\ufeff0,5\t1,0\t<b>first</b>\r\n\\\t300,0\t900,0\r\n2,0\t2,0\tsecond\r\n"
MARKS = (Mark(0.5, 1, "<b>first</b>", (300, 900)), Mark(2, 2, "second"))


def drop(user, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    user.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT_BUTTON, NO_KEY))
    user.settle()


def name_it(user, text):
    user.qtbot.keyClicks(user.window.focusWidget(), text)
    user.key(Key.Key_Return)
    user.settle()


@pytest.fixture
def marked(empty, tmp_path):
    """The labels are dropped together with their recording."""
    (tmp_path / "labels.txt").write_bytes(LABELS.encode())
    drop(empty, tmp_path / "labels.txt", write_recording(tmp_path))
    return empty


def test_a_mark_is_added_named_drawn_renamed_deleted_and_undone(user):
    user.drag("EM", (1.0, 1000), (1.5, 1000))
    user.key(Key.Key_M)
    name_it(user, "a metallic hum 1")
    (mark,) = user.recording.marks
    assert (mark.start_s, mark.stop_s) == pytest.approx((1, 1.5), abs=0.01)
    assert mark.label == "a metallic hum 1" and user.view.chosen.title == "EM"
    user.key(Key.Key_Escape)

    def drawn():
        colour = user.pane_view("EM").plot.grab().toImage().pixelColor(user.point("EM", 1.25).x(), 1)
        return colour.name() == "#8ee6a5"

    assert drawn()
    user.key(Key.Key_F2)
    name_it(user, "hum")
    assert [each.label for each in user.recording.marks] == ["hum"]
    user.key(Key.Key_Delete)
    assert not user.recording.marks and not drawn()
    user.command("Undo")
    user.command("Undo")
    assert user.recording.marks == (mark,) and drawn()


def test_while_playing_m_marks_a_point_and_leaves_the_keys_alone(user):
    user.click("EM", 2.0)
    user.key(Key.Key_Space)
    user.key(Key.Key_M)
    user.key(Key.Key_Space)
    (mark,) = user.recording.marks
    assert mark.start_s == mark.stop_s == pytest.approx(2, abs=0.05) and not user.window.transport.playing


def test_labels_are_imported_once_and_exported(marked, tmp_path, monkeypatch):
    assert marked.recording.marks == MARKS
    Answers(monkeypatch).expect(tmp_path / "labels.txt", tmp_path / "out.txt")
    marked.command("Import Audacity labels")
    marked.settle()
    marked.command("Export marks as Audacity labels")
    marked.settle()
    assert marked.recording.marks == read_labels(tmp_path / "out.txt") == MARKS
    marked.command("Undo")
    assert not marked.recording.marks


def test_bad_or_foreign_labels_are_told_of(marked, tmp_path):
    (tmp_path / "notes.txt").write_text("Dear diary")
    drop(marked, tmp_path / "notes.txt")
    assert "notes.txt cannot be read as Audacity labels" in marked.notice and marked.recording.marks == MARKS
    (tmp_path / "long.txt").write_text("50\t60\tlate")
    drop(marked, tmp_path / "long.txt")
    assert "past the recording's end" in marked.notice


def test_keys_flags_and_the_list_jump_to_marks(marked):
    view = marked.view
    marked.key(Key.Key_BracketRight)
    assert (view.selection, view.selected_band) == ((0.5, 1), (300, 900))
    marked.window.view.show_time((0, 1.2))
    marked.key(Key.Key_BracketRight)
    assert view.selection is None and view.playhead == 2 and view.time[0] < 2 < view.time[1]
    marked.command("Fit the whole recording")
    flag = QPoint(marked.point("Noisy", 0.5).x() + 8, 6)
    marked.qtbot.mouseClick(marked.pane_view("Noisy").plot, LEFT_BUTTON, pos=flag)
    assert view.selection == (0.5, 1)

    marked.command("Marks")
    table = marked.window.dock("Marks").widget().table
    assert table.model().index(0, 0).data() == "<b>first</b>"
    marked.qtbot.mouseClick(
        table.viewport(), LEFT_BUTTON, pos=table.visualRect(table.model().index(1, 0)).center()
    )
    assert view.playhead == 2
    table.selectAll()
    marked.command("Delete the mark")
    assert not marked.recording.marks and table.model().rowCount() == 0
