"""The dialog that makes a test from the open recordings."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QButtonGroup,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QProgressBar,
    QPushButton,
    QSpinBox,
    QVBoxLayout,
)

from workbench.errors import WorkbenchError
from workbench.listening.kinds import ABX, KINDS, MUSHRA, PREFERENCE
from workbench.listening.plan import FEWEST_ABX_TRIALS, MOST_ABX_TRIALS, REFERENCE, Design, Plan
from workbench.listening.rendering import Material, complete, render, unused_folder
from workbench.listening.statistics import FEWEST_PAIRS
from workbench.methods import METHODS
from workbench.methods.recipe import Recipe
from workbench.ui import dialogs
from workbench.ui.listening.pages import describe_length
from workbench.ui.listening.sources import material, named_panes, portable_recipes
from workbench.ui.widgets import button, label, tooltip
from workbench.ui.workers import stop_if_cancelled

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

FOLDER_NAME = "Listening test"


class Ticks(QListWidget):
    def __init__(self, name: str, entries: list[tuple[str, bool]]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setStyleSheet("QListWidget::item { padding: 3px; }")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        for text, ticked in entries:
            item = QListWidgetItem(text, self)
            item.setToolTip(tooltip(text))
            item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    @property
    def ticked(self) -> list[int]:
        return [row for row in range(self.count()) if self.item(row).checkState() == Qt.CheckState.Checked]


class SetupDialog(QDialog):
    rendered = Signal(Plan)

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.setWindowTitle("New listening test")
        self._window = window
        recordings = [each for each in window.session.recordings if each.decoded]
        recipes = {each.title: Recipe.of(each.name) for each in METHODS.values()}
        recipes |= portable_recipes(recordings)
        self._materials = [material(each, recipes) for each in recordings]
        shown = [name for name in named_panes(window.session.recording) if name != REFERENCE]
        others = (name for each in self._materials for name in each.versions)
        self._names = list(dict.fromkeys([*shown, *others]))
        self.recordings = Ticks("Recordings", [(_describe(each), True) for each in self._materials])
        everywhere = [name for name in shown if all(name in each.versions for each in self._materials)]
        self.conditions = Ticks("Conditions", [(name, name in everywhere) for name in self._names])
        self._kinds, self.kind_buttons = QButtonGroup(self), {key: _card(key) for key in KINDS}
        for card in self.kind_buttons.values():
            self._kinds.addButton(card)
        referenced = all(REFERENCE in each.versions for each in self._materials)
        suggested = self.kind_buttons[MUSHRA if referenced else PREFERENCE]
        suggested.setChecked(True)
        self.trials = QSpinBox(minimum=FEWEST_ABX_TRIALS, maximum=MOST_ABX_TRIALS, suffix=" trials a pair")
        self.trials.setValue(Design.abx_trials)
        self.folder = QLineEdit(str(unused_folder(window.folder, FOLDER_NAME)))
        self.folder.setAccessibleName("Folder")
        self.length, self.advice = label(kind="heading"), label(wrap=True)
        self._progress, self._done = QProgressBar(textVisible=False), [0.0]
        self._progress.hide()
        self._buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.start = self._buttons.addButton("Make the test", QDialogButtonBox.ButtonRole.AcceptRole)
        self._lay_out()
        suggested.setFocus()  # the arrow keys choose the kind, and Enter still makes the test
        self._buttons.accepted.connect(self._render)
        self._buttons.rejected.connect(self.reject)
        for signal in (self.recordings.itemChanged, self.conditions.itemChanged, self._kinds.buttonToggled):
            signal.connect(self._review)
        self.trials.valueChanged.connect(self._review)
        self._ticker = QTimer(self, interval=100)
        self._ticker.timeout.connect(self._show_progress)
        self._review()

    def _lay_out(self) -> None:
        cards, lists, place, end = QHBoxLayout(), QGridLayout(), QHBoxLayout(), QHBoxLayout()
        for card in self.kind_buttons.values():
            cards.addWidget(card, 1)
        for index, ticks in enumerate((self.recordings, self.conditions)):
            lists.addWidget(label(ticks.accessibleName(), "heading"), 0, index)
            lists.addWidget(ticks, 1, index)
        place.addWidget(label("Folder", "heading"))
        place.addWidget(self.folder, 1)
        place.addWidget(button("Browse…", self._browse))
        for widget, stretch in ((self.length, 1), (self.trials, 0), (self._buttons, 0)):
            end.addWidget(widget, stretch)
        self.advice.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.advice.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 16, 16, 16)
        column.setSpacing(12)
        for layout in (cards, lists, place):
            layout.setSpacing(8)
            column.addLayout(layout)
        column.addWidget(self.advice)
        column.addWidget(self._progress)
        column.addLayout(end)
        self.start.setDefault(True)
        self.resize(760, 520)

    def _chosen(self) -> tuple[Design, list[Material]]:
        kind = next(key for key, card in self.kind_buttons.items() if card.isChecked())
        names = tuple(self._names[row] for row in self.conditions.ticked)
        materials = [self._materials[row] for row in self.recordings.ticked]
        design = Design(self._target().name, kind, names, abx_trials=self.trials.value())
        return complete(design, materials), materials

    def _target(self) -> Path:
        return dialogs.typed_path(self._window.folder, self.folder.text().strip() or FOLDER_NAME)

    def _review(self) -> None:
        self.trials.setVisible(self.kind_buttons[ABX].isChecked())
        try:
            design, materials = self._chosen()
        except WorkbenchError as error:
            self.length.clear()
            self._advise(str(error), "warning")
            self.start.setEnabled(False)
            return
        count, minutes = (
            design.trial_count(len(materials)),
            design.minutes([each.seconds for each in materials]),
        )
        self.length.setText(describe_length(count, minutes))
        advice = [f"Added for MUSHRA: {', '.join(design.controls)}."] if design.controls else []
        if design.kind != ABX and len(materials) < FEWEST_PAIRS:
            advice.append(f"Statistics need at least {FEWEST_PAIRS} recordings or {FEWEST_PAIRS} listeners.")
        if minutes > 30:
            advice.append("Ears tire after half an hour; listeners can leave and come back.")
        self._advise(" ".join(advice), "muted")
        self.start.setEnabled(True)

    def _advise(self, text: str, kind: str) -> None:
        self.advice.setText(text)
        self.advice.setProperty("kind", kind)
        self.advice.style().polish(self.advice)

    def _browse(self) -> None:
        if parent := QFileDialog.getExistingDirectory(
            self, "Make the test's folder in", str(self._target().parent)
        ):
            self.folder.setText(str(unused_folder(Path(parent), self._target().name)))

    def _render(self) -> None:
        (design, materials), folder, done = self._chosen(), self._target(), self._done

        def progress(share: float) -> None:
            stop_if_cancelled()
            done[0] = share

        self._set_busy(True)
        work = lambda: render(folder, design, materials, progress=progress)  # noqa: E731
        self._window.workers.call(self, work, self._finish, self._fail)

    def _set_busy(self, busy: bool) -> None:
        for widget in (self.recordings, self.conditions, self.trials, self.folder, self.start):
            widget.setEnabled(not busy)
        for card in self.kind_buttons.values():
            card.setEnabled(not busy)
        self._progress.setVisible(busy)
        self._ticker.start() if busy else self._ticker.stop()

    def _show_progress(self) -> None:
        self._progress.setValue(round(100 * self._done[0]))

    def _fail(self, problem: str) -> None:
        self._set_busy(False)
        self._advise(problem, "warning")

    def _finish(self, plan: Plan) -> None:
        self.accept()
        self.rendered.emit(plan)

    def reject(self) -> None:
        self._window.workers.cancel(self)
        super().reject()


def _describe(material: Material) -> str:
    whole = material.span == (0, material.noisy.frames)
    part = "" if whole else " of the selection"
    clean = "with reference" if REFERENCE in material.versions else "no reference"
    return f"{material.name}  ·  {material.seconds:.1f} s{part}  ·  {clean}"


def _card(key: str) -> QPushButton:
    card = QPushButton(autoDefault=False)
    card.setCheckable(True)
    card.setAccessibleName(KINDS[key].name)
    column = QVBoxLayout(card)
    column.setContentsMargins(12, 10, 12, 10)
    column.setSpacing(3)
    column.addWidget(label(KINDS[key].name, "heading"))
    column.addWidget(label(KINDS[key].purpose, "muted", wrap=True))
    card.setMinimumHeight(3 * card.fontMetrics().lineSpacing() + 28)
    return card
