"""Adding, changing and visiting marks, and taking them to and from Audacity."""

from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPointF, Signal
from PySide6.QtGui import QFontMetricsF, QPainter
from PySide6.QtWidgets import QWidget

from workbench.project.marks import Mark, one_line, read_labels, write_labels
from workbench.ui import dialogs
from workbench.ui.panes.axes import small
from workbench.ui.panes.gestures import Drag
from workbench.ui.panes.mark_painting import MarkPainter
from workbench.ui.panes.overlays import Scene
from workbench.ui.widgets import clock

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow


class _Click:
    def move(self, point: QPointF) -> None:
        pass

    def release(self, point: QPointF) -> None:
        pass


class Marks(QObject):
    changed = Signal()  # the marks, or which of them are chosen
    renaming = Signal(object)

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.window, self._session, self._view = window, window.session, window.view
        self.chosen: list[Mark] = []  # what Rename and Delete act on
        self._painter = MarkPainter(())
        window.context.tools.insert(0, self._press)
        window.context.decorations.append(self._paint)
        window.history.marks_changed.connect(self._follow)
        self._session.current_changed.connect(lambda: self.choose([]))
        self._session.current_changed.connect(self._follow)
        self.list_action = window.add_dock("Marks", self._make_list, "Shift+M")

    @property
    def all(self) -> tuple[Mark, ...]:
        return self._painter.marks

    def choose(self, marks: list[Mark]) -> None:
        self.chosen = marks
        self.changed.emit()
        self.window.commands.update()

    def add(self) -> None:
        """At the selection or the playhead. While sound plays, M only marks, so it can be pressed again."""
        view, playing, labels = (
            self._view.now,
            self.window.transport.playing,
            {each.label for each in self.all},
        )
        start, stop = (round(each, 6) for each in view.selection or (view.playhead, view.playhead))
        band = view.selected_band and (round(view.selected_band[0], 1), round(view.selected_band[1], 1))
        label = next(name for number in count(1) if (name := f"Mark {number}") not in labels)
        mark = Mark(start, stop, label, band)
        self._set([*self.all, mark], "adding a mark")
        self.choose([mark])
        if not playing:
            self.ask_for_name()

    def ask_for_name(self) -> None:
        dock = self.window.dock("Marks")
        if dock.isHidden():
            self.list_action.trigger()
        dock.raise_()
        self.renaming.emit(self.chosen[0])

    def rename(self, mark: Mark, label: str) -> None:
        renamed = replace(mark, label=one_line(label))
        self._set([renamed if each == mark else each for each in self.all], "renaming a mark")
        self.choose([renamed])

    def delete(self) -> None:
        gone = set(self.chosen)
        self._set([each for each in self.all if each not in gone], "deleting marks")

    def visit(self, mark: Mark) -> None:
        self._view.select((mark.start_s, mark.stop_s), mark.band)
        self._view.seek(mark.start_s)
        self._view.reveal((mark.start_s, mark.stop_s))
        self.choose([mark])

    def step(self, by: int) -> None:
        """From the chosen mark if the playhead is still in it, or else from the playhead."""
        playhead, marks = self._view.now.playhead, self.all[::by]
        here = [
            mark for mark in self.chosen if min(mark.start_s, self._view.duration) <= playhead <= mark.stop_s
        ]
        onwards = (
            marks[marks.index(here[0]) + 1 :]
            if here
            else [mark for mark in marks if by * (mark.start_s - playhead) >= 0]
        )
        self.visit((onwards or marks)[0])

    def import_labels(self, path: Path) -> None:
        recording, notice = self._session.current, self.window.notice
        if recording is None:
            notice.warn(f"Open a recording first, then import the labels in {path.name}.")
            return

        def arrived(marks: tuple[Mark, ...]) -> None:
            if recording not in self._session.recordings:
                return
            self.window.history.set_marks(recording, [*recording.marks, *marks], "importing labels")
            news, end = (
                f"Imported {len(marks)} label{'s' * (len(marks) > 1)} from {path.name}",
                recording.track,
            )
            if late := sum(0 < end.duration < mark.stop_s - 0.1 for mark in marks):
                notice.warn(f"{news}; {late} of them go on past the recording's end, {clock(end.duration)}.")
            else:
                notice.tell(f"{news}.")

        self.window.workers.call(("labels", path), lambda: read_labels(path), arrived)

    def _set(self, marks: list[Mark], text: str) -> None:
        self.window.history.set_marks(self._session.recording, marks, text)

    def _follow(self) -> None:
        self._painter = MarkPainter(self._session.current.marks if self._session.current else ())
        present = set(self.all)
        self.choose([mark for mark in self.chosen if mark in present])
        self.window.stack.repaint_pointers()

    def _make_list(self) -> QWidget:
        from workbench.ui.mark_list import MarkList

        return MarkList(self)

    def _labelled(self, scene: Scene) -> bool:
        """Only the top row of panes carries the labels."""
        top = scene.recording.panes[: 2 if scene.display.arrangement == "grid" else 1]
        return scene.pane in (scene.recording.view.maximised, *top)

    def _paint(self, painter: QPainter, scene: Scene) -> None:
        if self.all:
            painter.setFont(small(self.window.font()))
            self._painter.paint(painter, scene.canvas, self._labelled(scene))

    def _press(self, scene: Scene, point: QPointF) -> Drag | None:
        if self._labelled(scene):
            for mark, flag in self._painter.flags(scene.canvas, QFontMetricsF(small(self.window.font()))):
                if flag.contains(point):
                    self.visit(mark)
                    return _Click()
        return None


def install(window: "MainWindow") -> None:
    marks, commands = Marks(window), window.commands

    def import_labels() -> None:
        kinds = "Audacity labels (*.txt *.TXT);;All files (*)"
        if path := dialogs.ask_file(window, "Import Audacity labels", window.folder, kinds):
            marks.import_labels(path)

    def export_labels() -> None:
        suggestion, kept = window.folder / f"{window.session.recording.path.stem}-labels.txt", marks.all
        if path := dialogs.ask_target(window, "Export marks", suggestion, {".txt": "Audacity labels"}):
            window.write_file(path, lambda: write_labels(path, kept))

    commands.add("marks", "Add a &mark", marks.add, "M", tip="Mark the selection, or the playhead")
    commands.add("marks", "Rename the mark", marks.ask_for_name, "F2", when=lambda: len(marks.chosen) == 1)
    commands.add("marks", "&Delete the mark", marks.delete, ["Del", "Backspace"], when=lambda: marks.chosen)
    commands.add("marks", "Next mark", lambda: marks.step(1), ["]", "Alt+Right"], when=lambda: marks.all)
    commands.add("marks", "Previous mark", lambda: marks.step(-1), ["[", "Alt+Left"], when=lambda: marks.all)
    commands.add("attach", "Import Audacity &labels…", import_labels)
    commands.add("export", "Export &marks as Audacity labels…", export_labels, when=lambda: marks.all)
    window.openers[".txt"] = marks.import_labels
