"""The batch dialog's first page: which files, with which settings, and where to."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLineEdit, QListWidget, QStyle, QVBoxLayout, QWidget

from workbench.batch.order import Order
from workbench.errors import UsageError, WorkbenchError
from workbench.methods import METHODS
from workbench.methods.base import MethodSettings
from workbench.methods.recipe import Recipe
from workbench.ui import dialogs
from workbench.ui.batch_commands import ask_preset
from workbench.ui.export import KINDS
from workbench.ui.forms import Choice, Number, form_layout
from workbench.ui.widgets import Elided, button, label, tooltip

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

_STRENGTH = MethodSettings.declarations()["max_reduction_db"]


class BatchForm(QWidget):
    edited = Signal()
    failed = Signal(str)

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(acceptDrops=True)
        self._window = window
        self.inputs: list[Path] = []
        self.list = QListWidget()
        self.list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.list.setIconSize(QSize(16, 16))
        self.list.setAccessibleName("Recordings")
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setStyleSheet("QListView::item { padding: 3px 4px; }")
        self._hint = label("Drop files or folders here.\nSubfolders are included.", "muted")
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        QVBoxLayout(self.list.viewport()).addWidget(self._hint)
        self._remove = button("Remove", self._remove_selected)
        self.list.itemSelectionChanged.connect(self._list_changed)
        delete = QShortcut(QKeySequence.StandardKey.Delete, self.list, self._remove_selected)
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)

        self._recipes: dict[str, Recipe] = {}  # by their text in `settings`
        self._presets: dict[str, Recipe] = {}
        self.settings, self.strength = Choice(), Number(_STRENGTH)
        self.settings.edited.connect(self._present_recipe)
        self.strength.setToolTip(_STRENGTH.help)
        self._detail, self._caution = Elided("muted"), Elided("warning")
        self.reference = QLineEdit(placeholderText="The folder of clean recordings, to find the pitch in")
        self.output = QLineEdit(placeholderText="A folder, which will mirror the inputs")
        self.kind = Choice({"": "FLAC stays FLAC, the rest WAV"} | {end[1:]: KINDS[end] for end in KINDS})
        self.bits = Choice(
            {"": "Bits as each input", "16": "16-bit", "24": "24-bit", "float": "32-bit float"}
        )
        self.kind.currentIndexChanged.connect(
            lambda: self.bits.setEnabled(self.kind.currentData() not in ("ogg", "mp3"))
        )
        self.mono = QCheckBox("Mix the channels to mono")
        self.overwrite = QCheckBox("Overwrite existing outputs")
        self.overwrite.setToolTip("Inputs are never replaced, and what is already done is not done again")
        self.output.textChanged.connect(self.edited)
        self._lay_out()
        self.offer_settings()
        self._list_changed()

    def order(self) -> Order:
        recipe = self._recipes[self.settings.currentData()]
        strength = self.strength.value()
        recipe = recipe.changed(max_reduction_db=None if strength < 0 else strength)
        reference = None
        if self._rows.isRowVisible(self._reference_row):
            if not self.reference.text().strip():
                raise UsageError("These settings find the pitch in clean speech; choose its folder.")
            reference = self._path(self.reference)
        return Order(
            tuple(self.inputs),
            self._path(self.output),
            recipe,
            into_folder=True,
            format=self.kind.currentData() or None,
            bits=self.bits.currentData() or None if self.bits.isEnabled() else None,
            mono=self.mono.isChecked(),
            reference=reference,
            overwrite=self.overwrite.isChecked(),
        )

    @property
    def complete(self) -> bool:
        return bool(self.inputs and self.output.text().strip())

    def add(self, paths: list[Path]) -> None:
        icons = QStyle.StandardPixmap
        for path in paths:
            if path not in self.inputs:
                self.inputs.append(path)
                self.list.addItem(str(path))
                item = self.list.item(self.list.count() - 1)
                item.setIcon(
                    self.style().standardIcon(icons.SP_DirIcon if path.is_dir() else icons.SP_FileIcon)
                )
                item.setToolTip(tooltip(str(path)))
        if paths and not self.output.text():
            first = paths[0]
            self.output.setText(
                str(first.parent / (f"{first.name}-enhanced" if first.is_dir() else "enhanced"))
            )
        self._list_changed()

    def offer_settings(self, pick_chosen: bool = False) -> None:
        """The panes as they are tuned now, any presets, and each method afresh."""
        recording, picked = self._window.session.current, self.settings.currentData()
        before = self._recipes.get(picked)
        panes = {
            f"Pane {recording.panes.index(pane) + 1}: {pane.title}, as tuned": pane
            for pane in (recording.method_panes if recording else [])
            if recording
        }
        fresh = {f"{method.title}, default settings": Recipe.of(name) for name, method in METHODS.items()}
        self._recipes = {text: pane.recipe for text, pane in panes.items()} | self._presets | fresh
        self.settings.offer({text: text for text in self._recipes})
        if picked not in self._recipes:
            picked = next(iter(fresh))
        if recording and pick_chosen:
            picked = next((text for text, pane in panes.items() if pane is recording.view.chosen), picked)
        self.settings.present(picked)
        if before != self._recipes[picked]:
            self._present_recipe()

    def _present_recipe(self) -> None:
        recipe = self._recipes[self.settings.currentData()]
        self.strength.present(recipe.settings.max_reduction_db)
        changes = (f"{name}={value}" for name, value in recipe.changes.items() if name != "max_reduction_db")
        self._detail.setText(
            " · ".join([*["paper preset"] * recipe.paper, *changes]) or recipe.method.summary
        )
        if span := recipe.settings.noise_span():
            self._caution.setText("Every file must hold noise alone from {:g} to {:g} s.".format(*span))
        self._rows.setRowVisible(self._caution, bool(span))
        self._rows.setRowVisible(self._reference_row, recipe.pitch_source == "clean")

    def _load_preset(self) -> None:
        if path := ask_preset(self, self._window.folder):
            try:
                self._presets[text := f"Preset: {path.name}"] = Recipe.load(path)
            except WorkbenchError as error:
                self.failed.emit(str(error))
                return
            self.offer_settings()
            self.settings.present(text)
            self._present_recipe()
            self.edited.emit()

    def _path(self, field: QLineEdit) -> Path:
        return dialogs.typed_path(self._window.folder, field.text())

    def _add_files(self) -> None:
        self.add(dialogs.ask_files(self, "Add files", self._window.folder))

    def _add_folder(self) -> None:
        if folder := dialogs.ask_folder(self, "Add a folder", self._window.folder):
            self.add([folder])

    def _remove_selected(self) -> None:
        for row in sorted((index.row() for index in self.list.selectedIndexes()), reverse=True):
            del self.inputs[row]
            self.list.takeItem(row)
        self._list_changed()

    def _list_changed(self) -> None:
        self._hint.setVisible(not self.inputs)
        self._remove.setEnabled(bool(self.list.selectedItems()))
        self.edited.emit()

    def _browser(self, field: QLineEdit, title: str) -> Callable[[], None]:
        def browse() -> None:
            if folder := dialogs.ask_folder(self, title, self._path(field)):
                field.setText(str(folder))

        return browse

    def _lay_out(self) -> None:
        adding = button("Add files…", self._add_files), button("Add folder…", self._add_folder)
        rows = self._rows = form_layout()
        rows.setHorizontalSpacing(14)
        rows.addRow("Settings", _row(self.settings, button("Load preset…", self._load_preset)))
        rows.addRow("", self._detail)
        rows.addRow("", self._caution)
        self._reference_row = _row(
            self.reference, button("Browse…", self._browser(self.reference, "Clean speech"))
        )
        rows.addRow("Clean speech", self._reference_row)
        rows.addRow(_STRENGTH.label, self.strength)
        rows.addRow("Save in", _row(self.output, button("Browse…", self._browser(self.output, "Save in"))))
        self.bits.setMinimumContentsLength(14)
        self.bits.setAccessibleName("Sample format")
        rows.addRow("Format", _row(self.kind, self.bits))
        rows.addRow("", self.mono)
        rows.addRow("", self.overwrite)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(_row(label("Recordings", "heading"), *adding, self._remove))
        column.addWidget(self.list, 1)
        column.addSpacing(8)
        column.addLayout(rows)
        column.addSpacing(6)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.add([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])


def _row(wide: QWidget, *others: QWidget) -> QHBoxLayout:
    row = QHBoxLayout()
    row.setSpacing(6)
    row.addWidget(wide, 1)
    for widget in others:
        row.addWidget(widget)
    return row
