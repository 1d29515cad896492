"""A row of scores for each pane, with the best in each column marked."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from workbench.measures import Measure, Score
from workbench.ui import theme
from workbench.ui.widgets import tooltip

PENDING = "…"
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
WIDEST_LABEL, MOST_SPARE = 260, 70  # pixels


@dataclass(frozen=True)
class Row:
    label: str
    detail: str
    scores: dict[str, Score]  # those that are known so far


class ScoreTable(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        self.measures: Sequence[Measure] = ()
        self.rows: Sequence[Row] = ()
        self.setAccessibleName("Scores")
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keys stay with the panes
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setCornerButtonEnabled(False)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(RIGHT)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.verticalHeader().setMaximumWidth(WIDEST_LABEL)
        self.setStyleSheet(
            "QTableView, QHeaderView { border: none; background: transparent; }"
            "QTableView::item { padding-right: 3px; }"
            "QHeaderView::section:horizontal { padding: 2px 4px 2px 0; }"
            "QHeaderView::section:vertical { border: none; color: palette(text); padding: 0 10px; }"
        )

    def present(self, measures: Sequence[Measure], rows: Sequence[Row]) -> None:
        if (measures, rows) != (self.measures, self.rows):
            self.measures, self.rows = measures, rows
            self._fill()
            self._fit_columns()
            self.updateGeometry()

    def _fill(self) -> None:
        self.setRowCount(len(self.rows))
        self.setColumnCount(len(self.measures))
        colours, bold = theme.colours(), self.font()
        bold.setBold(True)
        for index, row in enumerate(self.rows):
            self.setVerticalHeaderItem(index, _item(row.label, row.detail))
        for column, measure in enumerate(self.measures):
            arrow = "↑" if measure.higher_is_better else "↓" if measure.ideal < 0 else ""
            heading = f"{measure.title}\n{f'{measure.unit} {arrow}'.strip()}"
            self.setHorizontalHeaderItem(column, _item(heading, f"{measure.summary}; {measure.direction}."))
            scores = [row.scores.get(measure.name) for row in self.rows]
            best = measure.best((each or Score()).value for each in scores)
            for index, score in enumerate(scores):
                item = _item(measure.text(score.value), score.reason) if score else _item(PENDING)
                item.setTextAlignment(RIGHT)
                if best[index] and all(scores):
                    item.setFont(bold)
                    item.setForeground(QColor(colours.accent))
                    item.setToolTip(f"The best {measure.title} here")
                elif not score or score.reason:
                    item.setForeground(QColor(colours.muted))
                self.setItem(index, column, item)

    def _fit_columns(self) -> None:
        """Widths that do not depend on the values, so that nothing moves as they arrive."""
        advance = self.fontMetrics().horizontalAdvance
        widths = [max(advance(each.title), advance("-00.00")) + 10 for each in self.measures]
        spare = (self.viewport().width() - 6 - sum(widths)) // max(1, len(widths))
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width + min(max(0, spare), MOST_SPARE))

    def minimumSizeHint(self) -> QSize:
        """Its rows scroll before they take more than a quarter of the window from the panes."""
        rows = self.rowCount() * self.verticalHeader().defaultSectionSize()
        header, bar = self.horizontalHeader().sizeHint(), self.horizontalScrollBar().sizeHint()
        return QSize(200, min(header.height() + rows + bar.height(), self.window().height() // 4))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._fill()


def _item(text: str, tip: str = "") -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    item.setToolTip(tooltip(tip))
    return item
