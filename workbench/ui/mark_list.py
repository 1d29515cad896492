"""The list of marks."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QHeaderView, QTableView, QVBoxLayout

from workbench.project.marks import Mark
from workbench.ui.widgets import button, clock, label, tooltip

if TYPE_CHECKING:
    from workbench.ui.marks import Marks

Index = QModelIndex | QPersistentModelIndex
_Role, _Align = Qt.ItemDataRole, Qt.AlignmentFlag
_COLUMNS = ("Label", "Start", "Length")
_ROOT = QModelIndex()


def _alignment(column: int) -> Qt.AlignmentFlag:
    return (_Align.AlignRight if column else _Align.AlignLeft) | _Align.AlignVCenter


class _Table(QAbstractTableModel):
    def __init__(self, marks: "Marks") -> None:
        super().__init__(marks)
        self._marks = marks
        self.rows: tuple[Mark, ...] = ()

    def refresh(self) -> None:
        if self.rows is not self._marks.all:
            self.beginResetModel()
            self.rows = self._marks.all
            self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == _Role.DisplayRole:
            return _COLUMNS[section]
        return _alignment(section) if role == _Role.TextAlignmentRole else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        mark, column = self.rows[index.row()], index.column()
        if role in (_Role.DisplayRole, _Role.EditRole):
            length = mark.stop_s - mark.start_s
            return (mark.label, clock(mark.start_s, 2), f"{length:.2f} s" if length else "point")[column]
        if role == _Role.ToolTipRole:
            return tooltip(mark.label + (" ({:.0f} – {:.0f} Hz)".format(*mark.band) if mark.band else ""))
        return _alignment(column) if role == _Role.TextAlignmentRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags if index.column() else flags | Qt.ItemFlag.ItemIsEditable

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        self._marks.rename(self.rows[index.row()], value)
        return True


class MarkList(QFrame):
    def __init__(self, marks: "Marks") -> None:
        super().__init__()
        self._marks, self._model, self._presenting = marks, _Table(marks), False
        table = self.table = QTableView(showGrid=False, wordWrap=False)
        table.setTabKeyNavigation(False)
        table.setModel(self._model)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setEditTriggers(QTableView.EditTrigger.DoubleClicked)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        header = table.horizontalHeader()
        header.setHighlightSections(False)
        header.setDefaultSectionSize(self.fontMetrics().horizontalAdvance("0:00:00.00") + 6)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        table.selectionModel().selectionChanged.connect(self._picked)
        table.clicked.connect(self._picked)
        table.itemDelegate().closeEditor.connect(lambda: marks.window.stack.setFocus())
        self._hint = label("Select a stretch or click a spot, then press M to mark it.", "muted", wrap=True)
        self._rename, self._delete = button("Rename", marks.ask_for_name), button("Delete", marks.delete)
        row, column = QHBoxLayout(), QVBoxLayout(self)
        for each in (button("Add", marks.add), self._rename, self._delete):
            row.addWidget(each)
        column.setContentsMargins(12, 4, 12, 12)
        column.addWidget(self._hint)
        column.addWidget(table, 1)
        column.addLayout(row)
        marks.changed.connect(self._present)
        marks.renaming.connect(self._edit)
        self._present()

    def _selected(self) -> list[Mark]:
        spans = self.table.selectionModel().selection().toList()
        return [mark for span in spans for mark in self._model.rows[span.top() : span.bottom() + 1]]

    def _picked(self) -> None:
        if not self._presenting:
            picked = self._selected()
            self._marks.visit(picked[0]) if len(picked) == 1 else self._marks.choose(picked)

    def _present(self) -> None:
        chosen, self._presenting = self._marks.chosen, True
        self._model.refresh()
        if chosen != self._selected():
            self.table.clearSelection()
            if len(chosen) == 1 and chosen[0] in self._model.rows:
                self.table.setCurrentIndex(self._model.index(self._model.rows.index(chosen[0]), 0))
                self.table.selectRow(self._model.rows.index(chosen[0]))
        self._presenting = False
        self._hint.setVisible(not self._model.rows)
        self._rename.setEnabled(len(chosen) == 1)
        self._delete.setEnabled(bool(chosen))

    def _edit(self, mark: Mark) -> None:
        self.table.edit(self._model.index(self._model.rows.index(mark), 0))
